package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/search"
)

func (d *desk) recall(answer func(*search.Searcher) error) {
	d.Helper()
	log, err := d.engine().Recall(d.Context(), answer)
	d.must(err)
	if len(log.Warnings) > 0 {
		d.Fatal(log.Warnings)
	}
}

func (d *desk) search(request search.Request) (results []search.Result) {
	d.Helper()
	request.Days, request.Limit = calendar.Always, 10
	d.recall(func(s *search.Searcher) (err error) {
		results, err = s.Search(d.Context(), request)
		return err
	})
	return results
}

// wantFound checks the sessions that a query finds, in order.
func (d *desk) wantFound(query string, want ...string) {
	d.Helper()
	d.wantResults(search.Request{Words: strings.Fields(query)}, want...)
}

func (d *desk) wantResults(request search.Request, want ...string) {
	d.Helper()
	var got []string
	for _, r := range d.search(request) {
		got = append(got, r.Session)
	}
	if !slices.Equal(got, want) {
		d.Errorf("%+v finds %q, want %q", request, got, want)
	}
}

// indexBytes returns all the index's files, joined.
func (d *desk) indexBytes() (all string) {
	for name, data := range d.filesUnder(d.state) {
		if strings.HasPrefix(name, "search-") {
			all += data
		}
	}
	return all
}

func saying(id, dir, prompt string) *sample.Session {
	return sample.New(id, dir, march(10, 9)).Prompt(prompt).Close("Fine.")
}

func TestSearchTakesLooseTyping(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	for id, prompt := range map[string]string{
		"inflected": "The totals were rounded in the café", "camel": "Rename parseHTTPHeader in the GitHub workflow",
		"snake": "Call load_user_profile from src/billing/invoice.py", "order": "Put a rate limit on it", "reverse": "Limit the rate of authentication",
		"american": "Normalize the colors", "british": "Its behaviour was analysed", "compound": "The auto-commit hook and the changelog", "chinese": "请修复数据库的Redis缓存问题", "japanese": "ログイン画面のエラーを直して", "korean": "데이터베이스를 수정해줘",
	} {
		d.save(saying(id, "/work/shop", prompt))
	}
	for query, want := range map[string][]string{
		"rounding total": {"inflected"}, "CAFE": {"inflected"}, "why was it rounded, zebra?": {"inflected"}, "zebra": nil, "?!": nil,
		"parseHTTPHeader": {"camel"}, "parsehttpheader": {"camel"}, "header": {"camel"}, "parse_http_header": {"camel"}, `"the github workflow"`: {"camel"},
		"loadUserProfile": {"snake"}, "profile": {"snake"}, "billing/invoice.py": {"snake"}, "lib/invoice.rb": {"snake"},
		"rate limit": {"order", "reverse"}, `"rate limit"`: {"order"}, `“limit the rate” put`: {"reverse"}, `"rate the limit"`: nil, "auth": {"reverse"},
		"colour": {"american"}, "normalising": {"american"}, "behavior": {"british"}, "analyze": {"british"},
		"autocommit": {"compound"}, "change-log": {"compound"}, "hook AND NOT (changelog*": {"compound"},
		"缓存": {"chinese"}, "据库": {"chinese"}, "redis": {"chinese"}, "库据": nil, "缓存为什么坏了": {"chinese"}, "画面": {"japanese"}, "ｴﾗｰ": {"japanese"}, "베이스": {"korean"},
	} {
		d.wantFound(query, want...)
	}
	d.wantResults(search.Request{Words: []string{"rate limit"}}, "order")
	d.wantResults(search.Request{Words: []string{"where were totals rounded"}}, "inflected")
}

func TestSearchRanks(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("Some other matter. ", 60)
	for name, c := range map[string]struct{ better, worse *sample.Session }{
		"all the words": {saying("a", "/w", "Look").Close("The kiwi is no mango."), saying("b", "/w", "Kiwi, kiwi").Close("The kiwi is a kiwi.")},
		"near each other": {saying("a", "/w", "Look").Close("Mango or kiwi. " + filler + filler),
			saying("b", "/w", "Look").Close("Mango. " + filler + filler + " Kiwi.")},
		"asked, not run": {saying("a", "/w", "Look").Prompt("Kiwi").Run("ls", ""), saying("b", "/w", "Look").Prompt("List").Run("kiwi", "")},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.save(c.better, c.worse.Wait(1e9).Close("Later."))
			d.wantFound("kiwi mango", "a", "b")
		})
	}
}

func TestSearchCoversEachKind(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(sample.New(firstID, "/work/shop", march(10, 9)).Prompt("Look at the apple.").
		Tool("ExitPlanMode", sample.Object{"plan": "# Plan\nPeel the banana."}, nil, "User has approved your plan.", false).
		Fail("make cherry", "fatal: no damson").Edit("elder.go", "a", "b").
		Run("git commit -am 'Add fig'", "[main 1a2b3c4] Add fig").Choose("Which fruit?", "A grape").Close("It is done.\n\n"+
		strings.Repeat("More was said. ", 30)+"The melon is ripe. "+strings.Repeat("And more. ", 20)),
		saying(otherID, "/work/shop", "What is in 1a2b3c4?"))
	words := map[string]string{"prompt": "apple", "plan": "banana", "command": "cherry", "error": "damson", "file": "elder", "commit": "fig", "decision": "grape", "reply": "melon"}
	for kind, word := range words {
		results := d.search(search.Request{Words: []string{word}, Kind: kind})
		if len(results) != 1 || results[0].Kind != kind || !strings.Contains(results[0].Snippet, word) {
			t.Errorf("%s as %s finds %+v", word, kind, results)
		}
		d.wantResults(search.Request{Words: []string{word}, Kind: "note"})
	}
	d.wantFound("1a2b3c4", firstID)
	d.wantFound("1a2b3c4d5e6f7a8b9c0d1a2b3c4d5e6f7a8b9c0d", firstID)
	d.wantFound(otherID[:8], otherID)
}

func TestSearchByFile(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	shop := filepath.ToSlash(d.root) + "/shop"
	edit := func(id, dir string, day int, file string) *sample.Session {
		return sample.New(id, dir, march(day, 9)).Prompt("Mend it for "+id).Edit(file, "a", "b").Close("Mended.")
	}
	d.save(edit("main", shop, 10, "src/cart.py"), edit("tree", shop+"/.worktrees/x", 11, "src/cart.py"), edit("other", "/work/blog", 12, "src/cart.py"),
		edit("longer", shop, 13, "src/minicart.py"), saying("reader", shop, "Read it").Read("src/cart.py"))
	for file, want := range map[string][]string{
		"shop/src/cart.py": {"tree", "main"}, shop + "/.worktrees/y/src/cart.py": {"tree", "main"}, "shop/src/": {"longer", "tree", "main"},
		"cart.py": {"other", "tree", "main"}, `src\cart.py`: {"other", "tree", "main"}, "art.py": nil,
	} {
		d.wantResults(search.Request{File: file}, want...)
	}
	d.wantResults(search.Request{File: "cart.py", Words: []string{"tree", "longer"}}, "tree")
}

func TestSearchKeepsUp(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), shopSession()
	d.save(s)
	d.wantFound("discount", firstID)
	before := d.indexBytes()
	d.wantFound("basket")
	if d.indexBytes() != before {
		t.Error("a search with nothing new wrote to the index")
	}
	d.save(turn(s.Fork(forkID), "voucher"), turn(s, "basket"))
	d.wantFound("basket", firstID)
	d.wantFound("voucher", forkID)
	d.wantFound("discount", firstID) // and not the fork, which only copied it

	d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
	files, _ := filepath.Glob(filepath.Join(d.state, "search-*"))
	d.must(os.WriteFile(files[0], []byte(strings.Repeat("damaged ", 999)), 0o600))
	if got := d.search(search.Request{Words: []string{"basket"}}); len(got) != 1 || got[0].Resume != "vaultsync summarize "+firstID+" --stdout" {
		t.Errorf("with no transcript and a damaged index: %+v", got)
	}
}

func TestIndexKeepsNoTrace(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*desk){
		"forget": func(d *desk) {
			_, err := d.engine().Forget(d.Context(), forget.Target{Session: otherID})
			d.must(err)
		},
		"a new pattern": func(d *desk) {
			d.settings = `redact = ["zanzib.r"]`
			d.run(engine.Request{})
		},
		"a session that is no longer there": func(d *desk) {
			d.must(os.Remove(filepath.Join(d.state, "ledger.db")))
			d.must(os.RemoveAll(filepath.Join(d.claude, "projects", "-work-client")))
			d.must(os.RemoveAll(d.path(folder)))
			d.wantFound("discount", firstID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.save(shopSession(), saying(otherID, "/work/client", "Call it zanzibar"))
			d.sync()
			d.wantFound("zanzibar", otherID)
			if !strings.Contains(d.indexBytes(), "zanzibar") {
				t.Fatal("the word was never to be seen")
			}
			remove(d)
			left := d.indexBytes()
			d.wantFound("zanzibar")
			d.wantFound("discount", firstID)
			if strings.Contains(left+d.indexBytes(), "anzibar") {
				t.Error("the index still holds the word")
			}
		})
	}
}
