package vault

import (
	"bytes"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/text/timeofday"
)

// A section is a heading and the parts up to the next one. Sections don't nest, so that they
// survive a change of heading levels. The first holds the title and has no heading of its own.
type section struct {
	first, end int // indexes of parts
	level      int
	key        uint64
	id         string
	minute     int
	idLine     int // index of the part that holds id
}

// entryLevel is assumed where an entry's own heading is not at hand.
const entryLevel = 3

func (s *section) isEntry() bool { return s.id != "" || s.minute >= 0 }

func entryKey(id string) uint64 { return xxhash.Sum64String("^" + id) }

// A reach says how far a section goes on below a stranger's heading at index from. It returns an
// index up to limit, or from if the section ends there.
type reach func(n *Note, s section, from, limit int) int

// sections divides the parts. A heading that is neither known nor an entry's is one that the
// person added. It stays inside the current section if it is deeper, or within reach, if given.
func (n *Note) sections(known func(key uint64) bool, reach reach) []section {
	all := []section{{minute: -1}}
	asked, reached := 0, 0 // how many sections there were when reach was last called, and its answer
	for i := 0; i < len(n.parts); i = n.parts[i].next {
		current := &all[len(all)-1]
		s, starts := n.sectionAt(i, current, known)
		if !starts {
			continue
		}
		if reach != nil && !s.isEntry() && !known(s.key) && (current.id != "" || known(current.key)) {
			if asked != len(all) {
				asked, reached = len(all), reach(n, *current, i, n.nextKnownSection(i, current, known))
			}
			if i < reached {
				continue
			}
		}
		current.end = i
		all = append(all, s)
	}
	all[len(all)-1].end = len(n.parts)
	return all
}

// sectionAt returns the section that the part at i starts, if it can end the current one.
func (n *Note) sectionAt(i int, current *section, known func(key uint64) bool) (s section, starts bool) {
	p := &n.parts[i]
	if p.kind != heading {
		id := n.blockID(p)
		if id == "" || id == current.id {
			return s, false
		}
		return section{first: i, level: entryLevel, key: entryKey(id), id: id, idLine: i, minute: -1}, true
	}
	s = section{first: i, level: p.level, key: p.sum, minute: timeofday.StartOf(string(n.text(p)))}
	s.id, s.idLine = n.idBelow(i)
	if s.id != "" {
		s.key = entryKey(s.id)
		if s.minute < 0 { // The heading may be one that the person put inside the entry.
			s.level = max(s.level, entryLevel)
		}
		return s, true
	}
	switch {
	case known(s.key):
		return s, true
	case i == 0 && p.level == 1: // It is the title, even if it starts with a time.
		return s, false
	}
	return s, p.level <= current.level || s.minute >= 0 && current.id == ""
}

// nextKnownSection returns where the next entry or known section starts.
func (n *Note) nextKnownSection(i int, current *section, known func(key uint64) bool) int {
	for ; i < len(n.parts); i = n.parts[i].next {
		if s, starts := n.sectionAt(i, current, known); starts && (s.isEntry() || known(s.key)) {
			break
		}
	}
	return i
}

// idBelow returns the block id of the entry that a heading starts. It is looked for above the
// first list, so the id of an entry that lost its heading is not taken for this one's.
func (n *Note) idBelow(index int) (string, int) {
	for i := index; i < len(n.parts); i = n.parts[i].next {
		p := &n.parts[i]
		if i > index && (p.kind == heading || p.kind == marker || p.kind == line && p.next > i+1) {
			break
		}
		if id := n.blockID(p); id != "" {
			return id, i
		}
	}
	return "", 0
}

func (n *Note) blockID(p *part) string {
	if p.kind != line && p.kind != heading {
		return ""
	}
	text := n.text(p)
	at := bytes.LastIndex(text, []byte("^vs-"))
	if at < 0 || at > 0 && text[at-1] != ' ' && !bytes.HasSuffix(text[:at], []byte(noBreakSpace)) {
		return ""
	}
	id, _, _ := bytes.Cut(text[at+1:], []byte(" "))
	return string(id)
}
