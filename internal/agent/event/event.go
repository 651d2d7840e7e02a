// Package event holds what the ledger keeps of a session's story once the transcript is gone:
// its records, condensed and redacted.
package event

import "vaultsync/internal/ledger/pack"

// Kind says what happened. The values are stored.
type Kind uint8

// The kinds of event.
const (
	Prompt  Kind = iota + 1 // Text
	Command                 // Name, and its arguments in Text
	Shell                   // Text
	Interrupt
	Notification
	Reply       // Text
	Failure     // an API error in Text
	Compaction  // Text
	PullRequest // its address in Text
	Branch      // the git branch from here on, in Text
	Call        // the tool in Name, and Text, Path, Code and Tasks
	Result      // of the Call with the same ID; Text is an excerpt of its output, and Code replaces the call's
	Answer      // the person's, in Text, to the question in Name
	Status      // the agent's own word on the goal, the state and the next action, in Text
	Rewind      // you took back the turns that began at the instant in ID or later
	Given       // an app attached the note in Path to the prompt before
)

// A ToolKind says what a tool does, whatever an agent calls it.
type ToolKind uint8

// The kinds of tool. The zero value is any other.
const (
	RunShell ToolKind = iota + 1
	EditFile
	ReadFile
	ProposePlan
	SetTasks // it gives the whole list
	AddTask
	UpdateTask
	Delegate
	UseWeb
	UseMCP
	UseSkill
)

// Bookkeeping says that a command or a call does vaultsync's own business. The zero value is any other.
type Bookkeeping uint8

// The kinds of bookkeeping.
const (
	KeepsLog Bookkeeping = iota + 1
	TakesCheckpoint
)

// An Event is one step of a session.
type Event struct {
	Line       uint64 // the key of the transcript line, which copies share
	ID         uint64 // of the call; for a prompt or command, the key of the line that it follows, if known
	At         int64  // Unix milliseconds
	Kind       Kind
	Sidechain  bool
	Headless   bool
	MidTurn    bool
	Queued     bool // a prompt known only from the input queue
	Continues  bool // a reply that is known not to close its turn
	Failed     bool
	Rejected   bool
	Created    bool
	Background bool   // the command goes on after its result
	Automatic  bool   // a timer, a program or another agent sent the prompt; Name may sum it up
	Name       string // for a result, the id of the commit or task that it made
	Text       string
	Path       string
	Code       string // a shell command, or the start of an edit as a diff
	Added      int
	Removed    int
	Tasks      []Task

	// The rest is not stored. The session's agent derives it.
	Tool ToolKind
	// Housekeeping marks what is the agent's own business and no part of the work: a command that it
	// handles itself, a call on its own files, a failure that it recovers from unasked.
	Housekeeping bool
	Bookkeeping  Bookkeeping
	WholeFile    bool   // the call gives a file's whole text: its Code and Added hold only if it Created the file
	Detail       string // an MCP call's server and tool, with a space between; what was said in rejecting a call
}

// A Task is an item of the agent's task list.
type Task struct{ ID, Subject, Status string }

func (e *Event) flags() []*bool {
	return []*bool{&e.Sidechain, &e.Headless, &e.MidTurn, &e.Queued, &e.Continues, &e.Failed, &e.Rejected, &e.Created, &e.Background, &e.Automatic}
}

// Append encodes e after the events in w.
func Append(w *pack.Writer, e *Event) {
	w.Uint(uint64(e.Kind))
	w.Hash(e.Line)
	w.Hash(e.ID)
	w.Int(e.At)
	w.Flags(e.Sidechain, e.Headless, e.MidTurn, e.Queued, e.Continues, e.Failed, e.Rejected, e.Created, e.Background, e.Automatic)
	w.String(e.Name)
	w.String(e.Text)
	w.String(e.Path)
	w.String(e.Code)
	w.Int(int64(e.Added))
	w.Int(int64(e.Removed))
	w.Count(len(e.Tasks))
	for _, task := range e.Tasks {
		w.String(task.ID)
		w.String(task.Subject)
		w.String(task.Status)
	}
}

// Decode appends the events in data to events.
func Decode(events []Event, data []byte) ([]Event, error) {
	r := pack.NewReader(data)
	for r.More() {
		e := Event{Kind: Kind(r.Uint()), Line: r.Hash(), ID: r.Hash(), At: r.Int()}
		r.Flags(e.flags()...)
		e.Name, e.Text, e.Path, e.Code = r.String(), r.String(), r.String(), r.String()
		e.Added, e.Removed = int(r.Int()), int(r.Int())
		for range r.Count() {
			e.Tasks = append(e.Tasks, Task{r.String(), r.String(), r.String()})
		}
		events = append(events, e)
	}
	return events, r.Err()
}
