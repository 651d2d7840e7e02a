package publish

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
	"vaultsync/vault"
)

// A Relocation takes a file of ours to where the layout now puts it. With no To, the file is an outdated copy, and is removed.
type Relocation struct{ From, To string }

// A move is journalled as a backup without bytes. Its note is movedFrom and the old path, and its path is the new one.
const (
	movedFrom   = "moved from:"
	removedCopy = "removed copy:"
)

// RelocateCommand names the run of a relocation.
const RelocateCommand = "relocate"

// FreePath returns the path that a note would get there, and keeps it from other notes.
func (x *Index) FreePath(id, file string) string { return x.freePath(Target{ID: id, Path: file}) }

// Relocate journals the relocations as a new run, carries them out, and returns the run and those that were made.
func (s *Site) Relocate(l *ledger.Ledger, all []Relocation, now time.Time, log *trouble.Log) (run int64, done []Relocation, err error) {
	known, err := s.followMoves(l)
	if err != nil {
		return 0, nil, err
	}
	copies := map[string][]byte{}
	err = l.UpdateDurably(func(tx *ledger.Tx) error {
		run = tx.AddRun(s.ID, now, RelocateCommand)
		for _, r := range all {
			if r.To != "" {
				tx.AddBackup(s.ID, run, &ledger.Note{ID: movedFrom + r.From, Path: r.To}, nil, nil)
			} else if copies[r.From], _ = s.Read(r.From); copies[r.From] != nil {
				tx.AddBackup(s.ID, run, &ledger.Note{ID: removedCopy + r.From, Path: r.From}, copies[r.From], nil)
			}
		}
		return nil
	})
	if err != nil {
		return 0, nil, err
	}
	var failed []Relocation
	for _, r := range all {
		if r.To != "" {
			err = s.Move(r.From, r.To)
		} else {
			err = s.Apply([]vault.Change{{Path: r.From, Old: copies[r.From]}})[0]
		}
		if err != nil {
			log.Fail("%s stays where it is: %w", s.Absolute(r.From), err)
			failed = append(failed, r)
			continue
		}
		s.RemoveEmptyFolders(r.From)
		done = append(done, r)
	}
	return run, done, l.Write(func(tx *ledger.Tx) {
		for _, r := range failed {
			tx.DropBackup(run, movedFrom+r.From)
		}
		s.putMoved(tx, known, done)
	})
}

// putMoved gives the new paths to the notes that were at the old ones.
func (s *Site) putMoved(tx *ledger.Tx, known map[string]*ledger.Note, moves []Relocation) {
	to := map[string]string{}
	for _, m := range moves {
		to[m.From] = m.To
	}
	for _, n := range known {
		if to[n.Path] != "" && !n.Deleted {
			n.Path, n.InputHash = to[n.Path], 0
			tx.PutNote(s.ID, n)
		}
	}
}

// cutMoves takes the moves out of a run's backups.
func cutMoves(backups []ledger.Backup) (rest []ledger.Backup, moves []Relocation) {
	for _, b := range backups {
		if from, isMove := strings.CutPrefix(b.Note, movedFrom); isMove {
			moves = append(moves, Relocation{from, b.Path})
		} else {
			rest = append(rest, b)
		}
	}
	return rest, moves
}

func (s *Site) isAbsent(file string) bool {
	_, err := s.Stamp(file)
	return errors.Is(err, fs.ErrNotExist)
}

// followMoves returns the known notes, each at that end of its move where a relocation or its undo left it when cut short.
func (s *Site) followMoves(l *ledger.Ledger) (map[string]*ledger.Note, error) {
	known, err := l.Notes(s.ID)
	if err != nil {
		return nil, err
	}
	run, err := l.LastRun(s.ID)
	if err != nil || run.Command != RelocateCommand {
		return known, err
	}
	backups, err := l.Backups(run.ID)
	if err != nil {
		return nil, err
	}
	_, moves := cutMoves(backups)
	for _, m := range slices.Clone(moves) {
		moves = append(moves, Relocation{m.To, m.From})
	}
	moves = slices.DeleteFunc(moves, func(m Relocation) bool { return !s.isAbsent(m.From) || s.isAbsent(m.To) })
	return known, l.Write(func(tx *ledger.Tx) { s.putMoved(tx, known, moves) })
}

// moveBack undoes a run's moves. What you wrote in a note since goes back with it.
func (s *Site) moveBack(l *ledger.Ledger, run int64, moves []Relocation, refuse func(file string, err error)) (writes []Write, _ error) {
	known, err := l.Notes(s.ID)
	if err != nil || len(moves) == 0 {
		return nil, err
	}
	var back []Relocation
	for _, m := range moves {
		if !s.isAbsent(m.To) {
			if err := s.Move(m.To, m.From); err != nil {
				refuse(m.From, err)
				continue
			}
			writes = append(writes, Write{Path: m.From})
		}
		s.RemoveEmptyFolders(m.To)
		back = append(back, Relocation{m.To, m.From})
	}
	return writes, l.UpdateDurably(func(tx *ledger.Tx) error {
		s.putMoved(tx, known, back)
		for _, m := range back {
			tx.DropBackup(run, movedFrom+m.To)
		}
		return nil
	})
}
