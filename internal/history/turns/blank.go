package turns

import (
	"slices"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
)

// Blank takes all that tells of them out of those private turns that chosen picks, in place. What stays
// is when each event was, and the fingerprints of the private projects. It reports whether it found any.
func (s Session) Blank(chosen func(*Turn) bool) (found bool) {
	start := s.Start()
	allBlank := true
	for _, turn := range s.Turns() {
		if !turn.Private || !chosen(turn) {
			allBlank = false
			continue
		}
		found = true
		for _, e := range turn.Events {
			s.blank(turn, e)
		}
	}
	if found {
		s.blankMarks(start, allBlank)
	}
	return found
}

func (s Session) blank(turn *Turn, e *event.Event) {
	blanked := event.Event{Kind: event.Withheld, Name: s.Key(), Line: e.Line, ID: e.ID, At: e.At, Sidechain: e.Sidechain, Continues: !startsTurn(e),
		Failed: e.Failed, Automatic: e.Automatic, Headless: e.Headless}
	place, isPlace := turn.places[e]
	switch {
	case IsBlank(e), isPlace && !turn.touches[e]:
		return
	case !isPlace:
	case s.hides(place, e.At):
		blanked.Kind, blanked.Path = e.Kind, project.Anonymous(s.Fingerprint(place))
	case e.Kind == event.Worked:
		blanked.Kind, blanked.Path = e.Kind, place.Dir
	}
	*e = blanked
}

// IsBlank reports whether Blank left an event. Its Name is then the key of the rules of that time.
func IsBlank(e *event.Event) bool { return e.Kind == event.Withheld || project.IsAnonymous(e.Path) }

// blankMarks drops the private directories that no event has any more, and the titles that may tell of a private turn.
func (s Session) blankMarks(start project.Place, allBlank bool) {
	var inUse []string
	for _, e := range s.Events {
		if (e.Kind == event.Moved || e.Kind == event.Worked) && !slices.Contains(inUse, e.Path) {
			inUse = append(inUse, e.Path)
		}
	}
	for _, m := range s.Marks {
		at := int64(0)
		if len(m.Lines) > 0 {
			at = m.Lines[0].At
		}
		isUnused := func(p project.Place) bool {
			return s.hides(p, at) && !slices.ContainsFunc(inUse, func(dir string) bool { return dir == p.Dir || p.InCheckout && project.Holds(p.Top, dir) })
		}
		first := s.Remembered(m.Dir)
		if i := slices.IndexFunc(m.Places, func(p project.Place) bool { return p.Dir == m.Dir }); i >= 0 {
			first = s.Current(m.Places[i])
		}
		if m.Dir != "" && s.hides(first, at) && !slices.Contains(inUse, m.Dir) {
			m.Dir = project.Anonymous(s.Fingerprint(first))
		}
		m.Places = slices.DeleteFunc(m.Places, isUnused)
		// A title that you chose stays with the project that the session began in.
		m.Titles = slices.DeleteFunc(m.Titles, func(t usage.Title) bool { return !s.Forgotten && (!t.Custom || allBlank || s.hides(start, at)) })
		m.Withheld = true
	}
}

// Told returns those of a session's events that a part tells of. It is the one filter between what is
// stored and all that is written or answered.
func Told(events []event.Event, part *usage.Tally) []event.Event {
	return slices.DeleteFunc(events, func(e event.Event) bool {
		isStray := (e.Kind == event.Call || e.Kind == event.Result) && slices.Contains(part.Strays, e.ID)
		isOfWhole := e.Kind == event.Compaction || e.Kind == event.Status
		return !e.IsTold() || part.InGap(e.At) != isStray || isOfWhole && !part.KnowsOnlyThis(e.At)
	})
}
