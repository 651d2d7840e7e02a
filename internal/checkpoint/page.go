package checkpoint

import (
	"slices"
	"strings"

	"vaultsync/vault"
)

const placeholder = "None yet"

// A page is the file's lines, which join to its exact bytes.
type page []line

type line struct {
	raw     string // with its line ending
	section section
	heading bool // it starts its section
}

// parsePage finds no sections in a text that package vault cannot edit.
func parsePage(text string) (p page) {
	var headings map[int]vault.Heading
	if note, err := vault.Parse([]byte(text)); err == nil {
		headings = note.Headings()
	}
	current, offset := noSection, 0
	for raw := range strings.Lines(text) {
		starts := false
		// A line of yours with a rule under it is a heading too, but is not meant to end its section.
		if h, ok := headings[offset]; ok && strings.HasPrefix(raw, "#") {
			if sec := sectionTitled(h.Text); sec != noSection && p.headingOf(sec) < 0 {
				current, starts = sec, true
			} else if h.Level <= 2 {
				current = noSection
			}
		}
		p, offset = append(p, line{raw, current, starts}), offset+len(raw)
	}
	return p
}

func sectionTitled(heading string) section {
	for sec := range sectionCount {
		if strings.EqualFold(strings.Trim(heading, "# .:"), sec.title()) {
			return sec
		}
	}
	return noSection
}

func (p page) String() string {
	var out strings.Builder
	for _, l := range p {
		out.WriteString(l.raw)
	}
	return out.String()
}

func (l line) isBlank() bool { return strings.TrimSpace(l.raw) == "" }

func (l line) isPlaceholder() bool {
	return l.section != noSection && strings.TrimSpace(l.raw) == placeholder
}

func (l line) isContent() bool { return !l.heading && !l.isBlank() && !l.isPlaceholder() }

// content returns the line without its list marker and the space around it.
func (l line) content() string {
	text := strings.TrimSpace(l.raw)
	marker, rest, _ := strings.Cut(text, " ")
	afterDigits := strings.TrimLeft(marker, "0123456789")
	if rest != "" && (marker == "-" || marker == "*" || marker == "+" || afterDigits != marker && (afterDigits == "." || afterDigits == ")")) {
		return strings.TrimSpace(rest)
	}
	return text
}

// field returns the value of a labelled line outside the sections, or "".
func (p page) field(label string) string {
	for _, l := range p {
		if value, ok := strings.CutPrefix(l.raw, label); ok && l.section == noSection {
			return strings.Trim(value, "` \t\r\n")
		}
	}
	return ""
}

func (p page) headingOf(sec section) int {
	return slices.IndexFunc(p, func(l line) bool { return l.heading && l.section == sec })
}

func (p page) hasEverySection() bool {
	for sec := range sectionCount {
		if p.headingOf(sec) < 0 {
			return false
		}
	}
	return true
}

// without drops lines, each with the blank line above it where that would be left over.
func (p page) without(drop func(line) bool) (kept page) {
	for i, l := range p {
		if !drop(l) {
			kept = append(kept, l)
		} else if last := len(kept) - 1; last >= 0 && kept[last].isBlank() && (i+1 == len(p) || p[i+1].isBlank()) {
			kept = kept[:last]
		}
	}
	return kept
}

// insert puts lines of a section before index at, with the page's line endings.
func (p page) insert(at int, sec section, texts ...string) page {
	newline := "\n"
	if len(p) > 0 && strings.HasSuffix(p[0].raw, "\r\n") {
		newline = "\r\n"
	}
	if at > 0 && !strings.HasSuffix(p[at-1].raw, "\n") {
		p[at-1].raw += newline
	}
	for i, text := range texts {
		p = slices.Insert(p, at+i, line{text + newline, sec, strings.HasPrefix(text, "#")})
	}
	return p
}

// withEverySection puts deleted headings back, since new entries need a place.
func (p page) withEverySection() page {
	at := len(p)
	for sec := sectionCount - 1; sec >= 0; sec-- {
		switch {
		case p.headingOf(sec) >= 0:
		case at == len(p):
			p = p.insert(at, sec, "", "## "+sec.title())
		default:
			p = p.insert(at, sec, "## "+sec.title(), "")
		}
		at = p.headingOf(sec)
	}
	return p
}

func (p page) withPlaceholders() page {
	for sec := range sectionCount {
		at := p.headingOf(sec)
		if at >= 0 && !slices.ContainsFunc(p, func(l line) bool { return l.section == sec && l.isContent() }) {
			p = p.insert(at+1, sec, "", placeholder)
		}
	}
	return p
}
