package skills

import (
	"cmp"
	"slices"
	"strings"

	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/phrase"
)

const (
	maxPitfalls = 3 // for one step
	maxRemedies = 3 // with more steps between a failure and the success, the fix is anyone's guess
)

// Pitfall is an error that a step met before it worked.
type Pitfall struct {
	Call  string `json:"call"` // all the commands of the call, since any of them may have failed
	Error string `json:"error"`
	Fix   string `json:"fix,omitempty"` // what was different when it worked
}

// pitfallsOf returns the different errors that a step met. One that cannot be quoted is left out.
func (h *corpus) pitfallsOf(seen []sample) []Pitfall {
	var found []Pitfall
	for _, s := range seen {
		if s.failure == nil || s.failed {
			continue
		}
		failure := sample{*s.failure, s.session}
		message := failure.errorLine()
		isKnown := slices.ContainsFunc(found, func(p Pitfall) bool { return slices.Equal(termsOf(p.Error), termsOf(message)) })
		if message == "" || isKnown || len(found) == maxPitfalls {
			continue
		}
		var heads []string
		for _, a := range h.actions(failure.step()) {
			heads = append(heads, a.head())
		}
		found = append(found, Pitfall{Call: strings.Join(slices.Compact(heads), "; "), Error: message, Fix: h.fix(failure, s)})
	}
	return found
}

// errorLine returns the first line of the output that speaks of an error, or else its first line.
func (s sample) errorLine() string {
	var first, telling string
	for line := range strings.Lines(strings.ReplaceAll(s.step().Output, `\n`, "\n")) {
		line = phrase.OneLine(line)
		if len(termsOf(line)) == 0 || strings.HasPrefix(line, "Exit code") {
			continue
		}
		first = cmp.Or(first, line)
		if phrase.Contains(strings.ToLower(line), "error", "fatal", "denied", "not found") {
			telling = line
			break
		}
	}
	line := strings.ReplaceAll(s.withoutFolders(cmp.Or(telling, first)), "`", "'")
	line = phrase.Shorten(line, maxSentence)
	if !isShareable(line) {
		return ""
	}
	return line
}

// fix says what changed between a failure and the success, and claims no more than that order.
func (h *corpus) fix(failure, success sample) string {
	var changes, between []string
	if added := without(success.flags, failure.flags); len(added) > 0 {
		changes = append(changes, "with "+markdown.CodeList(added))
	}
	if dropped := without(failure.flags, success.flags); len(dropped) > 0 {
		changes = append(changes, "without "+markdown.CodeList(dropped))
	}
	if len(changes) == 0 && failure.example != success.example {
		changes = append(changes, "as "+markdown.CodeList([]string{cmp.Or(success.shareable(), success.head()+" …")}))
	}
	for call := failure.call + 1; call <= success.call; call++ {
		step := success.session.Steps[call]
		for _, a := range h.actions(step) {
			if call == success.call && a.example == success.example {
				break
			}
			isRepeat := slices.ContainsFunc(h.actions(failure.step()), func(b action) bool { return b.example == a.example })
			text := markdown.CodeList([]string{cmp.Or(sample{occurrence{action: &a}, success.session}.shareable(), a.head())})
			if a.tool == editTool {
				text = "an edit to " + text
			}
			if !step.Failed && !isRepeat && !slices.Contains(between, text) {
				between = append(between, text)
			}
		}
	}
	if len(between) > maxRemedies {
		return ""
	}
	if len(between) > 0 {
		changes = append(changes, "after "+phrase.List(between))
	}
	return cmp.Or(strings.Join(changes, ", "), "on a later try")
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}
