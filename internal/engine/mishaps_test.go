package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
)

func gardenSession() *sample.Session {
	return turn(sample.New(otherID, "/work/garden", march(10, 14)).Title("Watering"), "pump")
}

func (d *desk) wantNoWarning() {
	d.Helper()
	if result := d.sync(); len(result.Warnings) > 0 {
		d.Fatalf("warnings: %q", result.Warnings)
	}
}

func TestAnEntryThatAStaleCopyNeverHeldComesBack(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	stale := d.read(dayLog)
	d.save(gardenSession())
	d.sync()
	want := d.read(dayLog)
	d.write(dayLog, strings.Replace(stale, "**Date**", "From the phone.\n\n**Date**", 1))
	d.sync()
	d.wantIn(dayLog, strings.Replace(want, "**Date**", "From the phone.\n\n**Date**", 1))
}

func TestNewWorkOfADeletedEntryIsToldOnce(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	text := d.read(dayLog)
	d.write(dayLog, text[:strings.Index(text, "### ")])
	d.wantNoWarning()
	d.save(turn(s, "printer"))
	d.wantWarning(d.sync(), `the entry "Discount rounding" was deleted`, "backfill --force --since 2026-03-10")
	d.save(turn(s, "scanner"))
	d.wantNoWarning()
	d.wantCount(dayLog, "### ", 0)
}

func TestOurLinesKeepUpWithoutTheirRecord(t *testing.T) {
	t.Parallel()
	for name, mishap := range map[string]func(d *desk, backup string){
		"state lost":     func(d *desk, _ string) { d.must(os.RemoveAll(d.state)) },
		"state restored": func(d *desk, backup string) { d.state = backup },
		"vault copied": func(d *desk, _ string) {
			d.must(os.CopyFS(d.vault+" copy", os.DirFS(d.vault)))
			d.vault += " copy"
		},
		"state lost in another zone": func(d *desk, _ string) {
			d.must(os.RemoveAll(d.state))
			d.zone = "Pacific/Honolulu"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, s := synced(t)
			backup := filepath.Join(d.root, "backup")
			d.must(os.CopyFS(backup, os.DirFS(d.state)))
			d.save(turn(s, "printer"))
			d.sync()
			mishap(d, backup)
			d.save(turn(s, "scanner"))
			d.sync()
			clean := d.twin()
			clean.sync()
			d.wantSame(byID(clean.files()), rekeyed(d, clean))
		})
	}
}

// rekeyed returns the notes by id, with the session's note linked as in another vault. A note
// keeps the name that it had in its first time zone.
func rekeyed(d, other *desk) map[string]string {
	notes := byID(d.files())
	for id, text := range notes {
		notes[id] = strings.ReplaceAll(text, strings.TrimSuffix(filepath.Base(d.sessionNote(firstID)), ".md"),
			strings.TrimSuffix(filepath.Base(other.sessionNote(firstID)), ".md"))
	}
	return notes
}

func TestACorrectionOutlastsTheStateFolder(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	d.save(turn(s, "printer"))
	d.sync()
	d.replace(dayLog, "Session duration: 1 hr", "Session duration: 30 min") // which the session once had
	d.must(os.RemoveAll(d.state))
	d.save(turn(s, "scanner"))
	d.wantWarning(d.sync(), "stays so in case you corrected it")
	d.wantIn(dayLog, "Session duration: 30 min\n", "Repair scanner")
}

func TestForceKeepsTheWordsAfterAFigure(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{"30 min (with the call)": "30 min (with the call)", "2 hr, by the clock": "30 min, by the clock"} {
		d, _ := synced(t)
		d.replace(dayLog, "Session duration: 30 min", "Session duration: "+typed)
		d.must(os.RemoveAll(d.state))
		d.run(engine.Request{Backfill: &calendar.Always, Force: true})
		d.wantIn(dayLog, "Session duration: "+want+"\n")
	}
}

func TestWordsAfterAFigureAreNoCorrection(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	line := d.line(dayLog, "- Estimated manual")
	stale := strings.Replace(d.read(dayLog), line, line+" I guess", 1)
	d.save(turn(turn(s, "printer"), "scanner"))
	d.sync()
	d.write(dayLog, stale)
	d.save(turn(gardenSession().Wait(24*time.Hour), "hose"))
	d.sync()
	clean := d.twin()
	clean.sync()
	d.wantIn(dayLog, clean.line(dayLog, "- Estimated manual")+" I guess")
	d.wantIn(folder+"2026-03-11-claude-session.md", clean.read(folder+"2026-03-11-claude-session.md"))
}

func TestALinkThatObsidianRewroteIsStillOurs(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	note := d.sessionNote(firstID)
	d.move(note, "Rounding.md")
	for name, text := range d.files() {
		if !strings.Contains(name, "/data/") {
			d.write(name, strings.ReplaceAll(text, "[["+strings.TrimSuffix(filepath.Base(note), ".md"), "[[Rounding"))
		}
	}
	d.save(turn(s.Rename("Printers too"), "printer"))
	d.wantNoWarning()
	d.wantIn(dayLog, "**Session note:** [[Rounding|Printers too]]")
	d.wantCount(folder+"Dashboard.md", "[[Rounding", 1)
}

func TestWhatYouTypeIntoATableIsToldOnce(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	dashboard := folder + "Dashboard.md"
	d.replace(dashboard, "| All", "| Budget | $5 |\n| All")
	d.save(turn(s, "printer"))
	d.wantWarning(d.sync(), `"| Budget | $5 |"`)
	d.save(turn(s, "scanner"))
	d.wantNoWarning()
	d.wantCount(dashboard, "| Budget | $5 |\n| All", 1)
}

func TestYourNoteAtOurPathIsLeftAlone(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const yours = "# Shop\n\nMy plans.\n"
	d.write(folder+"projects/Shop.md", yours)
	d.save(shopSession())
	d.sync()
	d.wantIn(folder+"projects/shop (2).md", "## Totals")
	d.forget(forget.Target{Project: "shop"})
	if got := d.read(folder + "projects/Shop.md"); got != yours {
		t.Errorf("it is now %q", got)
	}
}

func TestACorrectionBesideAnotherToolsEntryOutlastsTheStateFolder(t *testing.T) {
	d := newDesk(t)
	last := turn(sample.New(otherID, "/work/shop", march(10, 11)).Title("Tax"), "tax")
	d.save(shopSession(), last)
	d.sync()
	d.write(dayLog, d.read(dayLog)+"\n### 16:00 - Call\n*Directory: `/work/garden`*\n")
	d.replace(dayLog, "Session duration: 30 min", "Session duration: 45 min")
	d.sync()
	d.must(os.RemoveAll(d.state))
	d.save(turn(last, "refund"))
	d.sync()
	d.sync()
	d.wantCount(d.sessionNote(firstID), "**In all:** 45 min", 1)
}
