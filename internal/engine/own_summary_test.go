package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/checkpoint"
	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/enrich"
	"vaultsync/internal/forget"
)

const marked = " *(model)*\n"

func ownSummary() enrich.OwnSummary {
	return enrich.OwnSummary{Title: "Half-up discounts", Done: []string{"Carts match invoices to the cent", "Tax in cart.py is unchanged"},
		Decisions: []string{"Round half up, as invoices do"}, Next: []string{"Audit the refund totals", "Write docs/release.md"}}
}

func uncommitted() *sample.Session {
	return sample.New(firstID, "/work/shop", march(10, 9)).Prompt("Please repair the discount.").Wait(9*time.Minute).
		Edit("cart.py", "old", "new").Close("Changed the rounding of discounts in the cart.")
}

// sumUp does what /session-summary does.
func (d *desk) sumUp(s *sample.Session, summary enrich.OwnSummary) engine.Result {
	d.Helper()
	d.save(s.Command("/session-summary", summary.Estimate).Say("Saving."))
	result, err := d.engine().SyncWithSummary(d.Context(), firstID, summary)
	d.must(err)
	d.wantIdle()
	d.save(s.Close("Saved."))
	d.sync()
	return result
}

func TestOwnSummaryHoldsForTheWorkUpToThen(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), uncommitted()
	d.save(turn(sample.New(otherID, "/work/shop", march(11, 9)), "till"))
	if latest := d.sumUp(s, ownSummary()).Latest; latest.SessionID != firstID || latest.Session.Text != "Half-up discounts" {
		t.Errorf("the recap is of %+v", latest)
	}
	note, project := d.sessionNote(firstID), d.find("/projects/", "shop.md")
	d.wantIn(dayLog, "Half-up discounts"+marked, "- Carts match invoices to the cent"+marked+"- Tax in cart.py is unchanged"+marked,
		"Decision: Round half up, as invoices do"+marked, "Still open: Audit the refund totals"+marked)
	d.wantCount(dayLog, "Changed the rounding", 0)
	d.wantIn(note, "# Half-up discounts\n", "Outcome\n> Carts match invoices to the cent"+marked, "- Round half up, as invoices do"+marked,
		"- [ ] Audit the refund totals *(model)* ^task-")
	d.wantIn(project, "Round half up, as invoices do *(model)*", "| Audit the refund totals *(model)*")

	d.save(s.Prompt("Now audit the refund totals.").Edit("refund.py", "old", "new").Close("Added a check of the totals to every refund."))
	d.sync()
	d.wantIn(dayLog, "Half-up discounts"+marked, "is unchanged"+marked+"- Added a check of the totals", "Still open: Write docs/release.md")
	for _, file := range []string{dayLog, note, project} {
		d.wantCount(file, "Audit the refund totals", 0)
	}

	d.sumUp(s, enrich.OwnSummary{Done: []string{"Carts and refunds match invoices"}})
	d.wantIn(dayLog, "Half-up discounts"+marked, "**Accomplishments:**\n- Carts and refunds match invoices"+marked+"\n")
	d.wantCount(dayLog, "*(model)*", 2)
}

func TestOwnSummariesKeepToTheirDays(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), uncommitted()
	d.sumUp(s.Wait(24*time.Hour), enrich.OwnSummary{Done: []string{"The first result"}, Estimate: "3h"})
	d.sumUp(turn(s.Wait(24*time.Hour), "till"), enrich.OwnSummary{Done: []string{"The second result"}})
	const later = folder + "2026-03-12-claude-session.md"
	d.wantIn(dayLog, "The first result", estimateLine+"3.0 hours")
	d.wantIn(later, "- Repair till", "The second result")
	d.wantCount(dayLog, "The second result", 0)
	d.wantCount(later, "The first result", 0)
	d.wantCount(later, "3.0 hours", 0)
}

func TestOwnSummaryIsNotCrowdedOutByCommits(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), uncommitted()
	for _, subject := range strings.Fields("till tax stock mail login export search refund") {
		turn(s, subject)
	}
	d.sumUp(s, ownSummary())
	d.wantIn(dayLog, "Carts match invoices", "is unchanged")
	d.wantCount(dayLog, "- Repair ", 6)
}

func TestOwnSummaryOutlastsTheLedgerButNotForget(t *testing.T) {
	t.Parallel()
	d, summary := newDesk(t), ownSummary()
	summary.Estimate = "3h"
	d.sumUp(uncommitted(), summary)
	before := d.files()
	d.must(os.RemoveAll(d.state))
	d.sync()
	d.wantFiles(before)

	other := newDesk(t) // It has only the record.
	d.must(os.CopyFS(filepath.Join(other.vault, folder, "data"), os.DirFS(d.path(folder+"data"))))
	other.sync()
	other.wantIn(dayLog, "Carts match invoices to the cent"+marked, "Round half up", estimateLine+"3.0 hours")

	d = newDesk(t)
	d.sumUp(uncommitted(), summary)
	d.forget(forget.Target{Session: firstID})
	d.wantNoTrace("Half-up", "invoices", "refund")
}

func TestOwnSummaryIsCheckedAndRedacted(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), uncommitted()
	d.save(s.Command("/session-summary", "").Fail("vaultsync session-summary --done 'Rewrote ghost.py'", "no file ghost.py"))
	for want, summary := range map[string]enrich.OwnSummary{
		`"ghost.py"`:      {Done: []string{"Rewrote ghost.py"}},
		`"abc1234"`:       {Decisions: []string{"Keep abc1234"}},
		"over 100":        {Title: strings.Repeat("long ", 30)},
		"given 7 times":   {Done: strings.Fields("a b c d e f g")},
		"gives no figure": {Estimate: "ages"},
	} {
		if _, err := d.engine().SyncWithSummary(d.Context(), firstID, summary); !config.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	d.wantFiles(map[string]string{})
	const secret = "hunter2hunter2X9"
	d.sumUp(s, enrich.OwnSummary{Done: []string{"Set password=" + secret + " and\n# [[Linked]] <% tp.x %>"}})
	d.wantNoTrace(secret)
	d.wantIn(dayLog, "- Set password=")
	d.wantCount(dayLog, "[[Linked]]", 0)
	d.wantCount(dayLog, "<% tp", 0)
}

func TestGivenEstimateIsACorrection(t *testing.T) {
	t.Parallel()
	typed, _ := synced(t)
	typed.correct(dayLog, "2 hours")
	d, s := newDesk(t), shopSession()
	d.sumUp(s, enrich.OwnSummary{Estimate: "2h"})
	d.wantIn(dayLog, estimateLine+"2.0 hours\n", "**Estimated time saved:** 2.0")
	const usual = "0.5 - 1.0 hours"
	if got, want := d.workOn(11), typed.workOn(11); got != want || got == usual {
		t.Errorf("it taught %s, and a typed one %s", got, want)
	}
	d.write(dayLog, d.read(dayLog)+"\nMine.\n")
	if got := d.workOn(12); got == usual {
		t.Error("an edit elsewhere in the log undid it")
	}
	d.correct(dayLog, usual)
	if got := d.workOn(13); got != usual {
		t.Errorf("after it was typed over: %s", got)
	}
	result := d.sumUp(s, enrich.OwnSummary{Estimate: "5h"})
	if d.wantIn(dayLog, estimateLine+usual); result.Latest.Hours.HoursText() != usual || len(result.Warnings) != 1 {
		t.Errorf("the recap gives %v, and warns %q", result.Latest.Hours, result.Warnings)
	}
}

func TestCheckpointDecisionsReachTheNotes(t *testing.T) {
	t.Parallel()
	d, dir := newDesk(t), t.TempDir()
	s := turn(sample.New(firstID, dir, march(10, 9)), "discount")
	d.save(s)
	d.sync()
	_, err := checkpoint.Take(d.engine().Config, checkpoint.Request{Session: checkpoint.Session{ID: firstID, Transcript: s.Path(d.claude), Dir: dir},
		Input: checkpoint.Input{ByModel: true, Decisions: []checkpoint.Decision{{Decision: "Round half up", Why: "invoices do"}}}})
	d.must(err)
	d.sync()
	for _, note := range []string{dayLog, d.sessionNote(firstID), d.find("/projects/", ".md")} {
		d.wantIn(note, "Round half up — Why: invoices do *(model)*")
	}
}
