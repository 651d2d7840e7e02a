package notes

import (
	"regexp"
	"slices"
	"strings"

	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
	"vaultsync/vault"
)

// PointLines returns every line by which an entry or a session note may show a point.
func PointLines(p digest.Point, agent string) []string {
	brief := p
	brief.Detail = ""
	lines := slices.Concat(outcomeLines([]digest.Point{p, brief}), noteLines([]digest.Point{p}, agent),
		inertLines([]string{p.Text}, 400), []string{"[ ] " + openLabel(p.Kind, agent) + TaskText(p.Text)})
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Line returns the line by which a project's note shows a decision.
func (d Decision) Line() string {
	return d.Day.String() + " · " + inert.Line(d.Text) + markOf(d.ByModel) + " (" + d.Session.String() + ")"
}

var decisionLine = regexp.MustCompile(`^(\d{4}-\d\d-\d\d) · (.*) \((\[\[.*\]\])\)(.*)`)

// ReadDecision undoes Decision.Line. The link is as it stands.
func ReadDecision(line string) (day calendar.Day, text, link string, ok bool) {
	m := decisionLine.FindStringSubmatch(line)
	if m == nil {
		return 0, "", "", false
	}
	day, err := calendar.Parse(m[1])
	return day, Plain(m[2] + m[4]), m[3], err == nil
}

var checkbox = regexp.MustCompile(`^\[(.)\] `)

// ReadPoint returns what a line of an entry or a session note says, and its kind of point by where
// it stands and how it starts. The kind is "" for any other line, a ticked task among them.
func ReadPoint(line vault.Line) (kind, text string) {
	text = Plain(line.Text)
	if box := checkbox.FindStringSubmatch(text); box != nil && box[1] != " " && box[1] != "/" {
		return "", text
	} else if box != nil {
		kind, text = digest.KindOpen, text[len(box[0]):]
	}
	for _, labelled := range []string{digest.KindOpen, digest.KindDecision, digest.KindFailing, digest.KindUnfinished} {
		if rest, found := strings.CutPrefix(text, noteLines([]digest.Point{{Kind: labelled}}, "")[0]); found {
			return labelled, rest
		}
	}
	if asker, question, asks := strings.Cut(text, " asked: "); asks && !strings.Contains(asker, " ") {
		return digest.KindQuestion, question
	}
	switch {
	case kind != "", strings.HasPrefix(line.Text, "**"), strings.HasPrefix(line.Text, ">"):
	case line.Label == "Decisions":
		kind = digest.KindDecision
	case line.Label == "Accomplishments", strings.HasPrefix(line.Callout, "[!abstract]") && !strings.HasPrefix(text, "No result was recorded"):
		kind = digest.KindGist
	}
	return kind, text
}

// OpenText returns an open item with the words that say what kind it is.
func OpenText(kind, text string) string { return openLabel(kind, "The agent") + text }

// ReadTitle returns the title in a session note's first heading or an entry's.
func ReadTitle(heading string, ofEntry bool) string {
	if ofEntry {
		_, heading, _ = strings.Cut(heading, dailylog.TitleSeparator)
	}
	return Plain(heading)
}

// GivenTitle returns the title that you put in place of ours in a session's note, as its heading or
// its property, or "".
func GivenTitle(text []byte, record vault.Record, ours string) string {
	edits, err := record.Edits(text)
	if err != nil || len(edits.Lines) == 0 {
		return ""
	}
	note, _ := vault.Parse(text) // Edits has parsed it.
	first, title := edits.Lines[0], phrase.OneLine(note.Property("claude_title"))
	switch isOurs := func(l vault.Line) bool { return l.Text == l.Heading && l.Text == inert.Line(ours) }; {
	case first.Text == first.Heading && !first.Written && edits.Removed(inert.Line(ours)) && !slices.ContainsFunc(edits.Lines, isOurs):
		title = Plain(first.Text)
	case !isOurs(first): // It may be a copy from before our title changed.
		return ""
	}
	if title == ours || title == Plain(inert.Line(ours)) {
		return ""
	}
	return phrase.Shorten(title, 200)
}

// IsEntryFrame reports whether a line is of a kind that we put in every entry.
func IsEntryFrame(line vault.Line) bool {
	return line.Label == "Time Investment" || line.Label == "Key Changes" || strings.Contains(line.Text, " ^vs-") ||
		strings.HasSuffix(line.Text, ":**") || phrase.HasPrefix(line.Text, "**Session note:", "Correction: “")
}

// GivesDuration reports whether a line is an entry's duration, and gives that much active time.
func GivesDuration(line vault.Line, active int64) bool {
	return line.Text == dailylog.DurationLabel+": "+phrase.Duration(estimate.Shown(active))
}

// markup matches a code span, an escape, a wiki link, and what is dropped: struck-out words, a
// callout's prefix and marker, bold marks and the mark of a model's words.
var markup = regexp.MustCompile("(?m)(`[^`]+`)|\\\\([[:punct:]])|!?\\[\\[(?:[^\\]|]*\\|)?([^\\]]*)\\]\\]|~~.*?~~|^> ?(?:\\[![a-z]+\\][-+]?)?|\\*\\*| \\*\\(model\\)\\*")

// Plain returns Markdown from a note as one line of plain text, with code in backticks.
func Plain(text string) string {
	if strings.ContainsAny(text, `\[~>*`) {
		text = markup.ReplaceAllString(text, "$1$2$3")
	}
	return phrase.OneLine(strings.ReplaceAll(text, "\u2060", ""))
}

// ListedInSession returns those of a story's points that a session note with these lines is sure to
// have been written with. It may have left others out for room.
func ListedInSession(story *digest.Story, lines []vault.Line) (listed []digest.Point) {
	has := func(section string) bool {
		return slices.ContainsFunc(lines, func(l vault.Line) bool { return strings.HasSuffix(l.Heading, section) })
	}
	cut := slices.ContainsFunc(lines, func(l vault.Line) bool { return strings.HasSuffix(l.Text, " more decisions") })
	for _, p := range story.Notes {
		if p.Kind == digest.KindDecision && !cut && has("Problem Solving") || p.IsOpen() && has(PendingSection) {
			listed = append(listed, p)
		}
	}
	if len(story.Modelled) == 0 {
		listed = append(listed, digest.Part{Outcomes: story.Outcomes}.Accomplishments()...)
	}
	return listed
}
