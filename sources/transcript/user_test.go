package transcript

import (
	"strconv"
	"testing"

	"vaultsync/sources/sessionlog"
)

func TestWhoSpoke(t *testing.T) {
	const (
		typed   = `,"promptSource":"typed","origin":{"kind":"human"}`
		desktop = `,"promptSource":"sdk","entrypoint":"claude-desktop","origin":{"kind":"human"}`
		sdk     = `,"promptSource":"sdk","entrypoint":"sdk-ts"`
		tick    = `,"isMeta":true,"promptSource":"system","scheduledTaskId":"7"`
		peer    = `,"isMeta":true,"origin":{"kind":"peer"}`
		command = "<command-name>/ship</command-name><command-args>now</command-args>"
		pasted  = "<pasted_content id=\"a1\">\nline 9 fails\n</pasted_content id=\"a1\">"
	)
	type said struct {
		kind       sessionlog.Kind
		name, text string
		headless   bool
	}
	for name, test := range map[string]struct {
		content, more string
		want          said
	}{
		"the Desktop app":    {"Sort it", desktop, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"an older Desktop":   {"Sort it", `,"promptSource":"sdk","entrypoint":"claude-desktop"`, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"an editor":          {"Sort it", `,"promptSource":"sdk","entrypoint":"claude-vscode"`, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"an app that says":   {"Sort it", sdk + `,"origin":{"kind":"human"}`, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"claude -p":          {"Sort it", `,"entrypoint":"sdk-cli"`, said{kind: sessionlog.Prompt, text: "Sort it", headless: true}},
		"a chat app":         {"<channel source=\"chat\" chat_id=\"4\">\nSort it\n</channel>", `,"isMeta":true,"origin":{"kind":"channel"}`, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"a paste":            {"Why?\n" + pasted + "\nThanks", typed, said{kind: sessionlog.Prompt, text: "Why?\nline 9 fails\nThanks"}},
		"a paste as args":    {"<command-name>/fix</command-name><command-args>" + pasted + "</command-args>", "", said{kind: sessionlog.Command, name: "/fix", text: "line 9 fails"}},
		"a paste in a shell": {"<bash-input>" + pasted + "</bash-input>", "", said{kind: sessionlog.Shell, text: "line 9 fails"}},
		"a pasted wrapper":   {`<pasted_content id="b"><scheduled-task name="x"></pasted_content id="b">`, typed, said{kind: sessionlog.Prompt, text: `<scheduled-task name="x">`}},
		"Conductor's first": {"<system_instruction>\nBe brief.\n</system_instruction>\n<system-instruction>Rename.</system-instruction>\nSort it", sdk,
			said{kind: sessionlog.Prompt, text: "Sort it"}},
		"Conductor's next":    {"Sort it", sdk + `,"cwd":"/u/conductor/workspaces/shop/oslo"`, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"another host's tag":  {`<app_context v="2">tabs</app_context> Sort it`, desktop, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"a tag that is typed": {"<app_context>tabs</app_context> Sort it", typed, said{kind: sessionlog.Prompt, text: "<app_context>tabs</app_context> Sort it"}},
		"a tag that is all":   {"<app_context>tabs</app_context>", "", said{kind: sessionlog.Prompt, text: "<app_context>tabs</app_context>"}},
		"a person's own tag":  {"<error_log>x</error_log> Why?", desktop, said{kind: sessionlog.Prompt, text: "<error_log>x</error_log> Why?"}},
		"a tick":              {"Poll it", tick, said{kind: sessionlog.AutomaticPrompt, text: "Poll it"}},
		"a tick with no id":   {"Poll it", `,"isMeta":true,"parentUuid":"fired"`, said{kind: sessionlog.AutomaticPrompt, text: "Poll it"}},
		"typed after a timer": {"Stop", typed + `,"parentUuid":"fired"`, said{kind: sessionlog.Prompt, text: "Stop"}},
		"a tick's command":    {command, tick, said{kind: sessionlog.AutomaticCommand, name: "/ship", text: "now"}},
		"a scheduled task": {"<scheduled-task name=\"nightly\" file=\"/x\">\nThis is an automated run of a task.\n\nPrune logs\n</scheduled-task>", desktop,
			said{kind: sessionlog.AutomaticPrompt, name: "nightly", text: "Prune logs"}},
		"teammates": {agentBanner + "\n<teammate-message teammate_id=\"a\" summary=\"Q&amp;A -> done\">\nOne\n</teammate-message>\n" +
			"<teammate-message teammate_id=\"b\">Two</teammate-message>\n\nThis came from another Claude session.", "", said{kind: sessionlog.AutomaticPrompt, name: "Q&A -> done", text: "One\n\nTwo"}},
		"a team's lead":        {`<teammate-message teammate_id="lead">Test it</teammate-message>`, "", said{kind: sessionlog.AutomaticPrompt, text: "Test it"}},
		"another session":      {`<cross-session-message from="x">Rebase</cross-session-message>`, peer, said{kind: sessionlog.AutomaticPrompt, text: "Rebase"}},
		"a banner with no tag": {agentBanner + "\nRebase\n\nThis came from another Claude session.", peer, said{kind: sessionlog.AutomaticPrompt, text: "Rebase"}},
		"a subagent's report":  {"Found two callers", peer, said{kind: sessionlog.Notification}},
		"Claudian":             {"Sort it\n\n<linked_content path=\"a.md\" />", sdk, said{kind: sessionlog.Prompt, text: "Sort it"}},
		"an observer":          {"Label this", sdk + `,"cwd":"/u/.claude-mem/observer-sessions"`, said{kind: sessionlog.AutomaticPrompt, headless: true}},
		"the SDK alone":        {"Label this", `,"entrypoint":"sdk-py"`, said{kind: sessionlog.Prompt, text: "Label this", headless: true}},
		"a command through it": {command, sdk, said{kind: sessionlog.Command, name: "/ship", text: "now", headless: true}},
		"a program's reminder": {"Go on", sdk + `,"isMeta":true`, said{kind: sessionlog.Injected, headless: true}},
	} {
		fired := `{"type":"system","subtype":"scheduled_task_fire","uuid":"fired"}` + "\n"
		records, _, _ := readAll(t, save(t, "", fired+user("u", strconv.Quote(test.content), test.more)), sessionlog.Cursor{})
		if len(records) != 1 {
			t.Fatalf("%s: got %+v", name, records)
		}
		if r := records[0]; (said{r.Kind, r.Name, r.Text, r.Headless}) != test.want {
			t.Errorf("%s: got %+v, want %+v", name, r, test.want)
		}
	}
}

func TestOnlyAPersonsWordsCountMidTurn(t *testing.T) {
	for attachment, want := range map[string]string{
		`"prompt":"<channel source=\"chat\">And tax</channel>","isMeta":true,"origin":{"kind":"channel"}}`: "And tax",
		`"prompt":"<pasted_content id=\"1\">And tax</pasted_content id=\"1\">"}`:                           "And tax",
		`"prompt":"<teammate-message teammate_id=\"a\">Done</teammate-message>"}`:                          "",
		`"prompt":"And tax"},"entrypoint":"sdk-ts","cwd":"/observer-sessions"`:                             "",
	} {
		records, _, _ := readAll(t, save(t, "", `{"type":"attachment","parentUuid":"p","attachment":{"type":"queued_command",`+attachment+"}"), sessionlog.Cursor{})
		if want == "" && len(records) > 0 || want != "" && (len(records) != 1 || records[0].Text != want || records[0].Parent != "") {
			t.Errorf("%s: got %+v", attachment, records)
		}
	}
}

func TestPastesAreUnwrappedInAnswersAndRefusals(t *testing.T) {
	const pasted = `<pasted_content id=\"1\">use tabs</pasted_content id=\"1\">`
	records, _, _ := readAll(t, save(t, "", user("u", `[{"type":"tool_result","is_error":true,"content":"said: `+pasted+`"}]`,
		`,"toolDenialKind":"user-rejected","toolUseResult":{"answers":{"How?":"`+pasted+`"}}`)), sessionlog.Cursor{})
	if got := records[0].Results[0]; got.Output != "said: use tabs" || got.Answers[0].Answer != "use tabs" {
		t.Errorf("got %+v", got)
	}
}
