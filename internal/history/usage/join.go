package usage

import (
	"cmp"
	"slices"
)

// Join returns a later tally of a session with what an earlier one has beyond it, as when a
// subagent's transcript was deleted in between, and whether that is anything. The two are compared
// over the earlier one's whole time, so work that they date differently counts once.
func Join(earlier, later *Tally) (joined Tally, gains bool) {
	joined = *later
	if len(earlier.Slots) == 0 {
		return joined, false
	}
	last := slices.MaxFunc(earlier.Slots, func(a, b Slot) int { return cmp.Compare(a.Start, b.Start) }).Start
	joined.Slots = nil
	for order := -1; order <= 1; order++ { // Before, in and after the quarter hour that both may have a part of.
		pick := func(t *Tally) (slots []Slot, own int64) {
			for _, slot := range t.Slots {
				if cmp.Compare(slot.Start, last) != order {
					continue
				}
				slots = append(slots, slot)
				if !slot.Copied {
					own += slot.Total()
				}
			}
			return slots, own
		}
		slots, have := pick(later)
		if more, had := pick(earlier); had > have {
			slots, gains = more, true
		}
		joined.Slots = append(joined.Slots, slots...)
	}
	joined.Spans = Union(append(Clip(earlier.Spans, earlier.CopiedUntil+1, earlier.End()+1), later.Spans...))
	if later.CopiedUntil == 0 { // The original has been found since.
		joined.Slots = slices.DeleteFunc(joined.Slots, func(s Slot) bool { return s.Copied })
	}
	return joined, gains
}
