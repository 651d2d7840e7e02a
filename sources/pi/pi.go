// Package pi reads the files in which pi records its sessions. Package sessionlog describes what it
// yields. What a fork copied has a CopiedFrom, and the UUIDs of the original.
package pi

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"vaultsync/sources/internal/decode"
	"vaultsync/sources/internal/jsonl"
	"vaultsync/sources/sessionlog"
	"vaultsync/sources/transcript"
)

// List returns the sessions at any depth under a folder such as ~/.pi/agent/sessions, beside an error
// for what it could not look at.
func List(dir string) (units []sessionlog.Unit, err error) {
	files, err := jsonl.List(dir, "node_modules", ".jsonl")
	for _, file := range files {
		if id := sessionOf(filepath.Base(file.Path)); id != "" {
			units = append(units, sessionlog.Unit{Path: file.Path, Size: file.Size, Modified: file.Modified, Session: id})
		}
	}
	return units, err
}

// sessionOf returns the id in a path that ends <time>_<id>.jsonl, or "".
func sessionOf(path string) string {
	_, id, _ := strings.Cut(path[strings.LastIndexAny(path, `/\`)+1:], "_")
	return strings.TrimSuffix(id, ".jsonl")
}

// Open reads a unit from a cursor, or from its start if it was rewritten.
func Open(unit sessionlog.Unit, from transcript.Cursor) (sessionlog.Reader, error) {
	return decode.Open(unit.Path, from, func(out *decode.Output) decode.Decoder {
		out.Agent = "pi"
		return &decoder{Output: out}
	})
}

type decoder struct {
	*decode.Output
	created  time.Time
	original string // the session that this is a fork of
	model    string // the latest, for the entries that name none
}

func (d *decoder) Ready() bool { return d.model != "" }

func (d *decoder) Header(v *fastjson.Value) bool {
	d.SetTime(v.Get("timestamp"))
	d.created, d.Base.Session, d.Base.Dir = d.Base.At, jsonl.Text(v, "id"), jsonl.Text(v, "cwd")
	if parent := cmp.Or(jsonl.Text(v, "parentSession"), jsonl.Text(v, "branchedFrom")); parent != "" {
		d.original = cmp.Or(sessionOf(parent), sessionlog.UnknownParent)
	}
	d.Release = fmt.Sprintf("(session version %d)", max(1, jsonl.Count(v, "version")))
	return jsonl.Is(v, "session", "type")
}

// idsBegan is after entries got ids. An older entry may get its id only when its file is upgraded,
// so it is known without it.
var idsBegan = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

func (d *decoder) Line(entry *fastjson.Value) {
	d.SetTime(entry.Get("timestamp"))
	d.Base.CopiedFrom, d.Scope = "", ""
	if d.Base.At.Before(d.created) {
		d.Base.CopiedFrom = d.original
	}
	if d.Base.At.After(idsBegan) {
		d.Scope = jsonl.Text(entry, "id")
	}
	switch string(entry.GetStringBytes("type")) {
	case "message":
		d.message(entry.Get("message"), jsonl.Text(entry, "parentId"))
	case "model_change":
		d.model = jsonl.Text(entry, "modelId")
	case "session_info":
		d.Add(transcript.CustomTitle, "", jsonl.Text(entry, "name"))
	case "compaction":
		summary, _, _ := strings.Cut(jsonl.Text(entry, "summary"), "\n<read-files>")
		summary, _, _ = strings.Cut(summary, "\n<modified-files>") // It lists failed edits too.
		d.Add(transcript.Compaction, "", summary)
		d.use(entry)
	case "usage", "branch_summary":
		d.use(entry)
	case "thinking_level_change", "label", "custom", "custom_message":
	default:
		d.Unknown++
	}
}

func (d *decoder) use(v *fastjson.Value) {
	usage := v.Get("usage")
	if usage.GetObject() == nil {
		return
	}
	d.Expect(usage, "input")
	written := jsonl.Count(usage, "cacheWrite")
	long := min(written, jsonl.Count(usage, "cacheWrite1h"))
	u := transcript.Usage{Model: cmp.Or(jsonl.Text(v, "model"), d.model), Input: jsonl.Count(usage, "input"), Output: jsonl.Count(usage, "output"),
		CacheRead: jsonl.Count(usage, "cacheRead"), CacheWrite5m: written - long, CacheWrite1h: long}
	u.ID = fmt.Sprint("pi", d.Scope, d.Base.At.UnixMilli(), u.Input, u.Output, u.CacheRead)
	d.Use(u)
}

func (d *decoder) message(m *fastjson.Value, parent string) {
	switch string(m.GetStringBytes("role")) {
	case "user":
		d.Add(transcript.Prompt, "", jsonl.Content(m, "content")).Parent = parent
	case "assistant":
		d.assistant(m)
	case "bashExecution":
		d.Add(transcript.Shell, "", jsonl.Text(m, "command")).Printed = jsonl.Text(m, "output")
	case "toolResult":
		result := transcript.Result{Call: jsonl.Text(m, "toolCallId"), Failed: m.GetBool("isError")}
		if result.Failed || jsonl.Is(m, "bash", "toolName") {
			result.Output = jsonl.Content(m, "content")
		}
		result.Rejected = result.Failed && (strings.HasSuffix(result.Output, "Command aborted") || strings.HasSuffix(result.Output, "Operation aborted"))
		d.Result(result)
	}
}

func (d *decoder) assistant(m *fastjson.Value) {
	d.model = cmp.Or(jsonl.Text(m, "model"), d.model)
	d.use(m)
	stop := jsonl.Text(m, "stopReason")
	d.Reply("", jsonl.Content(m, "content"), stop == "toolUse")
	switch stop {
	case "aborted":
		d.Add(transcript.Interrupt, "", "")
	case "error":
		d.Add(transcript.Failure, "", cmp.Or(jsonl.Text(m, "errorMessage"), stop))
	default:
		for _, block := range m.GetArray("content") {
			if jsonl.Is(block, "toolCall", "type") {
				d.Call(callOf(block))
			}
		}
	}
}

func callOf(block *fastjson.Value) transcript.Call {
	args := block.Get("arguments")
	call := transcript.Call{ID: jsonl.Text(block, "id"), Tool: jsonl.Text(block, "name"), Path: jsonl.Text(args, "path"),
		Command: jsonl.Text(args, "command"), Text: decode.Subject(args), Inputs: transcript.InputsOf(args)}
	for _, edit := range append([]*fastjson.Value{args}, args.GetArray("edits")...) {
		if edit.Exists("newText") || call.Tool == "write" {
			call.Edits = append(call.Edits, transcript.Edit{Old: jsonl.Text(edit, "oldText"), New: cmp.Or(jsonl.Text(edit, "newText"), jsonl.Text(edit, "content"))})
		}
	}
	return call
}
