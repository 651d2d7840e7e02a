package vault

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// earlierDrafts is what Draft.Earlier returned.
type earlierDrafts struct {
	texts   map[uint64]bool     // by entry and sum, and for a property by key and sum
	figures map[string][]string // the computed lines, by label
}

func (e earlierDrafts) has(entry string, sum uint64) bool {
	return e.texts[combine(xxhash.Sum64String(entry), sum)]
}

// adopt enters in the record the parts that are ours although it lacks their text: those that an
// earlier draft had, and those whose links Obsidian rewrote.
func (m *merger) adopt() {
	if m.draft.Earlier != nil && (m.unrecorded || m.hasUnexplainedChange()) {
		m.readEarlier()
	}
	for _, p := range m.disk.properties {
		if m.earlier.texts[combine(p.key, p.sum)] {
			m.record.put(p.key, p.sum, m.found)
		}
	}
	adopted := false
	for i := range m.disk.parts {
		if p := &m.disk.parts[i]; !m.isOurs(p.base, p.sum) {
			if sum, ours := m.unrecordedShare(p); ours {
				m.record.put(p.base, sum, m.found)
				adopted = true
			}
		}
	}
	if adopted {
		m.diskSections = m.keyNote(m.disk, m.reachOfOurParts)
	}
}

// hasUnexplainedChange reports whether a part that people seldom change is not as we wrote it. A
// write that the record has missed need not have changed any figure.
func (m *merger) hasUnexplainedChange() bool {
	return slices.ContainsFunc(m.disk.properties, func(p property) bool {
		return !p.isList && m.wantsProperty(p) && !m.wantsValue(p) && !m.record.wrote(p.key, p.sum)
	}) || slices.ContainsFunc(m.disk.parts, func(p part) bool {
		_, wanted := m.wanted[p.key]
		return (p.kind == marker || wanted && (p.kind == heading || p.kind == body)) && !m.isOurs(p.key, p.sum)
	})
}

func (m *merger) readEarlier() {
	m.earlier = earlierDrafts{map[uint64]bool{}, map[string][]string{}}
	for _, text := range m.draft.Earlier() {
		n, err := Parse([]byte(text))
		if err != nil {
			continue // It explains nothing, so the note keeps more.
		}
		sections := n.sections(func(uint64) bool { return true }, nil)
		n.assignKeys(sections, m.draft.Label, nil, nil)
		for _, p := range n.properties {
			m.earlier.texts[combine(p.key, p.sum)] = true
		}
		for i := range n.parts {
			p := &n.parts[i]
			entry := xxhash.Sum64String(sections[p.section].id)
			m.earlier.texts[combine(entry, p.sum)] = true
			if shown, linked := m.withoutLinks(string(n.text(p))); linked {
				m.earlier.texts[combine(entry, linksSum(shown))] = true
			}
			if p.kind != table && m.isComputed(p) {
				m.earlier.figures[p.label] = append(m.earlier.figures[p.label], string(n.text(p)))
			}
		}
	}
}

// unrecordedShare returns the sum of a part, or of its start, if that is a text of ours.
func (m *merger) unrecordedShare(p *part) (sum uint64, ours bool) {
	s, text := m.diskSections[p.section], string(m.disk.text(p))
	shown, linked := m.withoutLinks(text)
	if linked {
		if _, recorded := m.record.parts[combine(s.key, linksSum(shown))]; recorded || m.earlier.has(s.id, linksSum(shown)) {
			return p.sum, true
		}
	}
	// Beside a full record, a labelled line that reads like an earlier one is a correction.
	isCorrection := s.id != "" && p.label != "" && m.isRecorded(p.base)
	inTheirSection := p.section > 0 && s.id == "" && !m.knowsSection(s.key) && !m.earlier.has("", m.disk.parts[s.first].sum)
	if m.earlier.texts == nil || isCorrection || inTheirSection {
		return 0, false
	}
	if m.earlier.has(s.id, p.sum) {
		return p.sum, true
	}
	if _, wanted := m.wanted[p.base]; !wanted && p.label == "" || p.kind != line && p.kind != item && p.kind != heading {
		return 0, false
	}
	end := shareEnd(text, func(share string) bool { return m.earlier.has(s.id, partSum(p.kind, []byte(share))) })
	return partSum(p.kind, []byte(text[:end])), end > 0
}
