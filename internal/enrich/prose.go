package enrich

import (
	"cmp"
	"context"
	"slices"
	"time"

	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
)

// Prose is what a model wrote of a session, and how asking for it went.
type Prose struct {
	Summary *model.Summary `json:"summary,omitempty"`
	Of      int64          `json:"of,omitempty"`      // the end of the version that it summarises
	OfPart  bool           `json:"of_part,omitempty"` // the session had other parts by then, which the model did not see
	Asked   int64          `json:"asked,omitempty"`   // the end of the version last asked about
	Tries   int            `json:"tries,omitempty"`   // for that version
	NextTry time.Time      `json:"next_try,omitzero"` // after a failure
}

// Written holds the prose by session.
const Written = ledger.Facts[Prose](ledger.KindProse)

const maxTries = 3

// Summarize has the model summarise those of the sessions that have gone quiet, the newest first,
// and returns how many it did. Describe gives a request its digest, files and commits.
func (c *Client) Summarize(ctx context.Context, l *ledger.Ledger, sessions []*history.Session, describe func(*history.Session) (model.Request, error)) (count int, err error) {
	written, err := Written.All(l.Reader)
	if err != nil {
		return 0, err
	}
	for _, s := range slices.SortedFunc(slices.Values(sessions), func(a, b *history.Session) int { return cmp.Compare(b.End(), a.End()) }) {
		if !c.isDue(s.Local.End(), written[s.ID()]) {
			continue
		}
		if allowed, err := c.takeQuota(ctx, l); !allowed {
			return count, err
		}
		request, err := describe(s)
		if err != nil {
			return count, err
		}
		answered, err := c.ask(ctx, l, s, written[s.ID()], request)
		if err != nil {
			return count, err
		}
		if answered {
			count++
		}
	}
	return count, nil
}

func (c *Client) isDue(end int64, p Prose) bool {
	now := c.System.Now()
	quiet := now.Sub(time.UnixMilli(end)) >= time.Duration(c.Model.QuietMinutes)*time.Minute
	return quiet && p.Of != end && (p.Asked != end || p.Tries < maxTries && !now.Before(p.NextTry))
}

func (c *Client) ask(ctx context.Context, l *ledger.Ledger, s *history.Session, p Prose, request model.Request) (answered bool, err error) {
	request.Focus, request.Instructions, request.Sections, request.Budget = c.Model.Focus, c.Model.Instructions, c.Model.Sections, c.Model.BudgetBytes
	if p.Asked != s.Local.End() {
		p.Asked, p.Tries = s.Local.End(), 0
	}
	p.NextTry = c.System.Now().Add(retryRest << (2 * p.Tries))
	p.Tries++
	summary, failure := model.Summarize(ctx, c.backend, request)
	if failure == nil {
		for _, text := range summary.Texts() {
			*text = c.Redactor.Text(*text)
		}
		p.Summary, p.Of, p.OfPart = &summary, p.Asked, len(s.Local.Gaps) > 0
	} else if err := c.noteFailure(ctx, l, "summary of "+s.ID(), failure); err != nil {
		return false, err
	}
	return failure == nil, l.Update(func(tx *ledger.Tx) error {
		// The session may have been forgotten while the model was at work.
		omission, _, err := ledger.Omissions.Get(tx.Reader, ledger.HashID(s.SessionID()))
		if !omission.Forgotten {
			Written.PutAbout(tx, s.ID(), s.ID(), p)
			tx.Touch(s.ID())
		}
		return err
	})
}
