package engine_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"vaultsync/internal/engine"
	"vaultsync/internal/ledger"
)

func (d *desk) runs() []ledger.Run {
	d.Helper()
	runs, _, err := d.engine().Runs()
	d.must(err)
	return runs
}

func (d *desk) undo(refusals int) {
	d.Helper()
	u, err := d.engine().Undo(d.Context())
	if d.must(err); len(u.Problems) != refusals {
		d.Fatalf("problems: %v", u.Problems)
	}
}

func TestUndoRestoresExactBytesRunByRun(t *testing.T) {
	t.Parallel()
	d, s := editedAndGrown(t)
	d.write(dayLog, "\ufeff"+strings.ReplaceAll(d.read(dayLog), "\n", "\r\n"))
	first := d.files()
	d.sync()
	second := d.files()
	d.save(turn(s, "refund"))
	d.sync()
	third := d.files()
	d.undo(0)
	d.wantFiles(second)
	d.undo(0)
	d.wantFiles(first)
	d.sync()
	d.wantFiles(third)
}

func TestUndoOfTheFirstRunEmptiesTheVault(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.undo(0)
	if entries, _ := os.ReadDir(d.vault); len(entries)+len(d.runs()) > 0 {
		t.Fatalf("left %v and runs %v", entries, d.runs())
	}
	d.sync()
	d.wantAsBuiltAtOnce()
}

func TestUndoRefusesAChangedNote(t *testing.T) {
	t.Parallel()
	d, _ := editedAndGrown(t)
	want := d.files()
	d.sync()
	written, before := d.read(dayLog), want[dayLog]
	want[dayLog] = written + "\nLater.\n"
	d.write(dayLog, want[dayLog])
	d.undo(1)
	d.wantFiles(want)
	d.write(dayLog, written)
	d.undo(0)
	want[dayLog] = before
	d.wantFiles(want)
}

func TestUndoCutShortLosesNoNote(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.beforeStep = func(step, _ string) error {
		if step == "flush folder" {
			return fullDisk
		}
		return nil
	}
	d.undo(len(d.files()))
	d.beforeStep = nil
	d.sync()
	d.wantAsBuiltAtOnce()
}

func TestBackupsAreBoundedInAge(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	d.now = d.now.Add(ledger.BackupAge + 1e9)
	d.save(turn(s, "invoice"))
	d.sync()
	if runs := d.runs(); len(runs) != 1 || !runs[0].At.Equal(d.now) {
		t.Fatalf("runs: %v", runs)
	}
}

func TestBackupsAreBoundedInSize(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	l, err := ledger.Open(d.state, ledger.Options{})
	d.must(err)
	defer l.Close()
	old := make([]byte, ledger.BackupSize*2/5)
	_, _ = rand.Read(old)
	const vault = 1
	d.must(l.Write(func(tx *ledger.Tx) {
		for range 3 {
			tx.AddBackup(vault, tx.AddRun(vault, d.now, "now"), &ledger.Note{ID: "note", Path: "note.md"}, old, nil)
		}
		tx.TrimBackups(d.now)
	}))
	if runs, err := l.Runs(vault); err != nil || len(runs) != 2 || runs[0].ID != 3 {
		t.Fatalf("runs %v, error %v", runs, err)
	}
}

func TestDryRunDiffIsTheRealRun(t *testing.T) {
	t.Parallel()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("no git to apply the diff with")
	}
	for name, prepare := range map[string]func(*desk){
		"growth":     func(*desk) {},
		"first run":  func(d *desk) { d.must(os.RemoveAll(d.state)); d.must(os.RemoveAll(d.path(folder))) },
		"lost state": func(d *desk) { d.must(os.RemoveAll(d.state)) },
		"crlf":       func(d *desk) { d.write(dayLog, strings.ReplaceAll(strings.TrimSpace(d.read(dayLog)), "\n", "\r\n")) },
		"moved":      func(d *desk) { d.move(dayLog, "Tagebücher/ein Tag.md") },
		"removal":    func(d *desk) { d.zone = "Pacific/Honolulu" },
		"correction": func(d *desk) { d.correct(dayLog, "8 hours") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, _ := editedAndGrown(t)
			prepare(d)
			d.engine()
			before, patched := d.filesUnder(d.root), t.TempDir()
			var diff strings.Builder
			for _, w := range d.run(engine.Request{DryRun: true}).Writes {
				diff.WriteString(w.Diff)
			}
			d.wantSame(before, d.filesUnder(d.root))
			d.must(os.CopyFS(patched, os.DirFS(d.vault)))
			apply := exec.CommandContext(t.Context(), git, "apply", "--whitespace=nowarn")
			apply.Dir, apply.Stdin = patched, strings.NewReader(diff.String())
			apply.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(patched)}
			if out, err := apply.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			d.sync()
			d.wantFiles(d.filesUnder(patched))
		})
	}
}
