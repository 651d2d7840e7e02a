package skills

import (
	"cmp"
	"slices"

	"vaultsync/internal/recur"
)

// Two steps of a run may lie this far apart, whichever limit comes first.
const (
	maxGapCalls    = 40
	maxGapEvents   = 60
	maxGapSpecific = 8 // unrelated specific actions
)

// maxSteps ends growth where sessions are alike from start to end.
const maxSteps = 16

// pattern is an ordered list of different tokens, with its runs in session order.
type pattern struct {
	tokens []token
	runs   []run
}

// run is one occurrence of a pattern: an index into the session's events for each token.
type run struct {
	session int
	at      []int
}

func (p pattern) sessions() []int {
	var sessions []int
	for _, r := range p.runs {
		sessions = appendNew(sessions, r.session)
	}
	return sessions
}

// mine returns the patterns that reach floor.
//
// Listing every frequent subsequence explodes as soon as sessions resemble each
// other. Instead each specific token is grown, one best step at a time, into
// the longest pattern that the data supports, and that pattern claims its
// events. So no event serves two procedures, and fragments are never built.
func (h *corpus) mine(floor reach) []pattern {
	var found []pattern
	for _, seed := range h.seeds(floor) {
		for {
			p := h.grow(h.unclaimed(seed), floor)
			if len(p.tokens) > 1 {
				found = append(found, p)
			}
			if len(p.tokens) < minSteps || h.specificCount(p) < minSpecific {
				break
			}
			h.claim(p)
		}
	}
	return found
}

// nearMisses mines what is left for whole procedures that were not reused
// enough. Coming second, they take no event from a candidate.
func (h *corpus) nearMisses() []pattern {
	return slices.DeleteFunc(h.mine(reach{sessions: 2, projects: 1}), func(p pattern) bool {
		return len(p.tokens) < minSteps || h.specificCount(p) < minSpecific
	})
}

// seeds returns the specific tokens that reach floor, the most used first.
func (h *corpus) seeds(floor reach) []token {
	var seeds []token
	for t, u := range h.tokens {
		if u.weight == recur.Specific && h.reachOf(h.sessionsUsing(token(t))).meets(floor) {
			seeds = append(seeds, token(t))
		}
	}
	slices.SortStableFunc(seeds, func(a, b token) int {
		return cmp.Or(len(h.tokens[b].places)-len(h.tokens[a].places), cmp.Compare(h.tokens[a].head, h.tokens[b].head))
	})
	return seeds
}

func (h *corpus) unclaimed(t token) pattern {
	p := pattern{tokens: []token{t}}
	for _, at := range h.tokens[t].places {
		if !h.events[at.session][at.index].claimed {
			p.runs = append(p.runs, run{at.session, []int{at.index}})
		}
	}
	return p
}

// claim leaves everyday events free: one commit can end two procedures.
func (h *corpus) claim(p pattern) {
	for _, r := range p.runs {
		for _, i := range r.at {
			e := &h.events[r.session][i]
			e.claimed = e.Weight != recur.Everyday
		}
	}
}

func (h *corpus) specificCount(p pattern) int {
	n := 0
	for _, t := range p.tokens {
		if h.tokens[t].weight == recur.Specific {
			n++
		}
	}
	return n
}

// grow adds specific steps and notable edits while it can, and only then the
// everyday steps that go with them.
func (h *corpus) grow(p pattern, floor reach) pattern {
	for _, minWeight := range []recur.Weight{recur.Notable, recur.Everyday} {
		for len(p.tokens) < maxSteps {
			best, ok := h.bestExtension(p, minWeight, floor)
			if !ok {
				break
			}
			p = best.apply(p)
		}
	}
	return p
}
