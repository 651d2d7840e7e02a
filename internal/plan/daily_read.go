package plan

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/vault"
)

// A dayMemo is what is remembered of a daily log, so that an unchanged one need not be read.
type dayMemo struct {
	Savings dailylog.Savings `json:"savings"`
	Foreign []foreign        `json:"foreign,omitempty"`
	Tokens  []int64          `json:"tokens,omitempty"`  // the last few token figures that we wrote
	Waiting bool             `json:"waiting,omitempty"` // it says that its stats are pending
}

// missedWrite reports whether a log was written since by a run that this ledger knows nothing of,
// so that an entry's new figures need not be your corrections.
func (m dayMemo) missedWrite(log *vault.Note) bool {
	tokens, err := strconv.ParseInt(log.Property("claude_tokens"), 10, 64)
	return err == nil && !slices.Contains(m.Tokens, tokens)
}

// A storedEstimate is how an entry was estimated. The multipliers are fixed when it is first
// written, so that neither a correction nor the config moves it afterwards.
type storedEstimate struct {
	BlockID     string               `json:"id"`
	Multipliers estimate.Multipliers `json:"multipliers"`
	Mix         estimate.Mix         `json:"mix"`
	Minutes     int                  `json:"minutes"`         // as shown
	Given       *estimate.Correction `json:"given,omitempty"` // by you, within the session
	// Active is the milliseconds of work when the entry was last in the log. Missed says that you
	// were told of work since, which the log lacks because you deleted the entry.
	Active int64 `json:"active,omitempty"`
	Missed bool  `json:"missed,omitempty"`
}

// A correction is kept with the lines that made it, so that it is not read anew against figures
// of ours that have since grown.
type correction struct {
	estimate.Correction
	Lines string `json:"lines"`
}

const (
	// estimates holds, for each day, its entries by the hash of their session.
	estimates = ledger.Facts[map[string]storedEstimate](ledger.KindEstimates)
	// corrections holds, for each day, the corrected entries by their block id.
	corrections = ledger.Facts[map[string]correction](ledger.KindCorrections)
)

// logs is what the daily logs on disk say.
type logs struct {
	scope       *Scope
	memos       map[calendar.Day]dayMemo
	read        []calendar.Day // in this run
	multipliers estimate.Multipliers
}

// readLogs reads in the logs that changed, before anything is drawn: their foreign entries decide
// what ours cover, and their corrections how new ones are estimated.
func readLogs(s *Scope) (l *logs, err error) {
	l = &logs{scope: s, memos: map[calendar.Day]dayMemo{}}
	for id, seen := range s.Index.OnDisk {
		day, isDay := noteid.DayOf(id)
		if !isDay {
			continue
		}
		n := s.Index.Notes[id]
		var memo dayMemo
		if len(n.Memo) > 0 {
			err = ledger.DecodeJSON(n.Memo, &memo)
		}
		forced := s.Force && s.Session == "" && s.Days.Holds(day)
		if err == nil && (seen != n.Stamp || n.InputHash == 0 || forced) {
			err = l.readLog(day, n, &memo, forced)
		}
		if err != nil {
			return nil, err
		}
		l.memos[day] = memo
	}
	l.multipliers, _, err = Multipliers(s.Ledger.Reader, s.Config.Multipliers)
	return l, err
}

func (l *logs) readLog(day calendar.Day, n *ledger.Note, memo *dayMemo, forced bool) (err error) {
	note := l.scope.Index.Parse(n.ID)
	if note == nil {
		return nil // Drawing it reports why.
	}
	l.read = append(l.read, day)
	entries := dailylog.Entries(note)
	memo.Foreign = nil
	for _, logged := range entries {
		if logged.IsForeign() && logged.Dir != "" {
			memo.Foreign = append(memo.Foreign, foreign{logged.Minute, logged.Dir})
		}
	}
	memo.Savings, _ = l.sum(day, entries)
	switch {
	case forced:
		err = l.scope.Ledger.Write(func(tx *ledger.Tx) { corrections.Delete(tx, day.String()) })
	case n.Ours && (len(memo.Tokens) == 0 || !memo.missedWrite(note)):
		err = l.learn(day, n, entries)
	}
	return err
}

// sum adds up a log's entries, and returns the lines that give no figure. It leaves out our entry of
// a session whose work is now on other days, as after a change of time zone, which stays for your
// text in it.
func (l *logs) sum(day calendar.Day, entries []dailylog.Entry) (savings dailylog.Savings, unparsed []string) {
	for _, logged := range entries {
		if session := l.sessionOf(day, logged.ID); len(logged.Figures) > 0 && (session == nil || slices.Contains(session.Days, day)) {
			unparsed = append(unparsed, logged.Unparsed...)
			savings.Add(logged.Minutes, logged.Hours, l.scope.Config.SubtractSessionTime)
		}
	}
	return savings, unparsed
}

// daysNear returns a day, and then those to which another time zone can move its work.
func daysNear(day calendar.Day) []calendar.Day {
	return []calendar.Day{day, day - 1, day + 1, day - 2, day + 2}
}

func (l *logs) sessionsNear(day calendar.Day) (near []*history.Session) {
	seen := map[*history.Session]bool{}
	for _, other := range daysNear(day) {
		for _, session := range l.scope.Query.ByDay[other] {
			if !seen[session] {
				seen[session], near = true, append(near, session)
			}
		}
	}
	return near
}

// sessionOf returns the session that an entry with that block id in a day's log tells of, or nil.
func (l *logs) sessionOf(day calendar.Day, id string) *history.Session {
	for _, other := range daysNear(day) {
		for _, session := range l.scope.Query.ByDay[other] {
			if id != "" && strings.HasPrefix("vs-"+noteid.IDLetters(session.LongID()), id) {
				return session
			}
		}
	}
	return nil
}

// path returns where a day's log is, or would go.
func (l *logs) path(day calendar.Day) string {
	return cmp.Or(l.scope.Index.Paths[noteid.OfDay(day)], l.scope.dayPath(day))
}

func (l *logs) learn(day calendar.Day, n *ledger.Note, entries []dailylog.Entry) error {
	record, err := l.scope.Index.Record(n)
	if err != nil {
		return err
	}
	known, _, err := corrections.Get(l.scope.Ledger.Reader, day.String())
	if err != nil {
		return err
	}
	stored, _, err := estimates.Get(l.scope.Ledger.Reader, day.String())
	found := map[string]correction{}
	for _, e := range stored {
		at := slices.IndexFunc(entries, func(l dailylog.Entry) bool { return l.ID == e.BlockID })
		if at < 0 {
			continue
		}
		if c, corrected := correctionOf(entries[at], e, record); corrected && known[e.BlockID].Lines == c.Lines {
			found[e.BlockID] = known[e.BlockID]
		} else if corrected {
			found[e.BlockID] = c
		} else if e.Given != nil {
			found[e.BlockID] = correction{Correction: *e.Given}
		}
	}
	if err != nil || len(found)+len(known) == 0 || reflect.DeepEqual(found, known) {
		return err
	}
	return corrections.Save(l.scope.Ledger, day.String(), found)
}

// correctionOf takes an edited line for a correction only if its figure is another than ours.
func correctionOf(logged dailylog.Entry, e storedEstimate, record vault.Record) (correction, bool) {
	c := correction{Correction: estimate.Correction{Mix: e.Mix, Minutes: logged.Minutes, Hours: logged.Hours}}
	shown, exact := e.hours()
	if line := logged.Figures[dailylog.DurationLabel]; line != "" && logged.Minutes != float64(e.Minutes) && record.Edited(logged.ID, dailylog.DurationLabel, line) {
		c.Lines += line
	}
	if line := logged.Figures[dailylog.EstimateLabel]; line != "" && logged.Hours != shown && record.Edited(logged.ID, dailylog.EstimateLabel, line) {
		c.Lines += line
	} else {
		c.Hours = exact
	}
	if logged.Minutes == float64(e.Minutes) {
		c.Minutes = max(1, e.Mix.Total())
	}
	return c, c.Lines != "" && len(logged.Unparsed) == 0
}

// Multipliers returns those in force, and how many corrections went into them.
func Multipliers(r *ledger.Reader, configured estimate.Multipliers) (estimate.Multipliers, int, error) {
	days, err := corrections.All(r)
	var all []estimate.Correction
	for _, day := range sortedValues(days) {
		for _, c := range sortedValues(day) {
			all = append(all, c.Correction)
		}
	}
	return configured.Learn(all), len(all), err
}

// days returns the days with work or with a log.
func (l *logs) days() []calendar.Day {
	days := slices.AppendSeq(l.scope.Query.Days(), maps.Keys(l.memos))
	slices.Sort(days)
	return slices.Compact(days)
}

// remember stores what was read of the logs that this run did not draw, as on a machine that does
// not lead, so that the next run need not read them again.
func (l *logs) remember() error {
	x := l.scope.Index
	read := slices.DeleteFunc(l.read, func(day calendar.Day) bool {
		return l.scope.placed[noteid.OfDay(day)] || x.Notes[noteid.OfDay(day)].Pending
	})
	if len(read) == 0 {
		return nil
	}
	return l.scope.Ledger.Write(func(tx *ledger.Tx) {
		for _, day := range read {
			memo, _ := json.Marshal(l.memos[day]) // It holds nothing that JSON cannot.
			x.Remember(tx, noteid.OfDay(day), memo)
		}
	})
}

// forgetEstimates removes how the sessions' entries were estimated and corrected.
func forgetEstimates(tx *ledger.Tx, sessions map[string]bool) error {
	days, err := estimates.All(tx.Reader)
	if err != nil {
		return err
	}
	corrected, err := corrections.All(tx.Reader)
	for id := range sessions {
		hashID := ledger.HashID(id)
		for day, entries := range days {
			if e, found := entries[hashID]; found {
				delete(entries, hashID)
				delete(corrected[day], e.BlockID)
				estimates.Put(tx, day, entries)
				corrections.Put(tx, day, corrected[day])
			}
		}
	}
	return err
}
