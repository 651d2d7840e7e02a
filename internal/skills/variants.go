package skills

import (
	"slices"
	"strings"

	"vaultsync/internal/recur"
)

// maxVariantGap is how many calls may part two variants of a command.
const maxVariantGap = 15

// variant is a command with one set of flags.
type variant struct {
	token token
	flags string
}

func variantOf(e occurrence) variant { return variant{e.token, strings.Join(e.Flags, " ")} }

// separateVariants gives a token of its own to a command that regularly comes
// back with other flags, as a dry run comes before the real one. Elsewhere
// flags do not part steps, because people vary them for the same job.
func (h *corpus) separateVariants() {
	distinct := h.regularVariants()
	tokens := map[variant]token{}
	for _, events := range h.events {
		for i, e := range events {
			if e.Weight != recur.Specific || len(e.Flags) == 0 {
				continue
			}
			v := variantOf(e)
			if !distinct[v] {
				continue
			}
			if _, ok := tokens[v]; !ok {
				tokens[v] = token(len(h.tokens))
				h.tokens = append(h.tokens, tokenUse{head: h.tokens[e.token].head, weight: recur.Specific})
			}
			events[i].token = tokens[v]
		}
	}
}

// regularVariants finds the pairs of variants of which one soon follows the
// other most times that the rarer is used.
func (h *corpus) regularVariants() map[variant]bool {
	uses, follows, sessions := map[variant]int{}, map[[2]variant]int{}, map[[2]variant][]int{}
	for s, events := range h.events {
		last := map[token]occurrence{}
		for _, e := range events {
			if e.Weight != recur.Specific {
				continue
			}
			before, ok := last[e.token]
			if ok && e.call-before.call <= maxVariantGap && !slices.Equal(before.Flags, e.Flags) {
				pair := [2]variant{variantOf(before), variantOf(e)}
				follows[pair]++
				sessions[pair] = appendNew(sessions[pair], s)
			}
			uses[variantOf(e)]++
			last[e.token] = e
		}
	}
	regular := map[variant]bool{}
	for pair, n := range follows {
		if len(sessions[pair]) >= minSessions && recur.IsMost(n, min(uses[pair[0]], uses[pair[1]])) {
			regular[pair[0]], regular[pair[1]] = true, true
		}
	}
	return regular
}
