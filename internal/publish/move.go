package publish

import (
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
)

// A Move gives a note another id or another path.
type Move struct {
	ID, NewID string
	Path      string
	// IsPrivate says that the present path may tell too much. A tombstone is left there.
	IsPrivate bool
	// Moved and Stayed, if set, give what to say of the note's path if the file was moved, or else was not.
	Moved, Stayed func(path string) string
}

// Relocate carries out moves. A dry run moves no file.
func (x *Index) Relocate(moves []Move, log *trouble.Log) error {
	for _, m := range moves {
		from, to := x.Notes[m.ID].Path, m.Path
		say := m.Stayed
		switch {
		case !x.Has(m.ID):
			say = nil
		case to != from && !x.ledger.DryRun && x.Move(from, to) == nil:
			x.RemoveEmptyFolders(from)
			say = m.Moved
		case m.IsPrivate:
			log.Fail("%s", m.Stayed(x.Absolute(from)))
			continue
		default:
			to = from
		}
		if say != nil {
			log.Warn("%s", say(x.Absolute(to)))
		}
		if err := x.ledger.Write(func(tx *ledger.Tx) { x.rename(tx, m, to) }); err != nil {
			return err
		}
	}
	return nil
}

// rename gives all that we know of a note to its new id and path.
func (x *Index) rename(tx *ledger.Tx, m Move, file string) {
	n := *x.Notes[m.ID]
	seen, exists := x.OnDisk[m.ID]
	if m.IsPrivate {
		x.PutTombstone(tx, m.ID, n.Path)
	}
	record, _ := tx.MergeRecord(x.ID, m.ID) // The transaction keeps the error.
	x.Drop(tx, m.ID)
	n.ID, n.Path, n.InputHash = m.NewID, file, 0
	x.Notes[n.ID] = &n
	if exists {
		x.OnDisk[n.ID], x.Paths[n.ID] = seen, file
	}
	tx.PutNote(x.ID, &n)
	if record != nil {
		tx.PutMergeRecord(x.ID, n.ID, record)
	}
}
