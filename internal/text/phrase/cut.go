// Package phrase shortens, splits and formats plain text. It does not escape it.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Ellipsis ends text that was cut.
const Ellipsis = "…"

// Cap cuts s to about limit bytes, at a line or word where one ends near there.
func Cap(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	if i := strings.LastIndexByte(s[:limit], '\n'); i > limit*3/4 {
		return s[:i+1] + Ellipsis
	}
	if i := strings.LastIndexAny(s[:limit], " \t"); i > limit/2 {
		limit = i
	}
	return s[:limit] + Ellipsis
}

// OneLine collapses all white space.
func OneLine(s string) string {
	s = strings.TrimSpace(s)
	if !strings.Contains(s, "  ") && !strings.ContainsFunc(s, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }) {
		return s
	}
	return strings.Join(strings.Fields(s), " ")
}

// Shorten returns s on one line of about limit characters at most. It cuts after a clause or else
// a word, and never inside a code span.
func Shorten(s string, limit int) string {
	s = OneLine(Cap(s, 8*limit))
	end := 0
	for count := 0; count < limit && end < len(s); count++ {
		_, size := utf8.DecodeRuneInString(s[end:])
		end += size
	}
	if end == len(s) {
		return s
	}
	head := s[:end]
	if i := lastIndexOfAny(head, ", ", "; ", " — ", " (", ": ", "、"); i > end*2/3 {
		head = head[:i]
	} else if i := strings.LastIndexByte(s[:end+1], ' '); i > 0 && (i > end/3 || s[end-1] < utf8.RuneSelf) {
		head = head[:i]
	}
	if i := strings.LastIndexByte(head, '`'); strings.Count(head, "`")%2 == 1 && i > 0 {
		head = head[:i]
	}
	return strings.TrimRight(head, " ,;:(—-") + Ellipsis
}

// Clause returns s on one line, cut to limit characters where what is left reads as a whole: before
// a sentence, else a clause, else a phrase, and outside code and brackets. Only if there is no such
// place does it end in an ellipsis.
func Clause(s string, limit int) string {
	s = OneLine(Cap(s, 8*limit))
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	for _, marks := range [][]string{
		{". ", "; ", "。", "；"},
		{" — ", " – ", " - ", ": ", " (", ", ", "，", "、", "（", " so ", " because ", " which ", " but "},
		{" and ", " that ", " when ", " with ", " for ", " in ", " by ", " from ", " to ", " on ", " y ", " para ", " con "},
	} {
		cut, count, depth, inCode := 0, 0, 0, false
		for i, r := range s {
			if count > limit {
				break
			}
			if count > limit/4 && depth == 0 && !inCode && HasPrefix(s[i:], marks...) {
				cut = i
			}
			count++
			switch {
			case r == '`':
				inCode = !inCode
			case r == '(' && !inCode:
				depth++
			case r == ')' && !inCode:
				depth = max(0, depth-1)
			}
		}
		if cut > 0 {
			return strings.TrimRight(s[:cut], ",; ")
		}
	}
	return Shorten(s, limit)
}

// Undecorated drops the emoji and ticks that s starts or ends with. Other symbols may carry meaning.
func Undecorated(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return r == ' ' || 0x1F300 <= r && r <= 0x1FAFF || r >= 0x200D && strings.ContainsRune("\u200d\ufe0f✅✓✔✨⭐", r)
	})
}

func lastIndexOfAny(s string, marks ...string) int {
	last := -1
	for _, mark := range marks {
		last = max(last, strings.LastIndex(s, mark))
	}
	return last
}

// Sentences splits one paragraph. A full stop in a code span or after an abbreviation ends none.
func Sentences(s string) (all []string) {
	s = OneLine(s)
	start, inCode := 0, false
	for i, r := range s {
		end := i + utf8.RuneLen(r)
		switch {
		case r == '`':
			inCode = !inCode
		case inCode || r == utf8.RuneError:
		case r == '。' || r == '！' || r == '？',
			(r == '.' || r == '!' || r == '?') && end < len(s) && s[end] == ' ' && !endsInAbbreviation(s[start:end]):
			all, start = append(all, strings.TrimSpace(s[start:end])), end
		}
	}
	if rest := strings.TrimSpace(s[start:]); rest != "" {
		all = append(all, rest)
	}
	return all
}

func endsInAbbreviation(s string) bool {
	word := s[strings.LastIndexAny(s, " (")+1:]
	switch strings.ToLower(word) {
	case "e.g.", "i.e.", "vs.", "etc.", "cf.", "approx.":
		return true
	}
	return strings.HasSuffix(word, "..") || len(word) == len(strings.TrimSpace(s)) && strings.Trim(word, "0123456789.") == ""
}

// Capital gives s a capital first letter, unless its first word looks like a name in code.
func Capital(s string) string {
	word, _, _ := strings.Cut(s, " ")
	if s == "" || strings.ContainsFunc(strings.TrimRight(word, ",.:"), func(r rune) bool { return !unicode.IsLower(r) }) {
		return s
	}
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}

// HasPrefix reports whether s starts with one of the prefixes.
func HasPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		// The first byte settles most, without a call.
		if prefix == "" || s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// HasSuffix reports whether s ends with one of the suffixes.
func HasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// Contains reports whether s holds one of the parts.
func Contains(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
