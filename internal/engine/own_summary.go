package engine

import (
	"context"
	"slices"

	"vaultsync/internal/enrich"
	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
	"vaultsync/internal/plan"
	"vaultsync/internal/query"
)

// SyncWithSummary stores what the model in a session says of it, and syncs. The result's Latest is
// that session's entry, if it has one. After a config.Error nothing is stored or written.
func (e *Engine) SyncWithSummary(ctx context.Context, id string, summary enrich.OwnSummary) (result Result, err error) {
	summary, err = summary.Clean(e.Redactor)
	if err != nil {
		return result, err
	}
	v, err := e.FindVault()
	if err != nil {
		return result, err
	}
	err = e.do(ctx, access{vault: v}, &result.Trouble, func(r *run) error {
		if err := r.refresh(ctx); err != nil {
			return err
		}
		parts := query.LatestFirst(r.Query.Parts(id))
		switch {
		case len(parts) == 0 || parts[0].Local == nil:
			r.log.Warn("the summary was not saved: session %s is excluded or forgotten, or has no work yet", id)
		case r.isMixed(parts):
			r.log.Warn("the summary was not saved: session %s also worked for another client or on a private project, and it may tell of that", id)
			id = parts[0].ID()
		default:
			if err := r.storeSummary(parts, summary); err != nil {
				return err
			}
			id = parts[0].ID()
		}
		return r.sync(ctx, Request{Command: "session-summary", reportOn: id}, plan.All(), &result)
	})
	return result, err
}

// isMixed reports whether a session's parts must not know of each other.
func (r *run) isMixed(parts []*history.Session) bool {
	clients := func(s *history.Session) []string { return r.Query.Resolver.ClientsOf(s.Project.Project) }
	return slices.ContainsFunc(parts, func(s *history.Session) bool {
		return s.Local == nil || s.Local.WithheldTurns > 0 || !slices.Equal(clients(s), clients(parts[0]))
	})
}

// storeSummary gives a summary to the first of a session's parts.
func (r *run) storeSummary(parts []*history.Session, summary enrich.OwnSummary) error {
	var evidence []string
	for _, part := range parts {
		texts, err := r.Query.Evidence(part)
		if err != nil {
			return err
		}
		evidence = append(evidence, texts...)
	}
	s := parts[0]
	if err := summary.Check(evidence); err != nil {
		return err
	}
	own, err := r.Query.OwnSummaries(s)
	if err != nil {
		return err
	}
	own.OfPart = len(parts) > 1
	err = r.ledger.UpdateDurably(func(tx *ledger.Tx) error {
		enrich.OwnSummaries.PutAbout(tx, s.ID(), s.ID(), summary.AddTo(own, s.Local.End(), r.Zone))
		tx.Touch(s.ID())
		return nil
	})
	if err != nil {
		return err
	}
	return r.load()
}
