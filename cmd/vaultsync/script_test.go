package main

import (
	"context"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
)

var update = flag.Bool("update", false, "rewrite the golden files in the scripts")

// TestMain makes the test binary stand in for vaultsync. In a script, $NOW sets its clock, and then
// it does not wait for notes to go quiet.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vaultsync": func() {
		now, err := time.Parse(time.RFC3339, os.Getenv("NOW"))
		if err != nil {
			main()
		}
		system := config.ThisSystem()
		system.Now, system.Sleep = func() time.Time { return now }, func(time.Duration) {}
		a := &app{system: system, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
		os.Exit(a.main(context.Background(), os.Args[1:]))
	}})
}

// TestScripts runs testdata/script. Each has a scratch home with a Claude home, a vault in
// $WORK/vault whose notes are under $LOGS, and UTC.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("..", "..", "testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			home, vault := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "vault")
			for name, value := range map[string]string{
				"HOME": home, "USERPROFILE": home, "APPDATA": filepath.Join(home, ".config"), "NOW": "2026-12-21T12:00:00Z",
				"CLAUDE": filepath.Join(home, ".claude"), "LOGS": filepath.Join(vault, "claude-code-sessions"), "VAULTSYNC_VAULT": vault,
				"VAULTSYNC_STATE_DIR": filepath.Join(env.WorkDir, "state"), "VAULTSYNC_TZ": "UTC", "VAULTSYNC_MACHINE": "desk",
			} {
				env.Setenv(name, value)
			}
			if err := os.MkdirAll(filepath.Join(home, ".claude", "projects"), 0o700); err != nil {
				return err
			}
			return os.MkdirAll(vault, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"play": play, "exits": exits, "replace": replace, "absent": absent},
	})
}

// play FILE... writes transcripts from screenplays. Each line is a verb and its arguments, which
// " | " separates; `\n` is a line break. A later file may go on with an earlier one's session.
func play(ts *testscript.TestScript, _ bool, files []string) {
	var s *sample.Session
	save := func() {
		if s != nil {
			ts.Check(s.Save(ts.Getenv("CLAUDE")))
		}
	}
	for _, file := range files {
		for line := range strings.Lines(ts.ReadFile(file)) {
			verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			args := append(strings.Split(strings.ReplaceAll(rest, `\n`, "\n"), " | "), "", "")
			switch verb {
			case "session":
				save()
				at, err := time.Parse("2006-01-02T15:04", args[2])
				ts.Check(err)
				s = sample.New(args[0], args[1], at)
			case "fork":
				save()
				s = s.Fork(args[0])
			case "wait":
				d, err := time.ParseDuration(args[0])
				ts.Check(err)
				s.Wait(d)
			default:
				act(ts, s, verb, args)
			}
		}
	}
	save()
}

func act(ts *testscript.TestScript, s *sample.Session, verb string, args []string) {
	one := map[string]func(string) *sample.Session{"prompt": s.Prompt, "say": s.Say, "close": s.Close, "title": s.Title,
		"compact": s.Compact, "read": s.Read, "commit": s.Commit}
	two := map[string]func(string, string) *sample.Session{"command": s.Command, "write": s.Write, "run": s.Run, "fail": s.Fail, "choose": s.Choose}
	switch {
	case one[verb] != nil:
		one[verb](args[0])
	case two[verb] != nil:
		two[verb](args[0], args[1])
	case verb == "edit":
		s.Edit(args[0], args[1], args[2])
	case verb == "todo":
		s.Todo(args[:len(args)-2]...)
	case verb == "model":
		s.Model = args[0]
	case verb != "":
		ts.Fatalf("unknown verb %q", verb)
	}
}

// exits CODE PROGRAM ARG... runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

// replace FILE OLD NEW edits a file as a person would. The texts may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	texts := make([]string, 2)
	for i, text := range args[1:] {
		var err error
		texts[i], err = strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
		ts.Check(err)
	}
	content := ts.ReadFile(args[0])
	if !strings.Contains(content, texts[0]) {
		ts.Fatalf("%s does not hold %q:\n%s", args[0], texts[0], content)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(content, texts[0], texts[1], 1)), 0o600))
}

// absent TEXT DIR... fails if the text is in the name or content of any file under the folders.
func absent(ts *testscript.TestScript, _ bool, args []string) {
	for _, dir := range args[1:] {
		ts.Check(filepath.WalkDir(ts.MkAbs(dir), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && (strings.Contains(entry.Name(), args[0]) || !entry.IsDir() && strings.Contains(ts.ReadFile(path), args[0])) {
				ts.Fatalf("%s holds %q", path, args[0])
			}
			return err
		}))
	}
}
