package plan

import (
	"encoding/json"
	"slices"
	"time"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/vault"
)

// PendingDays returns the days whose logs say that stats are pending, and those with work whose logs
// are still to be written.
func PendingDays(r *ledger.Reader, v ledger.VaultID, h *history.History) (waiting, unwritten []calendar.Day, err error) {
	known, err := r.Notes(v)
	for id, n := range known {
		var memo dailylog.Memo
		if day, isDay := noteid.DayOf(id); isDay && !n.Deleted && json.Unmarshal(n.Memo, &memo) == nil && memo.Waiting {
			waiting = append(waiting, day)
		}
	}
	slices.Sort(waiting)
	for _, day := range h.Days() {
		if n := known[noteid.OfDay(day)]; n == nil || !n.Deleted && (n.Pending || !n.Exists) {
			unwritten = append(unwritten, day)
		}
	}
	return waiting, unwritten, err
}

// NeglectedDays returns the latest days whose logs lack work that this machine did over a day ago,
// unless the leader has itself been at work within that day.
func NeglectedDays(r *ledger.Reader, site *publish.Site, q *query.Query, leader string, now time.Time) (days []calendar.Day, err error) {
	overdue := now.Add(-24 * time.Hour).UnixMilli()
	if slices.ContainsFunc(q.Sessions, func(s *history.Session) bool { return s.Owner == leader && s.End() > overdue }) {
		return nil, nil
	}
	known, err := r.Notes(site.ID)
	lacking := func(day calendar.Day) int64 {
		file := DayPath(q.Config(), site.Folder, day)
		if n := known[noteid.OfDay(day)]; n != nil {
			file = n.Path
		}
		text, _ := site.Read(file) // One that is missing has no figures.
		log, err := vault.Parse(text)
		if err != nil {
			return 0
		}
		return q.Over(day.Alone()).Total().Tokens - slices.Max(append(dailylog.Tokens(log, text), 0))
	}
	for _, day := range slices.Backward(q.Days()) {
		// A leader in another time zone has some of a day's work in the log beside it.
		if lacking(day) <= 0 || lacking(day-1) < 0 || lacking(day+1) < 0 {
			break
		}
		if slices.ContainsFunc(q.ByDay[day], func(s *history.Session) bool {
			return s.Mine != nil && len(usage.Clip(s.Spans, day.Start(q.Zone), overdue)) > 0 && day.Start(q.Zone) < overdue
		}) {
			days = append(days, day)
		}
	}
	slices.Reverse(days)
	return days, err
}
