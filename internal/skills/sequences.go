package skills

import (
	"cmp"
	"maps"
	"slices"

	"vaultsync/internal/recur"
)

// commonSequences returns the commonest runs of three everyday actions. None can pass
// the gates; they are there so that --explain shows what became of the most
// obvious repetition. No two of them share more than one action.
func (h *corpus) commonSequences() []pattern {
	type triple [minSteps]token
	runs := map[triple][]run{}
	for s, events := range h.events {
		for i := 0; i+minSteps <= len(events); i++ {
			three := events[i : i+minSteps]
			key := triple{three[0].token, three[1].token, three[2].token}
			counted := len(runs[key]) > 0 && runs[key][len(runs[key])-1].session == s
			if !counted && key[0] != key[2] && !slices.ContainsFunc(three, func(e occurrence) bool { return e.Weight == recur.Specific }) {
				runs[key] = append(runs[key], run{s, []int{i, i + 1, i + 2}})
			}
		}
	}
	commonest := slices.SortedFunc(maps.Keys(runs), func(a, b triple) int {
		return cmp.Or(len(runs[b])-len(runs[a]), slices.Compare(a[:], b[:]))
	})
	var found []pattern
	for _, key := range commonest {
		if len(runs[key]) < minSessions || len(found) == maxRejectedPerGate {
			break
		}
		if !slices.ContainsFunc(found, func(p pattern) bool { return recur.Shared(p.tokens, key[:]) > 1 }) {
			found = append(found, pattern{tokens: key[:], runs: runs[key]})
		}
	}
	return found
}
