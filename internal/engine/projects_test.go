package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/query"
	"vaultsync/internal/report/timesheet"
	"vaultsync/internal/runlog"
	"vaultsync/internal/search"
)

var projectSeeds = flag.Int("project-seeds", 40, "how many worlds TestNoProjectGetsAnothersWork draws")

func (d *desk) git(dir string, args ...string) {
	d.Helper()
	d.must(os.MkdirAll(dir, 0o700))
	cmd := exec.CommandContext(d.Context(), "git", append([]string{"-C", dir, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.root, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		d.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// minutes returns the timesheet's by client, and its descriptions.
func (d *desk) minutes() (minutes map[string]int64, words map[string]string) {
	d.Helper()
	minutes, words = map[string]int64{}, map[string]string{}
	_, err := d.engine().Ask(d.Context(), func(q *query.Query) error {
		sheet, err := timesheet.Of(q, q.Over(calendar.Always))
		for _, row := range sheet.Rows {
			minutes[row.Client], words[row.Client] = minutes[row.Client]+row.Minutes, words[row.Client]+row.Description
		}
		return err
	})
	d.must(err)
	return minutes, words
}

// A drawnProject is a client's project on one machine, with each folder that is it.
type drawnProject struct {
	client, marker string
	main           string
	folders        []string
}

// drawProject makes a repository, and some of a worktree, a clone and a link. It may start as a copy of another.
func (d *desk) drawProject(random *rand.Rand, client, name string, original *drawnProject) *drawnProject {
	home := filepath.Join(d.root, "home")
	parent := []string{filepath.Join(home, "code"), filepath.Join(home, "Client Work"), filepath.Join(d.root, "srv")}[random.IntN(3)]
	p := &drawnProject{client: client, marker: client + "marker", main: filepath.Join(parent, name)}
	remote := "git@example.com:" + client + "/site.git"
	if original != nil && random.IntN(2) == 0 {
		d.must(os.CopyFS(p.main, os.DirFS(original.main)))
		d.must(os.RemoveAll(filepath.Join(p.main, ".git", "worktrees")))
		d.git(p.main, "remote", "set-url", "origin", remote)
	} else {
		d.git(p.main, "init", "-q")
		d.git(p.main, "commit", "-q", "--allow-empty", "-m", "Start "+client)
		d.git(p.main, "remote", "add", "origin", remote)
	}
	p.folders = []string{p.main, filepath.Join(p.main, "lib")}
	d.must(os.MkdirAll(p.folders[1], 0o700))
	other := filepath.Join(home, "other", fmt.Sprint("x", random.Uint32()))
	d.must(os.MkdirAll(filepath.Dir(other), 0o700))
	switch random.IntN(3) {
	case 0:
		d.git(p.main, "worktree", "add", "-q", "--detach", other)
	case 1:
		d.git(other, "init", "-q")
		d.git(other, "remote", "add", "origin", "https://example.com/"+client+"/site")
	case 2:
		if os.Symlink(p.main, other) != nil {
			return p
		}
	}
	p.folders = append(p.folders, other, other)
	return p
}

// spell writes a path as a shell or a tool may be given it.
func (d *desk) spell(random *rand.Rand, dir, file string, forShell bool) string {
	rest, inHome := strings.CutPrefix(filepath.ToSlash(file), filepath.ToSlash(d.root)+"/home")
	relative, _ := filepath.Rel(dir, file)
	real, _ := filepath.EvalSymlinks(dir)
	switch choice := random.IntN(4); {
	case choice == 0 && inHome && forShell:
		return `"$HOME` + rest + `"`
	case choice == 1 && inHome && forShell:
		return "~" + strings.ReplaceAll(rest, " ", `\ `)
	case choice == 2 && real == dir:
		file = relative
	}
	if forShell {
		return "'" + filepath.ToSlash(file) + "'"
	}
	return filepath.ToSlash(file)
}

// drawTurn adds ten minutes of work in a project, and may have it look into the private one.
func (d *desk) drawTurn(random *rand.Rand, s *sample.Session, p, private *drawnProject) {
	folder, marker := p.folders[random.IntN(len(p.folders))], p.marker
	if s.Dir == "" || random.IntN(2) == 0 {
		s.Dir = folder
	}
	looks := p != private && random.IntN(4) == 0
	if looks || slices.Contains(private.folders, s.Dir) {
		marker = private.marker
	}
	end := s.At.Add(10 * time.Minute)
	s.Prompt("Mend the " + marker + ".")
	if file := filepath.Join(private.folders[random.IntN(len(private.folders))], "deal.md"); looks {
		switch random.IntN(4) {
		case 0:
			s.Run("cat "+d.spell(random, s.Dir, file, true), "")
		case 1:
			s.Tool("Grep", sample.Object{"pattern": "price", "path": d.spell(random, s.Dir, filepath.Dir(file), false)}, nil, "", false)
		case 2:
			s.Tool("mcp__files__read", sample.Object{"files": []string{d.spell(random, s.Dir, file, false)}}, nil, "", false)
		case 3:
			s.Tool("Agent", sample.Object{"prompt": "Compare it with " + filepath.ToSlash(file) + " and report."}, nil, "", false)
		}
	}
	if random.IntN(2) == 0 {
		s.Tool("Edit", sample.Object{"file_path": filepath.ToSlash(folder) + "/" + marker + ".py", "old_string": "a", "new_string": "b"}, sample.Object{}, "", false)
	} else {
		s.Run("cd "+d.spell(random, s.Dir, folder, true)+" && git commit -am 'Mend the "+marker+"'", "[main abc1234] Mend the "+marker)
	}
	if random.IntN(3) == 0 { // A scheduled run finds the turn under way.
		d.save(s)
		d.run(engine.Request{})
	}
	s.Wait(end.Sub(s.At)).Close("The " + marker + " is mended.").Wait(time.Hour)
}

// TestNoProjectGetsAnothersWork draws checkouts, spellings, tools, machines and patterns. Each project's work
// has a marker of its own.
func TestNoProjectGetsAnothersWork(t *testing.T) {
	t.Parallel()
	for seed := range *projectSeeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 24))
			machines := []*desk{newDesk(t), newDesk(t)}[:1+random.IntN(2)]
			want, early := map[string]int64{}, random.IntN(3) > 0
			filters := make([]string, len(machines))
			for i, d := range machines {
				d.vault, d.machine = machines[0].vault, []string{"desk", "laptop"}[i]
				acme := d.drawProject(random, "acme", "shop", nil)
				globex := d.drawProject(random, "globex", []string{"till", "My Till"}[random.IntN(2)], acme)
				name := []string{"zebracorp", "Zebra Corp", "zebra.com"}[random.IntN(3)]
				private := d.drawProject(random, "okapi", name, acme)
				d.settings = fmt.Sprintf("[clients.acme]\nprojects = '%s'\n[clients.globex]\nprojects = '%s'\n", acme.main, globex.main)
				filters[i] = []string{"exclude = '" + private.main + "'\n", "exclude = '" + strings.ToUpper(name) + "'\n", "exclude = 'zebra*'\n",
					"include = ['" + acme.main + "', '" + globex.main + "']\n"}[random.IntN(4)]
				if early {
					d.settings = filters[i] + d.settings
				}
				// A bare name finds a clone only once the checkout of that name has been seen.
				d.save(sample.New(fmt.Sprintf("0000000%d", i), private.main, march(1, 9)).Prompt("Start the okapimarker.").Close("Started."))
				d.run(engine.Request{})
				for n := range 3 {
					s := sample.New(fmt.Sprintf("%d%d111111", i, n), "", march(2+3*i+n, 9))
					s.Folder = "any"
					for range 1 + random.IntN(4) {
						p := []*drawnProject{acme, globex, private}[random.IntN(3)]
						d.drawTurn(random, s, p, private)
						want[p.client] += 10
					}
					d.save(s)
				}
				d.run(engine.Request{})
			}
			machines[0].run(engine.Request{})
			for i, d := range slices.Backward(machines) {
				if !early {
					d.settings = filters[i] + d.settings
				}
				d.sync()
			}
			delete(want, "okapi")
			checkProjects(machines, want, early)
		})
	}
}

func checkProjects(machines []*desk, want map[string]int64, early bool) {
	for _, d := range machines {
		got, words := d.minutes()
		maps.DeleteFunc(got, func(_ string, minutes int64) bool { return minutes == 0 })
		if !maps.Equal(got, want) {
			d.Errorf("%s bills %v, want %v", d.machine, got, want)
		}
		if strings.Contains(words["acme"], "globex") || strings.Contains(words["globex"], "acme") || strings.Contains(fmt.Sprint(words), "okapi") {
			d.Errorf("the descriptions are %q", words)
		}
		if found := d.search(search.Request{Words: []string{"okapimarker"}}); len(found) > 0 {
			d.Errorf("a search finds %v", found)
		}
		for _, place := range slices.Concat(d.traces("okapi"), d.traces("zebra")) {
			// What was taken in before it was excluded stays in the ledger.
			if early || !strings.HasPrefix(place, "table") && !strings.HasPrefix(place, "state ledger.db") {
				d.Errorf("private work is in %s of %s", place, d.machine)
			}
		}
		for name, text := range d.files() {
			if strings.Contains(name, "clients/acme") && strings.Contains(text, "globex") || strings.Contains(name, "projects/shop") && strings.Contains(text, "globexmarker") {
				d.Errorf("%s has another client's work:\n%s", name, text)
			}
		}
	}
}

func TestHiddenWorkKeepsItsShareOfAParallelMinute(t *testing.T) {
	t.Parallel()
	hour := func(id, dir string) *sample.Session {
		s := sample.New(id, dir, march(10, 9))
		s.Pace = 10 * time.Minute
		return s.Prompt("Build it.").Write("a.py", "").Write("b.py", "").Say("Nearly.").Close("Built.")
	}
	const clients = "[clients.acme]\nprojects = 'shop'\n"
	for name, hide := range map[string]func(*desk){
		"nothing":        func(*desk) {},
		"excluded first": func(d *desk) { d.settings = "exclude = 'zebracorp'\n" + clients },
		"excluded later": func(d *desk) { d.sync(); d.settings = "include = 'shop'\n" + clients },
		"forgotten":      func(d *desk) { d.forget(forget.Target{Project: "zebracorp"}) },
		"one of its own": func(d *desk) { d.forget(forget.Target{Session: forkID}) },
		"state lost": func(d *desk) {
			d.forget(forget.Target{Project: "zebracorp"})
			d.must(errors.Join(os.RemoveAll(d.state), os.RemoveAll(filepath.Join(d.claude, "projects"))))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t)
			d.settings = clients
			d.save(hour(firstID, "/work/shop"), hour(forkID, "/work/shop"), hour(otherID, "/work/zebracorp"), hour("44444444", "/work/zebracorp"))
			hide(d)
			d.run(engine.Request{})
			if got, _ := d.minutes(); got["acme"] != 30 {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestACommitInAnotherProjectIsThatProjects(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), shopSession()
	d.settings = "[clients.acme]\nprojects = 'shop'\n[clients.zebra]\nprojects = 'zebracorp'\n"
	s.Prompt("Round the total.").Edit("a.py", "a", "b").Commit("Round the total").
		Run("git -C ../zebracorp commit -am 'Price the okapi'", "[main abc1234] Price the okapi").Close("Rounded.")
	d.save(s)
	d.sync()
	minutes, words := d.minutes()
	if minutes["zebra"] != 0 || words["zebra"] != "Price the okapi" || strings.Contains(words["acme"], "okapi") {
		t.Errorf("got %v, %q", minutes, words)
	}
	d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
	d.must(os.RemoveAll(d.state))
	d.run(engine.Request{})
	if again, _ := d.minutes(); !maps.Equal(again, minutes) {
		t.Errorf("from the records alone, got %v, want %v", again, minutes)
	}
}

func TestAForgottenProjectStaysOutOfATranscriptThatIsReadAgain(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), shopSession()
	visits["directory"](s)
	visits["file"](s)
	d.save(s)
	d.sync()
	d.forget(forget.Target{Project: "api"})
	d.must(os.RemoveAll(d.state))
	d.run(engine.Request{})
	d.wantNoTrace("Repair okapi", "zebracorp/api")
	d.wantIn(dayLog, "Repair discount")
}

func TestForgetCleansTheRunLog(t *testing.T) {
	t.Parallel()
	d, _, _ := withClient(t)
	d.must(runlog.Append(d.state, runlog.Run{Time: d.now, Source: runlog.Schedule, Exit: 1, Message: "zebracorp.md was left as it is"}))
	d.forget(forget.Target{Project: "zebracorp"})
	d.wantNoTrace("zebracorp")
	if runs, _ := runlog.Read(d.state); len(runs) != 1 || runs[0].Exit != 1 {
		t.Errorf("the log has %v", runs)
	}
}

func TestASecretGoesFromAllOfItsSession(t *testing.T) {
	t.Parallel()
	const secret = "Summer2031x"
	ask := sample.Object{"answers": sample.Object{"What is the database password?": secret}}
	for name, reveal := range map[string]func(*sample.Session){
		"named":        func(s *sample.Session) { s.Run("DB_PASSWORD="+secret+" make", "") },
		"edit of .env": func(s *sample.Session) { s.Edit(".env", "changeme", secret) },
		"key file":     func(s *sample.Session) { s.Write("secrets/db.txt", secret+"\n") },
		"echo":         func(s *sample.Session) { s.Run("echo '"+secret+"' > .vault_pass", "") },
		"printed":      func(s *sample.Session) { s.Run("cat config/master.key", secret) },
		"read": func(s *sample.Session) {
			s.Tool("Read", sample.Object{"file_path": "/work/shop/.env"}, sample.Object{"file": sample.Object{"filePath": "/work/shop/.env", "content": "DB_PASS=" + secret}}, "", false)
		},
		"asked by a tool": func(s *sample.Session) { s.Tool("AskUserQuestion", sample.Object{}, ask, "", false) },
		"asked":           func(s *sample.Session) { s.Close("What is the admin password?").Prompt(secret) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, s := newDesk(t), sample.New(firstID, "/work/shop", march(10, 9))
			d.save(s.Prompt("Try " + secret + " on the server.").Close("It needs more."))
			d.sync()
			reveal(s.Prompt("Set it up."))
			d.save(s.Close("It is set up."))
			d.sync()
			d.save(s.Prompt("Again.").Close("I used " + secret + " again."))
			d.sync()
			d.wantNoTrace(secret)
			d.wantIn(d.sessionNote(firstID), "Try", "on the server")
		})
	}
}

func TestADryRunPrintsNoSecretOfANewPattern(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.settings = "redact = 'disc.unt'"
	result := d.try(engine.Request{DryRun: true})
	for _, w := range result.Writes {
		if strings.Contains(w.Diff, "discount") {
			t.Errorf("got\n%s", w.Diff)
		}
	}
	if len(result.Writes) == 0 {
		t.Error("nothing would be written")
	}
}
