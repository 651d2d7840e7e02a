package query

import (
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
	"vaultsync/internal/repo"
)

// RepoSessions returns the sessions whose work git is to be asked about. Excluded ones are not among them.
func (q *Query) RepoSessions() (all []repo.Session) {
	home := q.config.System.Home
	for _, s := range q.Sessions {
		if s.Local == nil {
			continue
		}
		top := project.Expand(s.Local.Top, home)
		var edited []string
		all = append(all, repo.Session{ID: s.ID(), Top: filepath.FromSlash(top), Root: filepath.FromSlash(project.Expand(s.Local.Root, home)),
			// The account's own revision will not do, since a new fact raises that.
			Revision: xxhash.Sum64(s.Local.Pack()) + uint64(s.DroppedUntil) + digest.Version,
			Digest: func() (*digest.Digest, error) {
				source, _, err := q.source(s)
				d := digest.Of(source)
				for _, file := range d.Files {
					edited = append(edited, strings.Clone(file.Path))
				}
				return d, err
			},
			IsPrivate: func(file string) bool {
				here := s.Local.Place().Expanded(home)
				there := here
				there.Dir = path.Join(top, file)
				return !slices.Contains(edited, file) &&
					(s.Local.WithheldTurns > 0 || q.Resolver.Hides(there, 0) || q.Resolver.Fingerprint(there) != q.Resolver.Fingerprint(here))
			}})
	}
	return all
}

// repoFacts returns what git said of a session. If it cannot be asked, a ledger that was built anew has that
// from this machine's record.
func (q *Query) repoFacts(s *history.Session) (digest.Repo, error) {
	record, found, err := repo.Records.Get(q.ledger, s.ID())
	if found || err != nil {
		return record.Repo, err
	}
	data, err := q.ledger.Story(&usage.Account{Machine: q.Machine, Tally: usage.Tally{Session: s.ID()}})
	var recorded struct{ Repo digest.Repo }
	_ = json.Unmarshal(data, &recorded) // Most sessions are in no record.
	return recorded.Repo.Past(), err
}
