package forget

import (
	"slices"

	"vaultsync/internal/config"
	"vaultsync/internal/ledger"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
)

// A Job is a vault's purge. Whatever took text out of the ledger or out of sight, this is what cleans up after it.
type Job struct{ ledger.Purge }

// Begin returns what a vault is due. A new filter that hides something is a reason too.
func Begin(l *ledger.Ledger, v ledger.VaultID, q *query.Query) (Job, error) {
	p, err := l.Purge(v)
	if filter := q.Config().FilterKey(); err == nil && p.Filter != filter {
		known, err := l.NoteIDs(v, "*")
		if err != nil {
			return Job{}, err
		}
		p.Filter = filter
		if len(known) > 0 && len(privateSessions(q)) > 0 {
			p.All, p.OnlyHides = true, p.OnlyHides || !p.IsPending()
		}
		return Job{p}, ledger.Purges.Save(l, v.String(), p)
	}
	return Job{p}, err
}

// privateSessions returns the ids of those that stay out, or have a turn that does.
func privateSessions(q *query.Query) map[string]bool {
	ids := map[string]bool{}
	for _, s := range q.Hidden {
		ids[s.ID()] = true
	}
	for _, s := range q.Sessions {
		if s.Local != nil && s.Local.WithheldTurns > 0 {
			ids[s.ID()] = true
		}
	}
	return ids
}

// A Remnant is the note of something forgotten, which holds only your text by now if it exists.
type Remnant struct {
	ID              string
	NameIsSensitive bool // its path tells of what was forgotten
}

// Finish clears away what file names and the ledger still tell, after a run that wrote every note.
// It reports whether that brought the purge any further.
func (p Job) Finish(l *ledger.Ledger, c *config.Config, w *publish.Writer, remnants []Remnant, traces Traces) (bool, error) {
	if l.DryRun {
		return false, nil
	}
	x := w.Index
	err := l.Write(func(tx *ledger.Tx) {
		for _, r := range remnants {
			if p.Covers(r.ID) && !slices.Contains(w.Failed, r.ID) && (!r.NameIsSensitive || !x.Has(r.ID) || moveToKept(w, r.ID)) {
				x.PutTombstone(tx, r.ID, x.Notes[r.ID].Path)
				x.Drop(tx, r.ID)
			}
		}
		for _, n := range x.Notes {
			if n.Deleted {
				tx.PutNote(x.ID, n)
			}
		}
	})
	next := p.Purge
	next.All, next.Notes, next.Renames = false, nil, nil
	for _, id := range slices.Compact(slices.Sorted(slices.Values(w.Failed))) {
		if p.Covers(id) {
			next.Notes = append(next.Notes, ledger.HashID(id))
		}
	}
	if err != nil || !p.All && slices.Equal(next.Notes, p.Notes) {
		return false, err
	}
	if err := p.clearTrash(l.Reader, w, traces); err != nil {
		return false, err
	}
	_, copies := x.Walk(x.Folder)
	for _, file := range copies {
		w.Trouble.Warn("%s is a conflict copy and may hold what was forgotten or redacted; check it, or delete it", x.Absolute(file))
	}
	if !p.OnlyHides {
		if err := scrub(l, c, w.Trouble); err != nil {
			return false, err
		}
	}
	if len(next.Notes) == 0 {
		next.Subjects, next.OnlyHides = nil, false
	}
	return true, ledger.Purges.Save(l, x.ID.String(), next)
}

// moveToKept gives a note a name that tells nothing, and reports whether it could.
func moveToKept(w *publish.Writer, id string) bool {
	from := w.Index.Notes[id].Path
	to, err := moveAside(w.Index.Site, from)
	if err != nil {
		w.Fail(id, err)
	}
	for i := range w.Left {
		if w.Left[i].Path == from {
			w.Left[i].Path = to
		}
	}
	return err == nil
}
