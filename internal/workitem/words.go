package workitem

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

// Text from a log is redacted and shortened here, a field at a time. It is then
// joined into plain lines, and each line is escaped once, as it is written.

// plain returns text as one redacted line of a readable length.
func (it *Item) plain(text string) string { return it.clip(text, 200) }

// name is plain for a skill, event or task.
func (it *Item) name(text string) string { return it.clip(text, 60) }

func (it *Item) clip(text string, limit int) string {
	runes := []rune(it.redactor.Line(text))
	if len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return string(runes)
}

// redacted returns text redacted, and otherwise as it was typed.
func (it *Item) redacted(text string) string {
	lines := strings.Split(it.redactor.Text(text), "\n")
	for i, line := range lines {
		// A colour code can hide a secret until escaping drops it.
		shown := inert.Terminal(line)
		if redacted := it.redactor.Text(shown); redacted != shown {
			lines[i] = redacted
		}
	}
	return strings.Join(lines, "\n")
}

func (it *Item) field(e event, name string) string { return it.plain(e.Data.Text(name)) }

// counted returns a field such as "blockers" as "2 blockers", or "" without it.
func (e event) counted(field, noun string) string {
	if n, ok := e.amount(field); ok {
		return phrase.Count(int(n), noun)
	}
	if list := e.Data.List(field); strings.HasPrefix(e.Data.Text(field), "[") {
		return phrase.Count(len(list), noun)
	}
	return ""
}

// join leaves out the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// around returns text between before and after, or "" for no text.
func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func quoted(text string) string { return around(`"`, text, `"`) }

// span writes minutes as "45min", "2h 15min" or "3d 4h".
func span(minutes float64) string {
	switch m := int64(math.Round(minutes)); {
	case m == 0 && minutes > 0:
		return "under 1min"
	case m < 60:
		return fmt.Sprintf("%dmin", m)
	case m < 48*60:
		return strings.TrimSuffix(fmt.Sprintf("%dh %dmin", m/60, m%60), " 0min")
	default:
		return strings.TrimSuffix(fmt.Sprintf("%dd %dh", m/(24*60), m/60%24), " 0h")
	}
}
