// Package forget removes a project or a session for good: at once from the ledger, and by a [Purge]
// from each vault.
package forget

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/query"
)

// A Target names what to forget: a project by its name, path or a glob, or a session.
type Target struct{ Project, Session string }

// A Selection is what a target comes to.
type Selection struct {
	Sessions     []*history.Session
	WholeProject bool
	Figures      history.Figures
	Elsewhere    []string // the other machines whose records list some of them
}

// Select returns what a target comes to.
func Select(q *query.Query, system config.System, target Target) (Selection, error) {
	s := Selection{WholeProject: target.Session == ""}
	if s.WholeProject {
		s.Sessions = sessionsOf(q, system, target.Project)
	} else {
		session, err := q.Find(target.Session)
		if err != nil {
			return s, err
		}
		s.Sessions = q.Parts(session.SessionID())
	}
	if len(s.Sessions) == 0 {
		return s, fmt.Errorf("no project is called or lies at %q; `vaultsync report project` lists them", target.Project)
	}
	for _, session := range s.Sessions {
		if session.Owner != q.Machine && !slices.Contains(s.Elsewhere, session.Owner) {
			s.Elsewhere = append(s.Elsewhere, session.Owner)
		}
	}
	s.Figures = q.Of(s.Sessions...).Total()
	return s, nil
}

// sessionsOf takes a bare name for one project alone, since forgetting cannot be undone.
func sessionsOf(q *query.Query, system config.System, name string) []*history.Session {
	isMeant := func(p *history.Project) bool {
		return strings.EqualFold(norm.NFKC.String(p.Name), norm.NFKC.String(name))
	}
	switch p := q.Project(name); {
	case p != nil:
		return p.Sessions
	case slices.ContainsFunc(q.Projects, isMeant):
		return q.Projects[slices.IndexFunc(q.Projects, isMeant)].Sessions
	case strings.HasPrefix(name, "."):
		name = filepath.Join(system.WorkDir, name)
	case !strings.ContainsAny(name, `/\`):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(q.Sessions), func(s *history.Session) bool {
		return !q.Resolver.Matches(name, s.Project.Project) && !q.Resolver.Matches(name, q.Resolver.Of(s.Place()))
	})
}
