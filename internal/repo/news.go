package repo

import (
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/ledger"
)

// isFresh reports whether all history since a session's start is to be searched, and not only what is new.
func (k *look) isFresh(s Session) bool {
	_, seen := slices.BinarySearch(k.last.Sessions, ledger.HashID(s.ID))
	r, found := k.records[s.ID]
	return !seen || !found || r.Revision != s.Revision
}

func (k *look) hasChanged(s Session) bool {
	r := k.records[s.ID]
	return k.isFresh(s) || r.Files != k.filesStamp(s, r)
}

// checkoutGone is the filesStamp of a deleted checkout with open work.
const checkoutGone = 1

// filesStamp changes with the files whose edits no commit holds, with the stashes that may hold those, and when a worktree with
// open work is deleted.
func (k *look) filesStamp(s Session, r Record) uint64 {
	if len(r.Waiting)+len(r.Unlanded) > 0 && !exists(s.Top) {
		return checkoutGone
	}
	if len(r.Waiting) == 0 {
		return stamp(s.Top)
	}
	return stamp(s.Top, r.Waiting...) + k.stashes
}

// newCommits returns those that came, went, were pushed, or reached or left the default branch since the last look, with their changes to the
// files of work that is not settled.
func (k *look) newCommits(now tips, moved bool) (news []*commit, _ error) {
	if !moved || len(k.last.Sessions) == 0 {
		return nil, nil
	}
	for _, pair := range [][2][]string{{now.All, k.last.All}, {k.last.All, now.All},
		{now.Default, k.last.Default}, {k.last.Default, now.Default}, {now.Remote, k.last.Remote}} {
		if slices.Equal(pair[0], pair[1]) {
			continue
		}
		revisions := slices.Clone(pair[0])
		for _, tip := range pair[1] {
			revisions = append(revisions, "^"+tip)
		}
		commits, err := k.git.commits(revisions)
		if err != nil {
			return nil, err
		}
		news = append(news, commits...)
	}
	var files []string
	for _, s := range k.sessions {
		files = append(append(files, k.records[s.ID].Waiting...), k.records[s.ID].Unlanded...)
	}
	if len(files) == 0 {
		return news, nil
	}
	return news, k.git.readPatches(news, files)
}

// isTouchedBy reports whether a commit changes a file of work that is not settled, or is related to one of the session's.
func (r Record) isTouchedBy(c *commit) bool {
	return c.touches(r.Waiting) || c.touches(r.Unlanded) || r.isRelatedTo(c)
}

func (c *commit) touches(files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { _, touched := c.patch[file]; return touched })
}

// isRelatedTo reports whether a commit may be, rewrite or revert one of the session's.
func (r Record) isRelatedTo(c *commit) bool {
	return slices.ContainsFunc(r.Commits, func(own digest.RepoCommit) bool { return own.Authored == c.authored }) ||
		slices.ContainsFunc(r.Hashes, func(hashes []string) bool {
			return slices.Contains(hashes, c.hash) || slices.Contains(hashes, c.reverts)
		})
}

// lacksBranch reports whether a commit is to be pushed from a branch that is not there. You may have named one since,
// which brings no new commit.
func (r Record) lacksBranch(now refs) bool {
	return slices.ContainsFunc(r.Commits, func(c digest.RepoCommit) bool { return c.State == digest.Unpushed && now.byName[local+c.Branch] == "" })
}

// affected returns the work whose commits may have changed. The rest keeps its record, so that a busy file does not
// have the history since an old session read again and again.
func (k *look) affected(works []*work, r refs, news []*commit) (affected []*work, _ error) {
	for _, w := range works {
		rest := *w
		rest.passed, rest.lines = w.before.Passed, slices.DeleteFunc(slices.Clone(w.lines), func(l line) bool {
			_, waits := slices.BinarySearch(w.before.Lines, l.number)
			return !waits
		})
		isAffected := w.fresh || w.before.lacksBranch(r) ||
			(w.before.Files == checkoutGone) != (k.filesStamp(w.Session, w.before) == checkoutGone) ||
			slices.ContainsFunc(news, func(c *commit) bool {
				return w.before.isRelatedTo(c) || c.touches(w.before.Waiting) && len(rest.heldBy(c)) > 0
			})
		if !isAffected {
			var err error
			if isAffected, err = k.maySquash(w.before, r, news); err != nil {
				return nil, err
			}
		}
		if isAffected {
			affected = append(affected, w)
		} else {
			*w, k.updates[w.ID] = rest, w.before
		}
	}
	return affected, nil
}

// maySquash reports whether a new commit may have the content of one that has not landed.
func (k *look) maySquash(record Record, r refs, news []*commit) (bool, error) {
	news = slices.DeleteFunc(slices.Clone(news), func(c *commit) bool { return !c.touches(record.Unlanded) })
	if len(news) == 0 {
		return false, nil
	}
	var hashes []string
	for i, own := range record.Commits {
		if own.Landed != 0 {
			continue
		}
		if tip := r.byName[local+own.Branch]; tip != "" && !slices.Contains(slices.Concat(record.Hashes...), tip) {
			return true, nil // The branch went on, and may have rewritten the lines.
		}
		hashes = append(hashes, record.Hashes[i]...)
	}
	unlanded, err := k.git.commits(hashes, "--no-walk")
	if err == nil {
		err = k.git.readPatches(unlanded, nil)
	}
	for _, own := range unlanded {
		for _, l := range own.patch.lines() {
			if slices.ContainsFunc(news, func(c *commit) bool { return c.patch[l.file].has(l) }) {
				return true, err
			}
		}
	}
	return false, err
}
