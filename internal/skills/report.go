package skills

import (
	"fmt"
	"io"

	"vaultsync/internal/report"
	"vaultsync/internal/text/phrase"
)

// littleHistory is the number of sessions below which finding nothing says little.
const littleHistory = 10

// Report is what Discover found.
type Report struct {
	Scanned    Scanned
	Candidates []Candidate // best first
	// Rejected holds the most repeated patterns that each gate stopped, and
	// MoreRejected counts those left out.
	Rejected          []Rejection
	MoreRejected      int
	WithoutTranscript int // the sessions that only a hook log tells of
}

// Rejection is a recurring pattern that is not proposed.
type Rejection struct {
	Steps              []string
	Sessions, Projects int
	Gate               Verdict // the gate that stopped it, or "Dismissed"
	specific           int
}

// Scanned says how much history was mined.
type Scanned struct{ Sessions, Projects, Steps int }

func count(sessions []Session) Scanned {
	projects, steps := map[string]bool{}, 0
	for _, s := range sessions {
		projects[s.Project] = true
		steps += len(s.Steps)
	}
	return Scanned{Sessions: len(sessions), Projects: len(projects), Steps: steps}
}

// String gives the amount in a sentence, with a warning when it is little.
func (s Scanned) String() string {
	text := fmt.Sprintf("Scanned %s in %s (%s).", phrase.Count(s.Sessions, "session"), phrase.Count(s.Projects, "project"), phrase.Count(s.Steps, "tool step"))
	if s.Sessions < littleHistory {
		text += " That is little history: procedures rarely show in fewer than ten sessions."
	}
	return text
}

// WriteJSON prints the candidates in the documented form of `skills --json`.
func (r Report) WriteJSON(w io.Writer) error {
	type row struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Type        Type     `json:"type"`
		Steps       []string `json:"steps"`
		Sessions    []string `json:"sessions"`
		Projects    []string `json:"projects"`
	}
	rows := []row{}
	for _, c := range r.Candidates {
		rows = append(rows, row{c.Name, c.Description, c.Type, c.StepTexts(), c.Sessions, c.Projects})
	}
	return report.WriteJSON(w, map[string][]row{"candidates": rows})
}
