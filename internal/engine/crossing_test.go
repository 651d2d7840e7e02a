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
)

const acmeAndZebra = "[clients.acme]\nprojects = 'shop'\n[clients.zebra]\nprojects = 'zebracorp'\n"

// twoCheckouts returns a session in ~/code/shop, and the checkout beside it.
func twoCheckouts(t *testing.T, settings string) (d *desk, s *sample.Session, other string) {
	d = newDesk(t)
	d.settings = settings
	code := filepath.ToSlash(d.root) + "/home/code/"
	for _, name := range []string{"shop", "zebracorp"} {
		d.git(code+name, "init", "-q")
		d.git(code+name, "remote", "add", "origin", "https://example.com/"+name)
	}
	s = sample.New(firstID, code+"shop", march(10, 9))
	s.Pace = time.Minute
	return d, s, code + "zebracorp"
}

func TestEachFormOfAPathHidesItsTurn(t *testing.T) {
	for _, form := range []string{"docker run -v DIR:/app image", "PYTHONPATH=src:DIR python x.py", "litecli sqlite:///DIR/db", "gcc -IDIR x.c",
		"npm add file:../zebracorp", "D=~/code; cat $D/zebracorp/a.py", "cd ..; sort < zebracorp/a.py", "wc ~/code/{shop,zebracorp}/a.py",
		"cat ../zebra*/a.py", "cd ..; du zebra*", "for d in shop zebracorp; do ls ../$d; done", "cd; cat code/zebracorp/a.py", "cd ..; zebracorp/run", "Glob"} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			d, s, other := twoCheckouts(t, "exclude = 'zebracorp'")
			s.Prompt("Copy the okapi.").Edit("a.py", "a", "b")
			if form == "Glob" {
				s.Tool(form, sample.Object{"pattern": "zebracorp/**/*.py", "path": filepath.Dir(other)}, nil, "", false)
			} else {
				s.Run(strings.ReplaceAll(form, "DIR", other), "")
			}
			d.save(s.Close("Copied."))
			d.sync()
			d.wantNoTrace("okapi")
		})
	}
}

func TestWhatOnlyLooksLikeAPrivatePath(t *testing.T) {
	for _, c := range []struct {
		settings, text string
		isShown        bool
	}{
		{"exclude = 'personal'", "/account/personal/details", true},
		{"exclude = 'personal'", "/account/personal/details.md", false},
		{"exclude = 'personal'", "/workspace/personal/lib", false},
		{"exclude = '/account/personal'", "/account/personal/details", false},
		{"include = 'shop'", `import a from "~/components/Button"`, true},
		{"include = 'shop'", `import a from "~/code/zebracorp"`, false},
		{"include = 'shop'", `a copy from "~/gone/Button"`, false},
		{"include = 'shop'", "~/go/bin/tool", true},
		{"include = 'shop'", "~/gone/bin/tool", false},
	} {
		d, s, _ := twoCheckouts(t, c.settings)
		d.save(s.Prompt("Mend the gecko in "+c.text).Edit("a.ts", "a", c.text).Close("Mended."))
		d.sync()
		if got := len(d.traces("gecko")) > 0; got != c.isShown {
			t.Errorf("%s, %s: shown is %v", c.settings, c.text, got)
		}
	}
}

func TestATurnOfCommandsGoesWhereTheyRun(t *testing.T) {
	d, s, _ := twoCheckouts(t, acmeAndZebra)
	s.Prompt("Look around.").Run("(cd ../zebracorp && git pull) && make", "").Close("Looked.").Wait(time.Hour)
	d.save(s)
	d.sync()
	before, _ := d.minutes()
	d.save(s.Prompt("Run their tests.").Run("cd ../zebracorp && pytest", "").Close("They pass."))
	d.sync()
	if got, _ := d.minutes(); before["zebra"] != 0 || got["acme"] != before["acme"] || got["zebra"] == 0 {
		t.Errorf("got %v, then %v", before, got)
	}
}

func TestOneCommandCommitsInTwoProjects(t *testing.T) {
	d, s, _ := twoCheckouts(t, acmeAndZebra)
	s.Branch = "feature/lemur-takeover"
	d.save(s.Prompt("Commit both.").Edit("a.py", "a", "b").Run(`git commit -am "Feed the lemur" && cd ../zebracorp && git commit -am "Price the okapi"`,
		"[main abc1234] Feed the lemur\n[main def1234] Price the okapi").Close("Done."))
	d.sync()
	_, words := d.minutes()
	if !strings.Contains(words["acme"], "lemur") || strings.Contains(words["acme"], "okapi") || words["zebra"] != "Price the okapi" {
		t.Errorf("got %q", words)
	}
	for name, text := range d.files() {
		if strings.Contains(name, "/sessions/") && strings.Contains(text, "def1234") == strings.Contains(text, "lemur") {
			t.Errorf("%s has both projects' commit or branch, or neither's:\n%s", name, text)
		}
	}
}

func TestATitleStaysWithTheWorkThatItWasGivenTo(t *testing.T) {
	for _, settings := range []string{acmeAndZebra, "exclude = 'zebracorp'\n" + acmeAndZebra} {
		d, s, other := twoCheckouts(t, settings)
		shop := s.Dir
		s.Prompt("Mend the cart.").Edit("a.py", "a", "b").Close("Mended.").Dir = other
		d.save(s.Prompt("Build the room.").Edit("b.py", "a", "b").Close("Built."))
		d.sync()
		d.save(s.Rename("Okapi merger"))
		d.sync()
		s.Dir = shop
		d.save(s.Prompt("Mend the till.").Edit("c.py", "a", "b").Close("Mended.").Rename("Okapi merger"))
		d.sync()
		if settings != acmeAndZebra {
			d.wantNoTrace("Okapi")
			d.settings = acmeAndZebra
			d.sync()
		}
		d.wantIn(folder+"projects/zebracorp.md", "Okapi merger")
		d.wantCount(folder+"projects/shop.md", "Okapi merger", 0)
	}
}

func TestANewRemoteCountsWithoutNewWork(t *testing.T) {
	d, s, other := twoCheckouts(t, acmeAndZebra)
	d.git(s.Dir, "commit", "-q", "--allow-empty", "-m", "Start")
	d.must(os.RemoveAll(other))
	d.must(os.CopyFS(other, os.DirFS(s.Dir)))
	d.save(turn(s, "cart"), turn(sample.New(otherID, other, march(11, 9)).Prompt("Begin.").Wait(5*time.Minute).Close("Begun."), "room"))
	d.sync()
	d.git(other, "remote", "set-url", "origin", "https://example.com/portal")
	d.sync()
	if got, _ := d.minutes(); got["acme"] == 0 || got["zebra"] == 0 {
		t.Errorf("got %v", got)
	}
}

func TestAPurgeReachesWhatOurOwnRecordListed(t *testing.T) {
	for _, losesState := range []bool{false, true} {
		d, s, other := twoCheckouts(t, "exclude = 'zebracorp'")
		d.save(s.Prompt("Build the okapi room.").Edit("a.py", "a", "b").Say("So far."))
		d.sync()
		if losesState {
			d.must(os.RemoveAll(d.state))
			d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
			d.run(engine.Request{})
			d.save(s)
			d.run(engine.Request{})
		}
		d.must(os.Chtimes(d.path(d.find("/data/", "2026-03")), march(1, 0), march(1, 0)))
		d.save(s.Tool("Edit", sample.Object{"file_path": other + "/b.py", "old_string": "a", "new_string": "b"}, sample.Object{}, "", false).Close("Built."))
		d.run(engine.Request{})
		for _, place := range d.traces("okapi") {
			if !losesState || strings.HasPrefix(place, "table listed") {
				t.Errorf("it is in %s", place)
			}
		}
	}
}

func TestForgetFollowsALinkThatAToolSearched(t *testing.T) {
	d, s, other := twoCheckouts(t, "")
	if err := os.Symlink(other, s.Dir+"/vendor"); err != nil {
		t.Skip(err)
	}
	s.Prompt("Find the okapi.").Tool("Grep", sample.Object{"pattern": "price", "path": "vendor"}, nil, "", false).Close("Found.")
	d.save(s, turn(sample.New(otherID, other, march(11, 9)), "room"))
	d.sync()
	d.forget(forget.Target{Project: "zebracorp"})
	d.wantNoTrace("okapi")
}
