package query

import (
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/ingest"
)

// loadAftermath tells each local session what followed it.
func (q *Query) loadAftermath() error {
	const handover = 2 * 60_000
	gone, err := ingest.Gone(q.ledger)
	latest := map[string]*history.Session{}
	for _, s := range q.Sessions {
		if s.Local == nil {
			continue
		}
		s.Gone = gone(s.SessionID())
		if before := latest[s.Local.Top]; before != nil {
			before.Continued = max(s.Start()-before.End(), before.End()-s.Start()) < handover
		}
		latest[s.Local.Top] = s
	}
	return err
}

// withoutLapsed drops the open items that were settled outside the session.
func withoutLapsed(points []digest.Point, s *history.Session) []digest.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p digest.Point) bool {
		return p.Kind == digest.KindUnmetPlan && p.Until == 0 && s.Continued
	})
}
