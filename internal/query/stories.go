package query

import (
	"encoding/json"
	"slices"
	"strings"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
)

// storyRevision is what an account's StoryRevision is while its story is current.
func storyRevision(a *usage.Account) uint64 { return a.Revision ^ digest.Version<<48 }

// IsStale reports whether a session has changed since its story was stored.
func IsStale(s *history.Session) bool {
	return s != nil && s.Local != nil && s.Local.StoryRevision != storyRevision(s.Local)
}

// Batches divides all sessions, in order, so that the digests of a batch's stale ones fit in memory.
func (q *Query) Batches() (batches [][]*history.Session) {
	const room, perSession = 12_000, 40 // in responses
	start, used := 0, int64(0)
	for i, s := range q.Sessions {
		if IsStale(s) {
			used += perSession + s.Responses()
		}
		if used > room || i == len(q.Sessions)-1 {
			batches = append(batches, q.Sessions[start:i+1])
			start, used = i+1, 0
		}
	}
	return batches
}

// BuildStories builds the stories of those sessions that are stale, and hands store what the ledger is to keep. Their
// digests are kept until the next call, so that their notes need no second one.
func (q *Query) BuildStories(sessions []*history.Session, store func([]ledger.StoredStory) error) error {
	built, err := q.buildStories(sessions)
	if err != nil || len(built) == 0 {
		return err
	}
	stories := make([]ledger.StoredStory, len(built))
	var projects []*history.Project
	for i, b := range built {
		s := b.session
		if !slices.Contains(projects, s.Project) {
			projects = append(projects, s.Project)
		}
		s.Local.StoryRevision = storyRevision(s.Local)
		if s.Machine == "" {
			s.StoryRevision = s.Local.StoryRevision // Its account may be a narrowed copy.
		}
		stories[i] = ledger.StoredStory{Account: s.Local, Story: b.data, Matters: b.Matters(&b.story)}
		q.matters[s.ID()] = stories[i].Matters
		q.stories.forget(s)
	}
	q.settle(projects)
	return store(stories)
}

type builtStory struct {
	session *history.Session
	digested
	data     []byte
	headline string // empty if the session earns no entry
}

func (q *Query) buildStories(sessions []*history.Session) ([]builtStory, error) {
	built, err := ledger.Map(q.ledger, slices.DeleteFunc(slices.Clone(sessions), func(s *history.Session) bool { return !IsStale(s) }), q.buildStory)
	q.recent = map[*history.Session]digested{}
	for _, b := range built {
		if err == nil && b.session.DroppedUntil == 0 {
			q.recent[b.session] = b.digested
		}
	}
	return built, err
}

// buildStory is digestStory, and sets the session's headline.
func (q *Query) buildStory(s *history.Session) (builtStory, error) {
	built, err := q.digestStory(s)
	if err != nil {
		return built, err
	}
	if s.Local.Headline = built.headline; s.Machine == "" {
		s.Headline = built.headline
	}
	return built, nil
}

// digestStory changes nothing, so several may ask for one session at once. A stored story is of the whole account,
// copies that count elsewhere included, since other machines read it too.
func (q *Query) digestStory(s *history.Session) (builtStory, error) {
	source, a, err := q.source(s)
	if err != nil {
		return builtStory{}, err
	}
	supplied, err := q.supplied(s)
	if err != nil {
		return builtStory{}, err
	}
	source.From = 0
	d := digest.Of(source)
	whole := d.Story(digest.GivenTitle{Text: s.Local.Title, Custom: s.Local.Custom}, supplied)
	var story digest.Story
	if d.IsTold() {
		story = whole
	}
	if err := q.addRecorded(&story, s); err != nil {
		return builtStory{}, err
	}
	for _, gap := range s.Local.Gaps { // The tally says which of those you attended to.
		story.Unattended = append(slices.Clip(story.Unattended), gap[0])
	}
	slices.Sort(story.Unattended)
	var headline string
	if _, earns := story.Part(s.Local.Spans, 0, digest.Forever); earns {
		headline = strings.Clone(story.Title) // It would keep all the session's text alive.
	}
	data, err := json.Marshal(story)
	return builtStory{s, digested{d, whole, a}, data, headline}, err
}
