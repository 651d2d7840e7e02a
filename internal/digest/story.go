package digest

import (
	"cmp"
	"slices"

	"vaultsync/internal/digest/estimate"
)

// Version goes up when digests change, to have every story built again.
const Version = 4

// A Story is the account of what a session did, of which entries, summaries and answers are views.
// All in it is dated, so that it can be
// cut at any midnight or at another tool's entry. Machine records store it as JSON.
type Story struct {
	Title      string   `json:"title,omitempty"`
	ByModel    bool     `json:"model,omitempty"` // the title is a model's
	Named      bool     `json:"named,omitempty"` // the title is from a plan or the branch
	Supplied   Supplied `json:"supplied,omitzero"`
	Branch     string   `json:"branch,omitempty"`
	Requests   []int64  `json:"requests,omitempty"`   // the instants of prompts and working commands
	Unattended []int64  `json:"unattended,omitempty"` // the instants of turns that a timer or a program asked for
	Efforts    []Effort `json:"efforts,omitempty"`
	Outcomes   []Point  `json:"outcomes,omitempty"`
	Changes    []Change `json:"changes,omitempty"`
	Given      []Change `json:"given,omitempty"` // the notes that an app attached to prompts
	Notes      []Point  `json:"notes,omitempty"`
	Branches   Branches `json:"branches,omitempty"` // if there were several
	Repo       Repo     `json:"repo,omitzero"`

	// Set by WithEdits.
	Edits   Edits   `json:"-"`
	Remarks []Point `json:"-"` // whatever else you wrote in its note and entries
}

// An Effort says what kind of work a turn was. It lasts until the next one.
type Effort struct {
	At  int64        `json:"at"`
	Mix estimate.Mix `json:"mix,omitempty"` // empty if nothing came of it
}

// A Point is an outcome or a note.
type Point struct {
	Kind    string `json:"kind"`
	At      int64  `json:"at"`
	Until   int64  `json:"until,omitempty"` // when it stopped being so
	Text    string `json:"text"`
	Ref     string `json:"ref,omitempty"` // a commit, or the address of a pull request
	ByModel bool   `json:"model,omitempty"`
	Weight  int    `json:"weight,omitempty"` // the amount of work behind an outcome
	Detail  string `json:"detail,omitempty"` // the start of a commit's body, or your words behind an open item
	Pushed  string `json:"pushed,omitempty"` // the branch that a commit was pushed to
	// These are a commit's.
	Branch   string `json:"branch,omitempty"`
	Landed   int64  `json:"landed,omitempty"` // when the default branch got it
	ByYou    bool   `json:"by_you,omitempty"` // you made it, of the session's edits
	Reverted bool   `json:"reverted,omitempty"`
	Dropped  bool   `json:"dropped,omitempty"` // it is on no branch, since it was reset away or its branch deleted
	// Since and Number are for its Key: when what it is about began, if that is not At, and which of several it is.
	Since  int64 `json:"since,omitempty"`
	Number int   `json:"number,omitempty"`

	Rank    int  `json:"-"` // set by Ranked
	Yours   bool `json:"-"` // the words are
	Added   bool `json:"-"` // it stands for no point of ours
	Deleted bool `json:"-"` // by you; it keeps its rank, so that no other moves up into a list

	title  string // of a deed
	key    string // that it had before you reworded it
	matter uint64 // of an open item that another session can settle
}

// The kinds of point. They are stored in machine records.
const (
	KindCommit  = "commit"
	KindPull    = "pull"
	KindMerge   = "merge"
	KindFiled   = "filed"
	KindPlan    = "plan"
	KindGist    = "gist" // of work that was not committed
	KindTask    = "task"
	KindFinding = "finding"
	KindAnswer  = "answer"
	KindFixed   = "fixed" // a failure that came to pass; counted, not shown

	KindOpen       = "open"
	KindFailing    = "failing"
	KindUnfinished = "unfinished"
	KindQuestion   = "question"
	KindFailedFix  = "failed-fix"
	KindUnmetPlan  = "unmet-plan"
	KindInTree     = "in-tree" // edits that only the working tree has
	KindUnpushed   = "unpushed"
	KindLost       = "lost"
	KindDecision   = "decision"
	KindCorrection = "correction" // only in a checkpoint
)

// IsOpen reports whether one of a story's notes is still to be done.
func (p Point) IsOpen() bool {
	return p.Until == 0 && p.Kind != KindDecision
}

// A Change is the edits to one file within one minute.
type Change struct {
	At      int64  `json:"at"`
	Path    string `json:"path"`
	Created bool   `json:"created,omitempty"`
	Added   int    `json:"added,omitempty"`
	Removed int    `json:"removed,omitempty"`
}

// IsTold reports whether a session is worth a story. It is not if nothing was changed, and only a program asked or
// it was a headless run of one prompt.
func (d *Digest) IsTold() bool {
	unattended := len(d.Turns) == 1 && d.Turns[0].Headless || len(d.Turns) > 0 && d.Turns[0].Automatic && len(d.Messages) == 0
	return !unattended || len(d.Files)+len(d.Commits) > 0
}

// Story builds the story, with what was supplied worked in.
func (d *Digest) Story(title GivenTitle, supplied Supplied) Story {
	story := Story{Branch: d.Branch, Changes: d.changes(), Given: d.Given, Notes: d.notes(), Outcomes: d.Outcomes()}
	story.Title = d.Title(title, story.Outcomes)
	story.Named = d.isName(story.Title)
	d.addSupplied(&story, supplied, title)
	d.addRepo(&story)
	for _, turn := range d.Turns {
		story.Efforts = append(story.Efforts, Effort{turn.At, d.mix(turn)})
		if turn.Request != "" && !turn.Automatic {
			story.Requests = append(story.Requests, turn.At)
		}
		if turn.Automatic || turn.Headless && len(d.Turns) == 1 {
			story.Unattended = append(story.Unattended, turn.At)
		}
	}
	for _, message := range d.Messages {
		if message.MidTurn {
			story.Requests = append(story.Requests, message.At)
		}
	}
	slices.Sort(story.Requests)
	return story
}

// notes returns what was open and decided.
func (d *Digest) notes() []Point {
	// What was settled within the quarter hour cannot be open at any midnight, and seldom at a cut.
	const quarterHour = 15 * 60_000
	return slices.DeleteFunc(Numbered(slices.Concat(d.openPoints(), d.Decisions())), func(p Point) bool {
		return p.Until != 0 && p.Until/quarterHour <= p.At/quarterHour
	})
}

func (d *Digest) changes() (all []Change) {
	const minute = 60_000
	for _, file := range d.Files {
		for i, edit := range file.Edits {
			if i == 0 || edit.At/minute != file.Edits[i-1].At/minute {
				all = append(all, Change{At: edit.At, Path: file.Path, Created: edit.Created})
			}
			last := &all[len(all)-1]
			last.Added, last.Removed = last.Added+edit.Added, last.Removed+edit.Removed
		}
	}
	slices.SortStableFunc(all, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
	return all
}
