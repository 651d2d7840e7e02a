package repo

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"vaultsync/internal/digest"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
)

// A change is the lines that a file gained and lost, each with its spaces evened out and a line end.
type change struct {
	added, removed         string
	bareAdded, bareRemoved string // the same, as bare gives them
}

func newChange(added, removed string) change {
	return change{added, removed, bare(added), bare(removed)}
}

// bare returns text without what a formatter changes: spaces, line breaks, commas, semicolons and the kind of quote.
func bare(text string) string {
	var out strings.Builder
	var last rune
	parted := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r) || r == ',' || r == ';':
			parted = true
			continue
		case r == '\'':
			r = '"'
		case parted && joins(last, r):
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		last, parted = r, false
	}
	return out.String()
}

// A patch is a commit's changes, by file.
type patch map[string]change

// maxText is how much of a file or a change is compared.
const maxText = 1 << 20

func evened(text string) string { return strings.Join(strings.Fields(text), " ") }

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func joins(a, b rune) bool { return isWordPart(a) && isWordPart(b) }

// A line is one that was added to a file, or removed from it.
type line struct {
	file, text string
	removed    bool
	byShell    bool  // a shell command may have written it
	discarded  bool  // its edit was found thrown away
	number     int   // its place among the session's lines
	at, until  int64 // when it was written, and when a later edit took it back
}

// long is the length in bytes from which a line is evidence of who wrote it.
const long = 20

// has reports whether the change brought a line about, or a long one in another format. One that only moved or was
// indented anew does not count.
func (c change) has(l line) bool {
	if c.added == "" && c.removed == "" {
		return false
	}
	if l.removed {
		c = change{c.removed, c.added, c.bareRemoved, c.bareAdded}
	}
	return gains(c.removed, c.added, l.text) || len(l.text) >= long && gains(c.bareRemoved, c.bareAdded, bare(l.text))
}

func gains(before, after, part string) bool {
	n := occurrences(after, part)
	return n > 0 && n > occurrences(before, part)
}

// occurrences counts a part of a line, since an edit may give no more. "limit = 5" is not found in "limit = 50".
func occurrences(text, part string) (n int) {
	first, _ := utf8.DecodeRuneInString(part)
	last, _ := utf8.DecodeLastRuneInString(part)
	for from := 0; ; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			return n
		}
		before, _ := utf8.DecodeLastRuneInString(text[:from+at])
		from += at + len(part)
		if after, _ := utf8.DecodeRuneInString(text[from:]); !joins(before, first) && !joins(last, after) {
			n++
		}
	}
}

// lines returns those by which a change is known: what it added or, if that is nothing, what it removed.
// Anybody who changes a line removes the same old one.
func (c change) lines(file string, at int64) (all []line) {
	for _, removed := range []bool{false, true} {
		own, other := c.added, c.removed
		if removed {
			own, other = other, own
		}
		seen := map[string]bool{}
		for text := range strings.SplitSeq(other, "\n") {
			seen[text] = true
		}
		for text := range strings.SplitSeq(own, "\n") {
			if !seen[text] && strings.ContainsFunc(text, isWordPart) {
				seen[text], all = true, append(all, line{file: file, text: text, removed: removed, at: at, until: digest.Forever})
			}
		}
		if len(all) > 0 {
			break
		}
	}
	return all
}

// linesOf returns the lines of a session's edits to a file, as far as the ledger keeps them.
func linesOf(file *digest.File) (all []line) {
	standing := map[string]int{}
	for _, edit := range file.Edits {
		var c change
		for text := range strings.Lines(edit.Code) {
			sign := text[0]
			if text = evened(strings.TrimSuffix(strings.TrimSpace(text[1:]), phrase.Ellipsis)); sign == '+' {
				c.added += text + "\n"
			} else if c.removed += text + "\n"; standing[text] > 0 && !strings.Contains(edit.Code, "\n+"+text+"\n") {
				all[standing[text]-1].until, standing[text] = edit.At, 0
			}
		}
		for _, l := range c.lines(file.Path, edit.At) {
			if !strings.Contains(l.text, redact.Marker) {
				all = append(all, l)
				standing[l.text] = len(all)
			}
		}
	}
	return all
}

// held returns the lines that a patch holds, of those that stood at an instant. A few words that anyone might
// write are no evidence. So it must hold many lines, or a long one and most of those in its file, or else
// all that was written since the last commit, as a fair share of its change.
func (p patch) held(lines []line, lastCommit, at int64) (held []line) {
	const many = 120 // bytes
	balance, hasLong := map[string]int{}, map[string]bool{}
	var size, recent, missing int
	for _, l := range lines {
		switch {
		case at < l.at || l.until <= at:
		case p[l.file].has(l):
			held, size = append(held, l), size+len(l.text)
			balance[l.file], hasLong[l.file] = balance[l.file]+len(l.text), hasLong[l.file] || len(l.text) >= long
			if l.at >= lastCommit {
				recent += len(l.text)
			}
		case l.discarded:
		case l.byShell && (p[l.file] == change{} || occurrences(p[l.file].removed, l.text) > 0):
			// The command may only have read that file, or have named the line to replace it.
		default:
			if balance[l.file] -= len(l.text); l.at >= lastCommit {
				missing++
			}
		}
	}
	changed := 0
	for file, isLong := range hasLong {
		if changed += len(p[file].added); size >= many || isLong && balance[file] >= 0 {
			return held
		}
	}
	if missing == 0 && recent > 0 && (4*recent >= changed || len(held) > 1) {
		return held
	}
	return nil
}

// measure returns the bytes of some lines, and of those among them that a patch has.
func (p patch) measure(lines []line) (size, held int) {
	for _, l := range lines {
		if size += len(l.text); p[l.file].has(l) {
			held += len(l.text)
		}
	}
	return size, held
}

// covers reports whether a patch has nearly all of some lines.
func (p patch) covers(lines []line) bool {
	size, held := p.measure(lines)
	return size > 0 && 5*(size-held) <= size
}

// lines returns a sample of those by which a patch is known.
func (p patch) lines() (all []line) {
	const perFile = 50
	for file, c := range p {
		lines := c.lines(file, 0)
		all = append(all, lines[:min(len(lines), perFile)]...)
	}
	return all
}
