package history

import (
	"fmt"
	"testing"
	"time"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
)

func at(day, hour, minute int) int64 {
	return time.Date(2026, 3, day, hour, minute, 0, 0, time.UTC).UnixMilli()
}

// account has a million output tokens, which cost $20, in the quarter hour of each of its ends.
func account(id, root string, from, to int64) usage.Account {
	a := usage.Account{Tally: usage.Tally{Agent: usage.Claude, Session: id, Root: root, Dir: root, Spans: []usage.Span{{from, to}}}}
	for _, instant := range []int64{from, to} {
		a.Slots = append(a.Slots, usage.Slot{Class: usage.Class{Start: instant - instant%usage.Quarter, Model: "claude-opus-5-6"},
			Responses: 1, Tokens: usage.Tokens{Output: 1_000_000}})
	}
	return a
}

func lay(t testing.TB, source Source) *History {
	t.Helper()
	var err error
	if source.Prices, err = pricing.New(nil, nil); err != nil {
		t.Fatal(err)
	}
	if source.Zone == nil {
		source.Zone = time.UTC
	}
	source.Machine = "desk"
	return New(source)
}

func want(t *testing.T, h *History, key func(Origin) string, want string) {
	t.Helper()
	var got string
	for _, f := range h.Over(calendar.Always).Group(key) {
		got += fmt.Sprintf("[%s %d sessions %d min $%.0f %s]", f.Key, f.Sessions, f.ActiveMinutes, f.Cost, f.Source)
	}
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestASessionIsCutAtLocalMidnight(t *testing.T) {
	sessions := []usage.Account{account("a", "/shop", at(10, 23, 50), at(11, 0, 20))}
	want(t, lay(t, Source{Accounts: sessions}), ByDay, "[2026-03-10 1 sessions 10 min $20 transcripts][2026-03-11 1 sessions 20 min $20 transcripts]")
	want(t, lay(t, Source{Accounts: sessions, Zone: time.FixedZone("", 3600)}), ByDay, "[2026-03-11 1 sessions 30 min $40 transcripts]")
}

func TestParallelTimeCountsOnce(t *testing.T) {
	h := lay(t, Source{Accounts: []usage.Account{account("a", "/shop", at(10, 9, 0), at(10, 9, 30)), account("b", "/blog", at(10, 9, 20), at(10, 9, 50))}})
	want(t, h, ByDay, "[2026-03-10 2 sessions 50 min $80 transcripts]")
	want(t, h, ByProject, "[blog 1 sessions 30 min $40 transcripts][shop 1 sessions 30 min $40 transcripts]")
}

func TestTheStatsCacheOnlyStandsIn(t *testing.T) {
	source := Source{Accounts: []usage.Account{account("a", "/shop", at(10, 9, 0), at(10, 9, 30))}, Omitted: []int64{at(11, 9, 0)}}
	for day := 10; day <= 12; day++ {
		date := calendar.At(at(day, 0, 0), time.UTC)
		source.Cache = append(source.Cache, CacheDay{Machine: "desk", Day: date,
			Rows: []usage.CacheDay{{Day: date, Sessions: 3, Models: []usage.CacheModel{{Model: "claude-opus-5-6", Tokens: 1_000_000}}}}})
	}
	want(t, lay(t, source), ByDay, "[2026-03-10 1 sessions 30 min $40 transcripts][2026-03-12 3 sessions 0 min $20 stats-cache]")
}

func TestASessionOnTwoMachinesCountsOnceByItsFullerAccount(t *testing.T) {
	own, other := account("a", "/shop", at(10, 9, 0), at(10, 9, 30)), account("a", "/shop", at(10, 9, 0), at(10, 9, 45))
	other.Machine, other.Defers = "attic", true
	want(t, lay(t, Source{Accounts: []usage.Account{own, other}}), ByMachine, "[desk 1 sessions 45 min $40 transcripts]")
	other.Defers = false
	want(t, lay(t, Source{Accounts: []usage.Account{own, other}, Deferred: map[string]bool{"a": true}}), ByMachine, "[attic 1 sessions 45 min $40 transcripts]")
}

func TestAnUnknownModelIsNamedAndNotPriced(t *testing.T) {
	a := account("a", "/shop", at(10, 9, 0), at(10, 9, 30))
	a.Slots[1].Model = "mystery"
	h := lay(t, Source{Accounts: []usage.Account{a}})
	if f := h.Over(calendar.Always).Total(); f.Cost != 20 || fmt.Sprint(f.Unpriced) != "[mystery]" || f.Tokens != 2_000_000 {
		t.Errorf("got %+v", f)
	}
}

func TestTheConfigMergesProjects(t *testing.T) {
	h := lay(t, Source{Resolver: project.NewResolver(project.Rules{Names: map[string]string{"/shop*": "Shop"}}, project.Memory{}),
		Accounts: []usage.Account{account("a", "/shop", at(10, 9, 0), at(10, 9, 30)), account("b", "/shop-api", at(11, 9, 0), at(11, 9, 30))}})
	want(t, h, ByProject, "[Shop 2 sessions 60 min $80 transcripts]")
}
