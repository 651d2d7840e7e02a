package timesheet

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
)

func TestADaysRowsSumToItsWallClockTimeAtMost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stints []stint
		var all []usage.Span
		own, anyCorrected := map[string][]usage.Span{}, false
		for range rapid.IntRange(0, 8).Draw(t, "sessions") {
			s := stint{project: rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "project"), corrected: rapid.IntRange(0, 9).Draw(t, "corrected") == 9}
			for at := int64(0); at < 3e6; {
				start := at + rapid.Int64Range(0, 2e6).Draw(t, "pause")
				at = start + rapid.Int64Range(0, 2e6).Draw(t, "length")
				s.spans, at = append(s.spans, usage.Span{start, at}), at+1e5
			}
			stints, all, own[s.project], anyCorrected = append(stints, s), append(all, s.spans...), append(own[s.project], s.spans...), anyCorrected || s.corrected
		}
		var sum int64
		for project, minutes := range share(stints) {
			if sum += minutes; float64(minutes) > math.Ceil(float64(usage.Active(own[project]))/60_000) {
				t.Errorf("%s has %d minutes of %v", project, minutes, own[project])
			}
		}
		if clock := (usage.Active(all) + 30_000) / 60_000; sum > clock || sum < clock && !anyCorrected {
			t.Errorf("%d minutes in %d", sum, clock)
		}
	})
}

func TestMoneyIsExactAndCurrenciesStayApart(t *testing.T) {
	var s Sheet
	for _, c := range []struct {
		minutes int64
		client  ledger.Terms
		want    string
	}{
		{30, ledger.Terms{Rate: 2.01, Currency: "EUR"}, "1.01"}, {31, ledger.Terms{Rate: 120, Currency: "EUR", RoundMinutes: 15}, "90.00"},
		{30, ledger.Terms{Rate: 120, Currency: "EUR", RoundMinutes: 15}, "60.00"}, {7, ledger.Terms{Rate: 10000, Currency: "JPY"}, "1167"},
	} {
		row := Row{Minutes: c.minutes}
		if row.bill(c.client); row.Amount.String() != c.want {
			t.Errorf("%+v: got %s", c, row.Amount)
		}
		s.Rows = append(s.Rows, row)
	}
	if s.sum(); s.Total.Amount != nil || s.Total.Amounts["EUR"] != "151.01" || s.Total.Amounts["JPY"] != "1167" || s.Total.Minutes != 112 {
		t.Errorf("got %+v", s.Total)
	}
}
