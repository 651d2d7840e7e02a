package history

import "vaultsync/internal/history/usage"

// CostBetween estimates what a session cost in [from, to). Cost is kept by the quarter hour, so each quarter's is shared
// out over its active time. Priced is false if a model's price is unknown.
func (h *History) CostBetween(s *Session, from, to int64) (cost float64, priced bool) {
	priced = true
	for _, slot := range s.Slots {
		if slot.Start >= to || slot.Start+usage.Quarter <= from || slot.Tokens == (usage.Tokens{}) {
			continue
		}
		spans := usage.Clip(s.Spans, slot.Start, slot.Start+usage.Quarter)
		whole, known := h.prices.Cost(slot.Class, slot.Tokens)
		cost += whole * float64(usage.Active(usage.Clip(spans, from, to))) / float64(max(1, usage.Active(spans)))
		priced = priced && known
	}
	return cost, priced
}
