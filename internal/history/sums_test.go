package history

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
)

// revised gives accounts the revisions that a ledger would.
func revised(accounts ...usage.Account) []usage.Account {
	accounts = slices.Clone(accounts)
	for i := range accounts {
		accounts[i].Revision = xxhash.Sum64(accounts[i].Pack())
	}
	return accounts
}

// drawSessions has parallel and overnight work, sessions in two projects, and models with a price, an estimate or neither.
func drawSessions(random *rand.Rand) (all []usage.Account) {
	models := []string{"claude-opus-5-6", "claude-opus-5-6-20260101", "claude-haiku-4-5", "mystery"}
	for n := range 40 {
		parts, agent, machine := 1+random.IntN(2), []string{usage.Claude, "codex"}[random.IntN(2)], []string{"", "attic"}[random.IntN(2)]
		for part := range parts {
			from := at(10+random.IntN(4), random.IntN(24), random.IntN(60))
			a := account(usage.PartID(fmt.Sprint("s", n), part), fmt.Sprint("/p", (n+part)%3), from, from+random.Int64N(30*3600_000))
			a.Agent, a.Machine = agent, machine
			if parts > 1 {
				a.Whole.Parts = parts
			}
			for i := range a.Slots {
				s := &a.Slots[i]
				s.Model, s.Estimate, s.Prompts, s.Calls = models[random.IntN(len(models))], random.Int64N(2)*1234, random.Int64N(5), random.Int64N(9)
				s.Tokens = usage.Tokens{Input: random.Int64N(999), Output: random.Int64N(9999), Write5m: random.Int64N(99), Write1h: random.Int64N(99), Read: random.Int64N(1e6)}
			}
			all = append(all, a)
		}
	}
	return revised(all...)
}

func TestStoredSumsGiveExactlyTheSessionsFigures(t *testing.T) {
	keys := map[string]func(Origin) string{"all": func(Origin) string { return "all" }, "day": ByDay, "week": ByWeek,
		"project": ByProject, "model": ByModel, "agent": ByAgent, "machine": ByMachine,
		"family": func(o Origin) string { return o.Model[:min(len(o.Model), 11)] }}
	for seed := range uint64(30) {
		day := calendar.At(at(11, 0, 0), time.UTC)
		h := lay(t, Source{Accounts: drawSessions(rand.New(rand.NewPCG(seed, 0))), Zone: time.FixedZone("", int(seed)*900),
			Cache: []CacheDay{{Machine: "shed", Day: day, Rows: []usage.CacheDay{{Day: day, Sessions: 3, Models: []usage.CacheModel{{Model: "mystery", Tokens: 9}}}}}}})
		_, stored := h.Sums(nil, 1)
		sums, changed := h.Sums(stored, 1)
		if len(changed) > 0 || len(h.Sessions) < 40 {
			t.Fatalf("seed %d: %d days changed, of %d sessions", seed, len(changed), len(h.Sessions))
		}
		for _, whole := range []Scope{h.Over(calendar.Always), h.Of(h.Projects[0].Sessions...)} {
			for _, days := range []calendar.Range{calendar.Always, day.Alone(), {First: day, Last: day + 2}} {
				for name, key := range keys {
					if got, want := whole.From(sums).Within(days).Group(key), whole.Within(days).Group(key); !reflect.DeepEqual(got, want) {
						t.Fatalf("seed %d, %v by %s:\ngot  %+v\nwant %+v", seed, days, name, got, want)
					}
				}
			}
		}
	}
}

func TestOnlyTheDaysThatChangedAreAddedUpAgain(t *testing.T) {
	first, second := account("a", "/shop", at(10, 9, 0), at(10, 9, 30)), account("b", "/blog", at(11, 9, 0), at(11, 9, 30))
	longer := account("b", "/blog", at(11, 9, 0), at(11, 9, 45))
	theirs := second
	theirs.Machine = "attic"
	_, stored := lay(t, Source{Accounts: revised(first, second)}).Sums(nil, 1)
	for name, c := range map[string]struct {
		source Source
		basis  uint64
		damage func([]byte) []byte
		want   string
	}{
		"nothing":   {Source{Accounts: revised(first, second)}, 1, nil, ""},
		"a turn":    {Source{Accounts: revised(first, longer)}, 1, nil, "+2026-03-11"},
		"the owner": {Source{Accounts: revised(first, theirs)}, 1, nil, "+2026-03-11"},
		"a removal": {Source{Accounts: revised(first)}, 1, nil, "-2026-03-11"},
		"the basis": {Source{Accounts: revised(first, second)}, 2, nil, "+2026-03-10+2026-03-11"},
		"the zone":  {Source{Accounts: revised(first, second), Zone: time.FixedZone("", 3600)}, 1, nil, "+2026-03-10+2026-03-11"},
		"a bit":     {Source{Accounts: revised(first, second)}, 1, func(b []byte) []byte { b[len(b)-1] ^= 1; return b }, "+2026-03-10"},
		"a cut":     {Source{Accounts: revised(first, second)}, 1, func(b []byte) []byte { return b[:3] }, "+2026-03-10"},
	} {
		held := maps.Clone(stored)
		if c.damage != nil {
			held["2026-03-10"] = c.damage(slices.Clone(held["2026-03-10"]))
		}
		h := lay(t, c.source)
		sums, changed := h.Sums(held, c.basis)
		var got string
		for _, date := range slices.Sorted(maps.Keys(changed)) {
			got += map[bool]string{true: "-", false: "+"}[changed[date] == nil] + date
		}
		if all := h.Over(calendar.Always); got != c.want || !reflect.DeepEqual(all.From(sums).Group(ByDay), all.Group(ByDay)) {
			t.Errorf("after %s: %q changed, want %q; the figures are %+v", name, got, c.want, all.From(sums).Group(ByDay))
		}
	}
}

func TestSumsLoseAForksCopiesOnceItsParentIsKnown(t *testing.T) {
	fork := account("b", "/shop", at(11, 9, 0), at(11, 9, 30))
	fork.Parent, fork.CopiedUntil, fork.Slots[0].Copied = "a", at(11, 9, 10), true
	_, stored := lay(t, Source{Accounts: revised(fork)}).Sums(nil, 1)
	h := lay(t, Source{Accounts: revised(account("a", "/shop", at(10, 9, 0), at(10, 9, 30)), fork)})
	sums, _ := h.Sums(stored, 1)
	if f := h.Over(h.Days()[1].Alone()).From(sums).Total(); f.Cost != 20 || f.ActiveMinutes != 20 {
		t.Errorf("got %+v", f)
	}
}

// An earlier release's sums would be misread if they were packed another way under the same version.
func TestSumsKeepTheirFormWithinAVersion(t *testing.T) {
	packed := map[int]string{1: "020000250000000000000000000000000000000000015b6e8ca9f1c44ed20180eacbef9a6780dddb01000f636c617564652d6f7075732d352d362100000000205fa02242000400008092f40100008092f401015b6e8ca9f1c44ed200"}
	h := lay(t, Source{Accounts: revised(account("a", "/shop", at(10, 9, 0), at(10, 9, 30)))})
	if got := hex.EncodeToString(h.packSums(h.Days()[0])); got != packed[sumsVersion] {
		t.Errorf("raise sumsVersion, and add here:\n%s", got)
	}
}

// BenchmarkYearTotal sums a year of 12 sessions a day, each an hour long, in three projects.
func BenchmarkYearTotal(b *testing.B) {
	var accounts []usage.Account
	for n := range 365 * 12 {
		from := at(n/12, 8+n%12, 0)
		a := account(fmt.Sprint("s", n), fmt.Sprint("/p", n%3), from, from+3*usage.Quarter)
		a.Slots = append(a.Slots, account("", "", from+usage.Quarter, from+2*usage.Quarter).Slots...)
		accounts = append(accounts, a)
	}
	h := lay(b, Source{Accounts: accounts})
	sums, _ := h.Sums(nil, 1)
	for name, scope := range map[string]Scope{"tallies": h.Over(calendar.Always), "sums": h.Over(calendar.Always).From(sums)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				scope.Total()
			}
		})
	}
}
