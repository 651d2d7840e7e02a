package query

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"vaultsync/internal/agent"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/project"
	"vaultsync/internal/system/parallel"
	"vaultsync/internal/text/shell"
)

// A Detail is all that the ledger tells of a session.
type Detail struct {
	Story  *digest.Story
	Digest *digest.Digest // nil for a session that is known only from a machine record
	Resume string         // the command that takes it up again on this machine, or ""
}

// Detail digests a session. Calls for different sessions may run concurrently.
func (q *Query) Detail(s *history.Session) (detail Detail, err error) {
	if s.Local == nil {
		detail.Story, err = q.Story(s)
		return detail, err
	}
	var d digested
	if IsStale(s) && s.Machine == "" {
		built, err := q.buildStory(s)
		if err != nil {
			return detail, err
		}
		d = built.digested
		detail.Story, err = decodeStory(built.data, s)
		if err != nil {
			return detail, err
		}
	} else if detail.Story, err = q.storedStory(s); err != nil {
		return detail, err
	}
	detail.Story = withEdits(detail.Story, s, q.Edits(s))
	if d.Digest == nil || s.DroppedUntil != 0 {
		source, a, err := q.source(s)
		if err != nil {
			return detail, err
		}
		d = digested{Digest: digest.Of(source), agent: a}
	}
	detail.Digest, detail.Resume = d.Digest, cmp.Or(commands(s, d.agent))
	return detail, nil
}

// commands returns the one that resumes a session. Once its transcript is gone, or where that would name
// another project's folder, it returns the one that prints its summary.
func commands(s *history.Session, a agent.Agent) (resume, handOff string) {
	if s.Gone || s.BeganElsewhere {
		return "", "vaultsync summarize " + s.SessionID() + " --stdout"
	}
	if dir := cmp.Or(s.Began, s.Dir); dir != "" {
		resume = "cd " + quotePath(dir) + " && "
	}
	if s.Home != "" {
		name, value := a.Info().Variable(s.Home)
		resume += name + "=" + quotePath(filepath.ToSlash(value)) + " "
	}
	return resume + a.Info().Resume + " " + s.SessionID(), ""
}

// quotePath leaves a leading "~" for the shell to expand.
func quotePath(path string) string {
	if below, inHome := strings.CutPrefix(path, "~/"); inHome {
		return "~/" + shell.Quote(below)
	} else if path == "~" {
		return path
	}
	return shell.Quote(path)
}

// ProjectAt returns the project that an absolute directory belongs to, or nil if it has no sessions.
func (q *Query) ProjectAt(dir string) *history.Project {
	r := q.Resolver
	place := r.Locate(dir, project.Recorded{})
	if r.Hides(place, 0) {
		return nil
	}
	if name := r.NameOf(r.Of(place)); name != "" {
		return q.Project(name)
	}
	var elsewhere *history.Project
	place = place.Abbreviated(r.Home)
	for _, s := range slices.Backward(q.Sessions) {
		switch {
		case !place.SharesRepository(s.Place()) || r.SinglesOut(s.Place()) && r.NameOf(r.Of(s.Place())) != "":
		case s.Mine != nil:
			return s.Project
		default:
			elsewhere = s.Project
		}
	}
	return elsewhere
}

// RefreshTitles sets the headlines of the sessions that no sync has seen as they are. It stores nothing.
func (q *Query) RefreshTitles(sessions []*history.Session) error {
	_, err := parallel.Map(sessions, func(s *history.Session) (none struct{}, err error) {
		if IsStale(s) {
			_, err = q.buildStory(s)
		}
		return none, err
	})
	return err
}

// Latest returns the session with local events that was last at work, and earns a note. It is one of
// the project at dir, if that has any.
func (q *Query) Latest(dir string) (*history.Session, error) {
	sessions := q.Sessions
	if p := q.ProjectAt(dir); p != nil {
		sessions = p.Sessions
	}
	for _, s := range LatestFirst(sessions) {
		if s.Local == nil {
			continue
		}
		if story, err := q.Story(s); err != nil || story.Title != "" {
			return s, err
		}
	}
	return nil, fmt.Errorf("%w: there is no latest one to summarize; `vaultsync report session` lists them", ErrNoSession)
}

// LatestFirst returns sessions by when they were last at work.
func LatestFirst(sessions []*history.Session) []*history.Session {
	return slices.SortedStableFunc(slices.Values(sessions), func(a, b *history.Session) int { return cmp.Compare(b.End(), a.End()) })
}
