package recur

import (
	"vaultsync/internal/agent/event"
	"vaultsync/internal/digest"
)

// Step is one tool call, already redacted.
type Step struct {
	At      int64 // Unix milliseconds
	Kind    event.ToolKind
	Tool    string // as the agent calls it
	Service string // an MCP call's server and tool, with a space between
	Command string // the shell command, which may be cut short
	Path    string // the file that the tool worked on
	Failed  bool
	Request string // what you had asked for
	Purpose string // a shell call's own description
	Output  string // an excerpt, if it failed
}

// StepsOf returns the calls of a session that ran to their end.
func StepsOf(d *digest.Digest) (steps []Step) {
	for _, s := range d.Steps {
		step := Step{At: s.At, Kind: s.Kind, Tool: s.Tool, Service: s.Service, Path: s.Path, Failed: s.Failed, Request: s.Turn.Request}
		if s.IsShell() {
			step.Command, step.Purpose = s.Code, s.Text
		}
		if s.Failed {
			step.Output = s.Output
		}
		if s.Done && !s.Rejected {
			steps = append(steps, step)
		}
	}
	return steps
}
