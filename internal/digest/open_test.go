package digest_test

import (
	"slices"
	"testing"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/digest"
)

func openItems(d *digest.Digest) string {
	return texts(slices.DeleteFunc(summaryOf(d).Open, func(p digest.Point) bool { return p.Kind == digest.KindUncommitted }))
}

func interrupted(s *sample.Session) *sample.Session {
	return s.Line("user", sample.Object{"message": sample.Object{"role": "user", "content": "[Request interrupted by user]"}})
}

func TestTheRunnersTallyDecidesOnTests(t *testing.T) {
	failing := func() *sample.Session { return edited("Go").Run("npm test | tail", "Tests: 2 failed, 5 passed") }
	check(t, openItems, []sessionCase{
		{"behind a pipe", failing(), "failing: `npm test`"},
		{"a later pass by another command", failing().Run("npm run test:unit", "Tests: 7 passed"), ""},
		{"no longer known after an edit", failing().Edit("a.go", "y", "z"), ""},
		{"a logged failure", edited("Go").Run("npm test", "Error: Task 2 failed\nTests: 7 passed"), ""},
		{"a run that never reached the tests", edited("Go").Fail("npm test", "npm: command not found"), ""},
		{"a run that you stopped", edited("Go").Tool("Bash", sample.Object{"command": "mise run test:slow"}, nil,
			"The user doesn't want to proceed with this tool use. The tool use was rejected.", true), "open: Run `mise run test:slow`, which you stopped"},
	})
}

func TestOpenItemsNeedEvidenceAndLapse(t *testing.T) {
	const question = "Cached it. Should the tax cache expire hourly?"
	named := func() *sample.Session {
		return edited("Go").Close("Cached it. Still open: document the cache settings.")
	}
	check(t, openItems, []sessionCase{
		{"tasks", edited("Go").Todo("x Cache the result", "Measure it"), "open: Measure it"},
		{"next steps", edited("Go").Close("Cached.\n\n## Next steps\n1. **Measure** it\n   - twice\n2. Tell the team\n\n```\n- [ ] no\n```\n- [ ] Ship it"),
			"open: Measure it | open: Tell the team | open: Ship it"},
		{"praise", edited("Go").Close("## Outstanding Features\n- A fast cache"), ""},
		{"a step named", named(), "open: Document the cache settings"},
		{"and then done", named().Prompt("Carry on with the manual").Edit("README.md", "a", "b").Close("Documented the cache settings."), ""},
		{"and then agreed to", named().Prompt("Yes please").Edit("README.md", "a", "b").Close("Done."), ""},
		{"a plan", planned(session().Prompt("Plan it")).Close("Ready."), "unmet-plan: Carry out the plan: Cache the tax rates"},
		{"a plan carried out", planned(session().Prompt("Plan it")).Edit("a.go", "x", "y"), ""},
		{"a question", edited("Go").Close(question), "question: Should the tax cache expire hourly?"},
		{"a question answered", edited("Go").Close(question).Prompt("No").Close("Fine."), ""},
		{"a yes that nothing followed", edited("Go").Close("The cache is cold. Want me to warm it?").Prompt("yes please"),
			"unfinished: The cache is cold. Want me to warm it? → yes please"},
		{"an interrupted request", interrupted(edited("Cache the rates")), "unfinished: Cache the rates"},
		{"a fix that failed", edited("Go").Close("Fixed.").Prompt("It still fails").Close("Odd."), "failed-fix: You said, and no edit followed: “It still fails”"},
		{"and was mended", edited("Go").Close("Fixed.").Prompt("It still fails").Edit("a.go", "y", "z").Close("Fixed."), ""},
		{"an issue for later", session().Prompt("File it").Run(`gh issue create --title "Sort rows once"`, ""), "filed: Filed for later: Sort rows once"},
	})
}

func TestUncommittedEditsAreOneLine(t *testing.T) {
	check(t, func(d *digest.Digest) string { return texts(summaryOf(d).Open) }, []sessionCase{
		{"committed", edited("Go").Commit("Cache"), ""},
		{"outside git", onBranch("").Prompt("Go").Edit("a.go", "x", "y"), ""},
		{"after the commit", edited("Go").Commit("Cache").Edit("x/b.go", "x", "y").Edit("y/b.go", "x", "y"), "uncommitted: Not committed in this session: `b.go`, `y/b.go`"},
		{"many", edited("Go").Write("b", "").Write("c", "").Write("d", "").Write("e", ""), "uncommitted: Not committed in this session: `a.go`, `b`, `c` and 2 more files"},
	})
	story := digestOf(t, edited("Go").Todo("Measure it")).Story(digest.GivenTitle{}, digest.Supplied{})
	if got := texts(story.OpenSince(0)); got != "open: Measure it" {
		t.Errorf("the dashboard gets %q", got)
	}
}

func TestDecisions(t *testing.T) {
	answered := func(answer string) *sample.Session {
		return session().Prompt("Go").Tool("AskUserQuestion", sample.Object{}, sample.Object{"answers": sample.Object{"Which store?": answer}}, "", false)
	}
	check(t, func(d *digest.Digest) string { return texts(d.Decisions()) }, []sessionCase{
		{"an answer", answered("SQLite (Recommended)"), "decision: Which store? → SQLite"},
		{"no answer", answered("You decide"), ""},
		{"a choice between ways", edited("Go").Close("Keep the rates in memory or on disk?").Prompt("On disk"), "decision: Keep the rates in memory or on disk? → On disk"},
		{"your own words", edited("Go").Close("Done.").Prompt("Store cents rather than floats."), "decision: You said: “Store cents rather than floats.”"},
		{"a plan", planned(session().Prompt("Plan it")).Close("Ready."), "decision: Keep the table in memory because it rarely changes"},
		{"a plan's scope", edited("# Faster tax rates\n\n## Out of scope\n- Currency conversion"), "decision: Out of scope: Currency conversion"},
		{"a commit's body", edited("Go").Run("git commit -qm 'Store carts\n\nUse SQLite instead of Redis because it needs no server.'", ""),
			"decision: Use SQLite instead of Redis because it needs no server"},
		{"a closing message", edited("Go").Close("I went with a slice because the list is small."), "decision: Went with a slice because the list is small"},
		{"a mere swap of names", edited("Go").Close("The handler calls `Save` instead of `Store`."), ""},
		{"talk of options", session().Prompt("What could we do?").Close("One could use SQLite instead of Redis because it needs no server."), ""},
	})
}
