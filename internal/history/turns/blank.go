package turns

import (
	"slices"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/project"
)

// Blank takes all that tells of them out of those private turns that chosen picks, in place. What stays
// is when each event was, and the fingerprints of the private projects. It reports whether it found any.
func (s Session) Blank(chosen func(*Turn) bool) (found bool) {
	turns, start := s.Turns(), s.key(s.Start())
	for _, turn := range turns {
		if !turn.Private || !chosen(turn) {
			continue
		}
		found = true
		isErased := slices.ContainsFunc(turn.Events, IsErased)
		for _, e := range turn.Events {
			if place, isPlace := turn.places[e]; isErased && isPlace && s.key(place) != start { // It may be the forgotten one.
				e.Path, e.Text = project.Anonymous(s.Fingerprint(place)), ""
			}
			s.blank(turn, e)
			if isErased && e.Kind == event.Withheld {
				e.Name = ""
			}
		}
	}
	if found {
		s.blankMarks()
	}
	if found && !s.Forgotten {
		s.blankTitles(turns)
	}
	return found
}

func (s Session) blank(turn *Turn, e *event.Event) {
	blanked := event.Event{Kind: event.Withheld, Name: s.Key(), Line: e.Line, ID: e.ID, At: e.At, Sidechain: e.Sidechain, Continues: !startsTurn(e),
		Failed: e.Failed, Automatic: e.Automatic, Headless: e.Headless}
	place, isPlace := turn.places[e]
	switch {
	case IsBlank(e), isPlace && !turn.touches[e]:
		e.Text = ""
		return
	case !isPlace:
	case s.hides(place, e.At):
		blanked.Kind, blanked.Path = e.Kind, project.Anonymous(s.Fingerprint(place))
	case e.Kind != event.Moved:
		blanked.Kind, blanked.Path = e.Kind, place.Dir
	}
	*e = blanked
}

// IsBlank reports whether Blank left an event. Its Name is then the key of the rules of that time.
func IsBlank(e *event.Event) bool { return e.Kind == event.Withheld || project.IsAnonymous(e.Path) }

// IsErased reports whether an event stands for one that format 2 took out. That did not note which
// project it was for, nor whether the project was excluded or forgotten.
func IsErased(e *event.Event) bool { return e.Kind == event.Withheld && e.Name == "" }

// blankMarks drops the directories that no event has any more.
func (s Session) blankMarks() {
	var inUse []string
	for _, e := range s.Events {
		if e.HasFolder() && !slices.Contains(inUse, e.Path) {
			inUse = append(inUse, e.Path)
		}
	}
	for _, m := range s.Marks {
		at := int64(0)
		if len(m.Lines) > 0 {
			at = m.Lines[0].At
		}
		isUnused := func(p project.Place) bool {
			return (p.Dir != m.Dir || s.hides(p, at)) && !slices.ContainsFunc(inUse, func(dir string) bool { return dir == p.Dir || p.InCheckout && project.Holds(p.Top, dir) })
		}
		first := s.Remembered(m.Dir)
		if i := slices.IndexFunc(m.Places, func(p project.Place) bool { return p.Dir == m.Dir }); i >= 0 {
			first = s.Current(m.Places[i])
		}
		if m.Dir != "" && s.hides(first, at) && !slices.Contains(inUse, m.Dir) {
			m.Dir = project.Anonymous(s.Fingerprint(first))
		}
		m.Places = slices.DeleteFunc(m.Places, isUnused)
		m.Withheld = true
	}
}
