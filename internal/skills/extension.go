package skills

import (
	"cmp"
	"slices"

	"vaultsync/internal/recur"
)

// maxEverydayReach is how many calls before or after a procedure an everyday step may lie.
const maxEverydayReach = 4

// extension is a token that could be added to a pattern before its step slot.
type extension struct {
	slot     int
	token    token
	hits     []hit
	sessions []int
	distance int // calls from each hit to its nearest step, summed
}

// hit is an extension's event in one run.
type hit struct{ run, index int }

func (x *extension) apply(p pattern) pattern {
	grown := pattern{tokens: slices.Insert(slices.Clone(p.tokens), x.slot, x.token)}
	for _, hit := range x.hits {
		r := p.runs[hit.run]
		grown.runs = append(grown.runs, run{r.session, slices.Insert(slices.Clone(r.at), x.slot, hit.index)})
	}
	return grown
}

// bestExtension returns the step that belongs to p in the most sessions.
// Of equals it takes the rarer, which is less likely to be there by accident.
func (h *corpus) bestExtension(p pattern, minWeight recur.Weight, floor reach) (*extension, bool) {
	sessions := len(p.sessions())
	if sessions < floor.sessions {
		return nil, false
	}
	var options []*extension
	for slot := range len(p.tokens) + 1 {
		for _, x := range h.extensionsAt(p, slot, minWeight) {
			if len(x.sessions) >= floor.sessions && h.belongs(x, p, sessions) && h.reachOf(x.sessions).meets(floor) {
				options = append(options, x)
			}
		}
	}
	if len(options) == 0 {
		return nil, false
	}
	return slices.MinFunc(options, func(a, b *extension) int {
		return cmp.Or(len(b.sessions)-len(a.sessions), len(b.hits)-len(a.hits),
			len(h.tokens[a.token].places)-len(h.tokens[b.token].places), a.distance-b.distance,
			b.slot-a.slot, int(a.token-b.token))
	}), true
}

// extensionsAt collects the tokens found in one slot of p's runs.
func (h *corpus) extensionsAt(p pattern, slot int, minWeight recur.Weight) map[token]*extension {
	found := map[token]*extension{}
	for n, r := range p.runs {
		events := h.events[r.session]
		first, last, direction := h.slotRange(p, n, slot)
		for i := first; i*direction <= last*direction; i += direction {
			e := events[i]
			if e.claimed || e.Weight < minWeight || slices.Contains(p.tokens, e.token) {
				continue
			}
			distance := distanceToRun(events, r, slot, i)
			if e.Weight == recur.Everyday && (slot == 0 || slot == len(r.at)) && distance > maxEverydayReach {
				continue
			}
			x := found[e.token]
			if x == nil {
				x = &extension{slot: slot, token: e.token}
				found[e.token] = x
			}
			if len(x.hits) == 0 || x.hits[len(x.hits)-1].run != n {
				x.hits, x.sessions, x.distance = append(x.hits, hit{n, i}), appendNew(x.sessions, r.session), x.distance+distance
			}
		}
	}
	return found
}

// slotRange returns the events of a slot in run n, nearest first. The outer
// slots end at the neighbouring run, so that runs never overlap.
func (h *corpus) slotRange(p pattern, n, slot int) (first, last, direction int) {
	r := p.runs[n]
	events := h.events[r.session]
	switch slot {
	case 0:
		last = gapEnd(events, r.at[0], -1)
		if n > 0 && p.runs[n-1].session == r.session {
			last = max(last, p.runs[n-1].at[len(r.at)-1]+1)
		}
		return r.at[0] - 1, last, -1
	case len(r.at):
		last = gapEnd(events, r.at[slot-1], 1)
		if n+1 < len(p.runs) && p.runs[n+1].session == r.session {
			last = min(last, p.runs[n+1].at[0]-1)
		}
		return r.at[slot-1] + 1, last, 1
	}
	return r.at[slot-1] + 1, r.at[slot] - 1, 1
}

// gapEnd returns the farthest event in one direction that can be the next step after from.
func gapEnd(events []occurrence, from, direction int) int {
	end := from
	for unrelated := 0; unrelated <= maxGapSpecific && (end-from)*direction < maxGapEvents; {
		next := end + direction
		if next < 0 || next >= len(events) || (events[next].call-events[from].call)*direction > maxGapCalls {
			break
		}
		end = next
		if events[end].Weight == recur.Specific {
			unrelated++
		}
	}
	return end
}

// distanceToRun counts the calls from event i to the nearer step beside its slot, at least one.
func distanceToRun(events []occurrence, r run, slot, i int) int {
	distance := maxGapCalls
	if slot > 0 {
		distance = events[i].call - events[r.at[slot-1]].call
	}
	if slot < len(r.at) {
		distance = min(distance, events[r.at[slot]].call-events[i].call)
	}
	return max(distance, 1)
}
