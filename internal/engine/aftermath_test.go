package engine_test

import (
	"os"
	"testing"

	"vaultsync/internal/demo/sample"
)

func leftUncommitted(dir string) *sample.Session {
	return sample.New(firstID, dir, march(10, 9)).Prompt("Round the cart").Edit("cart.py", "a", "b").Close("The cart now rounds to cents.")
}

func TestAPlanLapsesWhenANewSessionTakesItOver(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	planner := sample.New(firstID, "/work/shop", march(10, 9)).Prompt("Plan it").
		Tool("ExitPlanMode", sample.Object{"plan": "# Cache the tax rates"}, nil, "The user doesn't want to proceed with this tool use.", true)
	d.save(planner)
	d.sync()
	d.wantIn(d.sessionNote(firstID), "- [ ] Carry out the plan: Cache the tax rates")
	d.save(turn(sample.New(otherID, "/work/shop", planner.At), "tax"))
	d.sync()
	d.wantCount(d.sessionNote(firstID), "Carry out the plan", 0)
}

func TestResumeGivesWayToAHandoffOnceTheTranscriptIsGone(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	s := leftUncommitted("/work/Jo's shop")
	d.save(s)
	d.sync()
	note := d.sessionNote(firstID)
	d.wantIn(note, "**Resume:** `cd '/work/Jo'\\''s shop' && claude --resume "+firstID+"`")
	d.must(os.Remove(s.Path(d.claude)))
	d.sync()
	d.wantIn(note, "**Hand off:** `vaultsync summarize "+firstID+" --stdout`")
	d.wantCount(note, "--resume", 0)
}

func TestAProjectListsItsDecisionsLatestFirst(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(shopSession().Choose("Which type?", "Cents").Close("Noted."),
		turn(sample.New(otherID, "/work/shop", march(12, 9)), "tax").Choose("Which store?", "SQLite").Close("Noted."))
	d.sync()
	d.wantIn(folder+"projects/shop.md", "## Decisions\n\n- 2026-03-12 · Which store? → SQLite ([[2026-03-12 Repair tax ",
		")\n- 2026-03-10 · Which type? → Cents ([[2026-03-10 Discount rounding ")
}

func TestASessionsDurationReadsTheSameInEveryNote(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(turn(shopSession(), "tax")) // 56 minutes
	d.sync()
	d.wantIn(dayLog, "Session duration: 1 hr\n")
	d.wantIn(d.sessionNote(firstID), "**In all:** 1 hr · ")
	d.wantIn(folder+"projects/shop.md", "Discount rounding]] | 1\u00a0hr |")
}
