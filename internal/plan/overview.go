package plan

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
)

// An overview is what the sources of the notes that look across sessions have in common.
type overview struct {
	Work  history.Scope
	Links notes.Links
	Saved map[calendar.Day]dailylog.Savings // by the daily logs
	scope *Scope
}

// newOverview returns an overview of all work on some days, which can link to its projects and days, and to the notes named.
func newOverview(s *Scope, work history.Scope, ids ...string) overview {
	o := overview{Work: work.From(s.Sums), Saved: map[calendar.Day]dailylog.Savings{}, scope: s}
	seen := map[*history.Project]bool{}
	for _, session := range work.Sessions {
		if !seen[session.Project] {
			seen[session.Project] = true
			ids = append(ids, noteid.Project+session.Project.Key)
		}
	}
	for day, memo := range s.logs.memos {
		if work.Days.Holds(day) && s.Index.Has(noteid.OfDay(day)) {
			o.Saved[day] = memo.Savings
			ids = append(ids, noteid.OfDay(day))
		}
	}
	o.Links = s.links(ids...)
	return o
}

// taskWindow is after how many days an open task is old.
const taskWindow = 14

// addSessions lets the overview link to its sessions, and to the days of the latest.
func (o *overview) addSessions(limit int) {
	latest, _ := o.latestSessions(limit)
	ids := sessionIDs(o.Work.Sessions)
	for _, session := range latest {
		ids = append(ids, noteid.OfDay(calendar.At(session.End(), o.scope.Config.Zone)))
	}
	maps.Copy(o.Links, o.scope.links(ids...))
}

// latestSessions returns some sessions that have a note, the latest first, and how many more do.
func (o overview) latestSessions(limit int) (latest []*history.Session, more int) {
	latest = slices.DeleteFunc(slices.Clone(o.Work.Sessions), func(s *history.Session) bool { return s.Headline == "" })
	slices.SortStableFunc(latest, func(a, b *history.Session) int { return cmp.Compare(b.End(), a.End()) })
	return latest[:min(limit, len(latest))], max(0, len(latest)-limit)
}

func (o overview) sessionLink(s *history.Session) notes.Link {
	return o.Links.To(noteid.Session+s.ID(), s.Headline)
}

func (o overview) projectLink(p *history.Project) notes.Link {
	return o.Links.To(noteid.Project+p.Key, p.Name)
}

func (o overview) sessionRows(sessions []*history.Session) (rows []notes.SessionRow) {
	zone := o.scope.Config.Zone
	for _, s := range sessions {
		day, layout := calendar.At(s.End(), zone), "Jan 2"
		if day.Time().Year() != calendar.At(sessions[0].End(), zone).Time().Year() {
			layout += ", 2006"
		}
		days := day.Time().Format(layout)
		if first := calendar.At(s.Start(), zone); first != day { // The figures are of all its days.
			days = first.Time().Format("Jan 2") + " – " + days
		}
		rows = append(rows, notes.SessionRow{Day: o.Links.To(noteid.OfDay(day), days), Session: o.sessionLink(s),
			Minutes: o.scope.Query.Minutes(s), Figures: o.scope.Query.Of(s).Total()})
	}
	return rows
}

// taskRows lists at most limit of what sessions left open and you have not ticked or removed, the latest first.
func (o overview) taskRows(last calendar.Day, limit int) (rows []notes.TaskRow, err error) {
	from, _ := o.scope.Query.Bounds(calendar.Range{First: last - taskWindow + 1, Last: last})
	sessions := o.scope.Query.MayHaveOpen(o.Work.Sessions)
	o.scope.Query.Preload(sessions[max(0, len(sessions)-limit):])
	for _, s := range slices.Backward(sessions) {
		story, err := o.scope.Query.Story(s)
		if err != nil {
			return nil, err
		}
		toTask := o.taskLinks(s)
		for _, task := range story.Open() {
			rows = append(rows, notes.TaskRow{Point: task, SessionID: s.SessionID(), Session: toTask(o.sessionLink(s), task), Old: task.At < from})
		}
		if len(rows) >= limit {
			return rows[:limit], nil
		}
	}
	return rows, nil
}

// taskLinks returns what points a link to a session's note at a task's line. Only the note can tell whether it has
// the line, since you, a template or another machine may have left it out.
func (o overview) taskLinks(s *history.Session) func(notes.Link, digest.Point) notes.Link {
	text := sync.OnceValue(func() []byte {
		data, _ := o.scope.Index.Read(o.Links[noteid.Session+s.ID()]) // The link then leads to the note as a whole.
		return data
	})
	return func(note notes.Link, task digest.Point) notes.Link {
		block := noteid.TaskBlock(task.Key())
		if note.Target != "" && (bytes.Contains(text(), []byte(" ^"+block+"\n")) || bytes.Contains(text(), []byte(" ^"+block+"\r\n"))) {
			return note.At(block)
		}
		return note
	}
}

// landedRows lists what of some sessions landed on some days, the latest first.
func (o overview) landedRows(sessions []*history.Session, days calendar.Range) (rows []notes.LandedRow, _ error) {
	for _, s := range slices.Backward(sessions) {
		story, err := o.scope.Query.Story(s)
		if err != nil {
			return nil, err
		}
		byDay := map[calendar.Day][]digest.Point{}
		for _, p := range story.Outcomes {
			if day := calendar.At(p.Landed, o.scope.Config.Zone); p.Landed != 0 && !p.Deleted && days.Holds(day) {
				byDay[day] = append(byDay[day], p)
			}
		}
		for day, commits := range byDay {
			rows = append(rows, notes.LandedRow{Day: day, Commits: commits, Session: o.sessionLink(s)})
		}
	}
	slices.SortStableFunc(rows, func(a, b notes.LandedRow) int { return cmp.Compare(b.Day, a.Day) })
	return rows, nil
}

// decisions lists those of all sessions for a note, the latest day first.
func (o overview) decisions(note string) (all []notes.Decision, _ error) {
	for _, s := range o.Work.Sessions {
		story, err := o.scope.Query.StoryWith(s, o.scope.Query.Edits(s).MadeOutside(note))
		if err != nil {
			return nil, err
		}
		for _, point := range story.Notes {
			if point.Kind == digest.KindDecision && (!point.Added || point.Yours) {
				all = append(all, notes.Decision{Day: calendar.At(point.At, o.scope.Config.Zone), Point: point, SessionID: s.SessionID(), Session: o.sessionLink(s)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b notes.Decision) int { return cmp.Compare(b.Day, a.Day) })
	return all, nil
}

func (o overview) lastDay() calendar.Day {
	return calendar.At(slices.MaxFunc(o.Work.Sessions, func(a, b *history.Session) int { return cmp.Compare(a.End(), b.End()) }).End(), o.scope.Config.Zone)
}

// projectRows lists the projects of some days, the most active first.
func (o overview) projectRows(days calendar.Range) (rows []notes.Row) {
	for _, f := range history.MostActive(o.Work.Within(days).Group(history.ByProject)) {
		rows = append(rows, notes.Row{Name: o.projectLink(o.scope.Query.Project(f.Key)), Figures: f})
	}
	return rows
}

// periodRow sums some days.
func (o overview) periodRow(name notes.Link, days calendar.Range) notes.Row {
	row := notes.Row{Name: name, Figures: o.Work.Within(days).Total()}
	for _, day := range slices.Sorted(maps.Keys(o.Saved)) {
		if days.Holds(day) {
			row.Saved = row.Saved.Plus(o.Saved[day])
		}
	}
	return row
}
