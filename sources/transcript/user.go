package transcript

import (
	"strings"

	"vaultsync/internal/text/phrase"
	"vaultsync/sources/internal/jsonl"

	"github.com/valyala/fastjson"
)

func (d *decoder) user(v *fastjson.Value, r *Record) {
	content := v.Get("message", "content")
	for _, block := range content.GetArray() {
		if jsonl.Is(block, "tool_result", "type") {
			r.Results = append(r.Results, d.result(block, v))
		}
	}
	switch {
	case len(r.Results) > 0, r.Sidechain:
	case v.GetBool("isCompactSummary"):
		r.Kind, r.Text = Compaction, contentText(content)
	default:
		said := contentText(content)
		r.Kind, r.Name, r.Text = d.input(v, v, said)
		if strings.HasPrefix(said, "<bash-stdout>") {
			r.Printed = between(said, "bash-stdout")
		}
		if r.Kind == Prompt || r.Kind == Command {
			r.Parent, r.Headless = jsonl.Text(v, "parentUuid"), r.Headless && !isHosted(r.Dir, said)
		}
	}
	if r.Kind == Prompt || r.Kind == AutomaticPrompt {
		d.queued = nil
	}
}

// input says what some input is, and who sent it. Its marks are on the line or, if it came
// mid-turn, on the line's attachment. Older releases mark nothing.
func (d *decoder) input(line, marks *fastjson.Value, content string) (kind Kind, name, words string) {
	origin, source := jsonl.Text(marks, "origin", "kind"), jsonl.Text(marks, "promptSource")
	timed := jsonl.Text(marks, "scheduledTaskId") != "" || d.timer != "" && jsonl.Is(line, d.timer, "parentUuid") && origin != "human"
	meta := marks.GetBool("isMeta")
	if meta && !timed && origin != "channel" && origin != "peer" {
		return Injected, "", ""
	}
	kind, name, words = classify(content, source == "typed" || source == "queued")
	automatic := timed || origin == "" && source != "system" && isSDK(line) && !isHosted(d.last.Dir, content)
	switch {
	case kind == Command && automatic:
		return AutomaticCommand, name, words
	case kind != Prompt, origin == "channel":
	case automatic:
		return AutomaticPrompt, "", words
	case origin != "" && origin != "human", source == "system":
		return Notification, "", ""
	}
	return kind, name, words
}

func isSDK(line *fastjson.Value) bool {
	return jsonl.Is(line, "sdk-ts", "entrypoint") || jsonl.Is(line, "sdk-py", "entrypoint")
}

// isHeadless tells "claude -p" and programs from the apps that people type in, which use the SDK too.
func isHeadless(line *fastjson.Value) bool {
	switch string(line.GetStringBytes("entrypoint")) {
	case "sdk-cli":
		return true
	case "claude-desktop", "claude-vscode":
		return false
	case "sdk-ts", "sdk-py":
	default:
		if !jsonl.Is(line, "sdk", "promptSource") {
			return false
		}
	}
	return !jsonl.Is(line, "human", "origin", "kind")
}

// isHosted recognises what a person typed in an app that marks no origin. Conductor puts its
// preamble before the first prompt only, so its folder stands for the others.
func isHosted(dir, content string) bool {
	return strings.Contains(dir, "/conductor/workspaces/") || phrase.HasPrefix(strings.TrimSpace(content), "<system_instruction>", "<system-instruction>")
}

// classify says what a user line's text is. Text known to be typed is a prompt however it starts,
// unless a wrapper names another sender.
func classify(content string, typed bool) (kind Kind, name, words string) {
	content = withoutPreamble(withoutEditorBlocks(content), typed)
	switch {
	case content == "":
		return Injected, "", ""
	case phrase.HasPrefix(content, "<teammate-message ", "<cross-session-message ", agentBanner):
		return AutomaticPrompt, attribute(content, "summary"), agentMessage(content)
	case phrase.HasPrefix(content, "<scheduled-task "):
		return AutomaticPrompt, attribute(content, "name"), scheduledTask(content)
	case phrase.HasPrefix(content, "<channel source="):
		return Prompt, "", inside(content, "channel")
	case typed:
	case phrase.HasPrefix(content, "<command-name>", "<command-message>", "<command-args>"):
		name = "/" + strings.TrimPrefix(between(content, "command-name"), "/")
		return Command, name, withoutPasteTags(between(content, "command-args"))
	case phrase.HasPrefix(content, "<bash-input>"):
		return Shell, "", withoutPasteTags(between(content, "bash-input"))
	case phrase.HasPrefix(content, "<user-memory-input>"):
		return Prompt, "", between(content, "user-memory-input")
	case phrase.HasPrefix(content, "[Request interrupted by user"):
		return Interrupt, "", ""
	case phrase.HasPrefix(content, "<task-notification>", "<bash-notification>", "<agent-notification>"):
		return Notification, "", ""
	case phrase.HasPrefix(content, "This session is being continued from a previous conversation"):
		return Compaction, "", content
	case phrase.HasPrefix(content, "<local-command-", "<bash-stdout>", "<bash-stderr>", "<user-prompt-submit-hook>",
		"Caveat: The messages below were generated", "Stop hook feedback:"):
		return Injected, "", ""
	}
	return Prompt, "", withoutPasteTags(content)
}

func (d *decoder) localCommand(v *fastjson.Value, raw []byte) {
	r := d.header(v, raw)
	r.Local = true
	r.Kind, r.Name, r.Text = classify(jsonl.Text(v, "content"), false)
	if r.Kind == Command {
		d.records = append(d.records, r)
	}
}

func (d *decoder) attachment(v *fastjson.Value, raw []byte) {
	attached := v.Get("attachment")
	if !jsonl.Is(attached, "queued_command", "type") {
		return
	}
	r := d.header(v, raw)
	if kind, _, words := d.input(v, attached, contentText(attached.Get("prompt"))); kind == Prompt && !r.Sidechain {
		r.Kind, r.Text = MidTurnPrompt, words
		d.records = append(d.records, r)
	}
}

// queue follows the input queue. Older releases leave no other trace of a prompt typed mid-turn
// than an "enqueue" and then a "remove" without content.
func (d *decoder) queue(v *fastjson.Value, raw []byte) {
	if !jsonl.Is(v, "enqueue", "operation") {
		if jsonl.Is(v, "remove", "operation") && !v.Exists("content") {
			d.records = append(d.records, d.queued...)
		}
		d.queued = nil
		return
	}
	kind, _, words := classify(contentText(v.Get("content")), false)
	if kind != Prompt || phrase.HasPrefix(words, "/", "{") {
		return
	}
	if len(d.queued) == 0 {
		d.queuedFrom = d.offset
	}
	r := d.header(v, raw)
	r.Kind, r.Text = QueuedPrompt, words
	d.queued = append(d.queued, r)
}
