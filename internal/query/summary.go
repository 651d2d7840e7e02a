package query

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/checkpoint"
	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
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

// A Summary is a session with local events, or one side of it, in full.
type Summary struct {
	digest.Summary
	Title           string
	Counted         *history.Session // with only the figures of what is covered
	Start, End      int64
	Covers          string        // says what part is covered, if not all
	Resume, HandOff string        // the command for one of these
	Prose           model.Summary // by a model outside the session, if that is current
	Checkpoint      []checkpoint.Group
}

// Summary sums up a session with local events, with some of your edits.
func (q *Query) Summary(s *history.Session, part Part, edits digest.Edits) (*Summary, error) {
	v := &Summary{Counted: s, Start: s.Start(), End: s.End()}
	d, found := q.recent[s]
	if !found || part.Side != "" {
		source, a, err := q.source(s)
		var supplied digest.Supplied
		if err == nil && part.Side != "" {
			v.Counted, err = q.narrow(s, part, v, &source)
		} else if err == nil {
			supplied, err = q.supplied(s)
		}
		if err != nil {
			return nil, err
		}
		d = digested{Digest: digest.Of(source), agent: a}
		d.story = d.Story(digest.GivenTitle{Text: s.Title, Custom: s.Custom}, supplied)
	}
	d.story.Notes = withoutLapsed(d.story.Notes, s)
	v.Summary, v.Title = d.Summary(d.story.WithEdits(edits, false)), cmp.Or(s.Local.Headline, d.story.Title)
	v.Resume, v.HandOff = commands(s, d.agent)
	prose, err := q.prose(s)
	if err != nil {
		return nil, err
	}
	if prose.Summary != nil && prose.Of == s.Local.End() && part.Side == "" {
		v.Prose = *prose.Summary
	}
	if v.OwnIsCurrent && v.Outcome.ByModel || v.Outcome.Yours {
		v.Prose.Outcome = ""
	}
	if len(s.Local.Gaps) == 0 { // A checkpoint is of the whole session.
		v.Checkpoint, err = checkpoint.Shown(q.ledger, s.SessionID())
	}
	return v, err
}

// changeDir returns the start of a command line that goes to a directory, or "" if none is known.
func changeDir(dir string) string {
	switch below, inHome := strings.CutPrefix(dir, "~/"); {
	case dir == "":
		return ""
	case inHome:
		return "cd ~/" + shell.Quote(below) + " && "
	case dir == "~":
		return "cd ~ && "
	}
	return "cd " + shell.Quote(dir) + " && "
}

// narrow limits a view and its source to a part, and returns the session with only the figures in
// it. Tokens are tallied by the quarter hour, so they are counted again up to the instant.
func (q *Query) narrow(s *history.Session, part Part, v *Summary, source *digest.Source) (*history.Session, error) {
	at, name, err := q.boundary(s, source.Events, part)
	if err != nil {
		return nil, err
	}
	if part.Side == UpTo {
		source.To, v.Covers = at, "up to "+name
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
