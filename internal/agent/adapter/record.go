package adapter

import (
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
	"vaultsync/sources/transcript"
)

var kinds = map[transcript.Kind]event.Kind{
	transcript.Prompt: event.Prompt, transcript.MidTurnPrompt: event.Prompt, transcript.QueuedPrompt: event.Prompt,
	transcript.Command: event.Command, transcript.Shell: event.Shell, transcript.Interrupt: event.Interrupt,
	transcript.Notification: event.Notification, transcript.Reply: event.Reply, transcript.Failure: event.Failure,
	transcript.Compaction: event.Compaction, transcript.PullRequest: event.PullRequest, transcript.Status: event.Status,
	transcript.AutomaticPrompt: event.Prompt, transcript.AutomaticCommand: event.Command,
}

// Convert sets out to what a line says, reusing its slices.
func Convert(out *agent.Record, line transcript.Record, tools map[string]event.ToolKind) {
	words := event.Event{Kind: kinds[line.Kind], Name: line.Name, Text: line.Text, Sidechain: line.Sidechain,
		Headless: line.Headless, Continues: line.Continues, Queued: line.Kind == transcript.QueuedPrompt}
	words.MidTurn = words.Queued || line.Kind == transcript.MidTurnPrompt
	words.Automatic = line.Kind == transcript.AutomaticPrompt || line.Kind == transcript.AutomaticCommand
	*out = agent.Record{
		Line: line.UUID, Parent: line.Parent,
		Session: line.Session, CopiedFrom: line.CopiedFrom, At: line.At, Dir: line.Dir, Branch: line.Branch,
		Checkout: project.Recorded{Root: line.Root, Remote: line.Remote},
		Active:   !words.MidTurn && !line.Local && line.Kind != transcript.PullRequest && line.Kind != transcript.Status,
		Words:    words, Printed: line.Printed, Calls: out.Calls[:0], Results: out.Results[:0],
	}
	if line.Kind == transcript.Title || line.Kind == transcript.CustomTitle {
		out.Title = usage.Title{Text: line.Text, Custom: line.Kind == transcript.CustomTitle}
		if line.Name != "" {
			out.Title.Leaf = xxhash.Sum64String(line.Name)
		}
	}
	for _, u := range line.Usage {
		out.Responses = append(out.Responses, responseOf(u))
	}
	for _, call := range line.Calls {
		out.Calls = append(out.Calls, callOf(call, tools[call.Tool]))
	}
	for _, result := range line.Results {
		out.Results = append(out.Results, resultOf(result))
	}
}

func responseOf(u transcript.Usage) usage.Response {
	return usage.Response{ID: xxhash.Sum64String(u.ID), Model: u.Model, Requested: u.Request != "", Finished: u.Finished, Fast: u.Fast, US: u.US,
		Tokens: usage.Tokens{Input: u.Input, Output: u.Output, Write5m: u.CacheWrite5m, Write1h: u.CacheWrite1h, Read: u.CacheRead, Searches: u.WebSearches}}
}

func callOf(c transcript.Call, kind event.ToolKind) agent.Call {
	// Anthropic's ids are unique, while a relay's may recur.
	call := agent.Call{ID: c.ID, IDIsLocal: !strings.HasPrefix(c.ID, "toolu_"), Kind: kind, Tool: c.Tool, Path: c.Path, Command: c.Command, Text: c.Text, Inputs: c.Inputs}
	for _, edit := range c.Edits {
		call.Edits = append(call.Edits, agent.Edit(edit))
	}
	for _, task := range c.Tasks {
		call.Tasks = append(call.Tasks, event.Task(task))
	}
	return call
}

func resultOf(r transcript.Result) agent.Result {
	result := agent.Result{Call: r.Call, Output: r.Output, Made: cmp.Or(r.Commit, r.Task), Failed: r.Failed, Rejected: r.Rejected,
		Created: r.Created, Added: r.Added, Removed: r.Removed}
	for _, edit := range r.Edits {
		result.Edits = append(result.Edits, agent.Edit(edit))
	}
	for _, answer := range r.Answers {
		result.Answers = append(result.Answers, agent.Answer(answer))
	}
	return result
}
