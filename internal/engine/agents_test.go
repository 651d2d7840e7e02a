package engine_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
)

const allAgents = "agents = ['codex', 'opencode', 'gemini', 'pi']\n"

func (d *desk) saveInHome(name, text string) string {
	file := filepath.Join(d.root, "home", filepath.FromSlash(name))
	d.must(os.MkdirAll(filepath.Dir(file), 0o700))
	d.must(os.WriteFile(file, []byte(text), 0o600))
	return file
}

// counted gives sessions, prompts, and the tokens of input, cache reads, cache writes and output.
func (d *desk) counted() (string, []string) {
	h, log, err := historyOf(d.Context(), d.engine())
	d.must(cmp.Or(append(log.Problems, err)...))
	f := h.Over(calendar.Always).Total()
	return fmt.Sprint(f.Sessions, f.Prompts, f.Input, f.CacheRead, f.CacheWrite, f.Output), log.Warnings
}

// lines joins JSON lines, in which ' stands for " and @N for the time N seconds into a morning.
func lines(all ...string) string {
	text := strings.ReplaceAll(strings.Join(all, "\n"), "'", `"`) + "\n"
	for second := 59; second >= 0; second-- {
		text = strings.ReplaceAll(text, fmt.Sprint("@", second), march(10, 9).Add(time.Duration(second)*time.Second).Format(`"2006-01-02T15:04:05.000Z"`))
	}
	return text
}

func TestEachAgentsCountingRules(t *testing.T) {
	t.Parallel()
	const older, thread, newer = "019cd000-0000-7000-8000-00000000000a", "019cd111-0000-7000-8000-00000000000b", "019cd222-0000-7000-8000-00000000000c"
	meta := func(id, more string) string {
		return "{'timestamp':@0,'type':'session_meta','payload':{'id':'" + id + "','cwd':'/work/shop'" + more + "}}"
	}
	context := func(turn string) string {
		return "{'timestamp':@1,'type':'turn_context','payload':{'model':'gpt-5.5','turn_id':'" + turn + "'}}"
	}
	const ask, figures = "{'timestamp':@2,'type':'event_msg','payload':{'type':'user_message','message':'Fix it'}}", "{'input_tokens':100,'cached_input_tokens':60,'cache_write_input_tokens':10,'output_tokens':7}"
	count := func(second, total int) string {
		return fmt.Sprintf("{'timestamp':@%d,'type':'event_msg','payload':{'type':'token_count','info':{'last_token_usage':%s,'total_token_usage':{'input_tokens':%d}}}}", second, figures, total)
	}
	const record = "{'timestamp':@3,'type':'token_usage_record','payload':{'response_id':'r1','usage':" + figures + "}}"
	rollout, plain := ".codex/sessions/rollout-"+thread+".jsonl", lines(meta(thread, ""), context(thread), ask, count(3, 100))
	packer, _ := zstd.NewWriter(nil)

	const chat, typed = "{'sessionId':'g1','projectHash':'x','startTime':@0", "{'id':'u','timestamp':@1,'type':'user','content':'Fix it'}"
	const answer = "{'id':'a','timestamp':@2,'type':'gemini','model':'gemini-3.5-flash','content':'Done','tokens':{'input':100,'cached':60,'output':7,'thoughts':2,'tool':1}}"

	const piAsk = "{'type':'message','id':'a','timestamp':@1,'message':{'role':'user','content':'Fix it'}}"
	const piUsage = "'usage':{'input':30,'cacheRead':60,'cacheWrite':10,'output':7}"
	const piAnswer = "{'type':'message','id':'b','timestamp':@2,'message':{'role':'assistant','model':'gpt-5.5'," + piUsage + "}}"

	stored := func(version, tokens string) map[string]string {
		return map[string]string{".local/share/opencode/storage/session/p/ses_1.json": lines("{'directory':'/work/shop','version':'" + version + "','time':{'created':1773133200000}}"),
			".local/share/opencode/storage/message/ses_1/m.json": lines("{'role':'assistant','modelID':'gpt-5.5','time':{'created':1773133201000},'tokens':{'input':30,'output':7,'reasoning':2" + tokens + "}}")}
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"Codex repeats an event":            {map[string]string{rollout: plain + lines(count(4, 100))}, "1 1 30 60 10 7"},
		"Codex restarts its total":          {map[string]string{rollout: plain + lines(count(4, 200), count(5, 100))}, "1 1 90 180 30 21"},
		"Codex has a record and an event":   {map[string]string{rollout: lines(meta(thread, ""), context(thread), ask, record, count(4, 100), record)}, "1 1 30 60 10 7"},
		"Codex archives and compresses":     {map[string]string{rollout: plain, ".codex/archived_sessions/rollout-" + thread + ".jsonl.zst": string(packer.EncodeAll([]byte(plain), nil))}, "1 1 30 60 10 7"},
		"Codex has only a compressed file":  {map[string]string{rollout + ".zst": string(packer.EncodeAll([]byte(plain), nil))}, "1 1 30 60 10 7"},
		"a Codex fork starts with a copy":   {map[string]string{rollout: lines(meta(thread, ",'forked_from_id':'"+older+"'"), context(older), ask, count(3, 100), context(newer), count(5, 200))}, "1 0 30 60 10 7"},
		"a Codex subagent is its parent's":  {map[string]string{rollout: plain, ".codex/sessions/rollout-" + newer + ".jsonl": lines(meta(newer, ",'parent_thread_id':'"+thread+"'"), context(newer), ask, count(6, 100))}, "1 1 60 120 20 14"},
		"Gemini writes again, then removes": {map[string]string{".gemini/tmp/p/chats/session-1.jsonl": lines(chat+"}", typed, answer, answer, "{'$patch':{'removeIds':['a','u']}}")}, "1 1 41 60 0 9"},
		"Gemini converts an old file": {map[string]string{".gemini/tmp/p/chats/session-1.jsonl": lines(chat+"}", typed, answer),
			".gemini/tmp/old/chats/session-1.json": lines(chat + ",'messages':[" + typed + "," + answer + ",{'id':'c','type':'user','content':'<session_context>x'}]}")}, "1 1 41 60 0 9"},
		"a pi fork compacts": {map[string]string{".pi/agent/sessions/p/1_one.jsonl": lines("{'type':'session','id':'one','timestamp':@0,'cwd':'/work/shop'}", piAsk, piAnswer),
			".pi/agent/sessions/p/2_two.jsonl": lines("{'type':'session','id':'two','timestamp':@9,'cwd':'/work/shop','parentSession':'/x/1_one.jsonl'}", piAsk, piAnswer,
				"{'type':'compaction','id':'c','timestamp':@10,'summary':'So far',"+piUsage+"}")}, "2 1 60 120 20 14"},
		"old OpenCode has reasoning in output": {stored("1.1.65", ""), "1 0 30 0 0 7"},
		"new OpenCode has it apart":            {stored("1.19.5", ""), "1 0 30 0 0 9"},
		"OpenCode's total decides":             {stored("1.19.5", ",'total':37"), "1 0 30 0 0 7"},
	} {
		for _, grows := range []bool{false, true} {
			d := newDesk(t)
			d.settings = allAgents
			for _, file := range slices.Sorted(maps.Keys(c.files)) {
				for at, r := range c.files[file] {
					if grows && r == '\n' && strings.HasSuffix(file, ".jsonl") {
						d.saveInHome(file, c.files[file][:at+1])
						d.counted()
					}
				}
				d.saveInHome(file, c.files[file])
			}
			if got, warnings := d.counted(); got != c.want || len(warnings) > 0 {
				t.Errorf("%s (line by line: %v): got %s, want %s; %q", name, grows, got, c.want, warnings)
			}
		}
	}
}

func TestOpenCodesDatabaseIsReadLiveAndCopiesCountOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = allAgents
	db, err := sql.Open("sqlite", d.saveInHome(".local/share/opencode/opencode.db", ""))
	d.must(err)
	defer db.Close()
	run := func(statements string) {
		_, err := db.Exec(strings.ReplaceAll(statements, "@", "177313320"))
		d.must(err)
	}
	const session = "(id, parent_id, directory, title, version, time_created, time_updated);"
	const answer = `'{"role":"assistant","modelID":"gpt-5.5","time":{"created":@1000},"tokens":{"input":30,"output":7,"cache":{"read":60,"write":10}}}'`
	run(`PRAGMA journal_mode = WAL; CREATE TABLE session` + session + `CREATE TABLE message(id, session_id, time_created, time_updated, data);
		CREATE TABLE part(id, message_id, time_updated, data); CREATE TABLE credential(key); INSERT INTO credential VALUES ('hunter2-login');
		INSERT INTO session VALUES ('ses_1', NULL, '/work/shop', 'Basket', '1.19.5', @0000, @0000), ('ses_2', NULL, '/work/shop', 'Basket (fork #1)', '1.19.5', @5000, @5000);
		INSERT INTO message VALUES ('m1', 'ses_1', @1000, @1000, ` + answer + `), ('m2', 'ses_2', @1000, @5000, ` + answer + `)`)
	if got, _ := d.counted(); got != "1 0 30 60 10 7" {
		t.Errorf("with a fork: %s", got)
	}
	run(`CREATE TABLE session_v2` + session + `CREATE TABLE session_message(id, session_id, type, time_created, time_updated, data);
		INSERT INTO session_v2 SELECT * FROM session; INSERT INTO session_message SELECT id, session_id, 'assistant', time_created, time_updated, data FROM message;
		INSERT INTO session_message VALUES ('m3', 'ses_1', 'compaction', @7000, @7000, '{"model":{"id":"gpt-5.5"},"time":{"created":@7000},"tokens":{"input":5,"output":1}}')`)
	if got, _ := d.counted(); got != "1 0 35 60 10 8" {
		t.Errorf("after an upgrade: %s", got)
	}
	d.wantNoTrace("hunter2-login")
	run(`CREATE TABLE session_v3` + session + `INSERT INTO session_v3 (version) VALUES ('3.0.1')`)
	if _, warnings := d.counted(); !strings.Contains(strings.Join(warnings, ""), "OpenCode 3.0.1 wrote a format") {
		t.Errorf("got %q", warnings)
	}
}

func TestCodexSessionsOfOneMinuteGetAllThatClaudesDo(t *testing.T) {
	t.Parallel()
	const start = "019cd111-0000-7000-8000-0000"
	d := newDesk(t)
	for end, project := range map[string]string{"aaaa1111": "shop", "bbbb2222": "garden"} {
		file, text := sample.NewCodex(start+end, "/work/"+project, "gpt-5.5", march(10, 9)).Prompt("Please repair the "+project).Write("a.py", "pass\n").Commit("Repair " + project).Close("Done.").File()
		d.saveInHome(".codex/"+file, string(text))
	}
	d.save(shopSession())
	d.sync()
	d.wantCount(dayLog, "Codex", 0)
	d.settings = "agents = ['claude', 'codex']"
	d.sync()
	d.wantIn(dayLog, "· Repair shop (Codex)\n", "^vs-aaaa1111", "^vs-bbbb2222", "claude_sessions: 3", "Created `a.py`")
	d.wantIn(d.find("/sessions/", "aaaa1111"), `claude_agent: "codex"`, "codex resume "+start+"aaaa1111")
	d.wantIn(folder+"Dashboard.md", "| Codex | 2 |")
	d.replace(dayLog, d.line(dayLog, "- Repair garden"), "- My own words")
	if told, _ := d.ask(); !strings.Contains(told, "garden:\n- My own words\n") {
		t.Errorf("got\n%s", told)
	}
	d.write(folder+"Dashboard.md", d.read(folder+"Dashboard.md")+"\nSee the session aaaa1111.\n")
	warnings := strings.Join(d.forget(forget.Target{Session: "aaaa1111"}).Warnings, "\n")
	if !strings.Contains(warnings, "Dashboard.md still refers") || strings.Contains(warnings, "bbbb2222") {
		t.Errorf("got %q", warnings)
	}
	d.wantNoTrace("Repair shop")
}

func TestACountThatIsNoNumberIsNoSilentZero(t *testing.T) {
	t.Parallel()
	for input, warns := range map[string]bool{"{'text':5}": true, "'many'": true, "'5'": false, "null": false} {
		d := newDesk(t)
		d.settings = allAgents
		d.saveInHome(".gemini/tmp/p/chats/session-1.jsonl", lines("{'sessionId':'g1','startTime':@0}",
			"{'id':'a','timestamp':@2,'type':'gemini','model':'gemini-3.5-flash','content':'Done','tokens':{'input':"+input+",'output':7}}"))
		if _, warnings := d.counted(); strings.Contains(strings.Join(warnings, ""), "Gemini CLI") != warns {
			t.Errorf("for %s: got %q", input, warnings)
		}
	}
}
