package plan

import (
	"slices"
	"testing"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
)

func day(t *testing.T, date string) calendar.Day {
	t.Helper()
	d, err := calendar.Parse(date)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestOnlyTheLeaderWritesSharedNotes(t *testing.T) {
	for id, shared := range map[string]bool{"session:a": false, "transcript:a/1": false, "record:desk/2026-03.md": false, "work-item:p/1": false,
		"day:2026-03-10": true, "project:p": true, "section:day:2026-03-10": true, "from-a-later-release:x": true} {
		if IsShared(id) != shared {
			t.Errorf("%s: shared is %t", id, !shared)
		}
	}
}

func TestForceRestoresOnlyWhatIsSelected(t *testing.T) {
	tenth := day(t, "2026-03-10")
	s := &history.Session{Account: &usage.Account{Tally: usage.Tally{Session: "a"}}, Days: []calendar.Day{tenth}}
	h := &history.History{ByID: map[string]*history.Session{"a": s}}
	for i, c := range []struct {
		selection Selection
		want      []string
	}{
		{Backfill(tenth.Alone(), true), []string{"day:2026-03-10", "session:a"}},
		{Backfill(tenth.Alone(), false), nil},
		{Backfill((tenth + 1).Alone(), true), []string{"day:2026-03-11"}},
		{OneSession("a", true), []string{"session:a"}},
	} {
		got := slices.DeleteFunc([]string{"day:2026-03-10", "day:2026-03-11", "session:a"}, func(id string) bool { return !c.selection.Restores(h, id) })
		if !slices.Equal(got, c.want) {
			t.Errorf("case %d restores %q", i, got)
		}
	}
}

func TestAWeekOverNewYearHasOneReview(t *testing.T) {
	first, last := weekOf(day(t, "2026-12-28")), weekOf(day(t, "2027-01-03"))
	if first != last || first.ID != "week:2026-W53" || first.Title != "Week 53: Dec 28 to Jan 3, 2027" {
		t.Errorf("%+v and %+v", first, last)
	}
}

func TestAnEntryOfAnotherToolIsInASessionsFolder(t *testing.T) {
	s := &history.Session{Account: &usage.Account{Tally: usage.Tally{Dir: "~/code/shop", Top: "~/code/shop"}}}
	for dir, want := range map[string]bool{"~/code/shop": true, "/Users/ann/code/shop/api": true, "~/code/shopping": false, "": false} {
		if got := isIn(s, dir, "/home/dev"); got != want {
			t.Errorf("%q: got %t", dir, got)
		}
	}
}
