package turns

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
)

// titledIn returns the turn that a title which you chose is about: the one in which you first gave it, or the
// one before a command that did nothing else. If its time was not kept, it is taken for a private turn's.
func (s Session) titledIn(turns []*Turn, text string) *Turn {
	at := s.titledAt(text)
	if at == 0 {
		return turns[max(0, slices.IndexFunc(turns, func(turn *Turn) bool { return turn.Private }))]
	}
	i := slices.IndexFunc(turns, func(turn *Turn) bool { return at < turn.Span[1] })
	isCall := func(e *event.Event) bool { return e.Kind == event.Call }
	for i > 0 && turns[i].request.Kind == event.Command && !slices.ContainsFunc(turns[i].Events, isCall) {
		i--
	}
	return turns[i]
}

// titledAt returns when a title was first given, or 0. Agents repeat it later on.
func (s Session) titledAt(text string) (first int64) {
	for i, m := range s.Marks {
		for _, t := range m.Titles {
			if t.At == 0 || t.Text != text && t.Leaf != xxhash.Sum64String(text) {
				continue
			}
			if t.At == usage.BeforeLines {
				t.At = max(t.At, lastBefore(s.Marks[:i], m))
			}
			if first == 0 || t.At < first {
				first = t.At
			}
		}
	}
	return first
}

// lastBefore returns the instant of the last of the earlier lines that precedes those of m.
func lastBefore(earlier []*usage.Marks, m *usage.Marks) (at int64) {
	for _, marks := range earlier {
		for _, line := range marks.Lines {
			if len(m.Lines) == 0 || line.At < m.Lines[0].At {
				at = max(at, line.At)
			}
		}
	}
	return at
}

// blankTitles drops the generated titles. Of one that you gave to private work, a hash stays with its
// time, by which it is known when it is repeated.
func (s Session) blankTitles(turns []*Turn) {
	for _, m := range s.Marks {
		m.Titles = slices.DeleteFunc(m.Titles, func(t usage.Title) bool { return !t.Custom })
		for i, t := range m.Titles {
			if t.Text != "" && s.titledIn(turns, t.Text).Private {
				m.Titles[i] = usage.Title{Custom: true, Leaf: xxhash.Sum64String(t.Text), At: s.titledAt(t.Text)}
			}
		}
	}
}
