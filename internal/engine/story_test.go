package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/query"
	"vaultsync/internal/report/timesheet"
)

// A script collects the lines of one session. In their formats, ' stands for " and @ for the time.
type script struct {
	*desk
	at    time.Time
	lines []string
	asked int // the index of the latest prompt
	leaf  string
	back  string // the leaf before that prompt
}

func (s *script) line(format string, args ...any) string {
	return strings.NewReplacer("'", `"`, "@", s.at.Format(`"2006-01-02T15:04:05.000Z"`), "%ms", fmt.Sprint(s.at.UnixMilli())).Replace(
		fmt.Sprintf(strings.ReplaceAll(format, "%ms", "%%ms"), args...))
}

func (s *script) add(format string, args ...any) { s.lines = append(s.lines, s.line(format, args...)) }

// chain adds a line whose format starts with verbs for its id and its parent's.
func (s *script) chain(format string, args ...any) {
	id := fmt.Sprint("line", len(s.lines))
	s.add(format, append([]any{id, s.leaf}, args...)...)
	s.leaf = id
}

func (s *script) text() string { return strings.Join(s.lines, "\n") + "\n" }

// A player writes a story as one agent would. What the agent does not have is nil.
type player struct {
	wrapped, timer               string // formats for the words
	ask, say, plan, tick         func(text string)
	subagent, rewind, save, copy func()
}

func playClaude(s *script) player {
	const head = "{'uuid':%q,'parentUuid':%q,'sessionId':'" + firstID + "','cwd':'/work/shop','entrypoint':'sdk-ts','timestamp':@,"
	respond := func(more, block string) {
		s.chain(head+more+"'type':'assistant','message':{'id':'m%d','model':'claude-sonnet-4-5','usage':{'input_tokens':100},'content':[%s]}}", len(s.lines), block)
	}
	user := func(more string) func(string) {
		return func(text string) { s.chain(head+more+"'type':'user','message':{'content':%q}}", text) }
	}
	return player{
		wrapped: "%s\n\n<linked_content path=\"Shop/Totals.md\" />", ask: user(""), tick: user("'isMeta':true,'scheduledTaskId':'1',"),
		say: func(text string) { respond("", fmt.Sprintf("{'type':'text','text':%q}", text)) },
		plan: func(text string) {
			s.chain(head+"'type':'assistant','message':{'content':[{'type':'tool_use','id':'toolu_1','name':'ExitPlanMode','input':{'plan':%q}}]}}", text)
			s.chain(head + "'type':'user','message':{'content':[{'type':'tool_result','tool_use_id':'toolu_1'}]}}")
		},
		subagent: func() { respond("'isSidechain':true,", "") },
		rewind:   func() { s.leaf = s.back },
		save:     func() { s.saveInHome(".claude/projects/shop/"+firstID+".jsonl", s.text()) },
		copy: func() {
			s.saveInHome(".claude/projects/shop/"+forkID+".jsonl", strings.ReplaceAll(s.text(), firstID, forkID))
		},
	}
}

func playCodex(s *script) player {
	const (
		meta  = "{'timestamp':@,'type':'session_meta','payload':{'cwd':'/work/shop','id':%q%s}}"
		event = "{'timestamp':@,'type':'event_msg','payload':{'type':"
		spend = "{'timestamp':@,'type':'token_usage_record','payload':{'response_id':'r%ms','model':'gpt-5.5','usage':{'input_tokens':100}}}"
	)
	s.add(meta, "main", "")
	return player{
		wrapped: "# Context from my IDE setup:\n\n## Active file: total.py\n\n## My request:\n%s",
		timer:   "<heartbeat>\n<instructions>\n%s\n</instructions>\n</heartbeat>",
		ask:     func(text string) { s.add(event+"'user_message','message':%q}}", text) },
		say:     func(text string) { s.add(spend); s.add(event+"'agent_message','message':%q}}", text) },
		plan:    func(text string) { s.add(event+"'item_completed','item':{'type':'Plan','id':'p','text':%q}}}", text) },
		subagent: func() {
			s.saveInHome(".codex/sessions/rollout-child.jsonl", s.line(meta+"\n"+spend+"\n", "child", ",'parent_thread_id':'main'"))
		},
		rewind: func() { s.add(event + "'thread_rolled_back','num_turns':1}}") },
		save:   func() { s.saveInHome(".codex/sessions/rollout-main.jsonl", s.text()) },
		copy: func() {
			s.saveInHome(".codex/sessions/rollout-import.jsonl", s.line(meta+"\n"+event+"'task_started','turn_id':'external-import-turn-1'}}\n"+
				event+"'user_message','message':'Old words'}}\n"+event+"'task_complete','last_agent_message':'Done'}}\n", "import", ""))
		},
	}
}

func playGemini(s *script) player {
	const respond = "{'id':'m%ms','timestamp':@,'type':'gemini','model':'gemini-3.5-flash','tokens':{'input':100},'content':%q}"
	s.add("{'sessionId':'main','startTime':@}")
	s.saveInHome(".gemini/tmp/shop/.project_root", "/work/shop")
	return player{
		wrapped: "%s\n--- Content from referenced files ---\ndef total(): pass",
		ask:     func(text string) { s.add("{'id':'u%d','timestamp':@,'type':'user','content':%q}", len(s.lines), text) },
		say:     func(text string) { s.add(respond, text) },
		plan: func(text string) {
			s.add("{'id':'p','timestamp':@,'type':'gemini','toolCalls':[{'id':'1','name':'write_file','status':'success','args':"+
				"{'file_path':'/home/.gemini/tmp/shop/plans/a.md','content':%q}},{'id':'2','name':'exit_plan_mode','status':'success'}]}", text)
		},
		subagent: func() {
			s.saveInHome(".gemini/tmp/shop/chats/main/child.jsonl", s.line("{'sessionId':'child'}\n"+respond+"\n", "Sound."))
		},
		rewind: func() { s.add("{'$rewindTo':'u%d'}", s.asked) },
		save:   func() { s.saveInHome(".gemini/tmp/shop/chats/session-main.jsonl", s.text()) },
		copy:   func() { s.saveInHome(".gemini/tmp/shop/chats/session-upgraded.jsonl", s.text()) },
	}
}

func playPi(s *script) player {
	const (
		name    = ".pi/agent/sessions/shop/2026-03-10T09-00-00-000Z_main"
		header  = "{'type':'session','timestamp':@,'cwd':'/work/shop','id':%q%s}"
		head    = "{'id':%q,'parentId':%q,'timestamp':@,"
		respond = head + "'type':'message','message':{'role':'assistant','model':'gpt-5.5','usage':{'input':100},'content':%q}}"
	)
	s.add(header, "main", "")
	return player{
		wrapped: "<skill name=\"tidy\" location=\"/skills/tidy/SKILL.md\">\nKeep it short.\n</skill>\n\n%s",
		ask:     func(text string) { s.chain(head+"'type':'message','message':{'role':'user','content':%q}}", text) },
		tick:    func(text string) { s.chain(head+"'type':'custom_message','customType':'timer','content':%q}", text) },
		say:     func(text string) { s.chain(respond, text) },
		subagent: func() { // The tool's result repeats what the child's file has.
			s.saveInHome(name+"/a1/run-0/session.jsonl", s.line(header+"\n"+respond+"\n", "child", "", "c", "", "Sound."))
			s.chain(head + "'type':'message','message':{'role':'toolResult','toolName':'subagent','usage':{'input':100}}}")
		},
		rewind: func() { s.leaf = s.back; s.chain(head + "'type':'branch_summary'}") },
		save:   func() { s.saveInHome(name+".jsonl", s.text()) },
		copy: func() {
			s.saveInHome(name+"fork.jsonl", s.line(header+"\n", "mainfork", ",'parentSession':'/0_main.jsonl'")+strings.Join(s.lines[1:], "\n")+"\n")
		},
	}
}

const openCodeStorage = ".local/share/opencode/storage/"

func playOpenCode(s *script) player {
	const respond = "{'role':'assistant','modelID':'gpt-5.5','time':{'created':%ms},'finish':'stop','tokens':{'input':100},'text':%q}"
	write := func(id, session string, messages []string) {
		s.saveInHome(openCodeStorage+"session/p/"+id+".json", session)
		s.must(os.RemoveAll(filepath.Join(s.root, "home", openCodeStorage, "message", id)))
		for i, message := range messages {
			if message != "" {
				s.saveInHome(fmt.Sprintf("%smessage/%s/%s%02d.json", openCodeStorage, id, id, i), message)
			}
		}
	}
	const session = "{'directory':'/work/shop','time':{'created':%ms}%s}"
	main := s.line(session, "")
	return player{
		wrapped: "<current_note>\nShop/Totals.md\n</current_note>\n\n%s",
		timer:   "<system-reminder>%s</system-reminder>\n<!-- OMO_INTERNAL_INITIATOR -->",
		ask:     func(text string) { s.add("{'role':'user','time':{'created':%ms},'text':%q}", text) },
		say:     func(text string) { s.add(respond, text) },
		subagent: func() {
			write("child", s.line(session, ",'parentID':'main'"), []string{s.line(respond, "Sound.")})
		},
		rewind: func() { clear(s.lines[s.asked:]) },
		save:   func() { write("main", main, s.lines) },
		copy:   func() { write("fork", s.line(session, ""), s.lines) },
	}
}

// turn plays a prompt and, a minute later, its answer.
func (s *script) turn(p player, asked, answer string, between ...func()) {
	s.asked, s.back = len(s.lines), s.leaf
	p.ask(asked)
	s.at = s.at.Add(30 * time.Second)
	for _, step := range between {
		step()
	}
	s.at = s.at.Add(30 * time.Second)
	p.say(answer)
	s.at = s.at.Add(time.Minute)
}

func (d *desk) onlySessionNote() string {
	d.Helper()
	notes, err := filepath.Glob(d.path(folder + "sessions/*/*.md"))
	if d.must(err); len(notes) != 1 {
		d.Fatalf("the sessions' notes are %q, want one", notes)
	}
	return folder + "sessions/2026-03/" + filepath.Base(notes[0])
}

const redisAnswer = "The basket now lives in Redis.\n\nNext steps:\n- Provision a Redis server for staging"

func TestEveryAgentTellsTheSameStory(t *testing.T) {
	t.Parallel()
	for name, play := range map[string]func(*script) player{
		"claude": playClaude, "codex": playCodex, "gemini": playGemini, "pi": playPi, "opencode": playOpenCode,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := &script{desk: newDesk(t), at: march(10, 9)}
			s.settings = fmt.Sprintf("agents = [%q]\n", name)
			p := play(s)
			s.turn(p, fmt.Sprintf(p.wrapped, "Round the basket total"), "Totals are rounded once.", p.subagent)
			s.turn(p, "Move the basket to Redis", redisAnswer)
			p.save()
			s.sync()
			s.wantIn(s.onlySessionNote(), "Provision")

			p.rewind()
			s.turn(p, "Plan the coupon field", "The coupon field needs one column.", func() {
				if p.plan != nil {
					p.plan("# Coupon field\n\nAdd a column for the voucher.")
				}
			})
			want := int64(400)
			if p.tick == nil && p.timer != "" {
				p.tick = func(text string) { p.ask(fmt.Sprintf(p.timer, text)) }
			}
			if s.at = s.at.Add(5 * time.Minute); p.tick != nil {
				p.tick("Look at the deploy")
				s.at, want = s.at.Add(4*time.Second), want+100
				p.say("Not yet.")
			}
			p.save()
			s.at = s.at.Add(time.Hour)
			p.copy()
			if warnings := s.sync().Warnings; len(warnings) > 0 {
				t.Errorf("warnings: %q", warnings)
			}

			_, err := s.engine().Read(t.Context(), func(q *query.Query) error {
				all := q.Over(calendar.Always)
				if f := all.Total(); f.Sessions != 1 || f.Prompts != 3 || f.ActiveMinutes != 5 || f.Tokens != want {
					t.Errorf("got %+v, want 1 session, 3 prompts, 5 minutes and %d tokens", f, want)
				}
				sheet, err := timesheet.Of(q, all)
				if len(sheet.Rows) != 1 || sheet.Rows[0].Minutes != 5 || strings.Contains(sheet.Rows[0].Description, "Redis") {
					t.Errorf("billed %+v, want 5 minutes and no word of Redis", sheet.Rows)
				}
				detail, detailErr := q.Detail(q.Sessions[0])
				s.must(detailErr)
				var stand []string
				for _, turn := range detail.Digest.Turns {
					if !turn.Rewound && !turn.Automatic {
						stand = append(stand, turn.Request, turn.Closing)
					}
				}
				if !slices.Equal(stand, []string{"Round the basket total", "Totals are rounded once.", "Plan the coupon field", "The coupon field needs one column."}) {
					t.Errorf("the turns that stand are %q", stand)
				}
				return err
			})
			s.must(err)
			s.wantCount(s.onlySessionNote(), "Provision", 0)
			if p.plan != nil {
				s.wantIn(s.onlySessionNote(), "voucher")
			}
		})
	}
}

func TestOpenCodeCanRedoWhatItUndid(t *testing.T) {
	t.Parallel()
	s := &script{desk: newDesk(t), at: march(10, 9)}
	s.settings = allAgents
	p := playOpenCode(s)
	s.turn(p, "Round the basket total", "Totals are rounded once.")
	s.turn(p, "Move the basket to Redis", redisAnswer)
	p.save()
	for i, revert := range []string{"null", "{'messageID':'main02'}", "null", "{'messageID':'main02'}"} {
		file := s.saveInHome(openCodeStorage+"session/p/main.json", s.line("{'directory':'/work/shop','revert':%s}", revert))
		changed := time.Now().Add(time.Duration(i+1) * time.Minute)
		s.must(os.Chtimes(file, changed, changed))
		s.sync()
		if note := s.read(s.onlySessionNote()); strings.Contains(note, "Provision") != (revert == "null") {
			t.Fatalf("with revert %s, the note is:\n%s", revert, note)
		}
	}
}

func TestAModelWithoutAPriceHasOpenCodesEstimate(t *testing.T) {
	t.Parallel()
	s := &script{desk: newDesk(t), at: march(10, 9)}
	s.settings = allAgents
	p := playOpenCode(s)
	for _, model := range []string{"gpt-5.5", "mystery"} {
		s.at = s.at.Add(time.Minute)
		s.add("{'role':'assistant','modelID':%q,'time':{'created':%ms},'tokens':{'input':100000},'cost':2}", model)
	}
	p.save()
	h, _, err := historyOf(t.Context(), s.engine())
	s.must(err)
	all := h.Over(calendar.Always)
	if f := all.Total(); fmt.Sprint(f.Cost, f.Estimated, f.Unpriced, all.Explain().Models) != "2.5 [mystery] [] [{mystery 2} {gpt-5.5 0.5}]" {
		t.Errorf("got %+v and %+v", f, all.Explain())
	}
}

func TestPisScriptsAndPowerShellAreSeen(t *testing.T) {
	t.Parallel()
	s := &script{desk: newDesk(t), at: march(10, 9)}
	s.settings = allAgents
	p := playPi(s)
	s.turn(p, "Round the basket total", "Done.", func() {
		const head = "{'id':%q,'parentId':%q,'timestamp':@,'type':'message','message':{"
		s.chain(head + "'role':'toolResult','toolName':'codemode','toolCallId':'a','nestedCalls':{'calls':[" +
			"{'name':'edit','status':'ok','arguments':{'path':'total.py','oldText':'a','newText':'b'}}]}}}")
		s.chain(head + "'role':'assistant','stopReason':'toolUse','content':[{'type':'toolCall','id':'b','name':'powershell','arguments':{'command':'git commit -a'}}]}}")
		s.chain(head + "'role':'toolResult','toolName':'powershell','toolCallId':'b','content':'[main 114ce8b] Round once'}}")
	})
	p.save()
	s.sync()
	s.wantIn(s.onlySessionNote(), "total.py", "114ce8b")
}

func TestWarningsComeOnce(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = "agents = ['codex', 'pi']\npi_dir = 'home/pi'\n"
	d.saveInHome(".codex/sessions/rollout-a.jsonl", lines("{'kind':'of the future'}"))
	emptied := d.saveInHome("pi/1_a.jsonl", lines("{'type':'session','id':'a'}"))
	if _, warnings := d.counted(); len(warnings) != 1 || !strings.Contains(warnings[0], "upgrade vaultsync") {
		t.Errorf("the first run warns of %q", warnings)
	}
	d.must(os.Remove(emptied))
	if _, warnings := d.counted(); len(warnings) > 0 {
		t.Errorf("the second run warns of %q", warnings)
	}
}

func TestOnePromptThroughTheSDKIsAProgram(t *testing.T) {
	t.Parallel()
	s := &script{desk: newDesk(t), at: march(10, 9)}
	p := playClaude(s)
	for _, want := range []string{"1 0 100 0 0 0", "1 2 200 0 0 0"} {
		s.turn(p, "Label this", "Spam.")
		p.save()
		if got, _ := s.counted(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestResumeNamesAnotherHome(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.claude = filepath.Join(d.root, "home", "work home")
	d.save(shopSession())
	d.sync()
	d.wantIn(d.onlySessionNote(), "`cd /work/shop && CLAUDE_CONFIG_DIR=~/'work home' claude --resume "+firstID+"`")
}
