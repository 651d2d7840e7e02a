package enrich

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/text/phrase"
)

// Prose is what a model wrote of a session, and how asking for it went.
type Prose struct {
	Summary *model.Summary `json:"summary,omitempty"`
	Of      int64          `json:"of,omitempty"`      // the end of the version that it summarises
	OfPart  bool           `json:"of_part,omitempty"` // the session had other parts by then, which the model did not see
	Asked   int64          `json:"asked,omitempty"`   // the end of the version last asked about
	Tries   int            `json:"tries,omitempty"`   // for that version
	NextTry time.Time      `json:"next_try,omitzero"` // after a failure
	// Unseen are the gaps that the dialogue had, and Withheld is how many private turns those held.
	Unseen   []usage.Span `json:"unseen,omitempty"`
	Withheld int          `json:"withheld,omitempty"`
	// Progress covers all but the last part of a long session. Asking goes on from there on the next
	// day, after a failure, and when the session has grown.
	Progress model.Progress `json:"progress,omitzero"`
}

// Holds reports whether the model saw nothing that a session, as it is now divided and filtered, leaves out.
func (p Prose) Holds(t *usage.Tally) bool {
	if t.KnowsOnlyThis(p.Of) || p.OfPart && t.WithheldTurns == 0 {
		return true
	}
	wasSeen := func(gap usage.Span) bool {
		return gap[0] <= p.Of && !slices.ContainsFunc(p.Unseen, func(u usage.Span) bool { return u[0] <= gap[0] && min(gap[1], p.Of) <= u[1] })
	}
	return t.WithheldTurns <= p.Withheld && !slices.ContainsFunc(t.Gaps, wasSeen)
}

func (p Prose) isCurrent(s *history.Session) bool {
	return p.Of == s.Local.End() && p.Holds(&s.Local.Tally)
}

// Text returns the prose in the form that stories take. It has a Summary.
func (p Prose) Text() digest.ModelText {
	text := digest.ModelText{Through: p.Of, Outside: true, Title: p.Summary.Title, Decisions: p.Summary.Decisions, Next: p.Summary.Open}
	for _, done := range p.Summary.Accomplishments {
		text.Done = append(text.Done, phrase.OneLine(done))
	}
	return text
}

// Written holds the prose by session.
const Written = ledger.Facts[Prose](ledger.KindProse)

const maxTries = 3

// Summarize has the model summarise those of the sessions that have gone quiet, the newest first,
// and returns how many it did. Describe gives a request its dialogue and names.
func (c *Client) Summarize(ctx context.Context, l *ledger.Ledger, sessions []*history.Session, describe func(*history.Session) (model.Request, error)) (count int, err error) {
	written, err := Written.All(l.Reader)
	if err != nil {
		return 0, err
	}
	summarizer := &model.Summarizer{Backend: c.backend}
	for _, s := range slices.SortedFunc(slices.Values(sessions), func(a, b *history.Session) int { return cmp.Compare(b.End(), a.End()) }) {
		p := written[s.ID()]
		// A long session stays due until its last part is answered.
		describeOnce := sync.OnceValues(func() (model.Request, error) { return describe(s) })
		for c.isDue(s, p) {
			if allowed, err := c.takeQuota(ctx, l); !allowed {
				return count, err
			}
			request, err := describeOnce()
			if err != nil {
				return count, err
			}
			failure := c.ask(ctx, summarizer, s, &p, withSettings(request, c.Model))
			if err := c.saveCosts(l); err != nil {
				return count, err
			}
			if failure != nil {
				if err := c.noteFailure(ctx, l, "summary of "+s.ID(), failure); err != nil {
					return count, err
				}
			}
			stored, err := store(l, s, p)
			if err != nil {
				return count, err
			}
			if failure != nil || !stored {
				break
			}
			if p.isCurrent(s) {
				count++
			}
		}
	}
	return count, nil
}

func withSettings(request model.Request, m config.Model) model.Request {
	request.Focus, request.Instructions, request.Sections, request.Budget = m.Focus, m.Instructions, m.Sections, m.BudgetBytes
	return request
}

func (c *Client) isDue(s *history.Session, p Prose) bool {
	now, end := c.System.Now(), s.Local.End()
	quiet := now.Sub(time.UnixMilli(end)) >= time.Duration(c.Model.QuietMinutes)*time.Minute
	return quiet && !p.isCurrent(s) && (p.Asked != end || p.Tries < maxTries && !now.Before(p.NextTry))
}

// ask sends a session's next part, and puts the answer or the failure in p.
func (c *Client) ask(ctx context.Context, summarizer *model.Summarizer, s *history.Session, p *Prose, request model.Request) error {
	if p.Asked != s.Local.End() {
		p.Asked, p.Tries = s.Local.End(), 0
	}
	progress, err := summarizer.Next(ctx, request, p.Progress)
	if err != nil {
		p.NextTry = c.System.Now().Add(retryRest << (2 * p.Tries))
		p.Tries++
		return err
	}
	for _, text := range progress.Summary.Texts() {
		*text = c.Redactor.Text(*text)
	}
	p.Tries, p.NextTry = 0, time.Time{}
	if progress.Covers(request) {
		p.Summary, p.Of, p.OfPart = &progress.Summary, p.Asked, len(s.Local.Gaps) > 0
		p.Unseen, p.Withheld = s.Local.Gaps, s.Local.WithheldTurns
	} else {
		p.Progress = progress
	}
	return nil
}

// store keeps the prose, unless the session was forgotten while the model was at work.
func store(l *ledger.Ledger, s *history.Session, p Prose) (stored bool, err error) {
	err = l.Update(func(tx *ledger.Tx) error {
		omission, _, err := ledger.Omissions.Get(tx.Reader, ledger.HashID(s.SessionID()))
		if stored = !omission.Forgotten; stored {
			Written.PutAbout(tx, s.ID(), s.ID(), p)
			tx.Touch(s.ID())
		}
		return err
	})
	return stored, err
}
