package notes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vaultsync/callouts"
	"vaultsync/internal/digest"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/phrase"
)

func (s *sessionPage) intent() {
	s.Add(quoted(s.Request, 500), cmp.Or(byModel(s.Prose.Intent), s.recap(s.Intent, 600, max(2, s.limit(8)), "points")),
		s.capped("**Later requests:**", inertLines(s.LaterRequests, 200), s.limit(10), "requests"))
}

func (s *sessionPage) concepts() {
	t := s.Toolkit
	s.Add(markdown.List("", []string{
		markdown.Labelled("Languages", strings.Join(t.Languages, ", ")), markdown.Labelled("Frameworks", strings.Join(t.Frameworks, ", ")),
		markdown.Labelled("Commands", markdown.CodeList(t.Programs[:min(len(t.Programs), 10)])),
		markdown.Labelled("Also used", inert.Line(strings.Join(t.Services, ", "))),
	}), cmp.Or(byModel(s.Prose.Concepts), s.recap(s.Concepts, 160, s.limit(10), "concepts")))
}

func (s *sessionPage) files() {
	var lines, rest, commits []string
	said := map[string]bool{}
	diffs := make([]string, min(len(s.Files), int(3*s.detail+0.5)))
	for _, file := range s.Files {
		if file.Rank < len(diffs) && file.Diff != "" {
			diffs[file.Rank] = markdown.Callout("example", callouts.Folded, "Main change to "+inert.Code(file.Path), inert.Fence("diff", strings.TrimRight(file.Diff, "\n")))
		}
		if file.Rank >= max(4, s.limit(24)) {
			rest = append(rest, file.Path)
			continue
		}
		lines = append(lines, s.fileLine(file, said[file.Purpose]))
		said[file.Purpose] = true
	}
	for _, c := range s.Commits {
		commits = append(commits, commitLine(c))
	}
	s.Add(markdown.List("", lines), markdown.Labelled("Also changed", someFiles(rest, max(20, s.limit(60)))))
	s.Add(diffs...)
	s.Add(markdown.Labelled("Only read", someFiles(s.Read, s.limit(12))), s.capped("**Commits:**", commits, max(10, s.limit(40)), "commits"))
}

func commitLine(c digest.Commit) string {
	return strings.TrimSpace(inert.Code(c.SHA) + " " + inert.Line(c.Subject))
}

func someFiles(paths []string, limit int) string {
	if len(paths) <= limit {
		return markdown.CodeList(paths)
	}
	return markdown.CodeList(paths[:limit]) + " and " + phrase.Number(len(paths)-limit) + " more"
}

func (s *sessionPage) fileLine(file digest.FileSummary, repeated bool) string {
	if repeated {
		file.Purpose = ""
	}
	name, change := inert.Code(file.Path), lineCounts(file.Added, file.Removed)
	if file.Created {
		change = "new, " + change
	}
	return s.keyed("file "+strings.TrimSuffix(name, "`"), name+" (", strings.TrimSuffix(change+"): "+inert.Line(phrase.Shorten(file.Purpose, 150)), ": "))
}

func (s *sessionPage) errors() {
	var label string
	if len(s.Errors.Points) > 0 {
		label = "**From the log:**"
	}
	var lines []string
	for _, p := range s.Problems {
		lines = append(lines, s.problemLines(p))
	}
	s.Add(s.recap(s.Errors, 300, s.limit(12), "errors"), s.capped(label, lines, s.limit(12), "failures"))
}

// problemLines gives a failure on one line, and under it what is known of its cause and fix.
func (s *sessionPage) problemLines(p *digest.Problem) string {
	text := inert.Code(p.Subject) + " failed"
	switch p.Kind {
	case digest.EditFailed:
		text = "An edit to " + text
	case digest.APIFailed:
		text = "A request failed"
	case digest.Refused:
		text = "You stopped " + inert.Code(p.Subject)
	case digest.EditRefused:
		text = "You stopped an edit to " + inert.Code(p.Subject)
	}
	if p.Times > 1 {
		text += " " + strconv.Itoa(p.Times) + " times from " + s.when(p.At)
	} else {
		text += " at " + s.when(p.At)
	}
	if p.Message != "" {
		text += ": " + inert.Code(p.Message)
	}
	return strings.ReplaceAll(markdown.Lines(text, markdown.Labelled("Cause", inert.Line(p.Cause)), fixLine(p),
		markdown.Labelled("You said", quoted(p.Said, 200))), "\n", "\n\t- ")
}

func fixLine(p *digest.Problem) string {
	switch {
	case len(p.Files) > 0:
		return markdown.Labelled("Fix", "changes to "+someFiles(p.Files, 3))
	case p.FixedAt != 0:
		return "It worked later."
	}
	return ""
}

func (s *sessionPage) solving() {
	if prose := byModel(s.Prose.ProblemSolving); prose != "" {
		s.Add(prose)
	} else {
		s.Add(s.recap(s.Solving, 320, s.limit(8), "points"), s.capped("**Findings:**", inertLines(s.Findings, 240), s.limit(6), "findings"))
	}
	var corrections []string
	for _, text := range s.Corrections {
		corrections = append(corrections, quoted(text, 240))
	}
	s.Add(s.capped("**Decisions:**", s.decisionLines(), s.Supplied+max(4, s.limit(10)), "decisions"),
		s.capped("**Your corrections:**", corrections, max(4, s.limit(10)), "corrections"))
	if s.Plan != "" {
		before := len(s.String())
		s.Add(markdown.Callout("note", callouts.Folded, "Approved plan", inert.Verbatim(s.Plan)))
		s.quoted += len(s.String()) - before
	}
}

// A message longer than maxUnfolded is folded, and one longer than maxQuoted is cut.
const (
	maxUnfolded = 700
	maxQuoted   = 6000
)

func (s *sessionPage) messages() {
	before := len(s.String())
	for i, m := range s.Messages {
		title, fold, text := strconv.Itoa(i+1)+" · "+s.when(m.At), callouts.Fixed, phrase.Cap(m.Text, maxQuoted)
		if m.MidTurn {
			title += " · mid-turn"
		}
		if len(m.Text) > maxUnfolded || strings.Count(m.Text, "\n") > 12 {
			title, fold = title+" · "+inert.Line(phrase.Shorten(m.Text, 60)), callouts.Folded
		}
		if len(text) < len(m.Text) {
			text += "\n\n(cut here)"
		}
		s.Add(markdown.Callout("quote", fold, title, inert.Verbatim(text)))
	}
	s.quoted += len(s.String()) - before
}

func (s *sessionPage) pending() {
	var lines []string
	for _, p := range s.Open {
		lines = append(lines, s.about(s.ID, p, "[ ] "+s.openLine(p)))
	}
	s.Add(markdown.List("", lines),
		markdown.List("**Pending at "+s.when(s.Unconfirmed.At)+", by "+speaker(s.Speaker)+"'s summary:**", inertLines(s.Unconfirmed.Points, 220)))
}

func (s *sessionPage) current() {
	if prose := byModel(s.Prose.CurrentWork); s.Last == nil || prose != "" {
		s.Add(prose)
		return
	}
	lines := []string{markdown.Labelled("Last request", quoted(s.Last.Request, 240)), markdown.Labelled("State", s.state()),
		markdown.Labelled("In progress", inert.Line(s.Last.InProgress))}
	if changed := s.Last.ChangedSince; len(s.Commits) > 0 {
		lines = append(lines, markdown.Labelled("Last commit", commitLine(s.Commits[len(s.Commits)-1])),
			markdown.Labelled("Changed since", markdown.CodeList(changed[:min(len(changed), 8)])))
	}
	s.Add(markdown.List("", lines), s.recap(s.Current, 400, s.limit(8), "points"))
}

func (s *sessionPage) state() string {
	state, said := "not finished", quoted(s.Last.Said, 240)
	switch s.Last.State {
	case digest.Finished:
		return "finished at " + s.when(s.Last.At)
	case digest.Answered:
		return "finished with " + said
	case digest.Interrupted:
		state = "interrupted by you"
	case digest.FailedInAPI:
		state = "ended by an API error"
	}
	if said != "" {
		state += "; " + speaker(s.Speaker) + " last said " + said
	}
	return state
}

// next gives the most pressing thing that is open, and the agent's own word on it.
func (s *sessionPage) next() {
	var step string
	switch last := s.Last; {
	case s.OwnIsCurrent && len(s.Open) > 0 && s.Open[0].ByModel:
		step = s.openLine(s.Open[0])
	case last != nil && last.InProgress != "":
		step = "Go on with " + quoted(last.InProgress, 240)
	case last != nil && last.Request != "" && last.State != digest.Finished && last.State != digest.Answered:
		step = "Finish what you asked for: " + quoted(last.Request, 240)
	case last != nil && last.Question != "":
		step = "Answer " + speaker(s.Speaker) + "'s question: " + quoted(last.Question, 240)
	case len(s.Open) > 0 && s.Open[0].Kind == digest.KindUncommitted:
		step = "Commit the changes, if you have not."
	case len(s.Open) > 0:
		step = s.openLine(s.Open[0])
	}
	s.Add(step, markdown.Labelled(speaker(s.Speaker)+"'s recap", inert.Line(s.Status)), s.recap(s.Next, 500, 2, "points"))
}

func (s *sessionPage) completed() {
	best := slices.DeleteFunc(slices.Clone(s.Completed), func(p digest.Point) bool { return p.Rank >= s.limit(20) })
	s.Add(markdown.List("", s.outcomeLines(s.ID, best)), s.recap(s.Done, 300, s.limit(10), "points"))
}

func (s *sessionPage) context() {
	s.current()
	s.Add(s.capped("**To keep in mind from "+s.when(s.Context.At)+":**", inertLines(s.Context.Points, 400), s.limit(10), "things"))
}
