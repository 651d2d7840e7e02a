package timesheet

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/query"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/text/lazy"
	"vaultsync/internal/text/phrase"
)

// lineLength is the characters after which a description takes no more words but yours.
const lineLength = 140

var pullRequest = lazy.Regexp(`^\w+ pull request (#\d+): (.+)`)

// describe names a row's work in a line: all that you wrote yourself, and then each session's main piece of work in turn.
// A prompt is never used.
func describe(q *query.Query, row Row, sessions []*history.Session, done []standup.Line) (string, error) {
	var texts, files []string
	add := func(text string, always bool) {
		text = strings.ReplaceAll(phrase.Capital(strings.TrimSuffix(text, ".")), "`", "")
		fits := len(texts) == 0 || utf8.RuneCountInString(strings.Join(texts, "; ")+text) <= lineLength
		if text != "" && (always || fits) && !slices.ContainsFunc(texts, func(other string) bool { return strings.EqualFold(other, text) }) {
			texts = append(texts, text)
		}
	}
	for _, line := range done {
		isEntry := line.Session.Account == nil
		if line.Yours && line.Session.Project.Name == row.Project && (isEntry || slices.Contains(sessions, line.Session)) {
			add(line.Words(), true)
		}
	}
	from, to := q.Bounds(row.Day.Alone())
	type piece struct {
		text   string
		rank   int   // within its session
		active int64 // the session's time
	}
	var pieces []piece
	var inquired bool
	for _, s := range sessions {
		story, err := q.Story(s)
		if err != nil {
			return "", err
		}
		part, _ := story.Part(s.Spans, from, to)
		for rank, text := range finished(s, standup.TitleOf(q, s, story, part), done) {
			pieces = append(pieces, piece{text, rank, part.Active})
		}
		if standup.IsEdited(part) {
			continue
		}
		for _, c := range part.Changes {
			if !slices.Contains(files, c.Path) {
				files = append(files, c.Path)
			}
		}
		inquired = inquired || slices.ContainsFunc(part.Outcomes, isAnswer)
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Or(a.rank-b.rank, cmp.Compare(b.active, a.active)) })
	for _, p := range pieces {
		add(p.text, false)
	}
	switch {
	case len(texts) == 0 && len(files) > 0:
		return "Changes to " + strings.ReplaceAll(digest.FileNames(files), "`", ""), nil
	case len(texts) == 0 && inquired:
		return "Research and analysis", nil
	}
	return strings.Join(texts, "; "), nil
}

// finished returns a session's pull requests, or else its commits that none stands for, a model's results, its title, or
// the agent's word for its main change. The weightiest comes first.
func finished(s *history.Session, title string, done []standup.Line) (texts []string) {
	lines := slices.DeleteFunc(slices.Clone(done), func(l standup.Line) bool { return l.Session != s })
	slices.SortStableFunc(lines, func(a, b standup.Line) int { return b.Weight - a.Weight })
	for _, isWanted := range []func(standup.Line) bool{
		func(l standup.Line) bool { return l.Kind == digest.KindPull },
		func(l standup.Line) bool { return l.Kind == digest.KindCommit },
		func(l standup.Line) bool { return l.ByModel || l.Yours },
	} {
		if !slices.ContainsFunc(lines, isWanted) {
			continue
		}
		for _, l := range lines {
			if isWanted(l) && !l.Yours && (l.Kind != digest.KindCommit || standup.PullOf(l, done) == "") {
				texts = append(texts, withoutOpening(l.Text))
			}
		}
		return texts
	}
	if title != "" {
		return []string{title}
	}
	for _, l := range lines {
		// A line with no weight only says that the session was worked on.
		if !isAnswer(l.Point) && l.Weight > 0 && utf8.RuneCountInString(l.Text) <= lineLength {
			return []string{l.Text}
		}
	}
	return nil
}

func isAnswer(p digest.Point) bool { return p.Kind == digest.KindAnswer }

// withoutOpening turns "Opened pull request #7: fix: rounding" into "Rounding (#7)".
func withoutOpening(text string) string {
	m := pullRequest().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	return digest.WithoutCommitType(m[2]) + " (" + m[1] + ")"
}
