package history

import (
	"cmp"
	"maps"
	"slices"

	"vaultsync/internal/history/calendar"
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
	sums     Sums // if set, they stand in for the sessions' tallies
}

// Over returns the scope of all that happened on those days.
func (h *History) Over(days calendar.Range) Scope {
	if days.First == days.Last {
		return Scope{Days: days, Sessions: h.ByDay[days.First], Cache: h.Cache[days.First], Own: ownWithin(h.Own, days), history: h}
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
	return Scope{Days: calendar.Always, Sessions: sessions, history: h}
}

// Within narrows a scope to some of its days.
func (s Scope) Within(days calendar.Range) Scope {
	narrow := Scope{Days: days, Own: ownWithin(s.Own, days), history: s.history, sums: s.sums}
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
		if s.sums == nil {
			g.addSession(session, s.Days)
		}
		for _, stored := range s.sums[session] {
			if s.Days.Holds(stored.day) {
				g.sum(Origin{stored.day, session, session.Owner, stored.model}).addPacked(stored.figures, stored.model)
			}
		}
	}
	g.addCache(s.Cache)
	var rows []Figures
	for _, key := range slices.Sorted(maps.Keys(g.sums)) {
		if key != "" {
			rows = append(rows, g.sums[key].figures(key))
		}
	}
	return rows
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
