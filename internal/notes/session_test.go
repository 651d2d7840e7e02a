package notes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/digest"
)

func minute(n int) int64 { return time.Date(2026, 3, 10, 9, n, 0, 0, time.UTC).UnixMilli() }

func noteOf(summary digest.Summary) *SessionView {
	return &SessionView{Summary: summary, ID: "s", Title: "Rounding", Start: minute(0), End: minute(30), Zone: time.UTC}
}

// sectionOf returns the text under the heading that ends in title.
func sectionOf(t *testing.T, v *SessionView, title string) string {
	t.Helper()
	_, rest, found := strings.Cut(v.Text(), ". "+title+"\n")
	if !found {
		t.Fatalf("no section %q in:\n%s", title, v.Text())
	}
	text, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(text)
}

func numbered(count int, format string) (lines []string) {
	for i := range count {
		lines = append(lines, fmt.Sprintf(format, i))
	}
	return lines
}

func TestTheWordBudgetCutsDetailAndNeverYourMessages(t *testing.T) {
	long := strings.Repeat("with many words ", 12)
	v := noteOf(digest.Summary{Findings: numbered(30, "Finding %d "+long), LaterRequests: numbered(30, "Request %d "+long),
		Messages: []digest.Message{{At: minute(0), Text: strings.Repeat("typed ", 900)}}})
	count := func(words int, text string) int {
		v.Words = words
		return strings.Count(v.Text(), text)
	}
	for words, want := range map[int]int{0: 10, 2000: 10, 400: 6, 200: 3, 50: 1, 4000: 20} {
		if got := count(words, "- Request "); got != want {
			t.Errorf("a budget of %d words shows %d requests, want %d", words, got, want)
		}
		if got := count(words, "typed "); got < 900 {
			t.Errorf("a budget of %d words cut the message to %d words", words, got)
		}
	}
}

func TestNextStep(t *testing.T) {
	done := &digest.LastTurn{Request: "Fix it", State: digest.Finished}
	for want, summary := range map[string]digest.Summary{
		"None.": {Last: done},
		"Finish what you asked for: “Fix it”":  {Last: &digest.LastTurn{Request: "Fix it", State: digest.Interrupted}},
		"Go on with “Add a test”":              {Last: &digest.LastTurn{Request: "Fix it", State: digest.Finished, InProgress: "Add a test"}},
		"Answer Claude's question: “Both?”":    {Last: &digest.LastTurn{Request: "Fix it", State: digest.Answered, Question: "Both?"}},
		"Tests still failing: `pytest`":        {Last: done, Open: []digest.Point{{Kind: digest.KindFailing, Text: "`pytest`"}}},
		"Commit the changes, if you have not.": {Last: done, Open: []digest.Point{{Kind: digest.KindUncommitted}}},
		"**Claude's recap:** Next, deploy it.": {Last: done, Status: "Next, deploy it."},
	} {
		if got := sectionOf(t, noteOf(summary), "Optional Next Step"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheOutcomeCallout(t *testing.T) {
	commit := digest.Point{Kind: digest.KindCommit, Text: "Round once", Ref: "1a2b3c4", Pushed: "main", Detail: "Totals were a cent off"}
	for want, summary := range map[string]digest.Summary{
		"> Round once (`1a2b3c4`), pushed to `main` — Totals were a cent off\n>\n> **You then said:** “still off”": {Outcome: commit, Disputed: "still off"},
		"> No result was recorded for “Fix it”: interrupted by you":                                                {Last: &digest.LastTurn{Request: "Fix it", State: digest.Interrupted}},
	} {
		if text := noteOf(summary).Text(); !strings.Contains(text, "[!abstract] Outcome\n"+want+"\n") {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func TestAnApprovedPlanIsKeptWholeWhateverTheBudget(t *testing.T) {
	v := noteOf(digest.Summary{Plan: strings.Repeat("step ", 900)})
	v.Words = 50
	if got := strings.Count(sectionOf(t, v, "Problem Solving"), "step"); got != 900 {
		t.Errorf("%d of 900 words are left", got)
	}
}

func TestSectionsCanBeDroppedAndKeepTheirNumbers(t *testing.T) {
	v := noteOf(digest.Summary{})
	v.Drop = []string{"problem solving"}
	if text := v.Text(); strings.Contains(text, "Problem Solving") || !strings.Contains(text, "## 6. All User Messages") {
		t.Error(text)
	}
	v.UpTo = true
	if got := sectionOf(t, v, "Work Completed"); got != "Nothing completed." || strings.Contains(v.Text(), "Next Step") {
		t.Error(v.Text())
	}
}

func TestALongListSaysHowManyMoreThereAre(t *testing.T) {
	for count, want := range map[int]string{11: "- Decision 10", 12: "- and 2 more decisions"} {
		var decisions []digest.Point
		for _, text := range numbered(count, "Decision %d") {
			decisions = append(decisions, digest.Point{Text: text})
		}
		if got := sectionOf(t, noteOf(digest.Summary{Decisions: decisions}), "Problem Solving"); !strings.HasSuffix(got, want) {
			t.Errorf("%d decisions end in %q, want %q", count, got, want)
		}
	}
}

func TestALongMessageIsFoldedAndAHugeOneCut(t *testing.T) {
	v := noteOf(digest.Summary{Messages: []digest.Message{{At: minute(0), Text: "Short"}, {At: minute(1), Text: strings.Repeat("long ", 200), MidTurn: true},
		{At: minute(24 * 60), Text: strings.Repeat("huge ", 2000)}}})
	got := sectionOf(t, v, "All User Messages")
	for _, want := range []string{"[!quote] 1 · 09:00\n> Short", "[!quote]- 2 · 09:01 · mid-turn · long", "[!quote]- 3 · Mar 11 09:00", "(cut here)"} {
		if strings.Count(got, want) != 1 {
			t.Errorf("want %q once in %.600s", want, got)
		}
	}
}

func TestAFailureIsShownWithItsCauseAndFix(t *testing.T) {
	v := noteOf(digest.Summary{Problems: []*digest.Problem{
		{Kind: digest.TestsFailed, At: minute(2), Subject: "pytest", Message: "1 failed", Times: 2, FixedAt: minute(5), Files: []string{"cart.py"}, Cause: "It rounds twice."},
		{Kind: digest.TestsFailed, At: minute(9), Subject: "npm test", Times: 1},
	}})
	const want = "- `pytest` failed 2 times from 09:02: `1 failed`\n\t- **Cause:** It rounds twice.\n\t- **Fix:** changes to `cart.py`\n" +
		"- `npm test` failed at 09:09"
	if got := sectionOf(t, v, "Errors and Fixes"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
