package digest

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/text/phrase"
)

// weigh measures the work in some steps: each counts one, and each changed file and its lines more.
func weigh(steps []*Step) int {
	weight, lines := 0.0, map[string]int{}
	for _, step := range steps {
		if step.Sidechain {
			weight += 0.25
		} else {
			weight++
		}
		if step.changedFile() {
			lines[step.Path] += step.Added + step.Removed
		}
	}
	for _, count := range lines {
		weight += 5 + math.Sqrt(float64(count))
	}
	return 1 + int(weight)
}

// worked reports whether the turn left something behind, and did not only look and answer.
func (t *Turn) worked() bool { return len(t.edits)+len(t.Commits)+len(t.Deeds) > 0 }

// Outcomes returns what the session achieved, in time order.
func (d *Digest) Outcomes() []Point {
	var all []Point
	var inquiry []*Turn // the turns since the last that worked
	for _, turn := range d.Turns {
		if len(inquiry) > 0 && (turn.worked() || turn.At-inquiry[len(inquiry)-1].At > hour) {
			all, inquiry = append(all, conclusion(inquiry)...), nil
		}
		switch {
		case turn.worked():
			all = append(all, d.resultsOf(turn)...)
		case !turn.Automatic && !turn.Rewound:
			inquiry = append(inquiry, turn)
		}
	}
	all = append(all, conclusion(inquiry)...)
	for _, p := range d.Problems {
		if p.wasDebugged() {
			all = append(all, Point{Kind: KindFixed, At: p.FixedAt, Text: p.Subject})
		}
	}
	slices.SortStableFunc(all, func(a, b Point) int { return cmp.Compare(a.At, b.At) })
	return Numbered(all)
}

const (
	hour      = 60 * 60_000
	maxPieces = 3 // lines for one turn
)

// resultsOf gives a turn's commits and deeds, and its own words for work that no commit stands for.
func (d *Digest) resultsOf(turn *Turn) (points []Point) {
	for _, c := range turn.Commits {
		if d.isReverted(c) {
			continue
		}
		text := phrase.Clause(cmp.Or(c.Subject, "Made a commit"), statementLength)
		points = append(points, Point{Kind: KindCommit, At: c.At, Since: c.amended, Text: text, Ref: c.SHA, Weight: c.weight, Detail: c.gist(), Pushed: c.Pushed})
	}
	points = append(points, turn.Deeds...)
	if !turn.stands() || turn.lastMoment() <= d.lastCommit() {
		return points
	}
	said, files := turn.results(), turn.ChangedFiles()
	for i, s := range said[:min(len(said), maxPieces, len(files))] {
		if name := path.Base(files[0]); len(files) == 1 && len(d.Files) > 1 && !phrase.Contains(s.text, "`", name) {
			s.text += " (`" + name + "`)"
		}
		points = append(points, Point{Kind: KindGist, At: turn.lastMoment(), Text: s.text, Weight: weigh(turn.Steps) / (i + 1)})
	}
	if title := planTitle(turn.Request); len(said) == 0 && title != "" {
		return append(points, Point{Kind: KindTask, At: turn.lastMoment(), Text: "Worked on the plan: " + title, Weight: weigh(turn.Steps)})
	}
	return points
}

// conclusion gives one line for a run of turns that only looked and answered. A later answer may overturn an
// earlier one, so it is the last with a third of the most work. A turn whose edits all failed may still claim them.
func conclusion(turns []*Turn) []Point {
	var best *Turn
	var own, most int
	for _, turn := range turns {
		weight := weigh(turn.Steps)
		if turn.Command != "" {
			weight += len(turn.Closing) / 200 // The report is what the command is for.
		}
		most = max(most, weight)
		if 3*weight >= most && !slices.ContainsFunc(turn.problems, func(p *Problem) bool { return p.Kind == EditFailed }) && turn.Gist() != "" {
			best, own = turn, weight
		}
	}
	if best == nil {
		return nil
	}
	said := best.results()[0]
	p := Point{Kind: KindFinding, At: best.At, Text: said.text, Weight: own}
	isReport := said.heading || best.Command != "" && best == turns[len(turns)-1]
	if !isReport && (!said.change || !best.ranCommands()) && !isOrder(best.Request) {
		p.Kind, p.Text = KindAnswer, "Answered: "+p.Text
	}
	return []Point{p}
}

// lastMoment is the turn's last edit or else its start. What its closing message says is dated
// then, so that it falls on a day on which the session has an entry.
func (t *Turn) lastMoment() int64 {
	if len(t.edits) == 0 {
		return t.At
	}
	return t.edits[len(t.edits)-1].At
}

// Plan returns the title of the plan that you approved in this step, or "".
func (s *Step) Plan() string {
	if s.Kind != event.ProposePlan || !s.succeeded() {
		return ""
	}
	return planTitle(s.Text)
}

// planTitle returns the heading that a text opens with, after at most one line of introduction.
func planTitle(text string) string {
	lines := strings.SplitN(strings.ReplaceAll(strings.TrimSpace(phrase.Cap(text, 600)), "\n\n", "\n"), "\n", 3)
	for _, line := range lines[:min(2, len(lines))] {
		if title, isHeading := strings.CutPrefix(line, "# "); isHeading {
			title = plain(title)
			if label, rest, found := strings.Cut(title, ": "); found && strings.HasSuffix(strings.ToLower(label), "plan") {
				title = rest
			}
			if len(phrase.PartsOf(title)) >= 2 && len(contentOf(title)) > 0 {
				return phrase.Clause(title, 160)
			}
		}
	}
	return ""
}
