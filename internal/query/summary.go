package query

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/agent/registry"
	"vaultsync/internal/checkpoint"
	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/text/shell"
)

// A Part narrows a summary to one side of an instant. The zero value is the whole session.
type Part struct {
	Side string // Recent, UpTo or empty
	// At gives the instant for a session that ends at end. If nil, it is the last compaction.
	At func(end time.Time) time.Time
}

// The sides of an instant.
const (
	Recent = "recent"
	UpTo   = "up-to"
)

const instantLayout = "2006-01-02 15:04"

// Summary returns the view of a session with local events, linked to those notes that links has.
func (q *Query) Summary(s *history.Session, part Part, links notes.Links) (*notes.SessionView, error) {
	v := &notes.SessionView{ID: s.SessionID(), PartID: s.ID(), Agent: s.Agent, Speaker: registry.Label(s.Agent), Dir: s.Dir, Start: s.Start(), End: s.End(), ParentID: s.Parent,
		Project: links.To(noteid.Project+s.Project.Key, s.Project.Name), Zone: q.Zone, Words: q.config.Summary.Words, Drop: q.config.Summary.Drop}
	d, found := q.recent[s]
	counted := s
	if !found || part.Side != "" {
		source, a, err := q.source(s)
		if err == nil && part.Side != "" {
			counted, err = q.narrow(s, part, v, &source)
		}
		if err != nil {
			return nil, err
		}
		d = digested{digest.Of(source), a}
	}
	v.Summary, v.Title = d.Summary(), s.Local.Headline
	if v.Title == "" {
		v.Title = d.Title(digest.GivenTitle{Text: s.Title, Custom: s.Custom})
	}
	v.Open = withoutLapsed(v.Open, s, d.Branch)
	v.Resume, v.HandOff = commands(s, d.agent)
	v.Figures, v.Spending, v.Minutes = q.Of(counted).Total(), q.Of(counted).Explain(), q.Minutes(counted)
	for _, f := range q.Of(counted).Group(history.ByModel) {
		v.Models = append(v.Models, f.Key)
	}
	for _, day := range s.Days {
		v.Days = append(v.Days, links.To(noteid.OfDay(day), day.String()))
	}
	v.Parent = links.To(noteid.Session+s.Parent, s.Parent)
	if parent := q.ByID[s.Parent]; parent != nil {
		v.Parent.Text = cmp.Or(parent.Headline, s.Parent)
	}
	v.Conversation = links.Conversation(s.ID())
	prose, err := q.prose(s)
	if err != nil {
		return nil, err
	}
	if prose.Summary != nil && prose.Of == s.Local.End() && part.Side == "" {
		v.Prose = *prose.Summary
	}
	if part.Side == "" {
		supplied, err := q.supplied(s)
		if err != nil {
			return nil, err
		}
		d.AddSuppliedToSummary(&v.Summary, supplied)
	}
	if v.OwnIsCurrent && v.Outcome.ByModel {
		v.Prose.Outcome = ""
	}
	if len(s.Local.Gaps) > 0 {
		return v, nil // Its checkpoint is of the whole session.
	}
	groups, err := checkpoint.Shown(q.ledger, s.SessionID())
	for _, group := range groups {
		v.Checkpoint = append(v.Checkpoint, notes.Group(group))
	}
	return v, err
}

// changeDir returns the start of a command line that goes to a directory, or "" if none is known.
func changeDir(dir string) string {
	home, rest := "", dir
	if below, inHome := strings.CutPrefix(dir, "~/"); inHome {
		home, rest = "~/", below
	}
	switch {
	case dir == "":
		return ""
	case dir != "~" && strings.ContainsFunc(rest, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-:@+", r)
	}):
		rest = shell.Quote(rest)
	}
	return "cd " + home + rest + " && "
}

// narrow limits a view and its source to a part, and returns the session with only the figures in
// it. Tokens are tallied by the quarter hour, so they are counted again up to the instant.
func (q *Query) narrow(s *history.Session, part Part, v *notes.SessionView, source *digest.Source) (*history.Session, error) {
	at, name, err := q.boundary(s, source.Events, part)
	if err != nil {
		return nil, err
	}
	if part.Side == UpTo {
		source.To, v.Covers, v.UpTo = at, "up to "+name, true
	} else {
		source.From, v.Covers = max(source.From, at), "since "+name
	}
	marks, err := q.ledger.Marks(s.SessionID())
	if err != nil {
		return nil, err
	}
	for _, m := range marks {
		m.Lines = slices.DeleteFunc(m.Lines, func(l usage.Mark) bool {
			_, copied := slices.BinarySearch(source.Copies, l.Line)
			return copied || s.Whole.Parts > 0 && s.Local.InGap(l.At) || l.At <= source.From || source.To != 0 && l.At > source.To
		})
	}
	narrowed, account := *s, *s.Local
	account.Tally, _ = usage.Count(&usage.Session{ID: s.ID(), Marks: marks}, nil, q.config.Idle().Milliseconds())
	if len(account.Slots) == 0 {
		return nil, config.Errorf("session %s has nothing %s; it ran from %s to %s, so choose another --scope or --at",
			s.ID(), v.Covers, q.clock(s.Start()), q.clock(s.End()))
	}
	narrowed.Account = &account
	v.Start, v.End = cmp.Or(account.Start(), at), cmp.Or(account.End(), at)
	return &narrowed, nil
}

func (q *Query) clock(at int64) string { return time.UnixMilli(at).In(q.Zone).Format(instantLayout) }

func (q *Query) boundary(s *history.Session, events []event.Event, part Part) (at int64, name string, err error) {
	if part.At != nil {
		at = part.At(time.UnixMilli(s.End()).In(q.Zone)).UnixMilli()
		return at, q.clock(at), nil
	}
	for _, e := range events {
		if e.Kind == event.Compaction {
			at = max(at, e.At)
		}
	}
	if at == 0 {
		return 0, "", config.Errorf("session %s was never compacted; say where to divide it with --at", s.ID())
	}
	return at, "the compaction at " + q.clock(at), nil
}

// ModelRequest returns what a model is told of a session, and the names that its answer may use.
func (q *Query) ModelRequest(s *history.Session) (model.Request, error) {
	v, err := q.Summary(s, Part{}, nil)
	if err != nil {
		return model.Request{}, err
	}
	request := model.Request{Digest: v.Text(), Files: v.Read}
	for _, file := range v.Files {
		request.Files = append(request.Files, file.Path)
	}
	for _, commit := range v.Commits {
		request.Commits = append(request.Commits, commit.SHA)
	}
	return request, nil
}
