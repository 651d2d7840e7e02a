package query

import (
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
)

// Digest returns that of a session with local events. It has no private turns.
func (q *Query) Digest(s *history.Session) (*digest.Digest, error) {
	source, _, err := q.source(s)
	return digest.Of(source), err
}
