package history

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
)

// A grouping adds figures up under the keys of their origins.
type grouping struct {
	*History
	key  func(Origin) string
	sums map[string]*sum
}

// A sum comes to the same figures in whatever order it is added up.
type sum struct {
	Figures
	origin      Origin   // of the first figure
	nanodollars float64  // a whole number, so that adding rounds nothing
	sessions    []uint64 // hashes of their ids, with repeats
	spans       []usage.Span
}

func (g grouping) sum(origin Origin) *sum {
	key, source := g.key(origin), Transcripts
	if origin.Session == nil {
		source = StatsCache
	}
	s := g.sums[key]
	if s == nil {
		s = &sum{Figures: Figures{Unpriced: []string{}, Source: source}, origin: origin}
		g.sums[key] = s
	}
	if s.Source != source {
		s.Source = Mixed
	}
	return s
}

func (g grouping) addSession(session *Session, days calendar.Range) {
	id := xxhash.Sum64String(session.SessionID())
	for _, day := range session.Days {
		if !days.Holds(day) {
			continue
		}
		from, to := int64(0), int64(1<<62)
		if len(session.Days) > 1 || len(session.Spans) > 1 {
			from, to = g.Bounds(day.Alone())
		}
		whole := g.sum(Origin{day, session, session.Owner, ""})
		whole.addSession(id)
		whole.spans = append(whole.spans, usage.Clip(session.Spans, from, to)...)
		for _, slot := range session.Slots {
			if from <= slot.Start && slot.Start < to {
				s := g.sum(Origin{day, session, session.Owner, slot.Model})
				s.addSession(id)
				s.addSlot(slot, g.History)
			}
		}
	}
}

func (g grouping) addCache(days []CacheDay) {
	for _, day := range days {
		for _, row := range day.Rows {
			whole := g.sum(Origin{Day: day.Day, Machine: day.Machine})
			whole.Sessions += row.Sessions
			whole.ToolCalls += row.ToolCalls
			whole.CacheMessages += row.Messages
			for _, model := range row.Models {
				s := g.sum(Origin{Day: day.Day, Machine: day.Machine, Model: model.Model})
				s.Tokens += model.Tokens
				cost, priced := g.prices.RoughCost(row, model)
				s.addCost(cost, priced, model.Model)
			}
		}
	}
}

func (s *sum) addSession(id uint64) {
	if len(s.sessions) == 0 || s.sessions[len(s.sessions)-1] != id {
		s.sessions = append(s.sessions, id)
	}
}

func (s *sum) addSlot(slot usage.Slot, h *History) {
	s.Prompts += slot.Prompts
	s.Responses += slot.Responses
	s.ToolCalls += slot.Calls
	s.Input += slot.Input
	s.Output += slot.Output
	s.CacheWrite += slot.Write5m + slot.Write1h
	s.CacheRead += slot.Read
	s.Tokens += slot.Total()
	if slot.Tokens != (usage.Tokens{}) {
		cost, priced := h.prices.Cost(slot.Class, slot.Tokens)
		if !priced && slot.Estimate > 0 {
			cost, priced, s.Estimated = float64(slot.Estimate)/usage.PerDollar, true, append(s.Estimated, slot.Model)
		}
		s.addCost(cost, priced, slot.Model)
	}
}

func (s *sum) addCost(cost float64, priced bool, model string) {
	s.nanodollars += math.Round(cost * 1e9)
	if !priced {
		s.Unpriced = append(s.Unpriced, model)
	}
}

// figures counts each session and each instant once, and names each model once.
func (s *sum) figures(key string) Figures {
	f := s.Figures
	slices.Sort(s.sessions)
	slices.Sort(f.Unpriced)
	slices.Sort(f.Estimated)
	f.Unpriced, f.Estimated = slices.Compact(f.Unpriced), slices.Compact(f.Estimated)
	f.Sessions += int64(len(slices.Compact(s.sessions)))
	f.Key, f.Cost, f.ActiveMinutes = key, s.nanodollars/1e9, (usage.Active(s.spans)+30_000)/60_000
	return f
}
