package runlog

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/gofrs/flock"
)

var noon = time.Date(2026, 12, 20, 12, 0, 0, 0, time.UTC)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, dir string) Runs {
	t.Helper()
	runs, err := Read(dir)
	must(t, err)
	return runs
}

func TestLastAndTrouble(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	if run, ok := read(t, dir).Last("schedule"); ok {
		t.Errorf("a missing log holds %v", run)
	}
	runs := Runs{
		{noon, "schedule", 1, "vault gone"},
		{noon.Add(time.Hour), "schedule", 0, ""},
		{noon.Add(2 * time.Hour), "hook", 2, "bad config"},
	}
	for _, run := range runs {
		must(t, Append(dir, run))
	}
	if got, ok := read(t, dir).Last("schedule"); !ok || got != runs[1] {
		t.Errorf("Last = %v, %v", got, ok)
	}
	if got := read(t, dir).Trouble(noon.Add(time.Minute)); !slices.Equal(got, runs[2:]) {
		t.Errorf("Trouble = %v", got)
	}
}

func TestSizeIsBoundedAndAQuietSourceStays(t *testing.T) {
	dir := t.TempDir()
	quiet := Run{noon, "schedule", 0, "done"}
	must(t, Append(dir, quiet))
	const count = 600
	for i := range count {
		must(t, Append(dir, Run{noon, "hook", i, strings.Repeat("é", 5000)}))
		if info, err := os.Stat(Path(dir)); err != nil || info.Size() > maxSize {
			t.Fatalf("after %d runs: %v, %v", i, info, err)
		}
	}
	runs := read(t, dir)
	if runs[0] != quiet || runs[len(runs)-1].Exit != count-1 || runs[1].Exit != count-len(runs)+1 {
		t.Errorf("kept %d runs, from %v", len(runs), runs[0])
	}
}

func TestATornLineSpoilsNoOther(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(Path(dir), []byte("2026-12-20T1"), 0o600))
	must(t, Append(dir, Run{noon, "hook", 1, "two\nlines\t\x1b[0m"}))
	if got := read(t, dir); !slices.Equal(got, Runs{{noon, "hook", 1, "two lines [0m"}}) {
		t.Errorf("got %v", got)
	}
}

func TestAHeldLockLosesNoRun(t *testing.T) {
	dir := t.TempDir()
	lock := flock.New(Path(dir) + ".lock")
	must(t, lock.Lock())
	defer lock.Close()
	must(t, Append(dir, Run{noon, "hook", 0, ""}))
	if got := read(t, dir); len(got) != 1 {
		t.Errorf("got %v", got)
	}
}

func TestErrorsNameTheLog(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(Path(dir), 0o700))
	_, readErr := Read(dir)
	for _, err := range []error{readErr, Append(dir, Run{})} {
		if err == nil || !strings.Contains(err.Error(), Path(dir)) {
			t.Errorf("got %v", err)
		}
	}
}

func TestProcessesAppendTogether(t *testing.T) {
	const processes, each = 4, 50
	if dir := os.Getenv("RUNLOG_TEST_DIR"); dir != "" {
		for i := range each {
			must(t, Append(dir, Run{noon, fmt.Sprint(os.Getpid()), i, "done"}))
		}
		return
	}
	dir := t.TempDir()
	var children []*exec.Cmd
	for range processes {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "RUNLOG_TEST_DIR="+dir)
		must(t, child.Start())
		children = append(children, child)
	}
	for _, child := range children {
		must(t, child.Wait())
	}
	if got := len(read(t, dir)); got != processes*each {
		t.Errorf("got %d runs, want %d", got, processes*each)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("2026-12-20T12:00:00Z\thook\t1\tno stdin\n")
	f.Add("\xff\t\r\n" + strings.Repeat("é ", 400))
	f.Fuzz(func(t *testing.T, text string) {
		line := Run{noon, text, -1, text}.line()
		runs := parse(text + "\n" + line)
		if len(runs) == 0 || runs[len(runs)-1].line() != line || !utf8.ValidString(line) {
			t.Errorf("%q came back as %v", line, runs)
		}
	})
}
