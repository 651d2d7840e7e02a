package query

import (
	"maps"
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
)

// loadLaterCommits tells each local session what followed it in its checkout.
func (q *Query) loadLaterCommits() error {
	const handover = 2 * 60_000
	stored, err := ledger.LastCommits.All(q.ledger)
	if err != nil {
		return err
	}
	homeOf, err := ingest.HomeOf(q.ledger)
	if err != nil {
		return err
	}
	gone, err := ingest.Gone(q.ledger)
	latest := map[string]*history.Session{}
	for _, s := range q.Sessions {
		if s.Local == nil {
			continue
		}
		s.Gone, s.Home = gone(s.SessionID()), homeOf(s.SessionID())
		if before := latest[s.Local.Top]; before != nil {
			before.Continued = max(s.Start()-before.End(), before.End()-s.Start()) < handover
			s.Commits = before.Commits
		} else {
			s.Commits = history.Commits{}
			maps.Copy(s.Commits, stored[ledger.HashID(s.Local.Top)])
		}
		latest[s.Local.Top] = s
	}
	return err
}

// noteCommits returns the last commits in a session's checkout, if it made a later one itself.
func noteCommits(s *history.Session, d *digest.Digest) history.Commits {
	if branch := ledger.HashID(d.Branch); len(d.Commits) > 0 && d.Commits[len(d.Commits)-1].At > s.Commits[branch] {
		s.Commits[branch] = d.Commits[len(d.Commits)-1].At
		return s.Commits
	}
	return nil
}

// withoutLapsed drops the open items that were settled outside the session.
func withoutLapsed(points []digest.Point, s *history.Session, branch string) []digest.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p digest.Point) bool {
		return p.Kind == digest.KindUncommitted && s.CommittedSince(p.At, ledger.HashID(branch)) ||
			p.Kind == digest.KindUnmetPlan && p.Until == 0 && s.Continued
	})
}
