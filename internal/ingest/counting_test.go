package ingest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
)

// A home is a Claude home and the ledger that is filled from it.
type home struct {
	*testing.T
	dir    string
	ledger *ledger.Ledger
	zone   *time.Location
	idle   time.Duration
	report trouble.Log
}

func newHome(t *testing.T) *home {
	l, err := ledger.Open(t.TempDir(), ledger.Options{DryRun: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return &home{T: t, dir: t.TempDir(), ledger: l, zone: time.UTC, idle: 10 * time.Minute}
}

func (h *home) must(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h *home) write(name string, lines ...string) {
	path := filepath.Join(h.dir, name)
	h.must(os.MkdirAll(filepath.Dir(path), 0o700))
	h.must(os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600))
}

func (h *home) history() *history.History {
	c, err := config.Load(config.Flags{ClaudeDirs: []string{h.dir}, TZ: "UTC", Machine: "desk"}, config.System{OS: runtime.GOOS, Home: h.dir, Now: time.Now})
	h.must(err)
	c.IdleMinutes, c.Zone, h.report = h.idle.Minutes(), h.zone, trouble.Log{}
	h.must(Run(h.Context(), h.ledger, c, &h.report, func(int64, int64) {}))
	source := history.Source{Machine: "desk", Zone: h.zone}
	source.Prices, err = pricing.New(nil, nil)
	h.must(err)
	source.Accounts, err = h.ledger.Accounts()
	h.must(err)
	days, err := CacheDays.All(h.ledger.Reader)
	h.must(err)
	for _, day := range days {
		source.Cache = append(source.Cache, history.CacheDay{Machine: "desk", Day: day.Day, Rows: []usage.CacheDay{day}})
	}
	return history.New(source)
}

// expect compares rows like "2026-11-10 output=100 sessions=1", which must be all that there are.
func (h *home) expect(key func(history.Origin) string, want ...string) {
	h.Helper()
	rows := h.history().Over(calendar.Always).Group(key)
	var got []string
	for i, row := range rows {
		row.Cost = math.Round(row.Cost*1e5) / 1e5
		data, _ := json.Marshal(row)
		var fields map[string]json.RawMessage
		h.must(json.Unmarshal(data, &fields))
		text := row.Key
		if i < len(want) {
			for _, pair := range strings.Fields(want[i])[1:] {
				name, _, _ := strings.Cut(pair, "=")
				text += " " + name + "=" + strings.ReplaceAll(string(fields[name]), `"`, "")
			}
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		h.Errorf("got  %q\nwant %q", got, want)
	}
}

// A line is a transcript line, with defaults for all that a case does not care about.
type line struct {
	uuid, session, at, cwd string
	id, model, stop        string // of a response; a prompt has no id
	in, out                int
	usage, more            string
	noRequest              bool
}

var serial int

func (l line) String() string {
	serial++
	head := fmt.Sprintf(`"uuid":%q,"sessionId":%q,"cwd":%q,"timestamp":"2026-11-%s.000Z"%s`,
		cmp.Or(l.uuid, fmt.Sprint("u", serial)), cmp.Or(l.session, "A"), cmp.Or(l.cwd, "/gone/shop"), cmp.Or(l.at, "10T12:00:00"), l.more)
	if l.id == "" {
		return `{"type":"user",` + head + `,"message":{"content":"Sort the list"}}` + "\n"
	}
	if !l.noRequest {
		head += `,"requestId":"r` + l.id + `"`
	}
	return fmt.Sprintf(`{"type":"assistant",%s,"message":{"id":%q,"model":%q,"stop_reason":%s,"usage":{"input_tokens":%d,"output_tokens":%d%s}}}`+"\n",
		head, l.id, cmp.Or(l.model, "claude-opus-5"), cmp.Or(l.stop, `"end_turn"`), l.in, l.out, l.usage)
}

func lines(all ...line) string {
	var text string
	for _, l := range all {
		text += l.String()
	}
	return text
}

const (
	fileA, fileB = "projects/p/A.jsonl", "projects/p/B.jsonl"
	sidechain    = `,"isSidechain":true`
)

func TestOneFile(t *testing.T) {
	const advised = `,"iterations":[{"type":"message","input_tokens":5},{"type":"advisor_message","model":"claude-opus-4-7","input_tokens":200000}]`
	for name, test := range map[string]struct {
		lines []line
		want  string
	}{
		"a response of many lines counts once": {
			[]line{{id: "m", in: 10, out: 2, stop: "null"}, {id: "m", in: 10, out: 300}}, "responses=1 input=10 output=300"},
		"also without a request id": {
			[]line{{id: "m", in: 10, out: 2, stop: "null", noRequest: true}, {id: "m", in: 10, out: 300, noRequest: true}}, "responses=1 output=300"},
		"a finished line beats a larger one": {[]line{{id: "m", out: 900, stop: "null"}, {id: "m", out: 300}}, "output=300"},
		"an unfinished response counts":      {[]line{{id: "m", out: 3, stop: "null"}}, "responses=1 output=3"},
		"a relay reuses one id": {
			[]line{{id: "x", in: 1, out: 5, noRequest: true}, {id: "x", in: 2, out: 1, stop: "null", noRequest: true}, {id: "x", in: 2, out: 7, noRequest: true}},
			"responses=2 input=3 output=12"},
		"an advisor has its own price": {[]line{{id: "m", in: 1e6, model: "claude-haiku-4-5", usage: advised}, {id: "m", in: 1e6, model: "claude-haiku-4-5", usage: advised}},
			"input=1200000 cost_usd=2"},
		"an error line is no response": {[]line{{id: "m", out: 1}, {id: "e", model: "<synthetic>"}}, "responses=1 unpriced_models=[]"},
		"cache writes of an hour cost more": {
			[]line{{id: "m", usage: `,"cache_creation_input_tokens":200000,"cache_creation":{"ephemeral_1h_input_tokens":100000}`}}, "cache_write=200000 cost_usd=1.625"},
		"fast mode, region and searches": {
			[]line{{id: "m", out: 40_000, usage: `,"speed":"fast","inference_geo":"us","server_tool_use":{"web_search_requests":3}`}}, "cost_usd=2.23"},
		"the long-prompt tier starts above its bound": {
			[]line{{id: "m", in: 100_000, model: "claude-haiku-5-5"}, {id: "n", in: 100_002, model: "claude-haiku-5-5"}}, "cost_usd=0.06"},
		"a provider's spelling": {[]line{{id: "m", out: 1e6, model: "eu.anthropic.claude-haiku-4-5-20251001-v1:0"}}, "cost_usd=5"},
		"an unknown model is named": {
			[]line{{id: "m", out: 40_000}, {id: "n", out: 5, model: "claude-opus-5-99"}}, "output=40005 cost_usd=1 unpriced_models=[claude-opus-5-99]"},
		"a response belongs to the day of its first line": {
			[]line{{id: "m", out: 1, stop: "null", at: "10T23:59:59"}, {id: "m", out: 80, at: "11T01:00:00"}}, "output=80"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.write(fileA, lines(test.lines...))
			h.expect(history.ByDay, "2026-11-10 "+test.want)
		})
	}
}

func TestTheFinalFigureMayArriveInALaterRun(t *testing.T) {
	h, first := newHome(t), lines(line{id: "m", out: 3, stop: "null"})
	last := lines(line{id: "m", out: 170})
	h.write(fileA, first, last[:40])
	h.expect(history.ByDay, "2026-11-10 output=3")
	h.write(fileA, first, last)
	if h.expect(history.ByDay, "2026-11-10 responses=1 output=170"); len(h.report.Warnings) > 0 {
		t.Errorf("a half-written line was reported: %q", h.report.Warnings)
	}
}

func TestCopiesAddNothing(t *testing.T) {
	shared := func(session, mark string) string {
		return lines(line{uuid: "p", session: session}, line{uuid: "r", session: session, id: "m", out: 100, at: "10T12:05:00", more: mark})
	}
	own := func(session string) string {
		return lines(line{session: session, at: "11T09:00:00"}, line{session: session, id: "n", out: 50, at: "11T09:01:00"})
	}
	t.Run("an unmarked fork that sorts first", func(t *testing.T) {
		h := newHome(t)
		h.write(fileB, shared("B", ""))
		h.write(fileA, shared("A", ""), own("A"))
		h.expect(history.BySession, "A output=50 prompts=1 active_minutes=1", "B output=100 prompts=1 active_minutes=5")
		if parent := h.history().ByID["A"].Parent; parent != "B" {
			t.Errorf("the fork's parent is %q", parent)
		}
	})
	t.Run("the one recorded first keeps its lines", func(t *testing.T) {
		h := newHome(t)
		h.write(fileB, shared("B", ""), own("B"))
		h.history()
		h.write(fileA, shared("A", ""))
		h.expect(history.BySession, "B output=150")
	})
	t.Run("a marked fork gives them up to a parent that comes later", func(t *testing.T) {
		h := newHome(t)
		h.write(fileA, shared("A", `,"requestSessionId":"B"`), own("A"))
		h.expect(history.BySession, "A output=150 prompts=2")
		h.write(fileB, shared("B", ""))
		h.expect(history.BySession, "A output=50 prompts=1", "B output=100 prompts=1")
	})
	t.Run("a side question replays a response under another uuid", func(t *testing.T) {
		h := newHome(t)
		h.write(fileA, shared("A", ""))
		h.write("projects/p/A/subagents/agent-1.jsonl", lines(line{id: "m", out: 100, more: sidechain}, line{id: "s", out: 20, more: sidechain}))
		h.expect(history.BySession, "A output=120 responses=2")
	})
}

func TestSubagentsAreFoundAnywhere(t *testing.T) {
	h, nested := newHome(t), strings.TrimSpace(lines(line{id: "n", out: 7}))
	h.write(fileA, lines(line{}), `{"type":"progress","sessionId":"A","data":{"message":`+nested+`,"normalizedMessages":[`+nested+"]}}\n")
	h.write("projects/p/A/subagents/workflows/w/agent-2.jsonl", lines(line{more: sidechain}, line{id: "w", out: 20, more: sidechain}))
	h.expect(history.BySession, "A output=27 prompts=1")
	h.write("projects/p/agent-1.jsonl", nested)
	h.expect(history.BySession, "A output=27 responses=2")
}

func TestHistoryOutlivesRewritesMovesAndCleanup(t *testing.T) {
	h := newHome(t)
	first, second := lines(line{}, line{id: "m", out: 900}), lines(line{id: "n", out: 100})
	h.write(fileA, first)
	h.history()
	h.write(fileA, second, first)
	h.expect(history.ByDay, "2026-11-10 output=1000 prompts=1")
	h.must(os.Rename(filepath.Join(h.dir, "projects/p"), filepath.Join(h.dir, "projects/q")))
	h.expect(history.ByDay, "2026-11-10 output=1000 prompts=1")
	h.must(os.RemoveAll(filepath.Join(h.dir, "projects")))
	h.expect(history.ByDay, "2026-11-10 output=1000 prompts=1")
}

func TestDamageIsReportedOnce(t *testing.T) {
	h := newHome(t)
	huge := `{"type":"user","uuid":"big","message":{"content":[{"type":"tool_result","content":"` + strings.Repeat("x", 20<<20) + "\"}]}}\n"
	content := "\x00\x00" + lines(line{id: "m", out: 1}) + huge + lines(line{id: "cut", out: 50})[:90] + lines(line{id: "n", out: 2})
	h.write(fileA, content)
	h.expect(history.ByDay, "2026-11-10 output=3 prompts=0")
	if w := h.report.Warnings; len(w) != 1 || !strings.Contains(w[0], "A.jsonl: skipped 2 damaged lines") {
		t.Errorf("warnings: %q", w)
	}
	h.write(fileA, content, lines(line{id: "o", out: 4}))
	if h.expect(history.ByDay, "2026-11-10 output=7"); len(h.report.Warnings) > 0 {
		t.Errorf("warned again: %q", h.report.Warnings)
	}
}

func TestActiveTime(t *testing.T) {
	h := newHome(t)
	h.write(fileA, lines(line{at: "10T23:50:00"}, line{id: "a", at: "10T23:58:00"}, line{id: "b", at: "11T00:03:00"}, line{id: "c", at: "11T00:20:00"}))
	h.write(fileB, lines(line{session: "B", at: "10T23:48:00"}, line{session: "B", id: "d", at: "10T23:55:00"}))
	h.expect(history.ByDay, "2026-11-10 active_minutes=12 sessions=2", "2026-11-11 active_minutes=3 sessions=1")
	h.expect(history.BySession, "A active_minutes=13", "B active_minutes=7")
	h.idle = 20 * time.Minute
	h.zone = time.FixedZone("", 5*3600+45*60)
	h.expect(history.ByDay, "2026-11-11 active_minutes=32 responses=4")
}

func TestStatsCacheOnlyStandsIn(t *testing.T) {
	cache := func(version int, days map[string]int) string {
		var rows []string
		for _, day := range slices.Sorted(maps.Keys(days)) {
			rows = append(rows, fmt.Sprintf(`{"date":"2026-11-%s","tokensByModel":{"claude-opus-5":%d}}`, day, days[day]))
		}
		return fmt.Sprintf(`{"dailyModelTokensVersion":%d,"modelUsage":{"claude-opus-5":{"cacheReadInputTokens":1000}},"dailyModelTokens":[%s]}`,
			version, strings.Join(rows, ","))
	}
	h := newHome(t)
	h.zone = time.FixedZone("", -8*3600)
	h.write(fileA, lines(line{id: "m", out: 10, at: "11T02:00:00"}))
	h.write("stats-cache.json", cache(0, map[string]int{"01": 40_000, "10": 5, "11": 10}))
	h.expect(history.ByDay, "2026-11-01 tokens=40000 cost_usd=1 source=stats-cache", "2026-11-10 tokens=10 source=transcripts")
	h.expect(history.ByMonth, "2026-11 tokens=40010 source=mixed")
	h.write("stats-cache.json", cache(6, map[string]int{"02": 2_000_000}))
	h.expect(history.ByDay, "2026-11-01 tokens=40000", "2026-11-02 cost_usd=1", "2026-11-10")
	h.write("stats-cache.json", cache(6, map[string]int{"02": 7}))
	h.expect(history.ByDay, "2026-11-01", "2026-11-02 tokens=2000000", "2026-11-10")
	h.write("stats-cache.json", cache(6, nil)[:30])
	if h.expect(history.ByMonth, "2026-11 tokens=2040010"); len(h.report.Warnings) != 1 {
		t.Errorf("a cut-off cache gave warnings %q", h.report.Warnings)
	}
}

func TestProjectsComeFromTheDirectory(t *testing.T) {
	h := newHome(t)
	for i, dir := range []string{"/gone/a-b", "/gone/a_b", `D:\src\Till`, "d:/src/till/", "/gone/shop", "/gone/shop/.worktrees/x", "/gone/shop-worktrees/y/lib"} {
		id := fmt.Sprint("S", i)
		h.write("projects/p/"+id+".jsonl", lines(line{session: id, cwd: dir}, line{session: id, id: id, cwd: dir + "/lib"}))
	}
	h.expect(history.ByProject, "Till sessions=2", "a-b sessions=1", "a_b sessions=1", "shop sessions=3")
}

func TestTitles(t *testing.T) {
	h := newHome(t)
	h.write(fileA, lines(line{uuid: "leaf"}))
	h.write(fileB, `{"type":"summary","summary":"Sorting","leafUuid":"leaf"}`+"\n", `{"type":"custom-title","customTitle":"Mine","sessionId":"B"}`+"\n",
		lines(line{session: "B"}), `{"type":"ai-title","aiTitle":"Generated","sessionId":"B"}`+"\n")
	if all := h.history().ByID; all["A"].Title != "Sorting" || all["B"].Title != "Mine" || all["B"].Parent != "" {
		t.Errorf("got %+v and %+v", all["A"].Tally, all["B"].Tally)
	}
}

func TestARelaysCallIDsMayRecur(t *testing.T) {
	h := newHome(t)
	call := func(id string) string {
		return strings.Replace(lines(line{id: id}), `"stop_reason"`, `"content":[{"type":"tool_use","id":"call_0","name":"Read","input":{}}],"stop_reason"`, 1)
	}
	h.write(fileA, call("m"), call("n"))
	h.expect(history.ByDay, "2026-11-10 tool_calls=2")
}

func TestTypingDuringATurnIsAPromptAndNoActivity(t *testing.T) {
	h := newHome(t)
	h.write(fileA, lines(line{}, line{id: "m", at: "10T12:01:00"}),
		`{"type":"attachment","uuid":"q","sessionId":"A","timestamp":"2026-11-10T12:09:00.000Z","attachment":{"type":"queued_command","prompt":"And the tax"}}`+"\n")
	h.expect(history.ByDay, "2026-11-10 prompts=2 active_minutes=1")
}

func TestAMarkedCopyGoesToItsParentThoughItCameFirst(t *testing.T) {
	h := newHome(t)
	h.write(fileA, lines(line{uuid: "r", id: "m", out: 100, more: `,"forkedFrom":{"sessionId":"B"}`}))
	h.history()
	h.write(fileB, lines(line{uuid: "r", session: "B", id: "m", out: 100}, line{session: "B", id: "n", out: 1}))
	h.expect(history.BySession, "B output=101")
}
