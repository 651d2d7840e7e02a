package digest_test

import (
	"testing"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/digest"
)

func openItems(d *digest.Digest) string {
	return texts(summaryOf(d).Open)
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
			"The user doesn't want to proceed with this tool use. The tool use was rejected.", true), ""},
	})
}

func TestOpenItemsNeedEvidenceAndLapse(t *testing.T) {
	const question = "Cached it. Should the tax cache expire hourly?"
	check(t, openItems, []sessionCase{
		{"tasks", edited("Go").Todo("x Cache the result", "Measure it"), "open: Measure it"},
		{"a task that later work speaks of", edited("Go").Todo("Document the cache settings").Close("Cached.").Prompt("Go on").
			Edit("README.md", "a", "b").Close("Documented the cache settings."), ""},
		{"a list in a closing message is only quoted", edited("Go").Close("Cached.\n\n## Next steps\n1. Measure it"), ""},
		{"a plan", planned(session().Prompt("Plan it")).Close("Ready."), "unmet-plan: Carry out the plan: Cache the tax rates"},
		{"a plan carried out", planned(session().Prompt("Plan it")).Edit("a.go", "x", "y"), ""},
		{"a question", edited("Go").Close(question), "question: Should the tax cache expire hourly?"},
		{"a question answered", edited("Go").Close(question).Prompt("No").Close("Fine."), ""},
		{"a yes that nothing followed", edited("Go").Close("The cache is cold. Want me to warm it?").Prompt("yes please"),
			"unfinished: The cache is cold. Warm it"},
		{"a request that was stopped before it led to anything", interrupted(session().Prompt("Why is it slow?").Read("a.go")), ""},
		{"a complaint about no change of the session", session().Prompt("Scrolling still does not work").Read("a.go").Close("Odd."), ""},
		{"a list that later commits left behind", edited("Go").Tool("TodoWrite", sample.Object{"todos": []sample.Object{{"content": "Annotate the tracker", "status": "in_progress"}}}, nil, "", false).
			Close("Paused.").Prompt("Go on").Commit("Log with slog").Close("Done."), ""},
		{"an interrupted request", interrupted(edited("Cache the rates")), "unfinished: the change to `a.go`"},
		{"a fix that failed", edited("Go").Close("Fixed.").Prompt("It still fails").Close("Odd."), "failed-fix: Check the change to `a.go`, which was reported not to work"},
		{"and was mended", edited("Go").Close("Fixed.").Prompt("It still fails").Edit("a.go", "y", "z").Close("Fixed."), ""},
		{"an issue for later", session().Prompt("File it").Run(`gh issue create --title "Sort rows once"`, ""), "filed: Filed for later: Sort rows once"},
	})
}

func TestEditsThatGitWasNotAskedAboutAreNoTask(t *testing.T) {
	check(t, func(d *digest.Digest) string { return texts(summaryOf(d).Open) + summaryOf(d).NoCommitSeen }, []sessionCase{
		{"committed", edited("Go").Commit("Cache"), ""},
		{"a commit whose hook failed", edited("Go").Fail("git commit -m Cache", "husky - script failed"), ""},
		{"outside git", onBranch("").Prompt("Go").Edit("a.go", "x", "y"), ""},
		{"after the commit", edited("Go").Commit("Cache").Edit("x/b.go", "x", "y").Edit("y/b.go", "x", "y"), "`b.go` and `y/b.go`"},
		{"many", edited("Go").Write("b", "").Write("c", "").Write("d", "").Write("e", ""), "`a.go`, `b`, `c` and 2 more files"},
	})
}

func TestDecisions(t *testing.T) {
	answered := func(question, answer string) *sample.Session {
		return session().Prompt("Go").Tool("AskUserQuestion", sample.Object{}, sample.Object{"answers": sample.Object{question: answer}}, "", false)
	}
	check(t, func(d *digest.Digest) string { return texts(d.Decisions()) }, []sessionCase{
		{"an answer", answered("Which store?", "SQLite (Recommended)"), "decision: Which store? → SQLite"},
		{"no answer", answered("Which store?", "You decide"), ""},
		{"what to do next", answered("How would you like to proceed?", "Fix it now"), ""},
		{"an idea", edited("Go").Close("Done.").Prompt("Maybe store floats instead of cents."), ""},
		{"a closing message", edited("Go").Close("I went with a slice because the list is small."), ""},
		{"talk of options", session().Prompt("What could we do?").Close("One could use SQLite instead of Redis because it needs no server."), ""},
	})
}

func TestWorkThatDoesNotStandIsNoResult(t *testing.T) {
	cached := func() *sample.Session {
		return edited("Cache the rates").Close("Cached the tax rates.").Prompt("Go on")
	}
	answered := func(answer string) *sample.Session {
		return edited("Cache the rates").Close("Cached the tax rates.").Prompt(answer)
	}
	check(t, accomplishments, []sessionCase{
		{"it stands", cached().Run("git restore b.go", ""), "gist: Cached the tax rates"},
		{"removed", cached().Run("rm a.go", ""), ""},
		{"written back", edited("Cache the rates").Close("Cached the tax rates.").Prompt("Undo that").Edit("a.go", "b", "a"), ""},
		{"said to crash", edited("Cache the rates").Close("Cached the tax rates.").Prompt("It crashes now with KeyError"), ""},
		{"thrown away", cached().Run("git checkout -- a.go", ""), ""},
		{"checked out by name", cached().Run("git checkout a.go", ""), ""},
		{"a branch checked out", cached().Run("git checkout main", ""), "gist: Cached the tax rates"},
		{"a stash dropped", cached().Run("git stash && git stash drop", ""), ""},
		{"a stash dropped later", cached().Run("git stash push -m try", "").Run("git stash list", "").Run("git stash clear", ""), ""},
		{"a stash applied", cached().Run("git stash", "").Run("git stash apply && git stash drop", ""), "gist: Cached the tax rates"},
		{"a stash popped with a conflict", cached().Run("git stash", "").Fail("git stash pop", "CONFLICT").Run("git stash drop", ""), "gist: Cached the tax rates"},
		{"another stash dropped", cached().Run("git stash", "").Run("git stash drop 'stash@{1}'", ""), "gist: Cached the tax rates"},
		{"another file stashed", cached().Run("git stash push -- b.go && git stash drop", ""), "gist: Cached the tax rates"},
		{"an old stash dropped", cached().Run("git stash drop", ""), "gist: Cached the tax rates"},
		{"a failure in other words", answered("Now I get a 500 on /login"), ""},
		{"a failure in another language", answered("Die Seite bleibt jetzt komplett leer"), ""},
		{"another in German", answered("Der Login funktioniert jetzt nicht mehr"), ""},
		{"one in French", answered("Ça ne marche pas sur mobile"), ""},
		{"trouble that is over, in German", answered("Danke, der Fehler ist weg"), "gist: Cached the tax rates"},
		{"praise in German", answered("Super, das ist genau richtig"), "gist: Cached the tax rates"},
		{"thanks and a complaint", answered("Thanks, but it is as slow as before"), ""},
		{"trouble that is over", answered("The error is gone"), "gist: Cached the tax rates"},
		{"an order", answered("Give me a commit message"), "gist: Cached the tax rates"},
		{"a failure as a question", answered("Why is there a KeyError?"), ""},
		{"a failure that passed", answered("The page stays blank").Close("Reload it.").Prompt("That worked"), "gist: Cached the tax rates"},
		{"a remark before more work", answered("The rates expire daily").Prompt("Go on").Edit("b.go", "a", "b"), "gist: Cached the tax rates (`a.go`)"},
		{"a complaint before more work", answered("I get old rates").Prompt("Go on").Edit("b.go", "a", "b"), "gist: Cached the tax rates (`a.go`)"},
		{"thanks", answered("Great, thanks a lot for all of this"), "gist: Cached the tax rates"},
		{"a question", answered("How long are the rates kept?"), "gist: Cached the tax rates"},
		{"reset", cached().Commit("Cache the rates").Run("git reset --hard HEAD~1", ""), ""},
		{"reverted", cached().Commit("Cache").Run("git revert HEAD", `[main 1234567] Revert "Cache"`), `commit: Revert "Cache"`},
		{"tests left failing", edited("Cache the rates").Fail("pytest", "2 failed").Close("Cached the tax rates."), ""},
		{"a scratch repository", session().Prompt("Try it").Run("cd /tmp/try && git init", "").Commit("Test").Run("cd /gone/shop", "").Commit("Real"), "commit: Real"},
	})
}

func TestEditsThatGitFoundDiscardedAreNoResult(t *testing.T) {
	s := edited("Cache the rates").Close("Cached the tax rates.").Prompt("Round them").Edit("a.go", "y", "z").Close("Rounded the tax rates.")
	edits := digestOf(t, s).Files[0].Edits
	discarded := []digest.Discard{{At: edits[1].At, Path: "a.go"}}
	for _, c := range []struct {
		repo digest.Repo
		want string
	}{
		{digest.Repo{Discarded: discarded}, ""},
		{digest.Repo{Discarded: []digest.Discard{{At: edits[0].At, Path: "a.go"}}}, "gist: Rounded the tax rates"},
		{digest.Repo{Discarded: []digest.Discard{{After: edits[0].At, At: edits[1].At, Path: "a.go"}}}, "gist: Cached the tax rates"},
		{digest.Repo{Commits: []digest.RepoCommit{{Since: edits[1].At, At: edits[1].At, Reverted: 1}}}, "gist: Cached the tax rates"},
		{digest.Repo{Discarded: discarded, Commits: []digest.RepoCommit{{Since: edits[0].At, At: edits[0].At}}}.Past(), "gist: Cached the tax rates"},
	} {
		if got := texts(digest.Of(digest.Source{Events: eventsOf(t, s), Top: s.Dir, Repo: c.repo}).Outcomes()); got != c.want {
			t.Errorf("with %+v the outcomes are %q, want %q", c.repo, got, c.want)
		}
	}
}

func TestWorkThatWasMergedIsPushedWithTheDefaultBranch(t *testing.T) {
	s := edited("Cache the rates").Commit("Cache")
	merged := digest.RepoCommit{At: digestOf(t, s).Commits[0].At, Subject: "Cache", Branch: "fix", Landed: 1, LandedOn: "main", State: digest.Unpushed}
	d := digest.Of(digest.Source{Events: eventsOf(t, s), Top: s.Dir, Repo: digest.Repo{Asked: true, Remote: "origin", Commits: []digest.RepoCommit{merged}}})
	if got := texts(summaryOf(d).Open); got != "unpushed: Push “Cache”: `git push origin main`" {
		t.Error(got)
	}
}
