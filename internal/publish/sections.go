package publish

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/ledger"
	"vaultsync/internal/system/parallel"
	"vaultsync/vault"
)

// Trash is where Obsidian puts deleted notes, if it is set to keep them in the vault.
const Trash = ".trash"

// Visit takes a note of yours for the one with that id, in which we write a section, and reports whether it exists.
func (x *Index) Visit(id, file string) bool {
	now, err := x.Stamp(file)
	if err == nil {
		x.Notes[id] = cmp.Or(x.Notes[id], &ledger.Note{ID: id, Exists: true})
		x.Notes[id].Path, x.Notes[id].Deleted, x.OnDisk[id] = file, false, now
	}
	return err == nil
}

// A Holding is a note of yours with lines that we wrote in a section.
type Holding struct {
	ID, Path string // the section's and the note's
	Lines    int
}

// FindSections goes through your own notes, those in the trash too, for the lines of some sections.
func (x *Index) FindSections(ids []string) (found []Holding, err error) {
	records := make([]vault.Record, len(ids))
	for i, id := range ids {
		if records[i], err = x.Record(x.Notes[id]); err != nil {
			return nil, err
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	lines := vault.IndexLines(records)
	files, copies := x.Walk(".")
	deleted, _ := x.Walk(Trash)
	each, err := parallel.Map(slices.Concat(files, copies, deleted), func(file string) (held []Holding, _ error) {
		if x.IDOf(file) != "" {
			return nil, nil
		}
		text, _ := x.Read(file) // One that cannot be read shows no line.
		if note, err := vault.Parse(text); err == nil {
			for i, count := range lines.In(note) {
				held = append(held, Holding{ids[i], file, count})
			}
		}
		return held, nil
	})
	return slices.Concat(each...), err
}

// followSections finds the notes of yours that were renamed or moved, by the lines that we wrote in them. A note that
// only quotes a line or two is not taken for one. One that is not found is looked for again only if search is set.
func (x *Index) followSections(o SurveyOptions) error {
	var lost []string
	for id, n := range x.Notes {
		if o.IsSection(id) && n.Ours && (!n.Deleted || o.Search) {
			if _, err := x.Stamp(n.Path); errors.Is(err, fs.ErrNotExist) {
				lost = append(lost, id)
			}
		}
	}
	found, err := x.FindSections(lost)
	if err != nil || len(lost) == 0 {
		return err
	}
	slices.SortStableFunc(found, func(a, b Holding) int { return b.Lines - a.Lines })
	return x.ledger.Write(func(tx *ledger.Tx) {
		for _, id := range lost {
			n := x.Notes[id]
			record, _ := x.Record(n) // The transaction keeps the error.
			at := slices.IndexFunc(found, func(h Holding) bool { return h.ID == id && record.IsMostOf(h.Lines) })
			if n.Deleted = at < 0; at >= 0 {
				n.Path = found[at].Path
			}
			tx.PutNote(x.ID, n)
		}
	})
}

// FindByName returns the path of the one note of yours that a link to that file would reach, or "".
func (x *Index) FindByName(file string) string {
	all, _ := x.Walk(".")
	all = slices.DeleteFunc(all, func(other string) bool {
		return !strings.EqualFold(path.Base(other), path.Base(file)) || x.IDOf(other) != ""
	})
	if len(all) != 1 {
		return ""
	}
	return all[0]
}
