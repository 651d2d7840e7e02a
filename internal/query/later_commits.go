package query

import (
	"maps"
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
)

// lastCommits is kept by the hash of a checkout's folder, and outlives that, as a worktree's must.
// Branches go by their hashes too, so that nothing in it has to be forgotten.
const lastCommits = ledger.Facts[history.Commits](ledger.KindLastCommits)

// loadLaterCommits tells each local session what followed it in its checkout.
func (q *Query) loadLaterCommits() error {
	const handover = 2 * 60_000
	stored, err := lastCommits.All(q.ledger)
	if err != nil {
		return err
	}
	gone, err := ingest.Gone(q.ledger)
	latest := map[string]*history.Session{}
	for _, s := range q.Sessions {
		if s.Local == nil {
			continue
		}
		s.Gone = gone(s.SessionID())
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

// LookForCommits asks git's logs about the checkouts that have had work since their last known commit.
func (q *Query) LookForCommits(l *ledger.Ledger) error {
	var changed []*history.Session
	asked := map[string]bool{}
	for _, s := range q.Sessions {
		if s.Local == nil || s.Commits[history.AnyBranch] > s.End() || asked[s.Local.Top] {
			continue
		}
		asked[s.Local.Top] = true
		if at := project.LastCommit(project.Expand(s.Local.Top, q.config.System.Home)); at > s.Commits[history.AnyBranch] {
			s.Commits[history.AnyBranch], changed = at, append(changed, s)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return l.Write(func(tx *ledger.Tx) {
		for _, s := range changed {
			lastCommits.Put(tx, ledger.HashID(s.Local.Top), s.Commits)
		}
	})
}

// noteCommits keeps the last commit that a session made itself.
func noteCommits(tx *ledger.Tx, s *history.Session, d *digest.Digest) {
	if branch := ledger.HashID(d.Branch); len(d.Commits) > 0 && d.Commits[len(d.Commits)-1].At > s.Commits[branch] {
		s.Commits[branch] = d.Commits[len(d.Commits)-1].At
		lastCommits.Put(tx, ledger.HashID(s.Local.Top), s.Commits)
	}
}

// withoutLapsed drops the open items that were settled outside the session.
func withoutLapsed(points []digest.Point, s *history.Session, branch string) []digest.Point {
	return slices.DeleteFunc(points, func(p digest.Point) bool {
		return p.Kind == digest.KindUncommitted && s.CommittedSince(p.At, ledger.HashID(branch)) ||
			p.Kind == digest.KindUnmetPlan && p.Until == 0 && s.Continued
	})
}
