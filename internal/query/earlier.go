package query

import (
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
)

// Instants returns when a session's local events happened, if they can be read.
func (q *Query) Instants(s *history.Session) (instants []int64) {
	if s.Local == nil {
		return nil
	}
	source, _, _ := q.source(s) // Its note reports an error.
	for i := range source.Events {
		instants = append(instants, source.Events[i].At)
	}
	return instants
}

// StoryAt returns the story that a session with local events had at an instant.
func (q *Query) StoryAt(s *history.Session, at int64) (*digest.Story, error) {
	source, _, err := q.source(s)
	source.To = at
	return new(digest.Of(source).Story(digest.GivenTitle{Text: s.Local.Title, Custom: s.Local.Custom}, digest.Supplied{})), err
}

// addRecorded takes the start of a story from this machine's record, which knows of work whose
// transcripts are gone.
func (q *Query) addRecorded(story *digest.Story, s *history.Session) error {
	if s.Recorded == nil || len(s.Local.Gaps) > 0 { // The record may tell of turns that are no longer told here.
		return nil
	}
	recorded, err := q.storedStory(&history.Session{Account: s.Recorded})
	if err != nil {
		return err
	}
	end := s.Recorded.End()
	story.Requests = joinAt(recorded.Requests, story.Requests, end, func(at int64) int64 { return at })
	story.Efforts = joinAt(recorded.Efforts, story.Efforts, end, func(e digest.Effort) int64 { return e.At })
	story.Outcomes = joinAt(recorded.Outcomes, story.Outcomes, end, func(p digest.Point) int64 { return p.At })
	story.Changes = joinAt(recorded.Changes, story.Changes, end, func(c digest.Change) int64 { return c.At })
	return nil
}

// joinAt returns what later has after an instant, behind whichever list has more up to it.
func joinAt[T any](earlier, later []T, instant int64, at func(T) int64) []T {
	after := slices.DeleteFunc(slices.Clone(later), func(item T) bool { return at(item) <= instant })
	if len(earlier)+len(after) <= len(later) {
		return later
	}
	return slices.Concat(earlier, after)
}
