package plan

import (
	"slices"
	"strings"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
)

// givenCorrection returns the estimate that you gave within a session for a part of it, or nil. Like
// one typed in the log, it is set against the work up to then.
func givenCorrection(story *digest.Story, session *history.Session, span usage.Span) *estimate.Correction {
	given, found := story.GivenEstimate(span[0], span[1])
	if !found {
		return nil
	}
	part, _ := story.Part(session.Spans, span[0], min(span[1], given.Through+1))
	return &estimate.Correction{Mix: part.Mix, Minutes: max(1, part.Mix.Total()), Hours: given.Hours}
}

// ReportOn makes a session's last entry the report's Latest, or none if it has none. It follows Publish.
func (s *Scope) ReportOn(id string) error {
	s.Report.Latest = nil
	session := s.Query.ByID[id]
	if session == nil {
		return nil
	}
	for _, day := range slices.Backward(session.Days) {
		entries, _, err := newDaySource(s, day).entries()
		if err != nil {
			return err
		}
		at := slices.IndexFunc(entries, func(e entry) bool { return e.session == session })
		if at < 0 {
			continue
		}
		latest := &Latest{Entry: entries[at].Entry, SessionID: session.SessionID(), Day: day, Path: s.Index.Paths[noteid.OfDay(day)]}
		typed, _, err := ledger.Corrections.Get(s.Ledger, day.String())
		if c := typed[latest.BlockID]; entries[at].given != nil && strings.Contains(c.Lines, dailylog.EstimateLabel) && c.Hours != latest.Hours {
			latest.Hours = c.Hours
			s.Trouble.Warn("the estimate that you typed in %s stays; change it there", s.Index.Absolute(latest.Path))
		}
		s.Report.Latest = latest
		return err
	}
	return nil
}
