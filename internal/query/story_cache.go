package query

import (
	"sync"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
)

// A storyCache holds the stories read lately, since each shows in a day, a week, a month and a project.
type storyCache struct {
	sync.Mutex
	stories map[*history.Session]func() (*digest.Story, error)
	size    int // of their JSON
}

const maxCachedStories = 6 << 20

// storedStory returns a session's story as it was stored last.
func (q *Query) storedStory(s *history.Session) (*digest.Story, error) {
	c := &q.stories
	c.Lock()
	if c.stories[s] == nil {
		c.makeRoom()
		data, err := q.ledger.Story(s.Account)
		c.put(s, data, err)
	}
	decode := c.stories[s]
	c.Unlock()
	return decode()
}

// Preload reads the stories of many sessions at once, in a fraction of the time that Story takes for each.
func (q *Query) Preload(sessions []*history.Session) {
	const most = 2500 // about as many as the cache holds
	c := &q.stories
	c.Lock()
	defer c.Unlock()
	c.makeRoom()
	var ids []string
	for _, s := range sessions {
		if s.Machine == "" && c.stories[s] == nil && len(ids) < most {
			ids = append(ids, s.ID())
		}
	}
	stored, err := q.ledger.Stories(ids)
	for _, id := range ids {
		c.put(q.ByID[id], stored[id], err)
	}
}

func (c *storyCache) makeRoom() {
	if c.stories == nil || c.size > maxCachedStories {
		c.stories, c.size = map[*history.Session]func() (*digest.Story, error){}, 0
	}
}

// put leaves decoding to the first reader, which does not hold the lock.
func (c *storyCache) put(s *history.Session, data []byte, readErr error) {
	c.size += len(data)
	c.stories[s] = sync.OnceValues(func() (*digest.Story, error) {
		if len(data) == 0 {
			return new(digest.Story), readErr
		}
		return decodeStory(data, s)
	})
}

// decodeStory gives another machine's session an empty story if its own cannot be read.
func decodeStory(data []byte, s *history.Session) (*digest.Story, error) {
	story := new(digest.Story)
	if err := ledger.DecodeJSON(data, story); err != nil && s.Machine == "" {
		return story, err
	}
	story.DropUntil(s.DroppedUntil)
	story.Notes = withoutLapsed(story.Notes, s)
	return story, nil
}

// forget has a session's story read again.
func (c *storyCache) forget(s *history.Session) {
	c.Lock()
	defer c.Unlock()
	delete(c.stories, s)
}
