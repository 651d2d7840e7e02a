package history

import (
	"cmp"
	"math"
	"slices"

	"vaultsync/internal/history/usage"
)

// An Explanation says where the dollars went. Each list of parts sums to Cost, dearest first.
type Explanation struct {
	Cost     float64   `json:"cost_usd"`
	Kinds    []Part    `json:"by_kind"`
	Models   []Part    `json:"by_model"`
	Threads  []Part    `json:"by_thread"`
	Sessions []Part    `json:"by_session"`
	Findings []Finding `json:"findings"`
	Unpriced []string  `json:"unpriced_models"`
}

// A Part is a share of the cost.
type Part struct {
	Key  string  `json:"key"`
	Cost float64 `json:"cost_usd"`
}

// A Finding is a cause of cost that could have been avoided. Findings may overlap.
type Finding struct {
	Part
	Count int64 `json:"count"` // of responses; of tokens for CacheRebuilt
}

// The keys of findings, and of the part that only the stats cache knows.
const (
	CacheRebuilt  = "cache_rebuilt" // what writing it again cost, over reading it
	LargeContext  = "large_context" // all that those responses cost
	FastMode      = "fast_mode"     // the surcharge
	RoughPart     = "stats_cache"
	EstimatedPart = "estimated"
)

// LargeContextSize is the length of prompt, in tokens, above which a context is very large.
const LargeContextSize = 2 * usage.BandSize

type explainer struct {
	*History
	kinds, models, threads, sessions map[string]float64
	findings                         map[string]Finding
}

// Explain breaks the scope's cost down.
func (s Scope) Explain() Explanation {
	total := s.Total()
	x := explainer{s.history, map[string]float64{}, map[string]float64{}, map[string]float64{}, map[string]float64{}, map[string]Finding{}}
	from, to := s.history.Bounds(s.Days)
	for _, session := range s.Sessions {
		for _, slot := range session.Slots {
			if from <= slot.Start && slot.Start < to {
				x.addSlot(session, slot)
			}
		}
	}
	for _, rough := range (Scope{Days: s.Days, Cache: s.Cache, history: s.history}).Group(ByModel) {
		x.add(rough.Cost, rough.Key, RoughPart, RoughPart)
		x.kinds[RoughPart] += rough.Cost
	}
	e := Explanation{total.Cost, parts(x.kinds), parts(x.models), parts(x.threads), parts(x.sessions), []Finding{}, total.Unpriced}
	for _, f := range x.findings {
		if f.Cost >= max(0.005, total.Cost/100) {
			e.Findings = append(e.Findings, f)
		}
	}
	slices.SortFunc(e.Findings, func(a, b Finding) int { return byFallingCost(a.Part, b.Part) })
	return e
}

func (x explainer) add(cost float64, model, thread, session string) {
	x.models[model] += cost
	x.threads[thread] += cost
	x.sessions[session] += cost
}

func (x explainer) addSlot(session *Session, slot usage.Slot) {
	price := func(class usage.Class, tokens usage.Tokens) float64 {
		cost, _ := x.prices.Cost(class, tokens) // The total names what has no price.
		return cost
	}
	find := func(key string, cost float64, count int64) {
		x.findings[key] = Finding{Part{key, x.findings[key].Cost + cost}, x.findings[key].Count + count}
	}
	cost, thread := price(slot.Class, slot.Tokens), "main"
	if slot.Subagent {
		thread = "subagents"
	}
	if _, priced := x.prices.Cost(slot.Class, slot.Tokens); !priced && slot.Estimate > 0 {
		cost = float64(slot.Estimate) / usage.PerDollar
		x.kinds[EstimatedPart] += cost
	}
	x.add(cost, slot.Model, thread, session.SessionID())
	x.kinds["input"] += price(slot.Class, usage.Tokens{Input: slot.Input})
	x.kinds["output"] += price(slot.Class, usage.Tokens{Output: slot.Output})
	x.kinds["cache_write"] += price(slot.Class, usage.Tokens{Write5m: slot.Write5m, Write1h: slot.Write1h})
	x.kinds["cache_read"] += price(slot.Class, usage.Tokens{Read: slot.Read})
	if slot.Searches > 0 {
		x.kinds["web_search"] += price(slot.Class, usage.Tokens{Searches: slot.Searches})
	}
	if slot.Rebuilt > 0 {
		long := int64(float64(slot.Rebuilt) * float64(slot.Write1h) / float64(max(1, slot.Write1h+slot.Write5m)))
		find(CacheRebuilt, price(slot.Class, usage.Tokens{Write5m: slot.Rebuilt - long, Write1h: long})-price(slot.Class, usage.Tokens{Read: slot.Rebuilt}), slot.Rebuilt)
	}
	if slot.Band*usage.BandSize >= LargeContextSize {
		find(LargeContext, cost, slot.Responses)
	}
	if usual := slot.Class; slot.Fast {
		usual.Fast = false
		find(FastMode, cost-price(usual, slot.Tokens), slot.Responses)
	}
}

func byFallingCost(a, b Part) int {
	return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Key, b.Key))
}

func parts(costs map[string]float64) []Part {
	all := []Part{}
	for key, cost := range costs {
		if cost > 0 {
			all = append(all, Part{key, cost})
		}
	}
	slices.SortFunc(all, byFallingCost)
	return all
}

// InCents returns parts of the cost in whole cents that sum to its own, without those that come to none.
func (e Explanation) InCents(parts []Part) (rounded []Part) {
	cents := make([]float64, len(parts))
	for i, p := range parts {
		cents[i] = p.Cost * 100
	}
	for i, whole := range Apportion(cents, int64(math.Round(e.Cost*100))) {
		if whole > 0 {
			rounded = append(rounded, Part{parts[i].Key, float64(whole) / 100})
		}
	}
	return rounded
}

// Apportion rounds shares down, and then those with the largest remainders up until they sum to total.
func Apportion(shares []float64, total int64) []int64 {
	whole, order := make([]int64, len(shares)), make([]int, len(shares))
	for i, share := range shares {
		whole[i], order[i] = int64(share), i
		total -= whole[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b]-float64(whole[b]), shares[a]-float64(whole[a])) })
	for _, i := range order[:max(0, min(len(order), int(total)))] {
		whole[i]++
	}
	return whole
}
