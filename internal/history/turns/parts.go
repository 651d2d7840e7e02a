package turns

import (
	"slices"
	"sort"

	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
)

// IsPlain reports whether the marks alone show that a session is all one project's, and that nothing of it is private.
func (s Session) IsPlain() bool {
	if s.KeepsOut() || s.Forgotten || len(s.Names)+len(s.Clients) > 0 {
		return false
	}
	start := s.Start()
	return !slices.ContainsFunc(s.Marks, func(m *usage.Marks) bool {
		return m.Withheld || slices.ContainsFunc(m.Places, func(p project.Place) bool {
			return p.Dir != start.Dir && s.Follow(start, s.Current(p), true) != start || s.Follow(start, s.Current(p), false) != start
		})
	})
}

// Divide returns a tally for each project that a session works in, in the order in which it came to
// them. Whole and copies are what usage.Count gave, and count counts some of its lines.
func (s Session) Divide(whole usage.Tally, copies []uint64, count func(func(*usage.Mark) bool) usage.Tally) []usage.Tally {
	d := division{Session: s, turns: s.Turns(), strays: map[uint64]int{}}
	d.assign(copies)
	parts := make([]usage.Tally, len(d.places))
	for i := range parts {
		t := whole
		if len(parts) > 1 {
			t.Slots = count(func(m *usage.Mark) bool { return d.partOf(m) == i }).Slots
			t.Whole = usage.Extent{Parts: len(parts), Tokens: whole.Tokens().Total(), End: whole.End()}
		}
		t.Session = usage.PartID(whole.Session, i)
		d.describe(&t, i, whole.Spans)
		parts[i] = t
	}
	return parts
}

type division struct {
	Session
	turns  []*Turn
	owners []int  // the part that each turn's time goes to
	idle   []bool // the turn has nothing that counts, as a copy or a command that the agent handles itself
	keys   []string
	places []project.Place // of each part
	strays map[uint64]int  // by line, the part of a call that works in another project than its turn
}

func (d *division) turnAt(at int64) int {
	return max(0, sort.Search(len(d.turns), func(i int) bool { return d.turns[i].Span[0] > at })-1)
}

func (d *division) partAt(p project.Place) int {
	key := d.key(p)
	if !slices.Contains(d.keys, key) {
		d.keys, d.places = append(d.keys, key), append(d.places, p)
	}
	return slices.Index(d.keys, key)
}

func (d *division) assign(copies []uint64) {
	d.idle, d.owners = slices.Repeat([]bool{true}, len(d.turns)), make([]int, len(d.turns))
	for _, marks := range d.Marks {
		for _, m := range marks.Lines {
			if _, copied := slices.BinarySearch(copies, m.Line); !copied && (m.Prompt || len(m.Responses)+len(m.Calls) > 0) {
				d.idle[d.turnAt(m.At)] = false
			}
		}
	}
	for i, turn := range d.turns {
		if d.idle[i] {
			d.owners[i] = d.owners[max(0, i-1)]
			continue
		}
		d.owners[i] = d.partAt(turn.Place)
		for _, each := range turn.work {
			if part := d.partAt(each.place); part != d.owners[i] {
				d.strays[each.Line] = part
			}
		}
	}
	if len(d.places) == 0 {
		d.partAt(d.turns[0].Place)
	}
}

func (d *division) partOf(m *usage.Mark) int {
	if part, isStray := d.strays[m.Line]; isStray {
		return part
	}
	return d.owners[d.turnAt(m.At)]
}

// describe gives a part its place, its time and the turns that it tells of.
func (d *division) describe(t *usage.Tally, part int, spans []usage.Span) {
	t.Spans = nil
	attended := false
	for i, turn := range d.turns {
		if !d.idle[i] {
			attended = turn.request != nil && !turn.request.Automatic && (!turn.request.Headless || len(d.turns) > 1)
		}
		isOwn := d.key(turn.Place) == d.keys[part]
		// A command such as /model tells of no project.
		isGap := turn.Private || !isOwn && (!d.idle[i] || d.owners[i] != part || len(turn.Events) > 3)
		if turn.Private {
			t.WithheldTurns++
		}
		if isGap {
			t.Gaps = append(t.Gaps, turn.Span)
		}
		if time := usage.Clip(spans, turn.Span[0], turn.Span[1]); d.owners[i] == part {
			t.Spans = append(t.Spans, time...)
			if turn.Private && attended {
				t.Withheld = append(t.Withheld, time...)
			}
		}
		for _, each := range turn.branches {
			if isOfPart := d.key(each.place) == d.keys[part]; !turn.Private && isOfPart == isGap {
				t.Strays = append(t.Strays, strayKey(each.Event))
			}
		}
		for _, each := range turn.work {
			worksHere := d.key(each.place) == d.keys[part]
			if !turn.Private && worksHere == isGap && (!d.idle[i] || !isGap) {
				t.Strays = append(t.Strays, strayKey(each.Event))
			}
			if worksHere && !d.idle[i] && d.owners[i] != part {
				t.Spans = append(t.Spans, usage.Span{each.At, each.At})
			}
		}
	}
	t.Spans, t.Withheld = usage.Union(t.Spans), usage.Union(t.Withheld)
	isOthers := func(turn *Turn) bool { return t.InGap(turn.Span[0]) }
	if t.Custom && isOthers(d.titledIn(d.turns, t.Title)) || !t.Custom && (part > 0 || len(t.Gaps) > 0) {
		t.Title, t.Custom = "", false
	}
	place, start := d.places[part], d.Start()
	t.SetPlace(place.Abbreviated(d.Home))
	t.BeganElsewhere = d.key(start) != d.keys[part] && (d.hides(start, 0) || start.InCheckout || !project.Holds(start.Dir, place.Dir))
	if start.Dir != place.Dir && !t.BeganElsewhere {
		t.Began = project.Abbreviate(start.Dir, d.Home)
	}
}
