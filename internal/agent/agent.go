// Package agent is the seam between vaultsync and a coding agent. An [Agent] knows where its files
// lie, what its tools are called and how it words things; nothing past it does.
package agent

import (
	"path/filepath"
	"time"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
	"vaultsync/sources/sessionlog"
	"vaultsync/sources/transcript"
)

// An Agent reads what one coding agent keeps.
type Agent interface {
	Info() Info
	// List returns the units in a home, beside an error for what it could not look at.
	List(home string) ([]Unit, error)
	// Open reads on from a cursor, or from the start if the unit no longer holds what was read.
	Open(Unit, Cursor) (Reader, error)
	// Annotate sets a stored event's derived fields from the agent's own names and wording.
	Annotate(*event.Event)
}

// Info is what is fixed about an agent.
type Info struct {
	Name   string                     // it is stored
	Resume string                     // the command that resumes a session, up to the session's id
	Label  string                     // what notes call it; empty for Claude
	Watch  func(home string) []string // the files and folders that change when there is more to read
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

// ErrFormat is wrapped by an error that names the release whose files could not be understood.
var ErrFormat = sessionlog.ErrFormat

// UnknownParent is the CopiedFrom of a copy whose original is not named.
const UnknownParent = sessionlog.UnknownParent

// A Home is a folder in which an agent keeps its files.
type Home struct {
	Agent
	Dir string
}

// A Unit is what is read with one cursor, such as a transcript file.
type Unit struct {
	Path     string
	Size     int64
	Modified time.Time
	Session  string // for the records that name none
	Dir      string // likewise
	Subagent bool
	Title    string // if the agent keeps it apart from the records
}

// A Cursor says how far a unit has been read. The zero value is its start.
type Cursor struct {
	Offset int64
	Check  uint64 // of what was read, to notice a rewritten unit
}

// A Reader yields a unit's records.
type Reader interface {
	Next() bool
	Record() *Record // valid until the next call of Next
	Cursor() Cursor  // where to go on after the current record
	Damaged() int    // how many lines so far were not whole records
	Err() error
	Close() error
}

// A Record is one step of a transcript, with nothing redacted or shortened.
type Record struct {
	Line        string // identifies it; a copy in another session keeps it
	LineIsLocal bool   // Line is unique only within the session
	Parent      string // for what the person typed, the Line that it follows, if known
	Session     string
	CopiedFrom  string // the session that it is marked as a copy from
	At          time.Time
	Dir, Branch string
	Checkout    project.Recorded
	Active      bool // its time counts as activity
	// Words is what was said, if its Kind is set. Its Sidechain and Headless hold for the whole record.
	Words     event.Event
	Printed   string      // by the latest command that the person ran
	Title     usage.Title // a record that has one has nothing else
	Responses []usage.Response
	Calls     []Call
	Results   []Result
}

// A Call is the use of a tool.
type Call struct {
	ID                  string
	IDIsLocal           bool // another response may have the same ID
	Kind                event.ToolKind
	Tool                string
	Path, Command, Text string
	Edits               []Edit
	Tasks               []event.Task
	Inputs              transcript.Inputs
}

// An Edit replaces Old with New. Old is empty when a whole file is written.
type Edit struct{ Old, New string }

// A Result is the outcome of a call.
type Result struct {
	Call                                  string
	Output                                string
	Made                                  string // the id of a commit or task
	Failed, Rejected, Created, Background bool
	Added, Removed                        int
	Edits                                 []Edit // what writing over a file changed in it
	Answers                               []Answer
}

// An Answer is the reply to a question that the agent asked with a tool.
type Answer struct{ Question, Answer string }
