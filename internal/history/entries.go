package history

import (
	"cmp"
	"slices"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
)

// An OwnEntry is work that you typed into a daily log, such as a call. The ledger stores it.
type OwnEntry struct {
	Day     calendar.Day `json:"at"`
	Minute  int          `json:"minute"` // of the day, at which it began
	Minutes float64      `json:"minutes"`
	// Project is empty if it is hidden or unknown. It may have no sessions, and may be a client's name.
	Project string   `json:"name,omitempty"`
	Sharer  string   `json:"fingerprint,omitempty"` // as a session's
	Done    []string `json:"done,omitempty"`        // its title, and then its accomplishments
	Problem string   `json:"problem,omitempty"`     // why it does not count

	Span usage.Span `json:"-"` // its time on Day; set by SetOwnEntries
}

// SetOwnEntries lays entries out in the history's zone, and divides one that runs past midnight.
func (h *History) SetOwnEntries(entries []OwnEntry) {
	h.Own = nil
	for _, e := range entries {
		start := e.Day.Clock(e.Minute, h.Zone).UnixMilli()
		end := start + int64(e.Minutes*60_000)
		for more := true; more; e.Day++ {
			from, to := h.Bounds(e.Day.Alone())
			e.Span, more = usage.Span{max(start, from), min(end, to)}, end > to
			h.Own = append(h.Own, e)
		}
	}
	slices.SortStableFunc(h.Own, func(a, b OwnEntry) int { return cmp.Compare(a.Span[0], b.Span[0]) })
}

func ownWithin(all []OwnEntry, days calendar.Range) (within []OwnEntry) {
	for _, e := range all {
		if days.Holds(e.Day) {
			within = append(within, e)
		}
	}
	return within
}
