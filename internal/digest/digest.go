// Package digest works out from a session's events what was asked, done and left open. It is
// pure, and says nothing that the events do not hold. Its text is plain, with code in backticks.
package digest

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// Forever is later than any instant.
const Forever = 1 << 62

// A Source is what a digest is made from.
type Source struct {
	Events []event.Event // annotated
	Copies []uint64      // sorted keys of the lines that belong to another session
	Top    string        // the checkout, which paths are made relative to
	Root   string        // the main checkout, likewise
	Home   string
	Repo   Repo
	// From and To, in Unix milliseconds, narrow it to (From, To]. Zero means no bound.
	From, To int64
}

// A Digest is a session's own work. Instants are in Unix milliseconds.
type Digest struct {
	Branch      string
	Branches    Branches
	Given       []Change // the notes that an app attached to prompts
	Turns       []*Turn
	Messages    []Message
	Steps       []*Step
	Files       []*File
	Commits     []Commit
	Problems    []*Problem
	Tasks       []*Task
	Compactions []Compaction
	Status      Message // the agent's latest own word on where the work stands

	top     string
	repo    Repo
	edits   []*Step // those that changed a file
	stashed int64   // when the stash was made that has not been applied
}

// A Turn is a request and all that followed until the next.
type Turn struct {
	At          int64
	Request     string // what the person typed; for a command, its name and arguments
	Command     string
	Proposal    string // the question that Request is a short answer to
	Headless    bool
	Automatic   bool // a timer, a program or another agent started it
	Rewound     bool // you went back to before it; only its files, commits and deeds stand
	Steps       []*Step
	Replies     []Message
	Answers     []Answer
	Commits     []Commit
	Deeds       []Point
	Closing     string // the message that ended it; empty while it is unfinished
	Interrupted bool
	Failure     string // the API error that ended it

	label    string // what its sender calls an automatic request
	parent   uint64 // the line that its request follows
	next     *Turn  // the next that you started
	pulls    []Point
	edits    []*Step
	tasks    []*Task
	problems []*Problem
	words    phrase.Words // of its request, closing message and commits, once they are needed

	bookkeeping event.Bookkeeping // its command's
}

// A Message is something that the person typed or that Claude said.
type Message struct {
	At      int64
	Text    string
	MidTurn bool
	Command bool
	Rewound bool
}

// An Answer is the person's reply to a question of Claude's.
type Answer struct {
	At               int64
	Question, Answer string
}

// A Step is a tool call and its result.
type Step struct {
	At             int64
	Kind           event.ToolKind
	Tool           string // as the agent calls it
	Service        string // an MCP call's server and tool, with a space between
	Path           string // relative to the checkout where it lies inside
	Text           string // its description, query, skill name or plan
	Code           string // the shell command, or the start of the edit as a diff
	Output         string // an excerpt
	Added, Removed int
	Sidechain      bool
	Done           bool // it has a result
	Failed         bool
	Rejected       bool
	Created        bool
	Turn           *Turn

	reference    string // the commit or task that it made
	tasks        []event.Task
	branch       string
	inherited    bool
	wholeFile    bool
	bookkeeping  event.Bookkeeping
	housekeeping bool // its file is the agent's own
	routine      bool // it failed in a way that the agent recovers from unasked
	committed    bool
	discarded    bool // the edit was thrown away
	background   bool
	commands     []shell.Command
	tests        verdict
}

// IsShell reports whether Code is a shell command.
func (s *Step) IsShell() bool { return s.Kind == event.RunShell }

func (s *Step) succeeded() bool { return s.Done && !s.Failed }

// Of digests a session.
func Of(source Source) *Digest {
	d := Outline(source)
	d.top, d.repo = source.Top, source.Repo
	for _, step := range d.Steps {
		if step.IsShell() {
			step.commands = slices.DeleteFunc(shell.Parse(step.Code), func(c shell.Command) bool { return c.Substituted })
		}
	}
	d.findFiles()
	d.findDiscarded()
	d.findCommits()
	d.findDeeds()
	d.findProblems()
	d.lapseTasks()
	return d
}

// Outline is the quick part of Of: it gives the turns, messages, steps, task list and compactions.
func Outline(source Source) *Digest {
	b := builder{Source: source, calls: map[uint64]*Step{}, byParent: map[uint64]*Turn{}}
	for _, e := range ordered(source.Events, cmp.Or(source.To, Forever)) {
		_, copied := slices.BinarySearch(source.Copies, e.Line)
		b.take(e, copied || e.At <= source.From)
	}
	b.endSegment()
	b.dropBookkeeping()
	b.link()
	b.findTasks(b.allSteps)
	digest := b.Digest // A pointer into the builder would keep every event alive.
	return &digest
}

// ordered returns the events up to an instant by time, each once. A file that was read again
// repeats lines, and a subagent's calls can also be in its parent's file.
func ordered(events []event.Event, until int64) []*event.Event {
	seen := make(map[uint64]bool, len(events))
	attached := slices.ContainsFunc(events, func(e event.Event) bool { return e.MidTurn && !e.Queued })
	kept := make([]*event.Event, 0, len(events))
	for _, sidechain := range []bool{false, true} {
		for i := range events {
			e := &events[i]
			call := e.ID + uint64(e.Kind)
			if e.Kind == event.Prompt || e.Kind == event.Command { // A copy may follow another line.
				call = uint64(e.Kind)
			}
			line := bits.RotateLeft64(e.Line, 17) ^ call ^ xxhash.Sum64String(e.Name)
			if e.Sidechain != sidechain || e.At > until || seen[line] || e.Queued && attached || sidechain && e.ID != 0 && seen[call] {
				continue
			}
			seen[line], seen[call] = true, true
			kept = append(kept, e)
		}
	}
	slices.SortStableFunc(kept, func(a, b *event.Event) int { return cmp.Compare(a.At, b.At) })
	return kept
}

func (s Source) relative(path string) string {
	for _, dir := range []string{s.Top, s.Root} {
		if inside, ok := project.Within(project.Expand(dir, s.Home), path); ok {
			return inside
		}
	}
	return project.Abbreviate(path, s.Home)
}
