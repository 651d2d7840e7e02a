package query

import (
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
)

// loadWhatFollowed tells each local session what followed it.
func (q *Query) loadWhatFollowed() error {
	const handover = 2 * 60_000
	gone, err := ingest.Gone(q.ledger)
	if err != nil {
		return err
	}
	homeOf, err := ingest.HomeOf(q.ledger)
	if err != nil {
		return err
	}
	latest := map[string]*history.Session{}
	for _, s := range q.Sessions {
		if s.Local == nil {
			continue
		}
		s.Gone, s.Home = gone(s.SessionID()), homeOf(s.SessionID())
		if before := latest[s.Local.Top]; before != nil {
			before.Continued = max(s.Start()-before.End(), before.End()-s.Start()) < handover
		}
		latest[s.Local.Top] = s
	}
	q.matters, err = ledger.Matters.All(q.ledger)
	q.settle(q.Projects)
	return err
}

// settle finds the open items of some projects that a later session finished, and the sessions that may have landed.
func (q *Query) settle(projects []*history.Project) {
	q.landing = slices.DeleteFunc(slices.Clone(q.Sessions), func(s *history.Session) bool { return s.Machine == "" && len(q.matters[s.ID()].Landed) == 0 })
	for _, p := range projects {
		done := map[uint64]int64{}
		for _, s := range p.Sessions {
			for _, t := range q.matters[s.ID()].Done {
				done[t.Hash] = max(done[t.Hash], t.At)
			}
		}
		for _, s := range p.Sessions {
			var settled []string
			for _, t := range q.matters[s.ID()].Open {
				if t.Hash != 0 && done[t.Hash] > t.At {
					settled = append(settled, t.Key)
				}
			}
			if !slices.Equal(settled, s.Settled) {
				s.Settled = settled
				q.stories.forget(s)
			}
		}
	}
}

// MayHaveLanded returns the sessions with commits that landed on some days, as far as this machine knows
// without their stories, and those of other machines that were at work in the quarter before.
func (q *Query) MayHaveLanded(days calendar.Range) (sessions []*history.Session) {
	const quarter = 90
	from, to := q.Bounds(days)
	for _, s := range q.landing {
		if slices.ContainsFunc(q.matters[s.ID()].Landed, func(at int64) bool { return from <= at && at < to }) ||
			s.Machine != "" && s.Days[0] <= days.Last && s.Days[len(s.Days)-1] >= days.First-quarter {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// MayHaveOpen returns the sessions that may have left something open, as far as this machine knows without their stories.
func (q *Query) MayHaveOpen(sessions []*history.Session) []*history.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s *history.Session) bool {
		return s.Machine == "" && !IsStale(s) && len(q.Edits(s)) == 0 && len(q.matters[s.ID()].Open) == len(s.Settled)
	})
}

// withoutLapsed drops the open items that were settled outside the session.
func withoutLapsed(points []digest.Point, s *history.Session) []digest.Point {
	return slices.DeleteFunc(slices.Clone(points), func(p digest.Point) bool {
		return p.Kind == digest.KindUnmetPlan && p.Until == 0 && s.Continued || len(s.Settled) > 0 && slices.Contains(s.Settled, p.Key())
	})
}
