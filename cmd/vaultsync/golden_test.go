package main

import (
	"bytes"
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

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
)

// A goldenVault is a scratch home whose vault is compared, step by step, with testdata/golden. Each
// file there holds what a command printed, and the diff of what it did to the vault.
type goldenVault struct {
	*testing.T
	home   string
	now    time.Time
	before map[string]string
}

const goldenLogs = "vault/claude-code-sessions/"

func (g *goldenVault) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *goldenVault) path(name string) string {
	return filepath.Join(g.home, filepath.FromSlash(name))
}

func (g *goldenVault) write(name, text string) {
	g.Helper()
	g.must(os.MkdirAll(filepath.Dir(g.path(name)), 0o700))
	g.must(os.WriteFile(g.path(name), []byte(text), 0o600))
}

// edit replaces text in the one file that a pattern matches.
func (g *goldenVault) edit(pattern string, oldAndNew ...string) {
	g.Helper()
	found, _ := fs.Glob(os.DirFS(g.home), pattern)
	if len(found) != 1 {
		g.Fatalf("%s matches %q", pattern, found)
	}
	data, err := os.ReadFile(g.path(found[0]))
	g.must(err)
	text := string(data)
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !strings.Contains(text, pair[0]) {
			g.Fatalf("%s lacks %q:\n%s", found[0], pair[0], text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	g.write(found[0], text)
}

func (g *goldenVault) save(sessions ...*sample.Session) {
	for _, s := range sessions {
		g.must(s.Save(g.path(".claude")))
	}
}

func (g *goldenVault) files() map[string]string {
	files, vault := map[string]string{}, os.DirFS(g.path("vault"))
	g.must(fs.WalkDir(vault, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(vault, name)
		files[name] = string(data)
		return err
	}))
	return files
}

// step runs commands and compares the outcome with the golden file of that name.
func (g *goldenVault) step(name string, commands ...string) {
	g.Helper()
	var out bytes.Buffer
	for _, command := range commands {
		fmt.Fprintf(&out, "$ vaultsync %s\n", command)
		system := config.System{OS: "linux", Home: g.home, WorkDir: g.path("code/shop"), Now: func() time.Time { return g.now }, Sleep: func(time.Duration) {}}
		a := &app{system: system, stdout: &out, stderr: &out}
		if a.main(g.Context(), strings.Fields(command)) != exitDone {
			g.Fatalf("%s: %s", name, out.String())
		}
	}
	after := g.files()
	all := maps.Clone(after)
	maps.Copy(all, g.before)
	for _, file := range slices.Sorted(maps.Keys(all)) {
		out.WriteString(udiff.Unified(file, file, g.before[file], after[file]))
	}
	g.before = after
	got, golden := strings.ReplaceAll(out.String(), g.home, "~"), filepath.Join("..", "..", "testdata", "golden", name+".txt")
	if *update {
		g.must(os.WriteFile(golden, []byte(got), 0o600))
	}
	if want, _ := os.ReadFile(golden); string(want) != got {
		g.Errorf("%s differs; if that is meant, run with -update:\n%.6000s", golden, udiff.Unified("want", "got", string(want), got))
	}
}

func TestGoldenVault(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the golden files hold the paths of a Unix home")
	}
	home, err := filepath.EvalSymlinks(t.TempDir())
	g := &goldenVault{T: t, home: home, now: time.Date(2026, 12, 21, 18, 0, 0, 0, time.UTC)}
	g.must(err)
	g.write(".config/vaultsync/config.toml", "vault = '~/vault'\ntz = 'UTC'\nmachine = 'desk'\nhourly_rate = 80\nplan_cost = 20\n"+
		"transcripts = true\n[notes]\ndaily_note_link = true\n")
	g.write("vault/2026-12-18.md", "My own daily note.\n")
	g.write(".claude/stats-cache.json", `{"dailyActivity":[{"date":"2026-11-30","sessionCount":2,"messageCount":40,"toolCallCount":9}],`+
		`"dailyModelTokens":[{"date":"2026-11-30","tokensByModel":{"claude-opus-5":40000}}]}`)
	g.must(os.MkdirAll(g.path("code/shop/.git"), 0o700))
	g.must(os.CopyFS(g.path("code/shop/.claude/workspace/features/42-cart"), os.DirFS("../../internal/workitem/testdata/clean")))
	rounding, search := roundingSession(g.path("code/shop")), searchSession(g.path("code/blog"))
	client := restoreSession(4, g.path("code/client"))
	g.save(rounding, search, restoreSession(1, g.path("code/shop")), restoreSession(2, g.path("code/blog")), restoreSession(3, g.path("code/shop")), client)
	g.step("1-first-run", "now", "skills")

	g.save(rounding.Fork("ffff6666-0000-4000-8000-000000000006").Prompt("Would banker's rounding change the totals?").
		Close("Yes: 3 of the 40 sample invoices would fall by a cent."))
	rounding.At = g.now.Add(-3 * time.Hour)
	rounding.Prompt("Now round the refunds too.").Edit("refund.py", "round(x)", "half_up(x)").Edit("total.py", "a", "b\nc").
		Todo("x Round the basket total", "x Round refunds", "Tell finance about the change").Commit("Round refunds half up").
		Close("Refunds now round half up, like the basket total.")
	g.save(rounding)
	g.step("2-growth", "checkpoint --session aaaa1111 --decision Half-up --why invoices", "now", "report project")

	g.edit(goldenLogs+"2026-12-21-*", "- Round refunds half up", "- Made refunds agree with invoices", "- Modified `refund.py` (+1 −1)\n", "",
		"Estimated manual equivalent: under 0.5 hours", "Estimated manual equivalent: 6 hours, with the meeting")
	g.edit(goldenLogs+"sessions/*/*aaaa1111.md", "- [ ] Tell finance", "- [x] Tell finance", "## 5.", "My remark on the errors.\n\n## 5.")
	g.edit(goldenLogs+"projects/client.md", "## Totals", "My remark on the client.\n\n## Totals")
	g.must(os.Remove(g.path(goldenLogs + "reviews/2026-W49 review.md")))
	g.before = g.files()
	g.save(rounding.Prompt("And the tax lines.").Edit("total.py", "c", "d").Write("tax.py", "pass\n").Close("Tax lines are rounded per rate."))
	g.step("3-edits", "now")
	g.step("4-undo", "undo")
	g.step("5-forget", "forget --project client --yes")
	g.step("6-backfill", "backfill --force --since 2026-12-01")
	g.step("7-summaries", "now", "summarize bbbb2222 --scope up-to", "summarize bbbb2222 --scope recent")

	for i := range 3 {
		s := sample.New(fmt.Sprintf("cccc333%d-0000-4000-8000-000000000003", i), g.path("code/blog"), g.now.Add(time.Duration(i-8)*time.Hour))
		g.save(s.Prompt(fmt.Sprintf("Add page %d.", i)).Write(fmt.Sprintf("page%d.md", i), "Text\n").Commit(fmt.Sprintf("Add page %d", i)))
	}
	g.edit(".config/vaultsync/config.toml", "[notes]", "[log]\nstyle = 'compact'\n[notes]")
	g.step("8-compact", "now")
	g.edit(".config/vaultsync/config.toml", "[notes]", "[paths]\ndashboard = 'Home'\nproject = 'work/{{project}}'\n[notes]")
	g.step("9-relocate", "relocate --yes")
}

// roundingSession has a plan, a question, failures with their fixes, a commit and open work.
func roundingSession(dir string) *sample.Session {
	s := sample.New("aaaa1111-0000-4000-8000-000000000001", dir, time.Date(2026, 12, 18, 9, 0, 0, 0, time.UTC)).Title("Fix basket rounding")
	s.Pace = time.Minute
	const plan = "# Plan: Round totals half up\n\nUse Decimal instead of float because invoices must add up to the cent."
	return s.Prompt("The basket total is a cent short on some orders. Find out why and fix it.").Read("total.py").Read("docs/money.md").
		Say("The root cause is that `round` rounds half to even.").
		Tool("AskUserQuestion", sample.Object{}, sample.Object{"answers": sample.Object{"Which rounding do invoices use?": "Half up"}}, "", false).
		Tool("ExitPlanMode", sample.Object{"plan": plan}, sample.Object{}, "", false).
		Todo("Round the basket total", "Round refunds").Edit("total.py", "round(x)", "half_up(x)").
		Write("money.py", "import pandas\n\ndef half_up(x):\n    pass\n").
		Fail("pytest tests/test_total.py", "FAILED tests/test_total.py::test_cent\n1 failed, 3 passed").
		Say("The test fails because `half_up` returns nothing.").Edit("money.py", "    pass", "    return x").
		Run("pytest tests/test_total.py", "4 passed").Todo("x Round the basket total", "Round refunds").Commit("Round basket totals half up").
		Run(`gh pr create --title "Round totals half up"`, "https://example.com/shop/pull/7").
		Close("Basket totals now round half up, so the missing cent is back.\n\n## Next steps\n- Backfill the old orders").
		Prompt("No, never change the rate table.").Tool("Bash", sample.Object{"command": "rm rates.csv"}, nil, "The user doesn't want to proceed.", true).
		Prompt("Explain the remaining risk.").Tool("mcp__linear__get_issue", sample.Object{}, sample.Object{}, "", false).
		Close("Old orders keep their stored totals. I chose not to migrate them because invoices were sent. Shall I list them?")
}

// searchSession runs over midnight, is compacted, changes many files and ends mid-turn.
func searchSession(dir string) *sample.Session {
	s := sample.New("bbbb2222-0000-4000-8000-000000000002", dir, time.Date(2026, 12, 19, 23, 20, 0, 0, time.UTC))
	s.Pace, s.Model = time.Minute, "claude-sonnet-5-6"
	s.Prompt("Add search to the blog. It should cover titles and tags.").
		Tool("Agent", sample.Object{"description": "Survey the templates"}, sample.Object{}, "", false)
	for i := range 12 {
		s.Write(fmt.Sprintf("search/part%d.ts", i), strings.Repeat("import 'react'\n", i+1))
	}
	s.Close("## What changed\n- Added an index of titles\n- Added a tag filter").
		Compact("1. Primary Request and Intent:\nAdd search over titles and tags.\n\n2. Key Technical Concepts:\n- Inverted index\n\n" +
			"3. Files and Code Sections:\n- `search/part11.ts`\n  - Builds the index\n\n4. Errors and Fixes:\n- The bundler ran out of memory; split the index\n\n" +
			"5. Problem Solving:\n- Tags are matched exactly\n\n7. Pending Tasks:\n- Highlight the matches\n\n8. Current Work:\n- Wiring the search box\n\n" +
			"9. Optional Next Step:\n- Style the search box")
	s.Model = "claude-unreleased-9"
	return s.Wait(8*time.Minute).Command("/review", "the search box").Edit("search/part0.ts", "a", "b").
		Fail("npm test", "Tests: 2 failed, 5 passed").Say("Let me look at the two failures.")
}

// restoreSession repeats a procedure that makes a skill.
func restoreSession(n int, dir string) *sample.Session {
	id := strings.Repeat(fmt.Sprint(n), 8) + "-0000-4000-8000-000000000000"
	return sample.New(id, dir, time.Date(2026, 12, n, 9, 0, 0, 0, time.UTC)).Title(fmt.Sprint("Restore the database, day ", n)).
		Prompt("Load last night's data so that I can reproduce the bug.").Run("pg_dump --format=custom shop -f /tmp/shop.dump", "ok").
		Run("pg_restore --clean -d scratch /tmp/shop.dump", "ok").Run("alembic upgrade head", "ok").Run("redis-cli FLUSHALL", "OK").
		Close("Loaded last night's data into the scratch database.")
}
