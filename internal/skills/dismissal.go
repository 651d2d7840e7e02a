package skills

import (
	"slices"
	"strings"

	"vaultsync/internal/recur"
)

// Dismissal is what the caller stores to keep a candidate from coming back.
type Dismissal struct {
	Name  string   `json:"name"`
	Steps []string `json:"steps"`
}

// Dismissal returns the record that dismisses c.
func (c Candidate) Dismissal() Dismissal { return Dismissal{Name: c.Name, Steps: c.StepTexts()} }

// Matches reports whether c is what was dismissed. New sessions add a step or
// change a flag, so it is enough that most steps of the
// shorter are shared, and half of c's specific ones.
func (d Dismissal) Matches(c Candidate) bool {
	dismissed, steps, specific := headsOf(d.Steps), headsOf(c.StepTexts()), c.specificSteps()
	for _, head := range steps {
		if at := slices.Index(dismissed, head[:max(0, strings.LastIndexByte(head, ' '))]); at >= 0 && strings.Contains(dismissed[at], " ") {
			dismissed[at] = head // "gh pr" stands for "gh pr create".
		}
	}
	kept := recur.Shared(specific, dismissed)
	return kept == len(specific) && kept > 0 ||
		kept >= minSpecific && kept*2 >= len(specific) && recur.IsMost(recur.Shared(steps, dismissed), min(len(steps), len(dismissed)))
}

func headsOf(texts []string) []string {
	heads := make([]string, len(texts))
	for i, text := range texts {
		heads[i] = headOf(text)
	}
	return heads
}
