package notes

import (
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history"
	"vaultsync/internal/noteid"
)

func TestWallClockTimeIsShownOnlyWhenSessionsOverlapMuch(t *testing.T) {
	for _, test := range []struct {
		sum, wall int64
		shown     bool
	}{{74, 60, false}, {75, 60, true}, {329, 300, false}, {330, 300, true}} {
		entry := Entry{Zone: time.UTC}
		entry.Active = test.sum * 60_000
		day := DayView{Usage: &history.Figures{ActiveMinutes: test.wall}, Entries: []Entry{entry}, Savings: dailylog.Savings{Entries: 1}}
		if shown := strings.Contains(day.Draft().Text, "Wall-clock"); shown != test.shown {
			t.Errorf("%+v: shown is %t", test, shown)
		}
	}
}

func TestAnotherToolsValueStaysWhileItIsTrue(t *testing.T) {
	day := DayView{Savings: dailylog.Savings{Entries: 1, Hours: estimate.Range{2, 3}}}
	for valued, stays := range map[string]bool{"2 - 3 hours": true, "1 - 2 hours": false, "": false} {
		day.Valued = valued
		if slices.Contains(day.Draft().Computed, dailylog.ValueLabel) == stays {
			t.Errorf("a value for %q: stays should be %t", valued, stays)
		}
	}
	day.Rate = 80
	if text := day.Draft().Text; !strings.Contains(text, "**Value of time saved:** $160 - $240") || !strings.Contains(text, "Stats pending") {
		t.Error(text)
	}
}

func TestCellsMarkRoughAndIncompleteFigures(t *testing.T) {
	for want, f := range map[string]history.Figures{
		"$2.50 1.0k 1\u00a0min":    {Cost: 2.5, Tokens: 1000, ActiveMinutes: 1, Source: history.Transcripts},
		"<$0.01 999 <1\u00a0min":   {Cost: 0.001, Tokens: 999, Sessions: 1, Source: history.Transcripts},
		"≈$2.50+ 1.0M –":           {Cost: 2.5, Tokens: 999_960, Sessions: 1, Unpriced: []string{"x"}, Source: history.StatsCache},
		"unknown 2.5B <1\u00a0min": {Tokens: 2_500_000_000, Sessions: 1, Unpriced: []string{"x"}, Source: history.Transcripts},
		"– – –":                    {},
	} {
		if got := BriefCost(f) + " " + tokensCell(f) + " " + activeCell(f); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLinksAreShortWhereTheNameIsUnique(t *testing.T) {
	const session = noteid.Session + "f31e60d1-5131"
	for _, test := range []struct{ id, path, want string }{
		{session, "a/2026-03-10 Rounding f31e60d1.md", "[[2026-03-10 Rounding f31e60d1|text]]"},
		{session, "a/Renamed.md", "[[a/Renamed|text]]"},
		{session, "a/C# notes.md", "text"},
		{noteid.Day + "2026-03-10", "a/2026-03-10-claude-session.md", "[[2026-03-10-claude-session|text]]"},
		{noteid.Dashboard, "", "text"},
	} {
		if got := (Links{test.id: test.path}).To(test.id, "text").String(); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}
