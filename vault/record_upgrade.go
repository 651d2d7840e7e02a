package vault

import (
	"maps"
	"slices"
	"strings"
)

// A FormerLine is a line as an earlier release may have written it. Those of one list are given in its order.
type FormerLine struct {
	KeyedLine
	Label string // the one that it stood under in an entry
}

// WithKeys returns the record of a note whose lines were known by their text, with keys for those lines.
// Frame has the headings, entries and callouts that they may be in. Several texts may have one key. What the person
// changed or deleted stays so.
func (r Record) WithKeys(frame *Note, lines []FormerLine) Record {
	r.parts = maps.Clone(r.parts)
	scopes, isEntry := map[uint64]bool{}, map[uint64]bool{}
	for _, s := range frame.sections(func(key uint64) bool { return r.hasText(combine(key, headingKey)) }, nil) {
		scopes[s.key] = s.key == 0 || r.hasText(combine(s.key, headingKey))
		isEntry[s.key] = s.id != ""
	}
	for _, p := range frame.parts {
		scopes[combine(p.sum, 0)] = p.kind == marker
	}
	for scope, exists := range scopes {
		if !exists {
			continue
		}
		for i, l := range lines {
			text := combine(scope, sumOf(withoutCheckbox([]byte(l.Text)), false))
			if old := r.parts[text]; old.since > 0 {
				old.line = lineRecord{key: l.Key, scope: scope}
				if isEntry[scope] { // Its place tells a rewording from a deletion and an addition.
					old.line.list, old.line.position = combine(combine(scope, uint64(item)), labelledKey(scope, strings.ToLower(l.Label))), i+1
				}
				old.texts = slices.Concat(r.parts[old.line.base()].texts, old.texts)
				r.parts[old.line.base()] = old
				delete(r.parts, text)
			}
		}
	}
	return r
}

// WithFormerColumns returns a record by which the next merge, and no later one, takes table columns of those names for ours.
func (r Record) WithFormerColumns(names ...string) Record {
	r = r.clone()
	for _, name := range names {
		r.addText(formerColumnsKey, headerSum(name), 0)
	}
	return r
}
