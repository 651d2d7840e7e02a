package history

import (
	"github.com/cespare/xxhash/v2"
)

// Commits says when a checkout was last committed to, by branch. AnyBranch is what git itself logged.
type Commits map[string]int64

// AnyBranch is the key of a commit on whatever branch.
const AnyBranch = ""

// A LaterCommits is what happened outside a session that its notes depend on.
type LaterCommits struct {
	Commits   Commits // shared by the sessions of a checkout
	Continued bool    // another session began in its checkout as it ended, as when a plan is handed on
	Gone      bool    // it can no longer be resumed
	Home      string  // that holds its transcript, if that is not its agent's usual one
}

// CommittedSince reports whether a commit followed an instant.
func (a LaterCommits) CommittedSince(at int64, branch string) bool {
	return max(a.Commits[AnyBranch], a.Commits[branch]) > at
}

// fingerprint is the same for all commits after a session's end, so that its notes come to rest.
func (a LaterCommits) fingerprint(start, end int64) (sum uint64) {
	for i, set := range []bool{a.Continued, a.Gone, a.Commits[AnyBranch] > end} {
		if set {
			sum |= 1 << i
		}
	}
	if a.Home != "" {
		sum += xxhash.Sum64String(a.Home)
	}
	for branch, at := range a.Commits {
		if at > start && a.Commits[AnyBranch] <= end {
			sum += (xxhash.Sum64String(branch) | 1) * uint64(min(at, end+1))
		}
	}
	return sum
}
