package history

import (
	"cmp"
	"maps"
	"slices"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
)

// Figures are sums over some of the history. The JSON is that of `vaultsync report`.
type Figures struct {
	Key           string   `json:"key"`
	Sessions      int64    `json:"sessions"`
	Prompts       int64    `json:"prompts"`
	Responses     int64    `json:"responses"`
	ToolCalls     int64    `json:"tool_calls"`
	ActiveMinutes int64    `json:"active_minutes"`
	Input         int64    `json:"input"`
	Output        int64    `json:"output"`
	CacheWrite    int64    `json:"cache_write"`
	CacheRead     int64    `json:"cache_read"`
	Tokens        int64    `json:"tokens"`
	Cost          float64  `json:"cost_usd"`
	Unpriced      []string `json:"unpriced_models"`
	Estimated     []string `json:"estimated_models,omitempty"` // those without a price, whose cost is their agent's estimate
	Source        string   `json:"source"`

	CacheMessages int64 `json:"-"` // what the stats cache calls messages
}

// The values of Figures.Source.
const (
	Transcripts = "transcripts"
	StatsCache  = "stats-cache"
	Mixed       = "mixed"
)

// IsRough reports whether any of the figures come from the stats cache.
func (f Figures) IsRough() bool { return f.Source != Transcripts }

// An Origin says where a figure comes from. Session is nil for the stats cache, and Model is empty
// for what is no one model's.
type Origin struct {
	Day     calendar.Day
	Session *Session
	Machine string
	Model   string
}

// A Scope is part of the history: what some sessions and stats-cache days have on some days.
type Scope struct {
	Days     calendar.Range
	Sessions []*Session // in the order of their start
	Cache    []CacheDay // by day
	Own      []OwnEntry
	history  *History
}

// Over returns the scope of all that happened on those days.
func (h *History) Over(days calendar.Range) Scope {
	if days.First == days.Last {
		return Scope{days, h.ByDay[days.First], h.Cache[days.First], ownWithin(h.Own, days), h}
	}
	all := h.Of(h.Sessions...)
	all.Own = h.Own
	for _, day := range slices.Sorted(maps.Keys(h.Cache)) {
		all.Cache = append(all.Cache, h.Cache[day]...)
	}
	return all.Within(days)
}

// Of returns the scope of those sessions.
func (h *History) Of(sessions ...*Session) Scope {
	return Scope{calendar.Always, sessions, nil, nil, h}
}

// Within narrows a scope to some of its days.
func (s Scope) Within(days calendar.Range) Scope {
	narrow := Scope{Days: days, Own: ownWithin(s.Own, days), history: s.history}
	for _, session := range s.Sessions {
		if slices.ContainsFunc(session.Days, days.Holds) {
			narrow.Sessions = append(narrow.Sessions, session)
		}
	}
	for _, day := range s.Cache {
		if days.Holds(day.Day) {
			narrow.Cache = append(narrow.Cache, day)
		}
	}
	return narrow
}

// Total sums the scope.
func (s Scope) Total() Figures {
	if rows := s.Group(func(Origin) string { return "total" }); len(rows) > 0 {
		return rows[0]
	}
	return Figures{Key: "total", Unpriced: []string{}, Source: Transcripts}
}

// Group sums the scope under the keys that key gives, and returns the rows sorted by them. What
// gets the empty key is left out. Time is no one model's: [Scope.Models] shares it out.
func (s Scope) Group(key func(Origin) string) []Figures {
	g := grouping{s.history, key, map[string]*sum{}}
	for _, session := range s.Sessions {
		g.addSession(session, s.Days)
	}
	g.addCache(s.Cache)
	var rows []Figures
	for _, key := range slices.Sorted(maps.Keys(g.sums)) {
		if row := g.sums[key]; key != "" {
			row.Key, row.ActiveMinutes = key, (usage.Active(row.spans)+30_000)/60_000
			slices.Sort(row.Unpriced)
			slices.Sort(row.Estimated)
			rows = append(rows, row.Figures)
		}
	}
	return rows
}

type grouping struct {
	*History
	key  func(Origin) string
	sums map[string]*sum
}

type sum struct {
	Figures
	spans   []usage.Span
	latest  *Session
	divided []string // the sessions counted that have several parts
}

func (g grouping) sum(origin Origin) *sum {
	key, source := g.key(origin), Transcripts
	if origin.Session == nil {
		source = StatsCache
	}
	s := g.sums[key]
	if s == nil {
		s = &sum{Figures: Figures{Unpriced: []string{}, Source: source}}
		g.sums[key] = s
	}
	if s.Source != source {
		s.Source = Mixed
	}
	if origin.Session != nil && origin.Session != s.latest && !slices.Contains(s.divided, origin.Session.SessionID()) {
		s.Sessions, s.latest = s.Sessions+1, origin.Session
		if origin.Session.Whole.Parts > 0 {
			s.divided = append(s.divided, origin.Session.SessionID())
		}
	}
	return s
}

func (g grouping) addSession(session *Session, days calendar.Range) {
	for _, day := range session.Days {
		if !days.Holds(day) {
			continue
		}
		from, to := int64(0), int64(1<<62)
		if len(session.Days) > 1 || len(session.Spans) > 1 {
			from, to = g.Bounds(day.Alone())
		}
		whole := g.sum(Origin{day, session, session.Owner, ""})
		whole.spans = append(whole.spans, usage.Clip(session.Spans, from, to)...)
		for _, slot := range session.Slots {
			if from <= slot.Start && slot.Start < to {
				g.sum(Origin{day, session, session.Owner, slot.Model}).addSlot(slot, g.History)
			}
		}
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
			cost, priced = float64(slot.Estimate)/usage.PerDollar, true
			if !slices.Contains(s.Estimated, slot.Model) {
				s.Estimated = append(s.Estimated, slot.Model)
			}
		}
		s.addCost(cost, priced, slot.Model)
	}
}

func (s *sum) addCost(cost float64, priced bool, model string) {
	s.Cost += cost
	if !priced && !slices.Contains(s.Unpriced, model) {
		s.Unpriced = append(s.Unpriced, model)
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

// MostActive sorts rows by their time, and then their cost.
func MostActive(rows []Figures) []Figures {
	slices.SortStableFunc(Dearest(rows), func(a, b Figures) int { return cmp.Compare(b.ActiveMinutes, a.ActiveMinutes) })
	return rows
}

// Dearest sorts rows by their cost.
func Dearest(rows []Figures) []Figures {
	slices.SortStableFunc(rows, func(a, b Figures) int { return cmp.Compare(b.Cost, a.Cost) })
	return rows
}

// ByDay gives keys like 2026-12-20.
func ByDay(o Origin) string { return o.Day.String() }

// ByWeek gives keys like 2026-W51.
func ByWeek(o Origin) string { return o.Day.WeekName() }

// ByMonth gives keys like 2026-12.
func ByMonth(o Origin) string { return o.Day.MonthName() }

// ByModel gives model ids.
func ByModel(o Origin) string { return o.Model }

// ByMachine gives the names of the sessions' owners.
func ByMachine(o Origin) string { return o.Machine }

// ByProject gives project names. The stats cache knows none.
func ByProject(o Origin) string {
	if o.Session == nil {
		return ""
	}
	return o.Session.Project.Name
}

// BySession gives session ids.
func BySession(o Origin) string {
	if o.Session == nil {
		return ""
	}
	return o.Session.SessionID()
}
