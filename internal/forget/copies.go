package forget

import (
	"maps"
	"slices"
	"strings"

	"vaultsync/internal/noteid"
	"vaultsync/internal/publish"
)

// Copies are the notes of yours with lines from a section that we write in another, as a copy of a daily note has.
// No purge writes in them. It holds the paths of the sections, by those of the copies.
type Copies map[string][]string

// FindCopies comes before a purge, while the records still know every line.
func (p Job) FindCopies(x *publish.Index) (Copies, error) {
	var sections []string
	for id, n := range x.Notes {
		if strings.HasPrefix(id, noteid.Section) && n.Ours && p.Covers(id) {
			sections = append(sections, id)
		}
	}
	found, err := x.FindSections(sections)
	copies := Copies{}
	for _, h := range found {
		if n := x.Notes[h.ID]; n.Deleted {
			copies[h.Path] = append(copies[h.Path], "")
		} else if h.Path != n.Path {
			copies[h.Path] = append(copies[h.Path], n.Path)
		}
	}
	return copies, err
}

// Warn names the copies of the sections that the purge changed, or could not find.
func (c Copies) Warn(w *publish.Writer) {
	changed := map[string]bool{"": true}
	for _, write := range w.Writes {
		changed[write.Path] = true
	}
	for _, file := range slices.Sorted(maps.Keys(c)) {
		if !changed[file] && slices.ContainsFunc(c[file], func(section string) bool { return changed[section] }) {
			w.Trouble.Warn("%s has lines that vaultsync wrote in another note of yours, which may hold what was forgotten or redacted; check it", w.Index.Absolute(file))
		}
	}
}
