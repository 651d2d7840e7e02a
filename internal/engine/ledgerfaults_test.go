package engine_test

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/query"
)

// figures returns what a report shows for each session.
func (d *desk) figures() string {
	d.Helper()
	h, _, err := historyOf(d.Context(), d.engine())
	d.must(err)
	return fmt.Sprintf("%+v", h.Over(calendar.Always).Group(history.BySession))
}

func (d *desk) wantFigures(want string) {
	d.Helper()
	if got := d.figures(); got != want {
		d.Fatalf("got  %s\nwant %s", got, want)
	}
}

// exec changes the ledger behind the engine's back.
func (d *desk) exec(statements string) {
	d.Helper()
	db, err := sql.Open("sqlite", filepath.Join(d.state, ledger.FileName))
	d.must(err)
	defer db.Close()
	_, err = db.ExecContext(d.Context(), statements)
	d.must(err)
}

// snapshot returns what puts the vault and the state folder back as they are now.
func (d *desk) snapshot() (restore func()) {
	saved := d.TempDir()
	d.must(os.MkdirAll(d.state, 0o700))
	d.must(errors.Join(os.CopyFS(saved+"/vault", os.DirFS(d.vault)), os.CopyFS(saved+"/state", os.DirFS(d.state))))
	times := map[string]os.FileInfo{}
	for name := range d.files() {
		info, err := os.Stat(d.path(name))
		d.must(err)
		times[name] = info
	}
	return func() {
		d.must(errors.Join(os.RemoveAll(d.vault), os.RemoveAll(d.state)))
		d.must(errors.Join(os.CopyFS(d.vault, os.DirFS(saved+"/vault")), os.CopyFS(d.state, os.DirFS(saved+"/state"))))
		for name, info := range times {
			d.must(os.Chtimes(d.path(name), info.ModTime(), info.ModTime()))
		}
	}
}

var everyWrite = flag.Bool("every-write", false, "fail every ledger write, not only the first and last of each transaction")

// writesOf runs a command and returns the numbers of its ledger writes that are worth failing. A
// transaction is lost whole, so its first and last stand for the rest. The log grows with each commit.
func (d *desk) writesOf(command func(*engine.Engine) error) (numbers []int) {
	e := d.engine()
	var sizes []int
	e.BeforeWrite = func() error {
		log, _ := os.ReadFile(filepath.Join(d.state, ledger.FileName+"-wal"))
		sizes = append(sizes, len(log))
		return nil
	}
	d.must(command(e))
	for i, size := range sizes {
		if *everyWrite || i == 0 || i == len(sizes)-1 || size != sizes[i-1] || size != sizes[i+1] {
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) < 4 {
		d.Fatalf("too few transactions were seen: %v", sizes)
	}
	return numbers
}

func TestEachLedgerWriteFailsInTurn(t *testing.T) {
	t.Parallel()
	now := func(e *engine.Engine) error {
		result, err := e.Sync(t.Context(), engine.Request{})
		return errors.Join(append(result.Problems, err)...)
	}
	for name, c := range map[string]struct {
		prepare func(*testing.T) *desk
		command func(*engine.Engine) error
		gone    []string
	}{
		"first run": {command: now, prepare: func(t *testing.T) *desk {
			d := newDesk(t)
			d.save(shopSession())
			return d
		}},
		"growth": {command: now, prepare: func(t *testing.T) *desk {
			d, _ := editedAndGrown(t)
			return d
		}},
		"forget": {gone: clientWords, prepare: func(t *testing.T) *desk {
			d, _, _ := withClient(t)
			return d
		}, command: func(e *engine.Engine) error {
			result, err := e.Forget(t.Context(), forget.Target{Session: otherID})
			if errors.Is(err, query.ErrNoSession) { // It is out of the ledger, and any run does the rest.
				return now(e)
			}
			return errors.Join(append(result.Problems, err)...)
		}},
		"undo": {prepare: func(t *testing.T) *desk {
			d, _ := editedAndGrown(t)
			d.run(engine.Request{})
			return d
		}, command: func(e *engine.Engine) error {
			u, err := e.Undo(t.Context())
			return errors.Join(append(u.Problems, err)...)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := c.prepare(t)
			restore := d.snapshot()
			writes := d.writesOf(c.command)
			want, figures := d.files(), d.figures()
			d.run(engine.Request{})
			wantNext := d.files()
			for _, fail := range writes {
				t.Run(fmt.Sprint("write ", fail), func(t *testing.T) {
					d.T = t
					restore()
					e, count := d.engine(), 0
					e.BeforeWrite = func() error {
						count++
						if count == fail {
							return fullDisk
						}
						return nil
					}
					if err := c.command(e); !errors.Is(err, fullDisk) {
						t.Errorf("reported %v", err)
					}
					d.must(c.command(d.engine()))
					d.wantFiles(want)
					d.wantNoTrace(c.gone...)
					d.run(engine.Request{})
					d.wantFiles(wantNext)
					d.wantFigures(figures)
				})
			}
		})
	}
}

func TestSessionsThatFormat1PassedOverComeBack(t *testing.T) {
	t.Parallel()
	for name, loss := range map[string]string{
		"never stored":  "DELETE FROM chunks; DELETE FROM marks; DELETE FROM events; DELETE FROM sessions",
		"never counted": "DELETE FROM sessions",
		"never counted, and the transcripts are gone": "DELETE FROM sessions",
		"nothing lost": "SELECT 1",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.save(shopSession(), clientSession())
			clean := d.twin()
			clean.run(engine.Request{})
			figures := d.figures()
			d.exec(loss + `; UPDATE chunks SET sum = ~sum; PRAGMA user_version = 1; ALTER TABLE cursors DROP version;
				ALTER TABLE chunks DROP agent; ALTER TABLE chunks DROP file; ALTER TABLE chunks DROP upto; ALTER TABLE chunks DROP version`)
			if strings.HasSuffix(name, "gone") {
				d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
				clean.run(engine.Request{})
			}
			if warnings := d.sync().Warnings; len(warnings) > 0 {
				t.Errorf("warnings: %q", warnings)
			}
			d.wantFiles(clean.files())
			d.wantFigures(figures)
		})
	}
}

func TestAWrongTypeInAColumnIsDamage(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{"UPDATE cursors SET size = 'large'", "UPDATE sessions SET revision = 1.5"} {
		d, _ := synced(t)
		want := d.files()
		d.exec(damage)
		if warnings := d.sync().Warnings; len(warnings) != 1 || len(ledger.SetAsideIn(d.state)) != 1 {
			t.Fatalf("%s: warnings %q, set aside %q", damage, warnings, ledger.SetAsideIn(d.state))
		}
		d.wantFiles(want)
	}
}
