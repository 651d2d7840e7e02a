package plan

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/config"
	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/project"
	"vaultsync/internal/query"
	"vaultsync/vault"
)

type entry struct {
	notes.Entry
	session *history.Session
	given   *estimate.Correction
	typed   *estimate.Range // in the log that had the entry before
	changes []digest.Change // also those that it has no room for
}

// link links the entry to each note of yours that was given or changed, however many files were.
func (e *entry) link(l *linker) {
	e.FileLinks = notes.FileLinks{}
	for _, file := range e.Given {
		l.add(e.FileLinks, e.session, file)
	}
	for _, c := range e.changes {
		if l.add(e.FileLinks, e.session, c.Path); e.FileLinks[c.Path].Target != "" && !slices.Contains(e.Changes, c) {
			e.Changes, e.MoreChanges = append(e.Changes, c), e.MoreChanges-1
		}
	}
}

// entries returns the day's entries in time order, and how they were estimated.
func (d daySource) entries() (all []entry, estimated map[string]ledger.Estimate, err error) {
	s := d.scope
	estimated, _, err = ledger.Estimates.Get(s.Ledger, d.Day.String())
	if err != nil {
		return nil, nil, err
	}
	for session, span := range d.uncovered() {
		story, err := s.Query.StoryWith(session, s.Query.Edits(session).MadeOutside(noteid.OfDay(d.Day)).Corrections())
		if err != nil {
			return nil, nil, err
		}
		if part, earns := story.Part(session.Spans, span[0], span[1]); earns && !story.Edits.IsDeleted(session.Spans, span[0], span[1]) {
			e := entry{d.entry(session, story, part), session, givenCorrection(story, session, span), nil, part.Changes}
			if hours, typed := story.Edits.Estimate(span[0], span[1]); typed {
				e.typed = &hours
			}
			e.Minutes = story.Edits.Minutes(session.Spans, span[0], span[1])
			all = append(all, e)
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(a.Start, b.Start) })
	if estimated == nil {
		estimated = map[string]ledger.Estimate{}
	}
	used := map[string]bool{}
	for _, e := range estimated {
		used[e.BlockID] = true
	}
	for i := range all {
		e, hashID := &all[i], ledger.HashID(all[i].session.ID())
		stored := estimated[hashID]
		if stored.BlockID == "" {
			stored.BlockID = noteid.BlockID(e.session.LongID(), used)
			used[stored.BlockID] = true
		}
		if stored.Multipliers == nil || s.Force {
			stored.Multipliers = s.logs.multipliers
		}
		stored.Mix, stored.Minutes, stored.Given = e.Mix, e.Minutes, e.given
		estimated[hashID] = stored
		e.BlockID = stored.BlockID
		e.Hours, _ = stored.Hours()
		e.Hours = *cmp.Or(e.typed, &e.Hours)
	}
	return all, estimated, nil
}

// entry returns an entry without its block id and estimate.
func (d daySource) entry(session *history.Session, story *digest.Story, part digest.Part) notes.Entry {
	return notes.Entry{Entry: part.Entry(), SessionID: session.SessionID(), Project: session.Project.Name, Dir: session.Dir, Agent: registry.Label(session.Agent), TitleByModel: story.ByModel,
		Session: d.Links.To(noteid.Session+session.ID(), story.Title), Minutes: estimate.Shown(part.Active), Zone: d.scope.Config.Zone,
		HidesSaved: !d.scope.Config.TimeSaved, Compact: d.scope.Config.Log.Style == config.CompactStyle, Templates: d.scope.Templates}
}

// uncovered yields each of the day's sessions with the part of the day that no foreign entry tells
// of: one on this day covers its session's work up to then, and one just after midnight the
// stretch of work that led up to it.
func (d daySource) uncovered() iter.Seq2[*history.Session, usage.Span] {
	from, to := d.scope.Query.Bounds(d.Day.Alone())
	until, since := map[*history.Session]int64{}, map[*history.Session]int64{}
	for _, f := range d.Foreign {
		session, end := d.subjectOf(d.Day, f)
		until[session] = max(until[session], end)
	}
	for _, f := range d.NextForeign {
		if session, end := d.subjectOf(d.Day+1, f); session != nil {
			if spans := usage.Clip(session.Spans, 0, end); spans[len(spans)-1][0] < to {
				since[session] = spans[len(spans)-1][0]
			}
		}
	}
	return func(yield func(*history.Session, usage.Span) bool) {
		for _, session := range d.Work.Sessions {
			if !yield(session, usage.Span{max(from, until[session]), cmp.Or(since[session], to)}) {
				return
			}
		}
	}
}

// subjectOf returns the session of Claude's in an entry's directory that was last active in the quarter hour
// before the entry's minute ended, and that instant.
func (d daySource) subjectOf(day calendar.Day, f dailylog.Foreign) (best *history.Session, end int64) {
	const minute = 60_000
	end = day.Clock(f.Minute, d.scope.Config.Zone).UnixMilli() + minute
	var bestActive, bestRequest int64
	for _, session := range d.Near {
		spans := usage.Clip(session.Spans, end-16*minute, end)
		if len(spans) == 0 || session.Agent != usage.Claude || !isIn(session, f.Dir, d.scope.Config.System.Home) {
			continue
		}
		// Sessions that both went on past the entry are told apart by their last request. One
		// without any, such as a headless run, has no entry to be.
		story, _ := d.scope.Query.Story(session) // Its own day's entries report an error.
		active, request := spans[len(spans)-1][1], int64(0)
		if at, _ := slices.BinarySearch(story.Requests, end); at > 0 {
			request = story.Requests[at-1]
		}
		if len(story.Requests) > 0 && cmp.Or(cmp.Compare(active, bestActive), cmp.Compare(request, bestRequest)) > 0 {
			best, bestActive, bestRequest = session, active, request
		}
	}
	return best, end
}

// indexOf returns the index of a log.
func (d daySource) indexOf(log *vault.Note) []notes.IndexLine {
	return notes.IndexOf(dailylog.Entries(log), func(dir string) string {
		for _, session := range d.Work.Sessions {
			if isIn(session, dir, d.scope.Config.System.Home) {
				return session.Project.Name
			}
		}
		return ""
	})
}

// isIn takes "~" in either path for anyone's home, since the log may come from another machine.
func isIn(session *history.Session, dir, home string) bool {
	dir = withoutHome(project.Abbreviate(project.Clean(dir), home))
	if _, below := project.Within(withoutHome(session.Top), dir); below && session.Top != "~" {
		return true
	}
	return dir != "" && (dir == withoutHome(session.Dir) || dir == withoutHome(session.Began) || dir == withoutHome(session.Top))
}

func withoutHome(dir string) string {
	dir = project.Fold(dir)
	for _, homes := range []string{"/home/", "/Users/", "c:/users/"} {
		if rest, ok := strings.CutPrefix(dir, homes); ok {
			_, below, _ := strings.Cut(rest, "/")
			return strings.TrimSuffix("~/"+below, "/")
		}
	}
	return dir
}

// SampleEntry returns the latest entry that has results, without links, or false if there is none.
func SampleEntry(q *query.Query) (e notes.Entry, found bool, _ error) {
	for _, s := range slices.Backward(q.Sessions) {
		story, err := q.Story(s)
		if err != nil {
			return e, false, err
		}
		from, to := q.Bounds(calendar.At(s.End(), q.Zone).Alone())
		if part, earns := story.Part(s.Spans, from, to); earns && len(part.Outcomes) > 0 {
			e = daySource{scope: &Scope{Config: q.Config()}}.entry(s, story, part)
			e.BlockID, e.Hours = noteid.BlockID(s.LongID(), nil), q.Config().Multipliers.Hours(e.Mix)
			return e, true, nil
		}
	}
	return e, false, nil
}
