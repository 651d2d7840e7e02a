package vault

import (
	"cmp"
	"slices"
)

// findSections divides a note, and gives our key to each section of ours that lost the mark by
// which it is found: an entry without its block id, or a section whose heading was reworded.
func (m *merger) findSections(n *Note, reaches reach) []section {
	sections := m.rejoinHeadings(n, n.sections(m.knowsSection, reaches))
	for i := len(sections) - 1; i > 0 && m.draft.Under != ""; i-- { // The person's headings divide nothing there.
		if !m.knowsSection(sections[i].key) {
			sections[i-1].end = sections[i].end
			sections = slices.Delete(sections, i, i+1)
		}
	}
	keyAt := m.recognise(n, m.missingSections(sections))
	if len(keyAt) == 0 {
		return sections
	}
	reworded := map[uint64]bool{}
	for first := range keyAt {
		reworded[n.parts[first].sum] = true
	}
	known := func(key uint64) bool { return reworded[key] || m.knowsSection(key) }
	sections = m.rejoinHeadings(n, n.sections(known, func(n *Note, s section, from, limit int) int {
		s.key = cmp.Or(keyAt[s.first], s.key)
		return reaches(n, s, from, limit)
	}))
	for i := 1; i < len(sections); i++ {
		if key, ok := keyAt[sections[i].first]; ok {
			sections[i].key = key
		}
	}
	return sections
}

// missingSections returns the draft's sections that might be in the note under another name.
func (m *merger) missingSections(sections []section) (missing []section) {
	present := make(map[uint64]bool, len(sections))
	for _, s := range sections {
		present[s.key] = true
	}
	for _, want := range m.wantSections[1:] {
		if !present[want.key] && (want.id != "" || m.record.placed(combine(want.key, headingKey))) {
			missing = append(missing, want)
		}
	}
	return missing
}

// recognise returns the keys of the missing sections that it finds, by the index of their heading.
func (m *merger) recognise(n *Note, missing []section) map[int]uint64 {
	if len(missing) == 0 {
		return nil
	}
	strangers := slices.DeleteFunc(n.sections(func(uint64) bool { return true }, nil)[1:],
		func(s section) bool { return s.id != "" || m.knowsSection(s.key) })
	keyAt := map[int]uint64{}
	budget := 2_000_000 // parts to compare; what is still missing after that counts as deleted
	for _, want := range missing {
		for _, s := range strangers {
			budget -= s.end - s.first
			if budget < 0 {
				return keyAt
			}
			if _, taken := keyAt[s.first]; !taken && m.isSameSection(n, s, want) {
				keyAt[s.first] = want.key
				break
			}
		}
	}
	return keyAt
}

func (m *merger) knowsSection(key uint64) bool {
	key = combine(key, headingKey)
	_, wanted := m.wanted[key]
	_, recorded := m.record.parts[key]
	return wanted || recorded
}

// isSameSection knows an entry by its heading. It knows another section by what is in it: at least
// half is exactly what we wrote under the missing heading.
func (m *merger) isSameSection(n *Note, s, want section) bool {
	if want.id != "" || s.minute >= 0 {
		return want.id != "" && s.minute >= 0 && m.isOurs(combine(want.key, headingKey), n.parts[s.first].sum)
	}
	ours, all := 0, 0
	for i := s.first + 1; i < s.end; i++ {
		p := n.parts[i]
		key, ok := m.keyIn(n, want.key, &p)
		if !ok {
			continue
		}
		w, wanted := m.wanted[key]
		all++
		if m.record.wrote(key, p.sum) && (p.kind != marker || wanted && m.wantSections[m.want.parts[w].section].key == want.key) {
			ours++
		}
	}
	return ours > 0 && 2*ours >= all
}

// findUnlabelled gives a line the key that we wrote it under, if the draft has dropped the line and
// with it the label. Only a line that is exactly as we wrote it, in a section of ours, is found so.
func (m *merger) findUnlabelled() {
	present := make(map[uint64]bool, len(m.disk.parts))
	var unknown []*part
	for i := range m.disk.parts {
		p := &m.disk.parts[i]
		present[p.key] = true
		_, wanted := m.wanted[p.base]
		if p.kind == item && !wanted && !m.record.hasText(p.base) && (m.draft.Under != "" || m.knowsSection(m.diskSections[p.section].key)) {
			unknown = append(unknown, p)
		}
	}
	if len(unknown) == 0 {
		return
	}
	dropped := map[uint64][]uint64{} // keys, by the sum of each text that they had
	for key, w := range m.record.parts {
		if _, wanted := m.wanted[key]; !wanted && !present[key] {
			for _, text := range w.texts {
				dropped[text.sum] = append(dropped[text.sum], key)
			}
		}
	}
	for _, p := range unknown {
		if keys := dropped[p.sum]; len(keys) > 0 {
			p.key, p.base, dropped[p.sum] = keys[0], keys[0], keys[1:]
		}
	}
}
