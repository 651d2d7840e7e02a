package vault

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// reachOfOurParts lets a section go on to the last of its parts that is missing above the person's
// heading and stands below it. Once a section's final part has come, what follows is the person's,
// even if they moved a line of ours there.
func (m *merger) reachOfOurParts(n *Note, s section, from, limit int) int {
	reached, final := from, m.finalKey(s)
	seen := map[uint64]bool{}
	for i := s.first; i < limit; i++ {
		p := n.parts[i]
		if p.kind == heading && i >= from && seen[final] {
			break
		}
		key, ok := m.keyIn(n, s.key, &p)
		if !ok {
			continue
		}
		if i >= from && !seen[key] && !isCommonplace(n, &p) && m.belongsTo(s, key, &p) {
			reached = i
		}
		seen[key] = true
	}
	return reached
}

// keyIn returns the key that a part would have in a section, unless that depends on another part.
func (m *merger) keyIn(n *Note, sectionKey uint64, p *part) (uint64, bool) {
	switch {
	case p.kind == marker:
		return combine(p.sum, 0), true
	case p.callout < 0 && (p.parent < 0 || n.parts[p.parent].kind == line):
		return cmp.Or(m.keyByText(n, sectionKey, p), n.keyWithin(sectionKey, p, m.draft.Label)), true
	}
	return 0, false
}

// finalKey returns the key of the last part of a section that is both written and wanted, or 0.
func (m *merger) finalKey(s section) uint64 {
	w, wanted := m.wanted[combine(s.key, headingKey)]
	if !wanted {
		return 0
	}
	for _, p := range slices.Backward(m.want.parts[w:m.wantSections[m.want.parts[w].section].end]) {
		if _, ok := m.keyIn(m.want, s.key, &p); ok && m.record.placed(p.key) {
			return p.key
		}
	}
	return 0
}

// isCommonplace reports whether a part is a bare label or a rule, which anybody may have written.
func isCommonplace(n *Note, p *part) bool {
	return isBareLabel(n.text(p)) || len(bytes.Trim(n.text(p), "-*_ ")) == 0
}

// belongsTo goes by the record, or by the draft if there is no record of the section.
func (m *merger) belongsTo(s section, key uint64, p *part) bool {
	w, wanted := m.wanted[key]
	if p.kind == marker && (!wanted || m.wantSections[m.want.parts[w].section].key != s.key) {
		return false
	}
	return m.record.placed(key) || wanted && !m.record.placed(combine(s.key, headingKey))
}

// rejoinHeadings gives an entry its heading back when one of the person's stands between that and
// its block id.
func (m *merger) rejoinHeadings(n *Note, sections []section) []section {
	joined := sections[:1]
	last := 0 // in joined, the latest entry or known section
	for _, s := range sections[1:] {
		above, key := &joined[last], combine(s.key, headingKey)
		if s.id != "" && s.minute < 0 && above.id == "" && above.minute >= 0 && m.isOurs(key, n.parts[above.first].sum) {
			above.end, above.key, above.id, above.idLine = s.end, s.key, s.id, s.idLine
			joined = joined[:last+1]
			continue
		}
		if s.isEntry() || m.knowsSection(s.key) {
			last = len(joined)
		}
		joined = append(joined, s)
	}
	return joined
}

// labelledBelow returns the labelled lines of the sections that may carry on an entry.
func (n *Note) labelledBelow(entry section, below []section) (lines []string) {
	if len(below) == 0 || below[0].isEntry() {
		return nil
	}
	own := map[string]bool{}
	_, labels := n.labelledLines(entry)
	for _, label := range labels {
		own[label] = true
	}
	for _, s := range below {
		more, labels := n.labelledLines(s)
		if s.isEntry() || slices.ContainsFunc(labels, func(label string) bool { return own[label] }) {
			break
		}
		lines = append(lines, more...)
	}
	return lines
}

func (n *Note) labelledLines(s section) (lines, labels []string) {
	for i := s.first; i < s.end; i++ {
		if p := &n.parts[i]; p.callout < 0 && (p.kind == line || p.kind == item) {
			text := string(n.text(p))
			if label, _, found := strings.Cut(text, ":"); found {
				lines, labels = append(lines, text), append(labels, strings.ToLower(strings.Trim(label, "*_ ")))
			}
		}
	}
	return lines, labels
}
