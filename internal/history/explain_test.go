package history

import (
	"math"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/history/usage"
)

func TestEveryBreakdownSumsToItsTotal(t *testing.T) {
	prices, _ := pricing.New(nil, nil)
	const first = calendar.Day(20500)
	rapid.Check(t, func(t *rapid.T) {
		source := Source{Zone: time.UTC, Prices: prices}
		count, model := rapid.Int64Range(0, 3e6), rapid.SampledFrom([]string{"claude-opus-4-6", "claude-haiku-4-5", "unknown"})
		for i := range rapid.IntRange(1, 9).Draw(t, "sessions") {
			tally := usage.Tally{Agent: usage.Claude, Session: strconv.Itoa(i), Root: "/shop"}
			for day := range calendar.Day(3) {
				at := (first + day).Start(time.UTC)
				tally.Spans = append(tally.Spans, usage.Span{at, at + 1})
				tally.Slots = append(tally.Slots, usage.Slot{Subagent: rapid.Bool().Draw(t, "subagent"),
					Class:  usage.Class{Start: at, Model: model.Draw(t, "model"), Fast: rapid.Bool().Draw(t, "fast"), Band: rapid.Int64Range(0, 3).Draw(t, "band")},
					Tokens: usage.Tokens{Input: count.Draw(t, "in"), Output: count.Draw(t, "out"), Write1h: count.Draw(t, "write"), Read: count.Draw(t, "read"), Searches: int64(i)}})
			}
			source.Accounts = append(source.Accounts, usage.Account{Tally: tally})
		}
		source.Cache = []CacheDay{{Day: first - 1, Rows: []usage.CacheDay{{Day: first - 1, Models: []usage.CacheModel{{Model: model.Draw(t, "cached"), Tokens: 5000}}}}}}
		e := New(source).Over(calendar.Range{First: first - 1, Last: first + calendar.Day(rapid.IntRange(0, 2).Draw(t, "days"))}).Explain()
		for _, parts := range [][]Part{e.Kinds, e.Models, e.Threads, e.Sessions} {
			var exact, cents float64
			for _, p := range parts {
				exact += p.Cost
			}
			for _, p := range e.InCents(parts) {
				cents += p.Cost * 100
			}
			if math.Abs(exact-e.Cost) > 1e-6 || math.Round(cents) != math.Round(e.Cost*100) {
				t.Errorf("%v sum to %v and %v cents, not %v", parts, exact, cents, e.Cost)
			}
		}
	})
}
