package edited

import (
	"slices"
	"strconv"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
)

// entries is the part of the daily logs' estimates that gives each entry's block id, by day and by
// the alias of its session.
const entries ledger.Facts[map[string]struct {
	BlockID string `json:"id"`
}] = "estimates"

// entryID returns the block id of a session's entry in a day's log. Where another machine writes
// the log, it is the longest id that the session could have been given and that the log has, or "".
func (r *Reader) entryID(day calendar.Day, s *history.Session, has func(id string) bool) (id string, err error) {
	stored, _, err := entries.Get(r.ledger, day.String())
	if e, found := stored[ledger.HashID(s.ID())]; found || err != nil {
		return e.BlockID, err
	}
	tried := map[string]bool{}
	for next := noteid.BlockID(s.LongID(), tried); !tried[next]; next = noteid.BlockID(s.LongID(), tried) {
		tried[next] = true
		if has(next) {
			id = next
		}
	}
	return id, nil
}

// Duration returns the minutes that you gave a session in a day's log in place of ours, if you did.
func (r *Reader) Duration(s *history.Session, day calendar.Day) (minutes float64, corrected bool, err error) {
	p, err := r.page(noteid.OfDay(day))
	if err != nil || p.note == nil {
		return 0, false, err
	}
	all := dailylog.Entries(p.note)
	find := func(id string) int { return slices.IndexFunc(all, func(l dailylog.Entry) bool { return l.ID == id }) }
	id, err := r.entryID(day, s, func(id string) bool { return find(id) >= 0 })
	if err != nil || id == "" || find(id) < 0 {
		return 0, false, err
	}
	entry := all[find(id)]
	line := entry.Figures[dailylog.DurationLabel]
	if slices.Contains(entry.Unparsed, line) {
		r.warn("%s: %q gives no figure, so the measured time counts; write it like 90 min", r.Path(noteid.OfDay(day)), line)
	}
	if line == "" || slices.Contains(entry.Unparsed, line) {
		return 0, false, nil
	}
	from, to := r.query.Bounds(day.Alone())
	shown := float64(estimate.Shown(usage.Active(usage.Clip(s.Spans, from, to))))
	// A log that is behind has a figure that we gave earlier, and one with another tool's entries a part of ours.
	isCurrent := p.note.Property("claude_tokens") == strconv.FormatInt(r.query.Over(day.Alone()).Total().Tokens, 10) && !slices.ContainsFunc(all, dailylog.Entry.IsForeign)
	neverOurs := entry.Minutes > shown || float64(estimate.Shown(int64(entry.Minutes*60_000))) != entry.Minutes
	if p.recorded {
		neverOurs = p.record.Edited(id, dailylog.DurationLabel, line)
	}
	return entry.Minutes, neverOurs || isCurrent && entry.Minutes != shown, nil
}
