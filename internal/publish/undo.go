package publish

import (
	"errors"
	"io/fs"
	"slices"

	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
	"vaultsync/vault"
)

// undoing holds, by the vault's id, the run whose undo was begun and not seen to end.
const undoing = ledger.Facts[int64](ledger.KindUndoing)

// Undo gives each note that the last run wrote the bytes that it had before, and returns that run.
// A note that has changed since is a problem, and keeps its backup. An undo that was cut short is
// finished, and goes no further back.
func (s *Site) Undo(l *ledger.Ledger, log *trouble.Log) (ledger.Run, []Write, error) {
	runs, err := l.Runs(s.ID)
	for _, run := range runs {
		// A run whose writes all failed has nothing to undo.
		if writes, err := s.undo(l, run.ID, log); err != nil || len(writes)+len(log.Problems) > 0 {
			return run, writes, err
		}
	}
	return ledger.Run{}, nil, err
}

// An undoPlan sorts a run's backups by what is to become of them.
type undoPlan struct {
	changes  []vault.Change
	changing []ledger.Backup // one for each change
	rewound  []ledger.Backup // whose notes have their old bytes
	dropped  []ledger.Backup // whose notes the run created and you have deleted
}

func (s *Site) undo(l *ledger.Ledger, run int64, log *trouble.Log) (writes []Write, err error) {
	backups, err := l.Backups(run)
	if err != nil {
		return nil, err
	}
	backups, moves := cutMoves(backups)
	known, err := s.followMoves(l)
	if err != nil {
		return nil, err
	}
	begun, _, err := undoing.Get(l.Reader, s.ID.String())
	if err != nil {
		return nil, err
	}
	s.sweep(l, known)
	refuse := func(file string, err error) { log.Fail("%s was not restored: %w", s.Absolute(file), err) }
	plan := s.planUndo(backups, known, refuse)
	if begun == run {
		for _, b := range plan.rewound {
			writes = append(writes, Write{Path: b.Path, Created: b.Wrote(nil), Removed: b.Old == nil})
			s.RemoveEmptyFolders(b.Path)
		}
	}
	// This keeps a run after a crash from taking our removals for yours.
	err = l.UpdateDurably(func(tx *ledger.Tx) error {
		if len(plan.changing) > 0 {
			undoing.Put(tx, s.ID.String(), run)
		}
		for _, b := range plan.changing {
			if n := known[b.Note]; n != nil {
				n.Pending, n.InputHash, n.Exists = true, 0, b.Old != nil
				tx.PutNote(s.ID, n)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, err := range s.Apply(plan.changes) {
		c := plan.changes[i]
		if err != nil {
			refuse(c.Path, err)
			continue
		}
		plan.rewound = append(plan.rewound, plan.changing[i])
		writes = append(writes, Write{Path: c.Path, Created: c.Old == nil, Removed: c.New == nil})
		s.RemoveEmptyFolders(c.Path)
	}
	err = l.UpdateDurably(func(tx *ledger.Tx) error {
		for _, b := range plan.rewound {
			tx.Rewind(s.ID, run, b.Note, b.Path)
		}
		for _, b := range plan.dropped {
			tx.DropBackup(run, b.Note)
		}
		undoing.Delete(tx, s.ID.String())
		return nil
	})
	if err != nil {
		return writes, err
	}
	moved, err := s.moveBack(l, run, moves, refuse)
	restored := func(w Write) bool {
		return slices.ContainsFunc(moves, func(m Relocation) bool { return m.To == w.Path })
	}
	return append(slices.DeleteFunc(writes, restored), moved...), err
}

func (s *Site) planUndo(backups []ledger.Backup, known map[string]*ledger.Note, refuse func(file string, err error)) (plan undoPlan) {
	for _, b := range backups {
		n := known[b.Note]
		if n != nil {
			b.Path = n.Path // It may have been moved since.
		}
		switch now, err := s.Read(b.Path); {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			refuse(b.Path, err)
		case b.Wrote(now):
			plan.changes = append(plan.changes, vault.Change{Path: b.Path, Old: now, New: b.Old})
			plan.changing = append(plan.changing, b)
		case now == nil && b.Old == nil && n != nil && n.Exists:
			plan.dropped = append(plan.dropped, b)
		case sameFile(now, b.Old):
			plan.rewound = append(plan.rewound, b)
		case now == nil:
			refuse(b.Path, errors.New("it was moved or deleted since that run; put it back to undo it too"))
		default:
			refuse(b.Path, errors.New("it has changed since that run; take the change back to undo it too"))
		}
	}
	return plan
}
