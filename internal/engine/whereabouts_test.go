package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/history/calendar"
)

func synced(t *testing.T) (*desk, *sample.Session) {
	d, s := newDesk(t), shopSession()
	d.save(s)
	d.sync()
	return d, s
}

func (d *desk) wantGone(note string) {
	d.Helper()
	if _, err := os.Lstat(d.path(note)); err == nil {
		d.Fatalf("%s exists:\n%s", note, d.read(note))
	}
}

func TestMovedNotesAreFollowed(t *testing.T) {
	t.Parallel()
	for _, losesState := range []bool{false, true} {
		d, s := synced(t)
		moves := map[string]string{dayLog: "journal/Tuesday.md", d.sessionNote(firstID): "work/The cent.md",
			d.find("projects/"): "work/Shop.md", d.find("W11"): "journal/Week.md", d.find("Dashboard"): "Home.md"}
		for note, to := range moves {
			d.move(note, to)
		}
		if losesState {
			d.must(os.RemoveAll(d.state))
		}
		d.sync()
		d.save(turn(s, "invoice"))
		d.sync()
		for note := range moves {
			d.wantGone(note)
		}
		d.wantIn("journal/Tuesday.md", "Repair invoice")
		if d.wantIn("work/The cent.md", "Repair invoice"); !losesState {
			d.wantIn("journal/Tuesday.md", "[[work/The cent|")
			d.wantIn("work/The cent.md", "[[journal/Tuesday|", "[[work/Shop|")
		}
	}
}

func TestDeletedNoteStaysDeletedUntilNewWork(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	deleted := []string{dayLog, d.sessionNote(firstID), d.find("projects/"), d.find("W11"), d.find("Dashboard")}
	for _, bringBack := range []func(){
		func() { d.run(engine.Request{Backfill: &calendar.Always}) },
		func() { d.save(turn(s, "invoice")) },
	} {
		for _, note := range deleted {
			d.must(os.Remove(d.path(note)))
		}
		d.sync()
		for _, note := range deleted {
			d.wantGone(note)
		}
		bringBack()
		d.sync()
		d.wantAsBuiltAtOnce()
	}
}

func TestRolledBackNotesCatchUp(t *testing.T) {
	t.Parallel()
	for _, deletedBetween := range []bool{false, true} {
		d, s := synced(t)
		earlier := d.files()
		if deletedBetween {
			d.must(os.Remove(d.path(dayLog)))
			d.sync()
		}
		d.save(turn(s, "invoice"))
		d.sync()
		for note, text := range earlier {
			d.write(note, text)
		}
		d.sync()
		d.wantAsBuiltAtOnce()
	}
}

func TestConflictCopiesAreIgnored(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	copies := map[string]string{}
	for _, note := range []string{dayLog, d.sessionNote(firstID)} {
		for _, suffix := range []string{" 2", " (Conflicted copy laptop 202603101200)", ".sync-conflict-20260310-120000-ABCDEFG"} {
			copies[strings.TrimSuffix(note, ".md")+suffix+".md"] = d.read(note)
		}
	}
	for note, text := range copies {
		d.write(note, text)
	}
	d.must(os.RemoveAll(d.state))
	d.sync()
	d.save(turn(s, "invoice"))
	d.sync()
	for note, text := range copies {
		if d.read(note) != text {
			t.Errorf("%s was changed", note)
		}
		d.must(os.Remove(d.path(note)))
	}
	d.wantAsBuiltAtOnce()
}

func TestEntryDoubledBySyncCountsOnce(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	text, saved := d.read(dayLog), d.line(dayLog, "> **Estimated time saved")
	d.write(dayLog, text+"\n"+text[strings.Index(text, "### "):])
	d.sync()
	d.wantIn(dayLog, saved)
}

func TestRenamedVaultKeepsItsRecords(t *testing.T) {
	t.Parallel()
	d, _ := editedAndGrown(t)
	renamed := filepath.Join(d.root, "renamed")
	d.must(os.CopyFS(renamed, os.DirFS(d.vault)))
	d.must(os.RemoveAll(d.vault))
	d.vault = renamed
	d.sync()
	d.wantCount(dayLog, "- Repair discount", 0)
	d.wantIn(dayLog, "Found the lost cent", "Repair invoice", "- Session duration: 1 hr\n")
}

func TestLostStateFolderChangesNothing(t *testing.T) {
	t.Parallel()
	for _, losesTranscripts := range []bool{false, true} {
		d, _ := synced(t)
		d.replace(dayLog, "**Key Changes:**", "My remark.\n\n**Key Changes:**")
		want := d.files()
		d.must(os.RemoveAll(d.state))
		if losesTranscripts {
			d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
		}
		d.sync()
		d.wantFiles(want)
	}
}

func TestStateLostWhileTheSessionGrew(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	d.must(os.RemoveAll(d.state))
	d.save(turn(s, "invoice"))
	d.sync()
	for _, text := range []string{"^vs-f31e60d1", "- Repair discount", "- Repair invoice", "- Session duration", "**Tokens:**"} {
		d.wantCount(dayLog, text, 1)
	}
	d.wantCount(d.sessionNote(firstID), "## 6.", 1)
}

func TestChangedTimeZoneMovesTheWork(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(turn(sample.New(firstID, "/work/shop", march(9, 2)).Title("Discount rounding"), "discount"))
	d.sync()
	note := d.sessionNote(firstID)
	d.zone = "America/Los_Angeles"
	d.sync()
	d.move(note, strings.Replace(note, "03-09", "03-08", 1)) // A note keeps the name that it was given.
	d.sync()
	other := d.twin()
	other.sync()
	claim := folder + "data/desk/machine.md"
	d.wantIn(claim, `"zones":["UTC","America/Los_Angeles"]`)
	d.write(claim, other.read(claim))
	d.wantFiles(other.files())
}

// Edits that keep a file's size and time can be noticed only by reading it, and a moved copy only
// by searching the vault.
func TestIdleRunReadsAndWritesNothing(t *testing.T) {
	t.Parallel()
	for _, settings := range []string{"transcripts = true", "[notes]\ndaily = false"} {
		d, _ := synced(t)
		d.settings, d.now = settings, march(10, 20)
		d.must(os.Remove(d.path(d.find("W11"))))
		d.replace(dayLog, "**Key Changes:**", "My remark.\n\n**Key Changes:**")
		saved := d.run(engine.Request{}).Today
		d.write("elsewhere/Found.md", "---\nclaude_note: \"week:2026-W11\"\n---\n")
		for note, text := range d.files() {
			if info, err := os.Stat(d.path(note)); err == nil && strings.HasPrefix(note, folder) && !strings.HasSuffix(note, "machine.md") {
				d.must(os.WriteFile(d.path(note), []byte(strings.Repeat("?", len(text))), 0o600))
				d.must(os.Chtimes(d.path(note), info.ModTime(), info.ModTime()))
			}
		}
		state := d.filesUnder(d.state)
		if result := d.run(engine.Request{}); len(result.Writes)+len(result.Warnings) > 0 || result.Today.Savings != saved.Savings {
			t.Fatalf("wrote %v, warned %v", result.Writes, result.Warnings)
		}
		d.wantSame(state, d.filesUnder(d.state))
	}
}
