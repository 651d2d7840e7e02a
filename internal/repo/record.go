package repo

import (
	"cmp"
	"maps"
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/text/lazy"
)

// record turns what was found into records.
func (m *matcher) record(works []*work) {
	for _, w := range works {
		w.found = slices.DeleteFunc(w.found, func(f *finding) bool { return f.Since != 0 && !m.settle(w, f) })
		r := Record{Revision: w.Revision, Passed: w.passed}
		r.Waiting, r.Lines = w.waiting()
		if w.start != digest.Forever {
			r.Asked, r.Remote = true, m.redact(m.remote)
		}
		for _, f := range w.found {
			files := slices.Sorted(maps.Keys(f.versions[0].patch))
			if f.Since != 0 && slices.ContainsFunc(files, w.IsPrivate) {
				continue
			}
			fact, hashes := m.describe(w, f)
			r.Commits, r.Hashes = append(r.Commits, fact), append(r.Hashes, hashes)
			if fact.Landed == 0 {
				r.Unlanded = append(r.Unlanded, files...)
			}
		}
		// What landed stays so, also when git has since thrown away the commit that it was known by.
		for i, old := range w.before.Commits {
			if old.Landed != 0 && !slices.ContainsFunc(w.found, func(f *finding) bool { return f.IsSame(old.Since, old.At, old.Number) }) && m.byHash[w.before.Hashes[i][0]] == nil {
				old.State = ""
				r.Commits, r.Hashes = append(r.Commits, old), append(r.Hashes, w.before.Hashes[i])
			}
		}
		m.updates[w.ID] = r
	}
}

// pullNumber matches what GitHub puts in the subject of a merge or a squash.
var pullNumber = lazy.Regexp(`^Merge pull request #(\d+)|\(#(\d+)\)$`)

// describe says what became of a commit, and gives the hashes of all that carry or revert it.
func (m *matcher) describe(w *work, f *finding) (fact digest.RepoCommit, hashes []string) {
	var old digest.RepoCommit
	if at := slices.IndexFunc(w.before.Commits, func(old digest.RepoCommit) bool { return old.IsSame(f.Since, f.At, f.Number) }); at >= 0 {
		old = w.before.Commits[at]
	}
	shown := slices.MaxFunc(f.versions, byCommitted)
	if at := slices.IndexFunc(f.versions, isReachable); at >= 0 {
		shown = f.versions[at]
	}
	fact = f.RepoCommit
	fact.SHA, fact.Subject, fact.Authored = shown.hash[:7], m.redact(shown.subject), shown.authored
	carriers := f.versions
	if f.squash != nil {
		carriers = append(slices.Clip(carriers), f.squash)
	}
	pushed := m.remote == ""
	for _, c := range carriers {
		hashes, pushed = append(hashes, c.hash), pushed || c.pushed
	}
	decisive := []*commit{shown}
	if at := slices.IndexFunc(carriers, hasLanded); at >= 0 {
		c := carriers[at]
		fact.Landed, fact.LandedOn, decisive = c.landed, m.redact(m.defaultName), []*commit{c, c.via}
		if match := pullNumber().FindStringSubmatch(c.via.subject); match != nil {
			fact.Pull = cmp.Or(match[1:]...)
		}
	}
	for _, c := range decisive {
		fact.Reverted, hashes = cmp.Or(fact.Reverted, m.revertedAt(c)), append(hashes, c.hash)
		for _, r := range m.reverters[c.hash] {
			hashes = append(hashes, r.hash)
		}
	}
	likely := cmp.Or(old.Branch, w.branches.At(f.At))
	if shown.landed == 0 && shown.reachable {
		fact.Branch = m.redact(m.branchOf(shown, likely))
	}
	if fact.Branch == "" && (fact.Landed != 0 || shown.pushed || !shown.reachable) {
		fact.Branch = cmp.Or(likely, fact.LandedOn)
	}
	switch reachable := slices.ContainsFunc(carriers, isReachable); {
	case !reachable && m.isChange(f):
	case !reachable && w.isOrphaned():
		fact.State = digest.Lost
	case !reachable:
		fact.State = digest.Dropped
	case !pushed && fact.Reverted == 0:
		fact.State = digest.Unpushed
	}
	return fact, slices.Compact(hashes)
}
