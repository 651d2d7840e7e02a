package ingest

import (
	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
)

// LookForCommits asks git's logs about the checkouts that have had work since their last known commit.
func LookForCommits(l *ledger.Ledger, h *history.History, home string) error {
	var changed []*history.Session
	asked := map[string]bool{}
	for _, s := range h.Sessions {
		if s.Local == nil || s.Commits[history.AnyBranch] > s.End() || asked[s.Local.Top] {
			continue
		}
		asked[s.Local.Top] = true
		if at := project.LastCommit(project.Expand(s.Local.Top, home)); at > s.Commits[history.AnyBranch] {
			s.Commits[history.AnyBranch], changed = at, append(changed, s)
		}
	}
	if len(changed) == 0 {
		return nil
	}
	return l.Write(func(tx *ledger.Tx) {
		for _, s := range changed {
			ledger.LastCommits.Put(tx, ledger.HashID(s.Local.Top), s.Commits)
		}
	})
}
