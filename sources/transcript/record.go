// Package transcript reads the JSON-lines files in which Claude Code records a session.
//
// [List] finds the files of a Claude home. [Open] reads one from its start or from a saved
// [Cursor] and yields a [Record] for each line that says something about the work or its cost.
// Records come as written: one API response can span several, and a forked session repeats its
// parent's. Their text is not redacted.
package transcript

import "time"

// Kind says what a record is. Later releases may add kinds.
type Kind int

const (
	// Injected is a user line that no person typed, such as a tool result or a reminder.
	Injected Kind = iota
	// Prompt is what a person typed, in Text, without the tags and blocks that apps add.
	Prompt
	// MidTurnPrompt is a prompt typed while a tool ran.
	MidTurnPrompt
	// QueuedPrompt is a mid-turn prompt known only from the input queue. A release that writes
	// MidTurnPrompt records may repeat it as one.
	QueuedPrompt
	// Command is a slash command: Name holds "/name" and Text its arguments.
	Command
	// Shell is a command typed in shell mode, in Text.
	Shell
	// Interrupt says that the person stopped the turn.
	Interrupt
	// Notification says that a background task ended.
	Notification
	// Reply is a line of an API response, with its Text, Calls and Usage.
	Reply
	// Failure is an API error shown in place of a response, in Text.
	Failure
	// Compaction holds the summary that replaced the conversation so far, in Text.
	Compaction
	// Title is a generated title. When Name is set, it titles the session that holds that UUID.
	Title
	// CustomTitle is a title that the person chose.
	CustomTitle
	// PullRequest holds the address of a pull request, in Text.
	PullRequest
	// AutomaticPrompt is a prompt that a timer, a program or another agent sent, in Text. Name may
	// sum it up.
	AutomaticPrompt
	// AutomaticCommand is a Command that a timer or a program sent.
	AutomaticCommand
	// Status is Claude Code's own recap of the goal, the state and the next action, in Text.
	Status
)

// A Record is one line of a transcript.
type Record struct {
	Kind       Kind
	UUID       string    // kept by copies; derived from the content where the line has none
	Session    string    // empty where the line names none
	CopiedFrom string    // the session that this line is marked as a copy from
	At         time.Time // the previous line's where this one has none; zero if there is none
	Dir        string
	Branch     string
	Remote     string // the address of the checkout's repository, where the agent records it
	Root       string // the main checkout, likewise
	Sidechain  bool   // written by a subagent
	Headless   bool   // written by "claude -p" or the SDK
	Local      bool   // a command on a system line, which is neither a user nor an assistant line
	Continues  bool   // the reply is known to go on with a tool call
	Name       string
	Text       string
	Printed    string  // by the Shell command on this line or the one before
	Usage      []Usage // the response first, then each advisor that it consulted and each attempt that it replaced
	Calls      []Call
	Results    []Result
	Parent     string // for a Prompt or Command, the UUID of the line that it follows; a rewind gives two the same
}

// Usage is what one line says an API response used. Every line of a response repeats it, and
// all but the last may understate Output.
type Usage struct {
	ID           string // the message id, else the request id, else the line's UUID
	Request      string
	Model        string
	Finished     bool
	Fast         bool
	US           bool // inference was pinned to the United States
	Input        int64
	Output       int64
	CacheWrite5m int64
	CacheWrite1h int64
	CacheRead    int64
	WebSearches  int64
}

// A Call is the use of a tool.
type Call struct {
	ID      string
	Tool    string
	Path    string // the file that it reads or changes
	Command string // the shell command
	Text    string // its description, query, skill name or plan, or an MCP call's title
	Edits   []Edit
	Tasks   []Task // the whole list for TodoWrite, one for TaskCreate and TaskUpdate
	Inputs  Inputs
}

// An Edit replaces Old with New. Old is empty when a whole file is written.
type Edit struct{ Old, New string }

// A Task is an item of Claude's task list. Fields that a call leaves alone are empty.
type Task struct{ ID, Subject, Status string }

// A Result is the outcome of a call.
type Result struct {
	Call     string // the call's ID; empty in the flat form, where it is the latest call
	Failed   bool
	Rejected bool   // the person refused or interrupted the call
	Output   string // kept only for failures, shell commands and files of secrets
	Created  bool   // the call made a new file
	Added    int    // lines, where the result holds a patch
	Removed  int
	Commit   string // the commit made, where Claude Code recorded one
	Task     string // the id given to a new task
	Answers  []Answer
	Edits    []Edit // what changed in a file that was written over, each with the unchanged lines around it
}

// An Answer is the person's reply to a question that Claude asked with a tool.
type Answer struct{ Question, Answer string }
