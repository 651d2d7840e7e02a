package ingest

import (
	"math"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
	"vaultsync/sources/sessionlog"

	"github.com/cespare/xxhash/v2"
)

var eventKinds = map[sessionlog.Kind]event.Kind{
	sessionlog.Prompt: event.Prompt, sessionlog.MidTurnPrompt: event.Prompt, sessionlog.QueuedPrompt: event.Prompt,
	sessionlog.AutomaticPrompt: event.Prompt, sessionlog.Command: event.Command, sessionlog.AutomaticCommand: event.Command,
	sessionlog.Shell: event.Shell, sessionlog.Interrupt: event.Interrupt, sessionlog.Notification: event.Notification,
	sessionlog.Reply: event.Reply, sessionlog.Failure: event.Failure, sessionlog.Compaction: event.Compaction,
	sessionlog.PullRequest: event.PullRequest, sessionlog.Status: event.Status, sessionlog.Rewind: event.Rewind,
}

// wordsOf returns the event for what a record says, not yet redacted. Its Kind is 0 if that is nothing.
func wordsOf(r *sessionlog.Record) event.Event {
	e := event.Event{Kind: eventKinds[r.Kind], ID: idKey(r.Parent), At: r.At.UnixMilli(), Name: r.Name, Text: r.Text,
		Sidechain: r.Sidechain, Headless: r.Headless, Continues: r.Continues}
	switch r.Kind {
	case sessionlog.MidTurnPrompt, sessionlog.QueuedPrompt:
		e.MidTurn, e.Queued = true, r.Kind == sessionlog.QueuedPrompt
	case sessionlog.AutomaticPrompt, sessionlog.AutomaticCommand:
		e.Automatic = true
	case sessionlog.Rewind:
		e.ID = uint64(r.Since.UnixMilli())
	}
	return e
}

// isActive reports whether a record's time counts as activity.
func isActive(r *sessionlog.Record) bool {
	switch r.Kind {
	case sessionlog.MidTurnPrompt, sessionlog.QueuedPrompt, sessionlog.PullRequest, sessionlog.Status, sessionlog.Rewind:
		return false
	}
	return !r.Passive
}

func responseOf(u sessionlog.Usage) usage.Response {
	return usage.Response{ID: xxhash.Sum64String(u.ID), Model: u.Model, Requested: u.Request != "", Finished: u.Finished, Fast: u.Fast, US: u.US,
		Estimate: int64(math.Round(u.Estimate * usage.PerDollar)),
		Tokens:   usage.Tokens{Input: u.Input, Output: u.Output, Write5m: u.CacheWrite5m, Write1h: u.CacheWrite1h, Read: u.CacheRead, Searches: u.WebSearches}}
}

func checkoutOf(r *sessionlog.Record) project.Recorded {
	return project.Recorded{Root: r.Root, Remote: r.Remote}
}
