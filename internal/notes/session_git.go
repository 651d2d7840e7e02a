package notes

import (
	"cmp"
	"slices"
	"strings"

	"vaultsync/internal/digest"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

// commitCount counts those that the session made, and those that hold its edits.
func (s *sessionPage) commitCount() int {
	count := len(s.Commits)
	for _, c := range s.Repo.Commits {
		if c.Since != 0 {
			count++
		}
	}
	return count
}

// inGit says what became of the commits.
func (s *sessionPage) inGit() string {
	var facts []string
	tell := func(holds func(digest.RepoCommit) bool, words func(last digest.RepoCommit) string) {
		some := slices.DeleteFunc(slices.Clone(s.Repo.Commits), func(c digest.RepoCommit) bool { return !holds(c) })
		if len(some) == 0 {
			return
		}
		text := words(slices.MaxFunc(some, func(a, b digest.RepoCommit) int {
			return cmp.Compare(max(a.Landed, a.Reverted), max(b.Landed, b.Reverted))
		}))
		if len(some) < s.commitCount() {
			text = phrase.Count(len(some), "commit") + " " + text
		}
		facts = append(facts, text)
	}
	day := func(at int64) string { return clock(at, s.Zone, "Jan 2, 2006") }
	tell(func(c digest.RepoCommit) bool { return c.ByYou }, func(digest.RepoCommit) string { return "committed by you" })
	tell(func(c digest.RepoCommit) bool { return c.Landed != 0 }, func(c digest.RepoCommit) string {
		return "landed on " + inert.Code(c.LandedOn) + strings.TrimSuffix(" with pull request "+inert.Line(c.Pull), " with pull request ") + ", " + day(c.Landed)
	})
	tell(func(c digest.RepoCommit) bool { return c.Reverted != 0 }, func(c digest.RepoCommit) string { return "reverted " + day(c.Reverted) })
	tell(func(c digest.RepoCommit) bool { return c.State == digest.Dropped }, func(digest.RepoCommit) string { return "now on no branch" })
	return strings.Join(facts, " · ")
}
