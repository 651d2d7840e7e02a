package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/plan/dailynote"
	"vaultsync/internal/publish"
	"vaultsync/vault"
)

// These are sections in notes of your own. No such note is ever created, moved or removed.
var (
	dailySections   = &Kind{Prefix: noteid.Section + noteid.Day, Shared: true, Late: true, Targets: dailySectionTargets}
	projectSections = &Kind{Prefix: noteid.Section + noteid.Project, Shared: true, Late: true, Targets: projectSectionTargets}
)

// dailyNotes returns the path of your own note of each day, or "".
func dailyNotes(s *Scope, days []calendar.Day) []string {
	settings, err := dailynote.Load(s.Index.Root)
	if err != nil {
		s.Trouble.Warn("your daily notes cannot be found: %v", err)
		return make([]string, len(days))
	}
	times := make([]time.Time, len(days))
	for i, day := range days {
		times[i] = day.Time()
	}
	files, used := settings.Find(s.Index.FS(), times), map[string]bool{}
	for i, file := range files {
		if used[file] || file == s.Index.Paths[noteid.OfDay(days[i])] {
			files[i] = ""
		}
		used[file] = true
	}
	return files
}

func dailySectionTargets(s *Scope) (targets []publish.Target, _ error) {
	const prefix = noteid.Section + noteid.Day
	heading, files := s.Config.DailyNote.Heading, map[calendar.Day]string{}
	for _, id := range s.idsOf(prefix) {
		if day, isDay := noteid.DayOf(strings.TrimPrefix(id, noteid.Section)); isDay && (heading != "" || s.Purge.Covers(id)) {
			files[day] = s.Index.Notes[id].Path
		}
	}
	if days := slices.Sorted(maps.Keys(s.Query.ByDay)); heading != "" {
		for i, file := range dailyNotes(s, days) {
			if file != "" {
				files[days[i]] = file
			}
		}
	}
	for _, day := range slices.Sorted(maps.Keys(files)) {
		if id := prefix + day.String(); s.Days.Holds(day) && s.visit(id, files[day]) {
			targets = append(targets, publish.Target{ID: id, Renew: s.Renew, Source: func() publish.Source {
				work := s.Query.Over(day.Alone())
				return dailySectionSource{newOverview(s, work, sessionIDs(work.Sessions)...)}
			}})
		}
	}
	return targets, nil
}

// visit reports whether a note of yours is there to write in. Only a purge reaches one in the trash.
func (s *Scope) visit(id, file string) bool {
	return (s.Purge.Covers(id) || !strings.HasPrefix(file, publish.Trash+"/")) && s.Index.Visit(id, file)
}

type dailySectionSource struct{ Overview overview }

func (d dailySectionSource) Render(e *publish.Edit) error {
	o, day := d.Overview, d.Overview.Work.Days.First
	view := notes.DailySectionView{Heading: cmp.Or(o.scope.Config.DailyNote.Heading, string(e.Memo)), Day: day, Total: o.Work.Total(), Log: o.Links.To(noteid.OfDay(day), "log")}
	e.Memo = []byte(view.Heading) // A purge needs it after the setting has gone.
	return o.mergeSection(e, o.Work.Sessions, func(mentions []notes.Mention) (vault.Draft, error) {
		view.Sessions = slices.SortedStableFunc(slices.Values(mentions), func(a, b notes.Mention) int { return a.Start.Compare(b.Start) })
		return view.Draft(o.scope.Templates)
	})
}

// mergeSection merges a draft that mentions some sessions. Any outcome of theirs may have been in it.
func (o overview) mergeSection(e *publish.Edit, sessions []*history.Session, draw func([]notes.Mention) (vault.Draft, error)) error {
	var mentions []notes.Mention
	var outcomes [][]digest.Point
	from, to := o.scope.Query.Bounds(o.Work.Days)
	for _, s := range sessions {
		story, err := o.scope.Query.Story(s)
		if err != nil {
			return err
		}
		if part, earns := story.Part(s.Spans, from, to); earns {
			best := append(digest.Best(part.Accomplishments(), 1), digest.Point{})[0]
			mentions = append(mentions, notes.Mention{ID: s.ID(), Start: time.UnixMilli(part.Start).In(o.scope.Config.Zone), Minutes: story.Edits.Minutes(s.Spans, from, to),
				Session: o.Links.To(noteid.Session+s.ID(), story.Title), Project: o.projectLink(s.Project), Outcome: best})
			outcomes = append(outcomes, append([]digest.Point{{}}, story.Outcomes...))
		}
	}
	draft, err := draw(mentions)
	if err != nil {
		return publish.Refuse(err)
	}
	draft.Earlier = func() (texts []string) {
		for i, m := range mentions {
			for _, m.Outcome = range outcomes[i] {
				earlier, _ := draw([]notes.Mention{m}) // One that fails explains nothing.
				texts = append(texts, earlier.Text)
			}
		}
		return texts
	}
	return e.Merge(draft)
}
