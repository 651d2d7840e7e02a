package transcript

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/sources/sessionlog"
)

func user(uuid, content, more string) string {
	return fmt.Sprintf(`{"type":"user","uuid":%q,"sessionId":"s","timestamp":"2026-11-10T12:00:00.000Z","message":{"content":%s}%s}`, uuid, content, more)
}

func reply(uuid string) string {
	return fmt.Sprintf(`{"type":"assistant","uuid":%q,"sessionId":"s","message":{"id":"m%[1]s","model":"x","content":[{"type":"text","text":"if (a) {"}],"usage":{"output_tokens":7}}}`, uuid)
}

func save(t testing.TB, path, content string) string {
	t.Helper()
	if path == "" {
		path = filepath.Join(t.TempDir(), "s.jsonl")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readAll(t testing.TB, path string, from sessionlog.Cursor) (records []sessionlog.Record, next sessionlog.Cursor, damaged int) {
	t.Helper()
	r, err := Open(UnitAt(path), from)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for r.Next() {
		records = append(records, *r.Record())
	}
	if r.Err() != nil {
		t.Fatal(r.Err())
	}
	return records, r.Cursor(), r.Damaged()
}

func uuids(records []sessionlog.Record) string {
	var all []string
	for _, r := range records {
		all = append(all, r.UUID)
	}
	return strings.Join(all, " ")
}

func TestEveryWholeRecordIsRecovered(t *testing.T) {
	a, b, c := reply("a"), reply("b"), reply("c")
	for name, test := range map[string]struct {
		content, want string
		damaged       int
	}{
		"empty":                  {"", "", 0},
		"BOM and CRLF":           {"\ufeff" + a + "\r\n\r\n" + b + "\r\n", "a b", 0},
		"no final newline":       {a + "\n" + b, "a b", 0},
		"half-written last line": {a + "\n" + b[:50], "a", 0},
		"two on a line":          {a + b + "\n", "a b", 0},
		"NUL run":                {strings.Repeat("\x00", 300) + a + "\n", "a", 1},
		"whole between halves":   {a[:40] + b + c[:70] + "\n", "b", 1},
		"not an object":          {"[1]\nnull\nwords\n" + a + "\n", "a", 3},
		"spaces after colons":    {strings.ReplaceAll(a, `":`, `": `) + "\n", "a", 0},
		"nulls":                  {`{"type":"assistant","uuid":"n","message":null,"timestamp":null,"cwd":null}` + "\n", "n", 0},
		"unknown types":          {`{"type":"api-request-blob","message":{"role":"user","content":"x"}}` + "\n", "", 0},
		"deep nesting":           {strings.Repeat(`{"a":`, 100_000) + "\n" + a + "\n", "a", 1},
	} {
		t.Run(name, func(t *testing.T) {
			records, _, damaged := readAll(t, save(t, "", test.content), sessionlog.Cursor{})
			if got := uuids(records); got != test.want || damaged != test.damaged {
				t.Errorf("got %q with %d damaged, want %q with %d", got, damaged, test.want, test.damaged)
			}
		})
	}
}

func TestAWholeRecordFollowsAHalfCutAnywhere(t *testing.T) {
	a, b, path := reply("a"), reply("b"), save(t, "", "")
	for cut := 1; cut < len(a); cut++ {
		records, _, damaged := readAll(t, save(t, path, a[:cut]+b+"\n"), sessionlog.Cursor{})
		if uuids(records) != "b" || damaged != 1 {
			t.Fatalf("after %q: got %q with %d damaged", a[:cut], uuids(records), damaged)
		}
	}
}

func TestCursorGoesOnOnlyInTheSameContent(t *testing.T) {
	a, b, c := reply("a")+"\n", reply("b")+"\n", reply("c")+"\n"
	for name, test := range map[string]struct{ first, second, want string }{
		"appended":         {a, a + b, "b"},
		"line completed":   {a + b[:30], a + b, "b"},
		"newline added":    {a + strings.TrimSpace(b), a + b + c, "c"},
		"truncated":        {a + b, c, "c"},
		"rewritten larger": {a, b + c, "b c"},
	} {
		t.Run(name, func(t *testing.T) {
			path := save(t, "", test.first)
			_, cursor, _ := readAll(t, path, sessionlog.Cursor{})
			if records, _, damaged := readAll(t, save(t, path, test.second), cursor); uuids(records) != test.want || damaged > 0 {
				t.Errorf("got %q with %d damaged, want %q", uuids(records), damaged, test.want)
			}
		})
	}
}

func TestOnlyWhatAPersonTypedIsAPrompt(t *testing.T) {
	for _, test := range []struct {
		content, more string
		kind          sessionlog.Kind
		text          string
	}{
		{`"Fix it"`, "", sessionlog.Prompt, "Fix it"},
		{`"<task-notification> is a tag"`, `,"promptSource":"typed"`, sessionlog.Prompt, "<task-notification> is a tag"},
		{`[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"Why?"}]`, "", sessionlog.Prompt, "Why?"},
		{`[{"type":"image","source":{"data":"AAAA"}}]`, "", sessionlog.Prompt, "[image]"},
		{`"<system-reminder>x</system-reminder>"`, "", sessionlog.Injected, ""},
		{`"Expanded"`, `,"isMeta":true`, sessionlog.Injected, ""},
		{`"List callers"`, `,"isSidechain":true`, sessionlog.Injected, ""},
		{`"<local-command-stdout>ok</local-command-stdout>"`, "", sessionlog.Injected, ""},
		{`"<task-notification>done</task-notification>"`, "", sessionlog.Notification, ""},
		{`"Wake up"`, `,"origin":{"kind":"scheduler"}`, sessionlog.Notification, ""},
		{`"[Request interrupted by user for tool use]"`, "", sessionlog.Interrupt, ""},
		{`"<command-message>m</command-message><command-args>a b</command-args><command-name>/x</command-name>"`, "", sessionlog.Command, "a b"},
		{`"<bash-input>ls</bash-input>"`, "", sessionlog.Shell, "ls"},
		{`"Summary"`, `,"isCompactSummary":true`, sessionlog.Compaction, "Summary"},
	} {
		records, _, _ := readAll(t, save(t, "", user("u", test.content, test.more)), sessionlog.Cursor{})
		if len(records) != 1 || records[0].Kind != test.kind || records[0].Text != test.text {
			t.Errorf("%s%s: got %+v", test.content, test.more, records)
		}
	}
}

func TestAQueuedPromptIsFoundAcrossTwoReads(t *testing.T) {
	enqueue := `{"type":"queue-operation","operation":"enqueue","sessionId":"s","content":"check again"}` + "\n"
	for ending, want := range map[string]int{`"operation":"remove"`: 1, `"operation":"dequeue"`: 0, `"operation":"remove","content":"check again"`: 0} {
		path := save(t, "", enqueue)
		_, cursor, _ := readAll(t, path, sessionlog.Cursor{})
		records, _, _ := readAll(t, save(t, path, enqueue+`{"type":"queue-operation",`+ending+"}\n"), cursor)
		if len(records) != want || want == 1 && (records[0].Kind != sessionlog.QueuedPrompt || records[0].Text != "check again") {
			t.Errorf("%s: got %+v", ending, records)
		}
	}
}

func TestUsageIsReadWhateverItsSpelling(t *testing.T) {
	line := `{"type":"assistant","uuid":"a","timestamp":1794312000000,"requestId":"r","message":{"model":"m","stop_reason":"end_turn","usage":{` +
		`"input_tokens":"12","output_tokens":3.0,"cache_read_input_tokens":-1,"cache_creation_input_tokens":100,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":80},"speed":"fast","inference_geo":"us","server_tool_use":{"web_search_requests":2}}}}`
	records, _, _ := readAll(t, save(t, "", line), sessionlog.Cursor{})
	want := sessionlog.Usage{ID: "r", Request: "r", Model: "m", Finished: true, Fast: true, US: true, Input: 12, Output: 3, CacheWrite5m: 20, CacheWrite1h: 80, WebSearches: 2}
	if !slices.Equal(records[0].Usage, []sessionlog.Usage{want}) || !records[0].At.Equal(time.Date(2026, 11, 10, 12, 0, 0, 0, time.UTC)) {
		t.Errorf("got %+v", records[0])
	}
}

func TestFlatForm(t *testing.T) {
	records, _, _ := readAll(t, save(t, "", `{"role":"user","content":"Deploy","timestamp":"2026-02-13T15:30:00"}
{"role":"tool_use","tool":"Bash","parameters":{"command":"make"}}
{"role":"tool_use","tool":"Bash","parameters":{"command":"make"}}
{"role":"tool_result","content":"built"}`), sessionlog.Cursor{})
	if len(records) != 4 || records[0].Kind != sessionlog.Prompt || records[1].Calls[0].Command != "make" || records[1].UUID == records[2].UUID ||
		!reflect.DeepEqual(records[3].Results, []sessionlog.Result{{Output: "built"}}) || records[3].At.Hour() != 15 {
		t.Errorf("got %+v", records)
	}
}

func TestListFollowsLinksOnce(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	for _, name := range []string{"p/a.jsonl", "p/a/subagents/workflows/w/agent-1.jsonl", "p/a/subagents/agent-1.meta.json"} {
		save(t, filepath.Join(elsewhere, name), "")
	}
	if os.Symlink(elsewhere, filepath.Join(home, "projects")) != nil || os.Symlink(elsewhere, filepath.Join(elsewhere, "loop")) != nil {
		t.Skip("no symbolic links here")
	}
	if _, err := os.Readlink(filepath.Join(home, "projects")); err != nil {
		t.Skip("Wine reports success and makes no link:", err)
	}
	if files, err := List(home); err != nil || len(files) != 2 {
		t.Errorf("got %v, %v", files, err)
	}
}

// FuzzReader checks that no bytes before a line can hide it or break the cursor.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{reply("a"), user("u", `[{"type":"tool_result","content":null}]`, `,"toolUseResult":{"answers":{"q":1}}`),
		`{"type":"progress","data":{"message":` + reply("n") + `}}`, `{"role":"tool_use"}`, reply("a")[:60] + reply("b"),
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"x"}}`, `{"type":"summary","summary":"\ud83d"}`} {
		f.Add([]byte(seed))
	}
	path := save(f, "", "")
	f.Fuzz(func(t *testing.T, data []byte) {
		content := string(bytes.Clone(data)) + "\n" + user("last", `"Hello"`, "") + "\n"
		records, cursor, _ := readAll(t, save(t, path, content), sessionlog.Cursor{})
		if len(records) == 0 || records[len(records)-1].UUID != "last" || cursor.Offset != int64(len(content)) {
			t.Fatalf("got %q up to %d of %d", uuids(records), cursor.Offset, len(content))
		}
	})
}
