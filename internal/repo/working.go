package repo

import (
	"slices"

	"vaultsync/internal/digest"
)

// findUncommitted adds to the updated records what each working tree still has, and what was thrown away there.
func (k *look) findUncommitted(works []*work) error {
	byTop := map[string][]*work{}
	for _, w := range works {
		byTop[w.Top] = append(byTop[w.Top], w)
	}
	for _, works := range byTop {
		working, discarded, err := k.inspect(works)
		if err != nil {
			return err
		}
		for _, w := range works {
			r := k.updates[w.ID]
			r.Uncommitted, r.Discarded, r.Files = nil, discarded[w], k.filesStamp(w.Session, r)
			if working == nil && len(r.Waiting) > 0 && exists(w.Top) {
				r.Asked = false // It is a workspace of jj's, which git cannot look into.
			}
			w.markDiscarded(r.Discarded)
			for _, l := range working.held(w.lines, w.passed, digest.Forever-1) {
				if !slices.Contains(r.Uncommitted, l.file) {
					r.Uncommitted = append(r.Uncommitted, l.file)
				}
			}
			k.updates[w.ID] = r
		}
	}
	return nil
}

// inspect looks into the one checkout of some work. Its patch is nil if no edit waits, or git cannot look into it.
func (k *look) inspect(works []*work) (working patch, discarded map[*work][]digest.Discard, err error) {
	var paths []string
	for _, w := range works {
		paths = append(paths, k.updates[w.ID].Waiting...)
	}
	g := git{k.git.ctx, works[0].Top, k.git.env}
	switch dir, _ := locate(Session{Top: g.dir}); {
	case len(paths) > 0 && works[0].isOrphaned():
		g.dir = works[0].Root // The edits may have been carried over before their worktree was deleted.
	case len(paths) == 0 || dir == "":
		return nil, nil, nil
	default:
		if working, err = g.workingPatch(paths); err != nil {
			return nil, nil, err
		}
	}
	var lost []lostEdit
	for _, w := range works {
		lost = append(lost, w.lostEdits(working)...)
	}
	lost, err = g.discarded(lost)
	discarded = map[*work][]digest.Discard{}
	for _, e := range lost {
		discarded[e.work] = append(discarded[e.work], e.Discard)
	}
	return working, discarded, err
}
