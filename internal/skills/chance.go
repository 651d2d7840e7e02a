package skills

import (
	"math"
	"slices"

	"vaultsync/internal/recur"
)

const (
	// maxChance is how likely a step's place may be by accident.
	maxChance = 0.002
	// minLift is how many times more often than by accident it must be there.
	minLift = 2
)

// belongs decides whether x is a step of p, which was seen in so many sessions,
// or something that merely happened nearby.
func (h *corpus) belongs(x *extension, p pattern, sessions int) bool {
	u := h.tokens[x.token]
	var regular bool
	switch {
	case u.weight == recur.Everyday && len(p.tokens) >= minSteps:
		regular = len(x.sessions) == sessions // it adds too little to cost a session
	case u.weight == recur.Everyday:
		regular = recur.IsMost(len(x.sessions), sessions)
	case len(p.tokens) == 1:
		// A seed may have other uses. One with many is reached from its rarer partner instead.
		regular = len(x.sessions)*3 >= sessions
	default:
		regular = recur.IsMost(len(x.sessions), sessions) || u.weight == recur.Specific && recur.IsMost(len(x.hits), len(u.places))
	}
	return regular && (h.beatsChance(x, p) || h.isTiedToEnd(x, p)) && !h.wraps(x, p)
}

// isTiedToEnd reports whether x goes with the step that it would stand beside,
// over all uses of that step. In a loop, turns that skip a step of p would
// otherwise make x look common elsewhere.
func (h *corpus) isTiedToEnd(x *extension, p pattern) bool {
	if h.tokens[x.token].weight != recur.Specific || x.slot > 0 && x.slot < len(p.tokens) {
		return false
	}
	end := side{p.tokens[max(0, x.slot-1)], min(1, x.slot)}
	if h.tied[end] == nil {
		h.tied[end] = map[token]bool{}
		standalone := h.unclaimed(end.token)
		for t, beside := range h.extensionsAt(standalone, end.slot, recur.Specific) {
			h.tied[end][t] = recur.IsMost(len(beside.hits), len(standalone.runs)) && h.beatsChance(beside, standalone)
		}
	}
	return h.tied[end][x.token]
}

// side is before (slot 0) or after (slot 1) a token.
type side struct {
	token token
	slot  int
}

// wraps reports whether x joins p only from another turn of a loop. In "take,
// do, close, take, do, close", close comes before take too, but not the first time.
func (h *corpus) wraps(x *extension, p pattern) bool {
	if recur.IsMost(len(p.sessions()), len(p.runs)) {
		return false // few sessions run p twice
	}
	first := func(t token, session int) int {
		places := h.tokens[t].places
		i, _ := slices.BinarySearchFunc(places, session, func(at place, s int) int { return at.session - s })
		return places[i].index
	}
	wrapped := 0
	for _, s := range x.sessions {
		at := first(x.token, s)
		if x.slot == 0 && at > first(p.tokens[len(p.tokens)-1], s) || x.slot == len(p.tokens) && at < first(p.tokens[0], s) {
			wrapped++
		}
	}
	return recur.IsMost(wrapped, len(x.sessions))
}

// beatsChance asks both ways round whether x and p meet by accident: a common
// command is near everything, be it the one added or the one added to.
func (h *corpus) beatsChance(x *extension, p pattern) bool {
	u := h.tokens[x.token]
	hits, uses, runs := len(x.hits), len(u.places), len(p.runs)
	window := 2*float64(x.distance)/float64(hits) - 1 // the even spread with this mean distance
	return isSurprising(hits, runs, window, float64(uses-hits)/float64(u.calls)) &&
		isSurprising(hits, uses, window, float64(runs-hits)/float64(h.tokens[p.tokens[0]].calls))
}

// isSurprising reports whether hits in so many tries is far more than a window
// of calls would catch of something strewn at rate per call.
func isSurprising(hits, tries int, window, rate float64) bool {
	accident := 1 - math.Pow(1-min(1, rate), window)
	return float64(hits) >= minLift*accident*float64(tries) && atLeast(hits, tries, accident) <= maxChance
}

// atLeast returns the chance of k or more successes in n tries that each have chance p < 1.
func atLeast(k, n int, p float64) float64 {
	if p <= 0 {
		return 0
	}
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	term := math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
	sum := 0.0
	for i := k; i <= n && term > 0; i++ {
		sum += term
		term *= float64(n-i) / float64(i+1) * p / (1 - p)
	}
	return sum
}
