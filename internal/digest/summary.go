package digest

import (
	"cmp"
	"path"
	"slices"
	"sort"
	"strings"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/text/phrase"
)

// A Summary is all that a session's note says of the work, as plain text. A note that is short of
// room shows the start of each list, or the items of the lowest Rank.
type Summary struct {
	Branch string
	// Outcome is the main result. Details say more of it, and Besides is what else was achieved.
	Outcome  Point
	Disputed string // what you then said of it, if that was that it does not work
	Details  []string
	Besides  []Point

	Plan          string // the text of the last that you approved
	Request       string
	LaterRequests []string
	Toolkit       Toolkit
	Files         []FileSummary
	Read          []string
	Commits       []Commit
	Problems      []*Problem // those that Errors does not cover
	Findings      []string
	Decisions     []Point // those that were supplied come first, as in Open
	Supplied      int     // how many those are
	Corrections   []string
	Messages      []Message
	Completed     []Point // ranked
	Open          []Point
	Status        string    // the agent's own word on where the work stands, if no request followed
	Last          *LastTurn // nil if there is no turn

	OwnIsCurrent bool // the model in the session summed it up, and no work followed

	// What the agent's own compaction summaries say.
	Intent, Concepts, Errors, Solving, Unconfirmed, Current, Next, Done, Context Recap
}

// A FileSummary is a changed file and why it was changed.
type FileSummary struct {
	*File
	Rank    int // 0 for the one with the most work in it
	Purpose string
	Diff    string // of its main change
}

// A LastTurn says where the work stands.
type LastTurn struct {
	Request      string // its start; empty if the turn has none
	State        State
	At           int64  // when it was Finished
	Said         string // the answer, or the last words of a turn that did not finish
	Question     string // that its closing message ends on
	InProgress   string
	ChangedSince []string // the last commit
}

// A State says how a turn ended.
type State int

// The states. An Answered turn finished, but is not the one that gives the outcome.
const (
	UnderWay State = iota
	Finished
	Answered
	Interrupted
	FailedInAPI
)

// Summary is a view of the digest's story, with the detail that only the digest has. The words of a model outside
// the session have sections of their own in a note, and are left out here.
func (d *Digest) Summary(story *Story) Summary {
	s := Summary{Branch: d.Branch, Toolkit: d.toolkit(), Files: d.fileSummaries(), Read: d.read(), Commits: d.Commits, Messages: d.Messages,
		Completed: Ranked(story.Outcomes), Concepts: d.recap(Concepts), Errors: d.recap(Errors), Solving: d.recap(Solving),
		Done: d.recap(Completed), Context: d.recap(Context)}
	for _, supplied := range []bool{true, false} {
		for _, p := range story.Notes {
			if p.supplied == supplied && p.IsOpen() {
				s.Open = append(s.Open, p)
			} else if p.supplied == supplied && p.Kind == KindDecision {
				s.Decisions = append(s.Decisions, p)
			}
		}
		if supplied {
			s.Supplied = len(s.Decisions)
		}
	}
	s.addOutcome(story.Outcomes)
	s.Last = d.lastTurn(s.Outcome.turn)
	if own := story.Supplied.own(); len(own) > 0 {
		s.OwnIsCurrent = own[len(own)-1].At == d.lastWork(Forever)
		s.addOwn(story, own[len(own)-1])
	}
	if d.Status.Text != "" && !slices.ContainsFunc(d.Messages, func(m Message) bool { return m.At > d.Status.At }) {
		s.Status = d.Status.Text
	}
	for _, p := range story.Outcomes {
		if cause, found := strings.CutPrefix(p.Text, "Found: "); found && !p.Deleted && p.At > s.Solving.At {
			s.Findings = append(s.Findings, cause)
		}
	}
	s.Request, s.LaterRequests = d.requests()
	for _, p := range d.Problems {
		if p.At > s.Errors.At || p.FixedAt > s.Errors.At || p.Said != "" {
			s.Problems = append(s.Problems, p)
		}
	}
	for _, step := range d.Steps {
		if step.Kind == event.ProposePlan && step.succeeded() && !step.Turn.Rewound {
			s.Plan = step.Text
		}
	}
	s.Corrections = textsOf(d.Corrections())
	if len(d.Compactions) > 0 {
		d.addLastCompaction(&s, d.Compactions[len(d.Compactions)-1])
	}
	return s
}

func textsOf(points []Point) (texts []string) {
	for _, p := range points {
		texts = append(texts, p.Text)
	}
	return texts
}

// addOwn puts what the model in the session says in place of the outcomes that it covers.
func (s *Summary) addOwn(story *Story, latest ModelText) {
	done := Ranked(story.edited(latest.points(KindGist, latest.Done)))
	if len(done) == 0 {
		return
	}
	if s.Outcome.At <= latest.Through && !s.Outcome.Yours {
		s.Outcome, s.Details = done[0], nil
	}
	s.setBesides(bestWithModel(story.inPlaceOf(story.Outcomes, latest)))
}

func (s *Summary) setBesides(best []Point) {
	s.Besides = slices.DeleteFunc(best, func(p Point) bool { return p.Text == s.Outcome.Text })
	for i := range s.Besides {
		s.Besides[i].Detail = ""
	}
}

// addOutcome opens with the outcome that has the most work in it, wherever in the session that is.
func (s *Summary) addOutcome(outcomes []Point) {
	const maxDetails = 3
	s.Outcome = mainOf(outcomes)
	s.setBesides(Best(outcomes, maxAccomplishments))
	turn := s.Outcome.turn
	if turn == nil {
		return
	}
	said := []statement{{words: contentOf(s.Outcome.Text + " " + s.Outcome.Detail)}}
	for _, p := range s.Besides {
		said = append(said, statement{words: contentOf(p.Text)})
	}
	for _, detail := range turn.statements() {
		adds := detail.opens && (detail.change || detail.listed && s.Outcome.Detail == "")
		if !turn.worked() {
			adds = !detail.listed
		}
		if adds && len(s.Details) < maxDetails && !detail.leadsIn && !strings.HasPrefix(detail.Text, "Committed") && !repeats(detail, said) {
			s.Details, said = append(s.Details, detail.Text), append(said, detail)
		}
	}
	for later := turn.next; later != nil; later = later.next {
		switch {
		case later.worked() && s.Disputed != "", saysItWorks(later.Request):
			s.Disputed = ""
		case saysItFails(later.Request) && !later.worked():
			s.Disputed = later.Brief(taskLength)
		}
	}
}

func (d *Digest) requests() (first string, later []string) {
	for _, turn := range d.Turns {
		if turn.Rewound || turn.Automatic {
			continue
		}
		if first == "" {
			first = turn.Request
		} else if request := turn.Brief(160); len(phrase.WordsOf(request)) > 2 && !isCorrection(turn.Request) {
			later = append(later, request)
		}
	}
	return first, later
}

func (d *Digest) lastTurn(decisive *Turn) *LastTurn {
	var turn *Turn
	for _, t := range d.Turns {
		if !t.Automatic {
			turn = t
		}
	}
	if turn == nil {
		return nil
	}
	last := &LastTurn{Request: turn.Brief(240), Question: turn.Question()}
	if len(turn.Replies) > 0 {
		reply := turn.Replies[len(turn.Replies)-1]
		last.At, last.Said = reply.At, reply.Text
	}
	switch {
	case turn.Gist() != "" && turn != decisive:
		last.State, last.Said = Answered, turn.Gist()
	case turn.Closing != "":
		last.State = Finished
	case turn.Interrupted:
		last.State = Interrupted
	case turn.Failure != "":
		last.State = FailedInAPI
	}
	for _, task := range slices.Backward(d.OpenTasks()) {
		if task.InProgress {
			last.InProgress = task.Subject
		}
	}
	if len(d.Commits) > 0 {
		last.ChangedSince = d.Changed(d.Commits[len(d.Commits)-1].At, Forever)
	}
	return last
}

func (d *Digest) fileSummaries() []FileSummary {
	files, ranked := make([]FileSummary, len(d.Files)), make([]*FileSummary, len(d.Files))
	for i, file := range d.Files {
		// Of edits that add as much, the last is shown, since it is the likeliest to still stand.
		main := slices.MaxFunc(slices.Concat(file.Edits[len(file.Edits)-1:], file.Edits), byAdded)
		files[i], ranked[i] = FileSummary{File: file, Purpose: d.purpose(file), Diff: main.Code}, &files[i]
	}
	slices.SortStableFunc(ranked, func(a, b *FileSummary) int { return cmp.Compare(b.weight(), a.weight()) })
	for rank, file := range ranked {
		file.Rank = rank
	}
	return files
}

func byAdded(a, b *Step) int { return cmp.Compare(a.Added, b.Added) }

// weight puts source before tests, and those before prose and generated files.
func (f *File) weight() int {
	lines := f.Added + f.Removed + 10*len(f.Edits)
	switch {
	case slices.Contains([]string{".md", ".json", ".lock", ".txt", ".css", ""}, path.Ext(f.Path)):
		return lines / 8
	case phrase.Contains(f.Path, "test", "spec"):
		return lines / 3
	}
	return lines
}

// purpose says why a file mattered: in a compaction's words, else by the commit that followed its
// main edit, else by the subagent's job, else by the request.
func (d *Digest) purpose(file *File) string {
	for _, c := range slices.Backward(d.Compactions) {
		if file.Edits[0].At >= c.At {
			break
		}
		if about := c.about(file.Path); about != "" {
			return strings.TrimRight(about, ":")
		}
	}
	edit := slices.MaxFunc(file.Edits, byAdded)
	if next := sort.Search(len(d.Commits), func(i int) bool { return d.Commits[i].At >= edit.At }); next < len(d.Commits) && d.Commits[next].Subject != "" {
		return "for “" + d.Commits[next].Subject + "”"
	}
	if reason := cmp.Or(edit.Delegated, strings.TrimRight(edit.Turn.Brief(60), ".")); reason != "" {
		return "for “" + reason + "”"
	}
	return ""
}
