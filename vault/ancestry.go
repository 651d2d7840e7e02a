package vault

import (
	"cmp"
	"maps"
	"slices"
)

// ancestor returns the version that an edited note descends from. A sync may have kept another
// machine's side, or a phone saved over a copy that was out of date; what such a note lacks was
// never deleted from it. It is 0 for a note that comes from writes that the record does not know.
func (m *merger) ancestor() uint64 {
	var known int
	outdated := map[uint64]int{} // figures, by the version that first had them
	weigh := func(key, sum uint64) (unknown int) {
		w := m.record.parts[key]
		at := w.find(sum)
		if at < 0 {
			return min(len(w.texts), 1)
		}
		known++
		if at < len(w.texts)-1 {
			outdated[w.texts[at].version]++
		}
		return 0
	}
	var properties, lines int // figures that we never wrote
	for _, p := range m.disk.properties {
		if m.isComputedProperty(p) && !slices.Contains(m.draft.Kept, p.name) {
			properties += weigh(p.key, p.sum)
		}
	}
	for i := range m.disk.parts {
		if p := &m.disk.parts[i]; m.isComputed(p) && !m.isKept(p) && weigh(p.key, p.sum) > 0 {
			lines += m.changedFigures(p)
		}
	}
	// A person changes a figure or two. Another writer changes a property along with the text.
	rewritten := properties > 0 && (properties+lines > 1 || m.isAheadOfRecord()) || lines > 2 && !m.hasFigureProperties
	m.unrecorded = m.meetsNewEntry() || rewritten || known == 0 && (len(m.record.versions) == 0 || m.isBare())
	switch {
	case m.unrecorded:
		return 0
	case len(outdated) > 0: // A rounded figure may be as another version had it by chance, so the most decide.
		return slices.MaxFunc(slices.Collect(maps.Keys(outdated)), func(a, b uint64) int { return cmp.Or(outdated[a]-outdated[b], cmp.Compare(a, b)) })
	}
	m.upToDate = known > 0
	return m.record.number
}

// isAheadOfRecord reports whether the note already has a line of the draft that we have yet to write.
func (m *merger) isAheadOfRecord() bool {
	return slices.ContainsFunc(m.disk.parts, func(p part) bool {
		return p.kind == item && m.isOurs(p.key, p.sum) && !m.record.wrote(p.key, p.sum)
	})
}

// changedFigures counts the figures in a part that are others than we wrote, whatever was typed
// beside them.
func (m *merger) changedFigures(p *part) (count int) {
	w, wanted := m.wanted[p.key]
	switch {
	case p.kind == table && wanted:
		for _, cell := range m.mergeTable(p, &m.want.parts[w]).moved {
			if figureEnd(cell.words, "") > 0 {
				count++
			}
		}
	case p.kind != table && m.typedInLine(p, "").place == instead:
		count++
	}
	return count
}

// meetsNewEntry reports whether the note has gained an entry with a block id that we did not write.
func (m *merger) meetsNewEntry() (met bool) {
	for _, s := range m.diskSections {
		if _, recorded := m.record.parts[combine(s.key, idLineKey)]; s.id != "" && !recorded && !m.record.hasText(combine(s.key, headingKey)) {
			met = m.record.firstSight(s.key) || met
		}
	}
	return met
}

// isBare reports whether a note without the figures that it should have also lacks all our other
// properties, or all our text but its title. It was started afresh, or is one that we had emptied.
func (m *merger) isBare() bool {
	hasProperty := slices.ContainsFunc(m.disk.properties, func(p property) bool { return m.record.wrote(p.key, p.sum) })
	hasText := slices.ContainsFunc(m.disk.parts, func(p part) bool { return p.key != titleKey && m.record.wrote(p.key, p.sum) })
	return m.hasFigureProperties && len(m.disk.parts)+len(m.disk.properties) > 0 && (!hasProperty || !hasText)
}

// isRecorded reports whether the record has every text that we gave a part.
func (m *merger) isRecorded(key uint64) bool { return !m.unrecorded && m.record.hasText(key) }
