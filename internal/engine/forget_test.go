package engine_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/publish"
)

// The client's project, title and work all hold a word that nothing else does.
var clientWords = []string{"zebracorp", "quagga", "okapi", otherID[:8]}

func clientSession() *sample.Session {
	return turn(sample.New(otherID, "/work/zebracorp", march(10, 14)).Title("Quagga merger").Todo("Sign the okapi deal"), "okapi ledger")
}

// withClient returns a synced desk with the client's work, and the vault as it is without it.
func withClient(t *testing.T) (d *desk, client *sample.Session, without map[string]string) {
	d, client = newDesk(t), clientSession()
	d.settings = "transcripts = true\n"
	d.save(shopSession())
	d.run(engine.Request{})
	without = d.files()
	client = turn(client.Wait(24*time.Hour), "okapi audit")
	d.save(client)
	d.run(engine.Request{})
	for _, word := range clientWords {
		if len(d.traces(word)) < 3 {
			t.Fatalf("%q is only in %q", word, d.traces(word))
		}
	}
	return d, client, without
}

func (d *desk) forget(target forget.Target) engine.Result {
	d.Helper()
	result, err := d.engine().Forget(d.Context(), target)
	d.must(err)
	return result
}

func (d *desk) wantFilesButClaim(want map[string]string) {
	d.Helper()
	claim := d.find("machine.md")
	want[claim] = d.read(claim)
	d.wantFilesButMinutes(want)
}

var (
	anonymousLine = regexp.MustCompile(`(?m)^\{"tally":\{"session":"forgotten \w{16}","project":"hidden:\w{8}","withheld":[\[\],\d]+\}\}\n`)
	checksumLine  = regexp.MustCompile(`\{"checksum":.*`)
)

// wantFilesButMinutes allows the records the anonymous minutes of private work, and nothing more of it.
func (d *desk) wantFilesButMinutes(want map[string]string) {
	d.Helper()
	got, want := d.files(), maps.Clone(want)
	for name, text := range got {
		if anonymousLine.MatchString(text) {
			got[name] = checksumLine.ReplaceAllString(anonymousLine.ReplaceAllString(text, ""), "")
			want[name] = checksumLine.ReplaceAllString(want[name], "")
		}
	}
	d.wantSame(want, got)
}

func TestForgetLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for name, target := range map[string]forget.Target{"project": {Project: "zebracorp"}, "path": {Project: "/work/zebra*"}, "session": {Session: otherID[:8]}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, _, without := withClient(t)
			if result := d.forget(target); len(result.Problems)+len(result.Left)+len(d.runs()) > 0 {
				t.Fatalf("problems %v, left %v, runs %v", result.Problems, result.Left, d.runs())
			}
			d.wantNoTrace(clientWords...)
			d.wantFilesButClaim(without)
			d.wantIdle()
		})
	}
}

func TestForgottenWorkDoesNotComeBack(t *testing.T) {
	t.Parallel()
	for name, tempt := range map[string]func(*desk, *sample.Session){
		"growth":      func(d *desk, s *sample.Session) { d.save(turn(s, "okapi payroll")) },
		"stats cache": func(d *desk, _ *sample.Session) { d.writeStatsCache(map[string]int{"2026-03-11": 900_000}) },
		"lost state": func(d *desk, _ *sample.Session) {
			d.writeStatsCache(map[string]int{"2026-03-11": 900_000})
			d.must(os.RemoveAll(d.state))
		},
		"lost state and transcripts": func(d *desk, s *sample.Session) {
			d.writeStatsCache(map[string]int{"2026-03-11": 900_000})
			d.must(os.RemoveAll(d.state))
			d.must(os.Remove(s.Path(d.claude)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, client, without := withClient(t)
			d.forget(forget.Target{Project: "zebracorp"})
			tempt(d, client)
			d.sync()
			d.wantNoTrace(clientWords...)
			d.wantGone(folder + "2026-03-11-claude-session.md")
			d.wantIn(dayLog, without[dayLog])
		})
	}
}

func TestForkDoesNotKeepForgottenText(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"before", "after", "after growth", "before the state was lost"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			d, client, _ := withClient(t)
			if strings.HasPrefix(when, "before") {
				d.save(turn(client.Fork(forkID), "printer"))
				d.sync()
			}
			d.forget(forget.Target{Session: otherID})
			switch when {
			case "after growth":
				d.save(turn(client, "okapi payroll"))
			case "before the state was lost":
				d.must(os.RemoveAll(d.state))
			}
			d.save(turn(client.Fork(forkID), "printer"))
			d.sync()
			d.wantNoTrace(clientWords[1:]...)
			d.wantIn(d.sessionNote(forkID), "Repair printer")
		})
	}
}

func TestForgettingAForkKeepsItsParent(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	want := d.files()
	d.save(turn(s.Fork(forkID), "okapi"))
	d.sync()
	d.forget(forget.Target{Session: forkID})
	d.wantNoTrace("okapi", forkID[:8])
	d.wantFilesButClaim(want)
}

func TestForgetKeepsAndListsThePersonsText(t *testing.T) {
	t.Parallel()
	d, _, _ := withClient(t)
	d.replace(dayLog, "- Repair okapi", "- Mine in the log\n- Repair okapi")
	for _, note := range []string{d.sessionNote(otherID), d.find("projects/zebracorp")} {
		d.write(note, d.read(note)+"\nMine at the end.\n")
	}
	left := d.forget(forget.Target{Project: "zebracorp"}).Left
	if len(left) != 3 {
		t.Fatalf("left: %q", left)
	}
	for _, l := range left {
		if len(l.Lines) != 1 || !strings.Contains(l.Lines[0], "Mine") {
			t.Fatalf("left: %q", left)
		}
		d.wantIn(l.Path, l.Lines[0])
	}
	d.wantNoTrace(clientWords...)
	d.wantIdle()
}

func TestForgetIsFinishedByALaterRun(t *testing.T) {
	t.Parallel()
	for name, hinder := range map[string]func(*desk) (mend func()){
		"full disk": func(d *desk) func() {
			d.beforeStep = func(string, string) error { return fullDisk }
			return func() { d.beforeStep = nil }
		},
		"stub": putAwayByICloud,
		"no vault": func(d *desk) func() {
			d.must(os.Rename(d.vault, d.vault+" away"))
			return func() { d.must(os.Rename(d.vault+" away", d.vault)) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, _, _ := withClient(t)
			d.replace(dayLog, "- Repair okapi", "- Mine in the log\n- Repair okapi")
			mend := hinder(d)
			d.forget(forget.Target{Project: "zebracorp"})
			mend()
			d.sync()
			d.wantNoTrace(clientWords...)
			d.wantIn(dayLog, "- Mine in the log")
		})
	}
}

func TestForgetReachesEveryNote(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*desk){
		"lost state":        func(d *desk) { d.must(os.RemoveAll(d.state)) },
		"deleted dashboard": func(d *desk) { d.must(os.Remove(d.path(d.find("Dashboard")))) },
		"deleted note":      func(d *desk) { d.must(os.Remove(d.path(d.sessionNote(otherID)))); d.sync() },
		"moved note":        func(d *desk) { d.move(d.sessionNote(otherID), "clients/Merger.md") },
		"kinds turned off": func(d *desk) {
			d.settings = "[notes]\ndaily = false\nsessions = false\ndashboard = false\nprojects = false\nreviews = false\nrecords = false"
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, _, _ := withClient(t)
			prepare(d)
			d.forget(forget.Target{Project: "zebracorp"})
			d.wantNoTrace(clientWords...)
			d.wantIdle()
		})
	}
}

func TestForgetWritesNothingOfUnsyncedWork(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.save(clientSession())
	d.beforeStep = func(_, path string) error {
		if strings.Contains(path, "Quagga") {
			t.Errorf("%s was written", path)
		}
		return nil
	}
	d.forget(forget.Target{Session: otherID})
	d.wantNoTrace(clientWords...)
}

func TestForgetListsANoteThatItHasNoRecordOf(t *testing.T) {
	t.Parallel()
	d, _, _ := withClient(t)
	d.must(os.RemoveAll(d.state))
	d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
	left := d.forget(forget.Target{Project: "zebracorp"}).Left
	for _, place := range d.traces("okapi") {
		if !slices.ContainsFunc(left, func(l publish.Left) bool { return place == "vault "+l.Path }) {
			t.Errorf("%s holds forgotten text and is not listed", place)
		}
	}
}

func TestExcludeKeepsAProjectOut(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	want := d.files()
	d.settings = `exclude = ["/work/zebra*"]`
	d.save(turn(clientSession().Wait(24*time.Hour), "okapi audit"))
	d.writeStatsCache(map[string]int{"2026-03-11": 900_000})
	d.sync()
	d.wantNoTrace(clientWords...)
	d.wantFilesButMinutes(want)
	d.settings = ""
	d.sync()
	d.wantAsBuiltAtOnce()
}

func TestForgetTakesAProjectsWorkItems(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	checkout := filepath.Join(d.root, "zebracorp")
	d.must(os.CopyFS(filepath.Join(checkout, ".claude", "workspace", "features", "7-okapi"), os.DirFS("../workitem/testdata/clean")))
	d.save(shopSession(), turn(sample.New(otherID, filepath.ToSlash(checkout), march(10, 14)), "quagga"))
	d.sync()
	item := d.find("work-items/")
	d.write(item, d.read(item)+"\nMine at the end.\n")
	if left := d.forget(forget.Target{Project: "zebracorp"}).Left; len(left) != 1 || strings.Trim(d.read(left[0].Path), "-\n") != "Mine at the end." {
		t.Fatalf("left: %q", left)
	}
	d.wantNoTrace(clientWords...)
	d.wantIdle()
}

func TestForgetWithoutAVaultLeavesNoSums(t *testing.T) {
	t.Parallel()
	d, _, _ := withClient(t)
	if !strings.Contains(d.rows()["facts"], "day-sums") {
		t.Fatal("no sums were stored")
	}
	d.vault = ""
	d.forget(forget.Target{Session: otherID})
	if strings.Contains(d.rows()["facts"], "day-sums") {
		t.Error("the sums still hold the session's figures")
	}
}
