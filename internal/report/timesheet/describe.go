package timesheet

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/query"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/text/phrase"
)

// lineLength is the characters after which a description takes no more words but yours.
const lineLength = 140

var pullRequest = regexp.MustCompile(`^\w+ pull request (#\d+): (.+)`)

// describe names a row's work in a line: all that you wrote yourself, and then each session's main piece of work in turn.
// Prompts and the agent's messages were not written for a client, and are never used.
func describe(q *query.Query, row Row, sessions []*history.Session, done []standup.Line) (string, error) {
	var texts, files []string
	add := func(text string, always bool) {
		text = phrase.Capital(strings.TrimSuffix(text, "."))
		fits := len(texts) == 0 || utf8.RuneCountInString(strings.Join(texts, "; ")+text) <= lineLength
		if text != "" && (always || fits) && !slices.ContainsFunc(texts, func(other string) bool { return strings.EqualFold(other, text) }) {
			texts = append(texts, text)
		}
	}
	for _, line := range done {
		isEntry := line.Session.Account == nil
		if line.Yours && line.Session.Project.Name == row.Project && (isEntry || slices.Contains(sessions, line.Session)) {
			add(line.Text, true)
		}
	}
	from, to := q.Bounds(row.Day.Alone())
	var pieces []digest.Point
	pulled, branches := map[string]bool{}, map[string][]digest.Point{} // by branch: whether it has a pull request, and its commits
	for _, s := range sessions {
		story, err := q.Story(s)
		if err != nil {
			return "", err
		}
		part, _ := story.Part(s.Spans, from, to)
		// Where you reworded or deleted a result, nothing else is to stand in for it.
		isEdited := slices.ContainsFunc(part.Outcomes, func(p digest.Point) bool { return p.Yours || p.Deleted })
		own := finished(s, story, done)
		isNamed := story.ByModel || story.Title == s.Title || slices.ContainsFunc(story.Edits, func(e digest.Edit) bool { return e.Kind == digest.KindTitle })
		if len(own) == 0 && isNamed && !isEdited {
			own = []digest.Point{{Text: q.Config().Redactor.Text(story.Title)}}
		}
		if len(own) > 0 && own[0].Kind == digest.KindPull {
			pulled[story.Branch] = !slices.Contains([]string{"", "main", "master"}, story.Branch)
		}
		pieces = append(pieces, own...)
		if len(own) > 0 && own[0].Kind == digest.KindCommit {
			branches[story.Branch] = append(branches[story.Branch], own...)
		}
		for _, c := range part.Changes {
			if name := path.Base(c.Path); !isEdited && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	for branch, commits := range branches {
		pieces = slices.DeleteFunc(pieces, func(p digest.Point) bool { return pulled[branch] && slices.Contains(commits, p) })
	}
	slices.SortStableFunc(pieces, func(a, b digest.Point) int { return cmp.Compare(a.Rank, b.Rank) })
	for _, p := range pieces {
		add(p.Text, false)
	}
	if len(files) > 3 {
		files = append(files[:2], phrase.Count(len(files)-2, "other file"))
	}
	if len(texts) == 0 && len(files) > 0 {
		return "Changes to " + phrase.List(files), nil
	}
	return strings.Join(texts, "; "), nil
}

// finished returns a session's pull requests, which stand for its commits, or else those, or else a model's
// results. The weightiest has Rank 0.
func finished(s *history.Session, story *digest.Story, done []standup.Line) (points []digest.Point) {
	for _, kind := range []string{digest.KindPull, digest.KindCommit, ""} {
		for _, line := range done {
			if line.Session == s && (line.Kind == kind || kind == "" && line.ByModel) {
				points = append(points, line.Point)
			}
		}
		if len(points) > 0 {
			break
		}
	}
	points = slices.DeleteFunc(points, func(p digest.Point) bool { return p.Yours })
	slices.SortStableFunc(points, func(a, b digest.Point) int { return cmp.Compare(b.Weight, a.Weight) })
	for i := range points {
		if m := pullRequest.FindStringSubmatch(points[i].Text); m != nil { // Its title reads as a commit's subject does.
			points[i].Text = story.Results(digest.Part{Outcomes: []digest.Point{{Kind: digest.KindCommit, Text: m[2]}}})[0].Text + " (" + m[1] + ")"
		}
		points[i].Rank = i
	}
	return points
}
