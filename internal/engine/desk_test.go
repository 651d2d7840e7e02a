package engine_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/klauspost/compress/s2"

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/ledger"
)

// A desk is a scratch home with a Claude home, a vault and a state folder. Its clock stands still.
type desk struct {
	*testing.T
	root, claude, vault, state string
	settings                   string // the config file
	zone, machine              string
	now                        time.Time
	sleep                      func(time.Duration)
	beforeStep                 func(step, path string) error
	edits                      int
}

const (
	folder  = "claude-code-sessions/"
	firstID = "f31e60d1-5131-4401-a7d7-8eba7e5204be"
	otherID = "22cf8705-40a3-44fe-8d60-0cafd4d27dfc"
	forkID  = "5f53942c-f8b2-436a-a8be-aab960574cdc"
	dayLog  = folder + "2026-03-10-claude-session.md"
)

func march(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }

func newDesk(t *testing.T) *desk {
	root := t.TempDir()
	d := &desk{T: t, root: root, claude: filepath.Join(root, "home", ".claude"), vault: filepath.Join(root, "vault"),
		state: filepath.Join(root, "state"), zone: "UTC", machine: "desk", now: march(14, 12), sleep: func(time.Duration) {}}
	d.must(errors.Join(os.MkdirAll(d.claude, 0o700), os.Mkdir(d.vault, 0o700)))
	return d
}

// twin returns a desk with the same transcripts and settings, and an empty vault.
func (d *desk) twin() *desk {
	other := newDesk(d.T)
	other.claude, other.settings, other.zone, other.now = d.claude, d.settings, d.zone, d.now
	d.shareTemplates(other)
	return other
}

func (d *desk) shareTemplates(other *desk) {
	if text, err := os.ReadFile(filepath.Join(d.root, "templates", "session.tmpl")); err == nil {
		other.template(string(text))
	}
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) engine() *engine.Engine {
	d.Helper()
	file := filepath.Join(d.root, "config.toml")
	d.must(os.WriteFile(file, []byte(d.settings), 0o600))
	// A twin reads its original's transcripts, and so shares that home.
	c, err := config.Load(config.Flags{Config: file, Vault: d.vault, StateDir: d.state, TZ: d.zone, Machine: d.machine, ClaudeDirs: []string{d.claude}},
		config.System{OS: runtime.GOOS, Home: filepath.Dir(d.claude), WorkDir: d.root, Now: func() time.Time { return d.now }, Sleep: d.sleep})
	d.must(err)
	return &engine.Engine{Config: c, BeforeStep: d.beforeStep}
}

// try runs a sync that may leave notes undone.
func (d *desk) try(request engine.Request) engine.Result {
	d.Helper()
	result, err := d.engine().Sync(d.Context(), request)
	d.must(err)
	return result
}

func (d *desk) run(request engine.Request) engine.Result {
	d.Helper()
	result := d.try(request)
	if len(result.Problems)+len(result.Deferred) > 0 {
		d.Fatalf("problems %v, deferred %v", result.Problems, result.Deferred)
	}
	return result
}

// sync runs `now`, and checks that a repeat writes nothing.
func (d *desk) sync() engine.Result {
	d.Helper()
	result := d.run(engine.Request{})
	d.wantIdle()
	return result
}

func (d *desk) wantIdle() {
	d.Helper()
	before := d.files()
	if again := d.run(engine.Request{}); len(again.Writes) > 0 {
		d.wantFiles(before)
		d.Fatalf("a repeat run wrote %v", again.Writes)
	}
}

func (d *desk) save(sessions ...*sample.Session) {
	d.Helper()
	for _, s := range sessions {
		d.must(s.Save(d.claude))
	}
}

// turn adds half an hour of work that ends in a commit about the subject.
func turn(s *sample.Session, subject string) *sample.Session {
	file := strings.ReplaceAll(subject, " ", "_") + ".py"
	return s.Prompt("Please repair the "+subject+".").Wait(9*time.Minute).Fail("pytest", "FAILED test_all.py::test_one\n1 failed").
		Wait(9*time.Minute).Edit(file, "old", "new").Wait(9*time.Minute).Run("pytest", "4 passed").
		Commit("Repair " + subject).Close("The " + subject + " works again.")
}

func shopSession() *sample.Session {
	return turn(sample.New(firstID, "/work/shop", march(10, 9)).Title("Discount rounding"), "discount")
}

func (d *desk) path(note string) string { return filepath.Join(d.vault, filepath.FromSlash(note)) }

func (d *desk) read(note string) string {
	d.Helper()
	data, err := os.ReadFile(d.path(note))
	d.must(err)
	return string(data)
}

// write saves a note as a person would, a while before the next run.
func (d *desk) write(note, text string) {
	d.Helper()
	d.edits++
	at := d.now.Add(time.Duration(d.edits)*time.Second - time.Hour)
	d.must(os.MkdirAll(filepath.Dir(d.path(note)), 0o700))
	d.must(errors.Join(os.WriteFile(d.path(note), []byte(text), 0o600), os.Chtimes(d.path(note), at, at)))
}

func (d *desk) replace(note, old, text string) {
	d.Helper()
	d.wantIn(note, old)
	d.write(note, strings.Replace(d.read(note), old, text, 1))
}

func (d *desk) move(note, to string) {
	d.Helper()
	d.must(errors.Join(os.MkdirAll(filepath.Dir(d.path(to)), 0o700), os.Rename(d.path(note), d.path(to))))
}

// line returns the first line of a note that starts so.
func (d *desk) line(note, start string) string {
	d.Helper()
	for line := range strings.Lines(d.read(note)) {
		if strings.HasPrefix(line, start) {
			return strings.TrimRight(line, "\r\n")
		}
	}
	d.Fatalf("no line of %s starts with %q:\n%s", note, start, d.read(note))
	return ""
}

func (d *desk) wantIn(note string, texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(d.read(note), text) {
			d.Fatalf("%s lacks %q:\n%s", note, text, d.read(note))
		}
	}
}

func (d *desk) wantCount(note, text string, want int) {
	d.Helper()
	if got := strings.Count(d.read(note), text); got != want {
		d.Fatalf("%s holds %q %d times, want %d:\n%s", note, text, got, want, d.read(note))
	}
}

func (d *desk) filesUnder(root string) map[string]string {
	d.Helper()
	files := map[string]string{}
	d.must(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(root, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// files returns the vault's files, hidden ones too.
func (d *desk) files() map[string]string { return d.filesUnder(d.vault) }

// find returns the one file whose path holds all the parts.
func (d *desk) find(parts ...string) string {
	d.Helper()
	found := slices.DeleteFunc(slices.Collect(maps.Keys(d.files())), func(name string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(name, part) })
	})
	if len(found) != 1 {
		d.Fatalf("want one file named like %q, found %q", parts, found)
	}
	return found[0]
}

func (d *desk) sessionNote(id string) string { return d.find("/sessions/", id[:8]) }

func (d *desk) wantFiles(want map[string]string) {
	d.Helper()
	d.wantSame(want, d.files())
}

func (d *desk) wantSame(want, got map[string]string) {
	d.Helper()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		w, wanted := want[name]
		if g, there := got[name]; wanted != there {
			d.Fatalf("%s: wanted %t, there %t\n%s", name, wanted, there, all[name])
		} else if w != g {
			d.Fatalf("%s differs:\n%.3000s", name, udiff.Unified("want", "got", w, g))
		}
	}
}

// wantAsBuiltAtOnce compares the vault with one that a single run builds.
func (d *desk) wantAsBuiltAtOnce() {
	d.Helper()
	other := d.twin()
	other.run(engine.Request{})
	d.wantFiles(other.files())
}

// rows returns every value in the ledger by its table, with compressed ones decoded.
func (d *desk) rows() map[string]string {
	d.Helper()
	db, err := sql.Open("sqlite", filepath.Join(d.state, ledger.FileName))
	d.must(err)
	defer db.Close()
	tables := map[string]string{}
	for _, table := range d.values(db, "SELECT name FROM sqlite_schema WHERE type = 'table'") {
		tables[table] = strings.Join(d.values(db, "SELECT * FROM "+table), "\n")
	}
	return tables
}

func (d *desk) values(db *sql.DB, query string) (values []string) {
	rows, err := db.QueryContext(d.Context(), query)
	d.must(err)
	defer rows.Close()
	columns, err := rows.Columns()
	d.must(err)
	for rows.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = new([]byte)
		}
		d.must(rows.Scan(cells...))
		for _, cell := range cells {
			value := *cell.(*[]byte)
			if size, err := s2.DecodedLen(value); err == nil && size < 1<<22 {
				if decoded, err := s2.Decode(nil, value); err == nil {
					value = slices.Concat(value, decoded)
				}
			}
			values = append(values, string(value))
		}
	}
	d.must(rows.Err())
	return values
}

// traces returns the places in the vault and the state folder that hold a text, in any letter case.
func (d *desk) traces(text string) (places []string) {
	d.Helper()
	for kind, contents := range map[string]map[string]string{"vault": d.files(), "state": d.filesUnder(d.state), "table": d.rows()} {
		for name, content := range contents {
			if strings.Contains(strings.ToLower(name+"\n"+content), strings.ToLower(text)) {
				places = append(places, fmt.Sprint(kind, " ", name))
			}
		}
	}
	d.must(fs.WalkDir(os.DirFS(d.vault), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.Contains(name, text) {
			places = append(places, "folder "+name)
		}
		return err
	}))
	slices.Sort(places)
	return places
}

func (d *desk) wantNoTrace(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if places := d.traces(text); len(places) > 0 {
			d.Fatalf("%q is in %q", text, places)
		}
	}
}

func (d *desk) writeStatsCache(tokens map[string]int) {
	var days []string
	for _, day := range slices.Sorted(maps.Keys(tokens)) {
		days = append(days, fmt.Sprintf(`{"date":%q,"tokensByModel":{"claude-opus-5-6":%d}}`, day, tokens[day]))
	}
	cache := `{"version":5,"dailyActivity":[],"dailyModelTokens":[` + strings.Join(days, ",") + `]}`
	d.must(os.WriteFile(filepath.Join(d.claude, "stats-cache.json"), []byte(cache), 0o600))
}
