package vault

import (
	"bytes"
	"cmp"
	"strings"
)

// Keys that stand for a place rather than a text. They are stored in records.
const (
	titleKey uint64 = iota + 1
	headingKey
	idLineKey
	bodyKey
	labelKey
	tableKey
	propertyKey
	proofKey
	seenKey
	cellsKey
	linksKey
	underKey
	addedKey
	contentKey
	aboutKey
	formerColumnsKey
)

func labelledKey(scope uint64, label string) uint64 {
	return combine(combine(scope, labelKey), sumOf([]byte(label), true))
}

// assignKeys gives each part the key by which it is matched. Callouts are found anywhere in the
// note, all else within its section, callout or item. Keyed, if set, returns the key of a [KeyedLine], or 0.
func (n *Note) assignKeys(sections []section, labelOf func(string) string, keyed func(scope uint64, p *part) uint64, ours func(key, sum uint64) bool) {
	calloutCount := map[uint64]uint64{}
	for number, s := range sections {
		for i := s.first; i < s.end; i++ {
			p := &n.parts[i]
			p.section = number
			switch {
			case p.kind == marker:
				p.base = combine(p.sum, calloutCount[p.sum])
				calloutCount[p.sum]++
			case p.kind == heading && i == s.first && number > 0:
				p.base = combine(s.key, headingKey)
			case p.kind == heading && number == 0 && p.parent < 0 && (i == 0 || p.level == 1):
				p.base = titleKey
			case s.id != "" && i == s.idLine:
				p.base = combine(s.key, idLineKey)
			default:
				scope := n.scope(p, s.key)
				p.base = n.keyWithin(scope, p, labelOf)
				if keyed != nil && (p.kind == line || p.kind == item) {
					p.base = cmp.Or(keyed(scope, p), p.base)
				}
			}
		}
	}
	n.numberRepeats(ours)
}

// scope leaves out a label above the part, so an item is still found when its label is deleted.
func (n *Note) scope(p *part, sectionKey uint64) uint64 {
	for p.parent >= 0 {
		p = &n.parts[p.parent]
		if p.kind != line {
			return p.base
		}
	}
	return sectionKey
}

func (n *Note) keyWithin(scope uint64, p *part, labelOf func(string) string) uint64 {
	switch p.kind {
	case body:
		return combine(scope, bodyKey)
	case table:
		header, _, _ := bytes.Cut(n.text(p), []byte("\n"))
		return combine(combine(scope, tableKey), sumOf(header, true))
	case line, item:
		text := withoutCheckbox(n.text(p))
		if labelOf != nil {
			p.label = labelOf(string(text))
		}
		if p.label == "" {
			p.label, _ = boldLabel(text)
		}
		p.label = strings.ToLower(p.label)
		if p.label != "" {
			return labelledKey(scope, p.label)
		}
		return combine(scope, sumOf(text, false))
	}
	return combine(scope, p.sum)
}

// numberRepeats tells apart parts that share a key. Those that are ours come first, so a line of
// the person's under one of our labels does not stand in for our line.
func (n *Note) numberRepeats(ours func(key, sum uint64) bool) {
	seen := make(map[uint64]uint64, len(n.parts))
	var theirs []*part
	number := func(p *part) {
		p.key = numbered(p.base, seen[p.base])
		seen[p.base]++
	}
	for i := range n.parts {
		if p := &n.parts[i]; ours == nil || ours(numbered(p.base, seen[p.base]), p.sum) {
			number(p)
		} else {
			theirs = append(theirs, p)
		}
	}
	for _, p := range theirs {
		number(p)
	}
}

func numbered(base, repeat uint64) uint64 {
	if repeat == 0 {
		return base
	}
	return combine(base, repeat)
}
