package query

import (
	"cmp"
	"encoding/json"
	"slices"

	"vaultsync/internal/checkpoint"
	"vaultsync/internal/digest"
	"vaultsync/internal/enrich"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
)

// OwnSummaries returns what was handed over from within a session. A ledger that was built anew has
// it only from this machine's record.
func (q *Query) OwnSummaries(s *history.Session) (digest.Supplied, error) {
	own, found, err := enrich.OwnSummaries.Get(q.ledger, s.ID())
	if found || err != nil {
		return own, err
	}
	data, err := q.ledger.Story(&usage.Account{Machine: q.Machine, Tally: usage.Tally{Session: s.ID()}})
	var recorded struct{ Supplied digest.Supplied }
	if json.Unmarshal(data, &recorded) == nil {
		own = recorded.Supplied
		own.Texts = slices.DeleteFunc(own.Texts, func(t digest.ModelText) bool { return t.Outside })
	}
	return own, err
}

// holds reports whether what was said of a session's work up to an instant can tell of nothing but this
// part. OfPart says that it was said of this part alone.
func holds(s *history.Session, through int64, ofPart bool) bool {
	return s.Local.KnowsOnlyThis(through) || ofPart && s.Local.WithheldTurns == 0
}

// prose returns what a model wrote of a session, if that holds.
func (q *Query) prose(s *history.Session) (enrich.Prose, error) {
	prose, _, err := enrich.Written.Get(q.ledger, s.ID())
	if !prose.Holds(&s.Local.Tally) {
		return enrich.Prose{}, err
	}
	return prose, err
}

// supplied returns all that was said of a session apart from its transcript, as far as it holds.
func (q *Query) supplied(s *history.Session) (digest.Supplied, error) {
	all, err := q.OwnSummaries(s)
	if err != nil {
		return all, err
	}
	all.Texts = slices.DeleteFunc(all.Texts, func(t digest.ModelText) bool { return !holds(s, t.Through, all.OfPart) })
	all.Estimates = slices.DeleteFunc(all.Estimates, func(e digest.GivenEstimate) bool { return !holds(s, e.Through, all.OfPart) })
	if s.Local.WithheldTurns > 0 {
		all.Title = ""
	}
	prose, err := q.prose(s)
	if err != nil {
		return all, err
	}
	if prose.Summary != nil {
		all.Texts = append(all.Texts, prose.Text())
		slices.SortStableFunc(all.Texts, func(a, b digest.ModelText) int { return cmp.Compare(a.Through, b.Through) })
	}
	all.Decisions, err = checkpoint.Decisions(q.ledger, s.SessionID(), q.Zone)
	all.Decisions = slices.DeleteFunc(all.Decisions, func(p digest.Point) bool { return !holds(s, p.At, !s.Local.InGap(p.At)) })
	return all, err
}

// Evidence returns the texts of a session with local events.
func (q *Query) Evidence(s *history.Session) ([]string, error) {
	source, _, err := q.source(s)
	source.From, source.Copies = 0, nil // A fork's model remembers what was copied.
	return digest.Of(source).Evidence(), err
}
