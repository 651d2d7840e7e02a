package checkpoint

import (
	"errors"
	"slices"
	"strings"

	"vaultsync/internal/text/redact"
	"vaultsync/vault"
)

// A revision is the file with the state's entries worked into it.
type revision struct {
	text   string
	record vault.Record
	moved  []entry // the person's lines that went from a replaced section to User Notes
	stamp  string
}

// revise works the entries into base, the file as the person left it. It leaves s as it is.
//
// The first merge takes our lines out of the replaced sections, so what stays there is the
// person's. The second fills them again, in the new order.
func (s state) revise(base, stamp string, redactor *redact.Redactor) (revision, error) {
	var record vault.Record
	if record.UnmarshalBinary(s.Record) != nil || base == "" {
		record = vault.Record{} // With no record, nothing is removed.
	}
	if _, err := vault.Parse([]byte(base)); err != nil {
		return revision{}, err
	}
	p := parsePage(base).without(line.isPlaceholder)
	if base != "" {
		p = parsePage(p.withEverySection().String())
		if !p.hasEverySection() {
			return revision{}, errors.New("a code fence or a comment in it is never closed; close it")
		}
	}
	emptied, err := vault.Merge([]byte(p.String()), vault.Draft{Text: s.draft(false)}, record)
	if err != nil {
		return revision{}, err
	}
	r := revision{stamp: s.Updated}
	p = parsePage(string(emptied.Text))
	r.moved = s.linesToMove(p, stamp, redactor)
	s.Entries[userNotes] = slices.Concat(s.Entries[userNotes], r.moved)
	rest := []byte(p.without(isInReplacedSection).String())
	for _, updated := range []string{s.Updated, stamp} { // The stamp moves only if something else does.
		s.Updated = updated
		merged, err := vault.Merge(rest, vault.Draft{Text: s.draft(true)}, emptied.Record.Confirmed())
		if err != nil {
			return revision{}, err
		}
		r.text, r.record, r.stamp = parsePage(string(merged.Text)).withPlaceholders().String(), merged.Record, s.Updated
		if equalIgnoringStyle(r.text, base) {
			r.text = base
			break
		}
	}
	return r, nil
}

func isInReplacedSection(l line) bool { return l.section.isReplaced() && l.isContent() }

// linesToMove returns the person's lines in the replaced sections as notes.
func (s *state) linesToMove(p page, stamp string, redactor *redact.Redactor) (notes []entry) {
	for _, sec := range []section{currentTask, nextSteps} {
		var lines []string
		for _, l := range p {
			written := func(e entry) bool { return e.markdown(sec) == l.content() }
			if l.section == sec && l.isContent() && !slices.ContainsFunc(s.Entries[sec], written) {
				lines = append(lines, l.content())
			}
		}
		for text := range strings.Lines(redactor.Text(strings.Join(lines, "\n"))) {
			notes = append(notes, handEntry(stamp, "From "+sec.title()+": ", strings.TrimSpace(text)))
		}
	}
	return notes
}

// equalIgnoringStyle overlooks blank lines and list markers.
func equalIgnoringStyle(a, b string) bool {
	return slices.EqualFunc(parsePage(a).without(line.isBlank), parsePage(b).without(line.isBlank),
		func(x, y line) bool { return x.content() == y.content() })
}

// redacted returns text with secrets taken out of the person's lines. Ours are left alone: escapes
// could make a redaction look like a secret again, and the line like a hand edit.
func (s *state) redacted(text string, redactor *redact.Redactor) string {
	ours := map[string]bool{}
	for _, l := range parsePage(s.draft(true) + s.Text) {
		ours[l.content()] = !l.isBlank()
	}
	var out, theirs strings.Builder
	for _, l := range parsePage(text) {
		if !ours[l.content()] && !strings.HasPrefix(l.raw, sessionLabel+"`"+s.Session+"`") {
			theirs.WriteString(l.raw)
			continue
		}
		out.WriteString(redactor.Text(theirs.String()) + l.raw)
		theirs.Reset()
	}
	return out.String() + redactor.Text(theirs.String())
}
