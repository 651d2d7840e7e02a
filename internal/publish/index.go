package publish

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"vaultsync/internal/ledger"
	"vaultsync/internal/ledger/pack"
	"vaultsync/vault"
)

// An Index says where each note is, by its id. Others only read its maps, but for dropping a path
// that nothing is to link to.
type Index struct {
	*Site
	Notes  map[string]*ledger.Note
	OnDisk map[string]ledger.Stamp
	Paths  map[string]string // of the notes that exist or are about to
	Missed []string          // the notes that this run is the first to find deleted

	ledger   *ledger.Ledger               // only its Reader is set if the index is from Look
	taken    map[string]string            // ids by folded path
	listed   map[string]map[string]string // in each folder, its files by folded path
	searched bool
	dryRun   map[string][]byte // what would have been written, by path
}

// Has reports whether a note is on disk.
func (x *Index) Has(id string) bool {
	_, found := x.OnDisk[id]
	return found
}

// Adopt takes a file for the note with that id, unless the id is empty or the note on disk already.
func (x *Index) Adopt(id, file string) bool {
	if id == "" || x.Has(id) {
		return false
	}
	n := cmp.Or(x.Notes[id], &ledger.Note{ID: id, Exists: true})
	candidate := *n
	candidate.Path, candidate.Deleted, candidate.InputHash = file, false, 0
	now, present := x.look(&candidate)
	if present {
		*n = candidate
		x.Notes[id], x.OnDisk[id], x.Paths[id] = n, now, file
	}
	return present
}

// LinkTo makes known a note that another machine writes, once a sync has delivered it.
func (x *Index) LinkTo(id, file string) {
	if x.Paths[id] != "" || !filepath.IsLocal(file) {
		return
	}
	if now, err := x.Stamp(file); err == nil {
		x.Paths[id], x.OnDisk[id] = file, now
	}
}

// Place gives a target its path. It reports false for a note that you deleted, unless there is new
// work in it.
func (x *Index) Place(t Target) bool {
	n := x.Notes[t.ID]
	if n != nil && n.Deleted && !t.Fixed {
		if !t.Renew && (t.Purge || n.Activity == t.Activity) {
			n.Activity = t.Activity // After a purge, less work than before is no new work.
			return false
		}
		x.search()
	}
	switch {
	case n == nil:
		n = &ledger.Note{ID: t.ID, Path: x.freePath(t)}
		x.Notes[t.ID] = n
	case n.Deleted, t.Fixed && n.Path != t.Path:
		// The record stays, to know our parts should the deleted note be restored over the new one.
		*n = ledger.Note{ID: t.ID, Path: x.freePath(t), Ours: n.Ours && !t.Fixed}
		delete(x.OnDisk, t.ID)
	}
	n.Activity, x.Paths[t.ID] = t.Activity, n.Path
	return true
}

// freePath adds a number to a path that another note has, ours or yours, on a file system that
// ignores case too.
func (x *Index) freePath(t Target) string {
	fold := func(file string) string { return strings.ToLower(norm.NFC.String(file)) }
	if x.taken == nil {
		x.taken, x.listed = map[string]string{}, map[string]map[string]string{}
		for id, n := range x.Notes {
			x.taken[fold(n.Path)] = id
		}
	}
	file, extension, folder := t.Path, path.Ext(t.Path), path.Dir(t.Path)
	if x.listed[folder] == nil && !t.Fixed {
		x.listed[folder] = map[string]string{}
		for _, entry := range x.List(folder) {
			x.listed[folder][fold(path.Join(folder, entry.Name()))] = path.Join(folder, entry.Name())
		}
	}
	isTaken := func(folded string) bool {
		return cmp.Or(x.taken[folded], t.ID) != t.ID || x.isYours(t.ID, x.listed[folder][folded])
	}
	for number := 2; !t.Fixed && isTaken(fold(file)); number++ {
		file = strings.TrimSuffix(t.Path, extension) + " (" + strconv.Itoa(number) + ")" + extension
	}
	x.taken[fold(file)] = t.ID
	return file
}

// Text returns a file as it is, or in a dry run as it would be.
func (x *Index) Text(file string) ([]byte, error) {
	if data, drafted := x.dryRun[file]; drafted {
		return data, nil
	}
	return x.Read(file)
}

// Parse returns the note with that id, or nil if it cannot be read.
func (x *Index) Parse(id string) *vault.Note {
	data, _ := x.Text(x.Paths[id])
	if note, err := vault.Parse(data); err == nil && data != nil {
		return note
	}
	return nil
}

// Record returns what was written to a note. It is stored once, before the write; the note's own
// state says whether that write was seen to end.
func (x *Index) Record(n *ledger.Note) (record vault.Record, err error) {
	if !n.Ours {
		return x.tombstoneRecord(n)
	}
	data, err := x.ledger.MergeRecord(x.ID, n.ID)
	if err != nil {
		return record, err
	}
	if err := record.UnmarshalBinary(data); err != nil {
		return record, fmt.Errorf("%w: %w", pack.ErrDamaged, err)
	}
	if !n.Pending {
		record = record.Confirmed()
	}
	return record, nil
}

// Drop ends all knowledge of a note.
func (x *Index) Drop(tx *ledger.Tx, id string) {
	delete(x.Notes, id)
	delete(x.OnDisk, id)
	delete(x.Paths, id)
	tx.DropNote(x.ID, id)
}

// WithoutOurs returns a note without our parts and headings, or nil if nothing else is in it.
func (x *Index) WithoutOurs(id string, empty vault.Draft) (left []byte, err error) {
	e := Edit{Note: *x.Notes[id], index: x, target: Target{Purge: true}}
	if e.Old, err = x.Read(e.Path); err == nil {
		err = e.Retire(empty)
	}
	return e.Text, err
}
