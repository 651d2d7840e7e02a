// Package agent is the seam between vaultsync and a coding agent. An [Agent] knows where its files
// lie, what its tools are called and how it words things; nothing past it does.
package agent

import (
	"path/filepath"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/sources/sessionlog"
)

// An Agent reads what one coding agent keeps.
type Agent interface {
	Info() Info
	// List returns the units in a home, beside an error for what it could not look at.
	List(home string) ([]sessionlog.Unit, error)
	// Open reads on from a cursor, or from the start if the unit no longer holds what was read.
	Open(sessionlog.Unit, sessionlog.Cursor) (sessionlog.Reader, error)
	// Annotate sets a stored event's derived fields from the agent's own names and wording.
	Annotate(*event.Event)
}

// Info is what is fixed about an agent.
type Info struct {
	Name   string // it is stored
	Resume string // the command that resumes a session, up to the session's id
	// Variable returns the environment variable, and its value, that has the agent look in a home.
	Variable func(home string) (name, value string)
	Label    string                     // what notes call it
	Tools    map[string]event.ToolKind  // by the agent's names for them
	Watch    func(home string) []string // the files and folders that change when there is more to read
	// Totals is a file in a home that sums up past days, if the agent keeps one. ReadTotals reads it.
	Totals     string
	ReadTotals func(path string) ([]usage.CacheDay, error)
}

// Below returns a Watch for those paths in a home.
func Below(names ...string) func(home string) []string {
	return func(home string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(home, name))
		}
		return paths
	}
}

// A Home is a folder in which an agent keeps its files.
type Home struct {
	Agent
	Dir     string
	Unusual bool // the agent looks there only if it is told to
}
