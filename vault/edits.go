package vault

import (
	"bytes"
	"maps"
	"slices"
)

// Edits says how a note differs from what was written to it.
type Edits struct {
	Note    *Note
	Lines   []Line // the body of the note as it stands
	Deleted []Deletion

	record   Record
	sections []section
}

// LacksEntry reports whether the person took out the whole entry with that ID. It is still there while its heading is.
func (e Edits) LacksEntry(id string) bool {
	key := combine(entryKey(id), headingKey)
	return e.record.placed(key) && !slices.ContainsFunc(e.sections, func(s section) bool {
		return s.key == entryKey(id) || s.id == "" && s.first < s.end && e.record.wrote(key, e.Note.parts[s.first].sum)
	})
}

// A Line is a heading, a line of a paragraph, a list item or a whole block, such as a table.
type Line struct {
	Text    string // without its list marker, heading marks or callout prefix
	Written bool   // the record has this text, in some style
	Key     string // of the [KeyedLine] that it is, or stands in place of
	Heading string // of its section; a heading has its own text here
	EntryID string // of the [Entry] that it is in
	InEntry bool   // also of one without an ID
	Callout string // the first line of the callout that it is in
	Label   string // of the list that it is in, such as "Notes" under "**Notes:**"
}

// A Deletion is a [KeyedLine] that the person took out.
type Deletion struct {
	Key         string
	WithSection bool // its whole section, entry or callout is gone
}

// ReadEdits compares a note with the record of writing it, by the rules of [Merge]. Computed names the
// figures, as in a [Draft]. The error is that of [Parse].
func ReadEdits(note []byte, computed []string, record Record) (Edits, error) {
	m, err := newMerger(Draft{Computed: computed}, record)
	if err != nil {
		return Edits{}, err
	}
	m.hasFigureProperties = slices.ContainsFunc(computed, func(name string) bool { return record.placed(keyOfProperty(name)) })
	if err := m.read(note, record); err != nil {
		return Edits{}, err
	}
	written := record.sums()
	e, n := Edits{Note: m.disk, record: m.record, sections: m.diskSections}, m.disk
	for _, s := range m.diskSections {
		line := Line{EntryID: s.id, InEntry: s.isEntry()}
		for i := s.first; i < s.end; i++ {
			p := &n.parts[i]
			line.Text, line.Callout, line.Label = string(n.text(p)), "", ""
			line.Key = m.record.parts[p.key].line.key
			line.Written = m.record.wrote(p.key, p.sum) || line.Key == "" && written[p.sum]
			if p.kind == heading {
				line.Heading = line.Text
			}
			if p.callout >= 0 {
				line.Callout = string(bytes.TrimLeft(n.text(&n.parts[p.callout]), "> "))
			}
			if p.parent >= 0 && isBareLabel(n.text(&n.parts[p.parent])) {
				line.Label, _ = boldLabel(n.text(&n.parts[p.parent]))
			}
			e.Lines = append(e.Lines, line)
		}
	}
	e.Deleted = m.deletions()
	return e, nil
}

// deletions leaves out a line that was only moved.
func (m *merger) deletions() (all []Deletion) {
	present, moved := map[uint64]bool{}, map[uint64]bool{}
	for _, s := range m.diskSections {
		present[s.key] = true
	}
	for _, p := range m.disk.parts {
		present[p.key] = true
		moved[p.sum] = moved[p.sum] || !m.record.hasText(p.key)
	}
	for _, key := range slices.Sorted(maps.Keys(m.record.parts)) {
		w := m.record.parts[key]
		if w.line.key != "" && w.since > 0 && !present[key] && !slices.ContainsFunc(w.texts, func(t wording) bool { return moved[t.sum] }) {
			all = append(all, Deletion{w.line.key, !present[w.line.scope]})
		}
	}
	return all
}
