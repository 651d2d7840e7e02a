package engine_test

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/history/calendar"
)

var fullDisk = &fs.PathError{Op: "write", Err: syscall.ENOSPC}

// editedAndGrown returns a desk with an edited log, and new work that no run has seen.
func editedAndGrown(t *testing.T) (*desk, *sample.Session) {
	d, s := newDesk(t), shopSession()
	d.save(s)
	d.run(engine.Request{})
	d.replace(dayLog, d.line(dayLog, "- Repair discount"), "- Found the lost cent")
	d.save(turn(s, "invoice"), turn(sample.New(otherID, "/work/garden", march(11, 9)).Title("Seeds"), "catalogue"))
	return d, s
}

func TestEachWriteStepFailsInTurn(t *testing.T) {
	t.Parallel()
	clean, s := editedAndGrown(t)
	clean.run(engine.Request{})
	want := clean.files()
	clean.save(turn(s, "refund"))
	clean.run(engine.Request{})
	wantGrown := clean.files()
	for i, step := range []string{"create", "write", "flush", "check", "rename", "flush folder"} {
		for j, place := range []string{folder[:len(folder)-1], []string{"claude-session.md", "/sessions/", "/data/"}[i%3]} {
			t.Run(step+" "+strings.Trim(place, "/"), func(t *testing.T) {
				t.Parallel()
				d, s := editedAndGrown(t)
				d.beforeStep = func(at, path string) error {
					if at == step && strings.Contains(filepath.ToSlash(path), place) {
						return fullDisk
					}
					return nil
				}
				if problems := d.try(engine.Request{}).Problems; len(problems) == 0 || !strings.Contains(problems[0].Error(), "the next run tries again") {
					t.Fatalf("problems: %v", problems)
				}
				d.beforeStep = nil
				want := want
				if (i+j)%2 == 0 {
					d.save(turn(s, "refund"))
					want = wantGrown
				}
				d.sync()
				d.wantFiles(want)
			})
		}
	}
}

func TestFailedWritesLeaveNothingToUndo(t *testing.T) {
	t.Parallel()
	d, _ := editedAndGrown(t)
	d.beforeStep = func(string, string) error { return fullDisk }
	d.try(engine.Request{})
	if runs := d.runs(); len(runs) != 1 {
		t.Fatalf("runs: %v", runs)
	}
}

func TestEditJustBeforeTheCheckWins(t *testing.T) {
	t.Parallel()
	d, _ := editedAndGrown(t)
	edited := d.read(dayLog) + "\nTyped just now.\n"
	d.beforeStep = func(step, path string) error {
		if step == "check" && filepath.Base(path) == filepath.Base(dayLog) {
			return os.WriteFile(path, []byte(edited), 0o600)
		}
		return nil
	}
	if result := d.try(engine.Request{}); len(result.Problems) > 0 || len(result.Deferred) != 1 || d.read(dayLog) != edited {
		t.Fatalf("problems %v, deferred %v:\n%s", result.Problems, result.Deferred, d.read(dayLog))
	}
	d.beforeStep = nil
	d.sync()
	d.wantIn(dayLog, "Typed just now.", "Found the lost cent", "Repair invoice")
}

func TestNoteBeingEditedIsWaitedFor(t *testing.T) {
	t.Parallel()
	for _, goesOn := range []bool{false, true} {
		d, _ := editedAndGrown(t)
		saved := d.now.Add(-time.Second)
		d.must(os.Chtimes(d.path(dayLog), saved, saved))
		var waited time.Duration
		d.sleep = func(wait time.Duration) {
			if waited += wait; goesOn {
				d.replace(dayLog, "lost cent", "lost cent at last")
			}
		}
		result := d.try(engine.Request{})
		if waited != 2*time.Second || len(result.Problems) > 0 || (len(result.Deferred) == 1) != goesOn {
			t.Fatalf("waited %v, problems %v, deferred %v", waited, result.Problems, result.Deferred)
		}
		d.sync()
		d.wantIn(dayLog, "Repair invoice", map[bool]string{false: "lost cent\n", true: "lost cent at last\n"}[goesOn])
	}
}

// An obstacle spoils the daily log, and returns what mends it.
type obstacle func(d *desk) (mend func())

func rewritten(change func(string) string) obstacle {
	return func(d *desk) func() {
		text := d.read(dayLog)
		d.write(dayLog, change(text))
		return func() {
			if d.read(dayLog) != change(text) {
				d.Fatal("the note was touched")
			}
			d.write(dayLog, text)
		}
	}
}

func withMode(file string, mode fs.FileMode) obstacle {
	return func(d *desk) func() {
		if os.Geteuid() == 0 || runtime.GOOS == "windows" {
			d.Skip("permissions do not bind here")
		}
		d.must(os.Chmod(d.path(file), mode))
		return func() { d.must(os.Chmod(d.path(file), 0o700)) }
	}
}

func putAwayByICloud(d *desk) func() {
	stub := folder + "." + filepath.Base(dayLog) + ".icloud"
	d.move(dayLog, stub)
	return func() { d.move(stub, dayLog) }
}

func TestNoteThatCannotBeEditedWaits(t *testing.T) {
	t.Parallel()
	clean, _ := editedAndGrown(t)
	clean.run(engine.Request{})
	for reason, spoil := range map[string]obstacle{
		"iCloud":            putAwayByICloud,
		"permission denied": withMode(dayLog, 0),
		"folder's perm":     withMode(folder, 0o500),
		"YAML":              rewritten(func(s string) string { return strings.Replace(s, "date:", "date: [", 1) }),
		"never closed":      rewritten(func(s string) string { return strings.Replace(s, "> [!tip]", "```\n> [!tip]", 1) }),
		"32 MB":             rewritten(func(s string) string { return s + strings.Repeat("x", 32<<20) }),
	} {
		t.Run(reason, func(t *testing.T) {
			d, _ := editedAndGrown(t)
			mend := spoil(d)
			problems := errors.Join(d.try(engine.Request{}).Problems...)
			mend()
			if problems == nil || !strings.Contains(problems.Error(), reason) || !strings.Contains(problems.Error(), d.path(dayLog)) {
				t.Fatalf("problems: %v", problems)
			}
			d.wantIn(d.sessionNote(firstID), "Repair invoice")
			d.sync()
			d.wantFiles(clean.files())
		})
	}
}

func TestStubWithNoNewWorkIsNoProblem(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(shopSession())
	d.sync()
	putAwayByICloud(d)
	d.wantIdle()
}

func TestVanishedVaultIsNotRecreated(t *testing.T) {
	t.Parallel()
	clean, _ := editedAndGrown(t)
	clean.run(engine.Request{})
	d, _ := editedAndGrown(t)
	away := d.vault + " away"
	var once sync.Once
	d.beforeStep = func(string, string) (err error) {
		once.Do(func() { err = os.Rename(d.vault, away) })
		return err
	}
	if len(d.try(engine.Request{}).Problems) == 0 {
		t.Fatal("a vault that vanished during the run was not reported")
	}
	if _, err := d.engine().Sync(t.Context(), engine.Request{}); err == nil || !strings.Contains(err.Error(), d.vault) {
		t.Fatalf("error: %v", err)
	}
	if _, err := os.Stat(d.vault); err == nil {
		t.Fatal("the vault was created")
	}
	d.must(os.Rename(away, d.vault))
	d.sync()
	d.wantFiles(clean.files())
}

func TestDamagedLedgerIsSetAside(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) string{
		"garbage":   func(string) string { return strings.Repeat("not a ledger ", 999) },
		"truncated": func(s string) string { return s[:len(s)/2] },
		"zeroed":    func(s string) string { return s[:8192] + strings.Repeat("\x00", len(s)-8192) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.save(shopSession())
			d.sync()
			d.replace(dayLog, "**Key Changes:**", "My remark.\n\n**Key Changes:**")
			want, damaged := d.files(), damage(d.filesUnder(d.state)["ledger.db"])
			d.must(os.WriteFile(filepath.Join(d.state, "ledger.db"), []byte(damaged), 0o600))
			if _, err := d.engine().Sync(t.Context(), engine.Request{DryRun: true}); err == nil || d.filesUnder(d.state)["ledger.db"] != damaged {
				t.Fatalf("a dry run must only report the damage: %v", err)
			}
			if warnings := d.sync().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "ledger.db.damaged-20260314-120000") {
				t.Fatalf("warnings: %q", warnings)
			}
			if d.filesUnder(d.state)["ledger.db.damaged-20260314-120000"] != damaged {
				t.Fatal("the damaged ledger was not kept")
			}
			d.wantFiles(want)
		})
	}
}

func TestNewerLedgerIsRefused(t *testing.T) {
	t.Parallel()
	d, _ := editedAndGrown(t)
	newer, want := []byte(d.filesUnder(d.state)["ledger.db"]), d.files()
	const userVersion = 63 // its last byte in SQLite's header
	newer[userVersion] = 99
	d.must(os.WriteFile(filepath.Join(d.state, "ledger.db"), newer, 0o600))
	if _, err := d.engine().Sync(t.Context(), engine.Request{}); err == nil || !strings.Contains(err.Error(), "upgrade vaultsync") {
		t.Fatalf("error: %v", err)
	}
	if d.wantFiles(want); d.filesUnder(d.state)["ledger.db"] != string(newer) {
		t.Fatal("the ledger was changed")
	}
}

func TestUnmountedVaultIsNotFilled(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.write(".obsidian/app.json", "{}")
	d.save(shopSession())
	d.sync()
	d.must(errors.Join(os.RemoveAll(d.vault), os.Mkdir(d.vault, 0o700)))
	if _, err := d.engine().Sync(t.Context(), engine.Request{}); err == nil || !strings.Contains(err.Error(), "mount it") {
		t.Fatalf("error: %v", err)
	}
	d.wantFiles(map[string]string{})
	d.run(engine.Request{Backfill: &calendar.Always})
	d.wantAsBuiltAtOnce()
}

func TestStubOfAnUnknownNoteGetsNoTwin(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	note := d.sessionNote(firstID)
	stub := path.Join(path.Dir(note), "."+path.Base(note)+".icloud")
	d.move(note, stub)
	d.must(os.RemoveAll(d.state))
	d.save(turn(s.Title("Invoices too"), "invoice"))
	if problems := d.try(engine.Request{}).Problems; len(problems) != 1 || d.sessionNote(firstID) != stub {
		t.Fatalf("problems: %v", problems)
	}
	d.move(stub, note)
	d.sync()
	d.wantIn(d.sessionNote(firstID), "Repair invoice")
}
