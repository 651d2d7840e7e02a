package standup

import (
	"cmp"
	"slices"
	"strings"

	"vaultsync/internal/digest"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/text/lazy"
	"vaultsync/internal/text/phrase"
)

const (
	screen   = 40 // lines
	mostOpen = 5  // the lines of Next, and of Blocked, if all do not fit
)

// Text returns the standup to paste into a chat or a mail. Unless it is to be full, it fits a screen.
func (s Standup) Text(today calendar.Day, full bool) string {
	const layout = "Monday, January 2"
	period := "since " + s.Days.First.Time().Format(layout)
	if s.Days.First == s.Days.Last && s.Days.Last < today {
		period = "on " + s.Days.First.Time().Format(layout)
	} else if s.Days.Last < today {
		period = "from " + s.Days.First.Time().Format(layout) + " to " + s.Days.Last.Time().Format(layout)
	}
	if len(s.Done)+len(s.Next)+len(s.Blocked) == 0 {
		return "Nothing to report " + period + ".\n"
	}
	head, done := "Work "+period+"\n\nDone\n", ByProject(s.Done)
	tail := "\nNext\n" + list(ByProject(s.Next)) + "\nBlocked\n" + list(ByProject(s.Blocked))
	if full {
		return head + list(done) + tail
	}
	if strings.Count(head+list(Brief(done, screen))+tail, "\n") > screen {
		tail = "\nNext\n" + latest(ByProject(s.Next)) + "\nBlocked\n" + latest(ByProject(s.Blocked))
	}
	headings := strings.Count(list(done), "\n") - len(done)
	room := screen - strings.Count(head+tail, "\n")
	if brief := Brief(done, room-headings); len(brief)+headings <= room {
		return head + list(brief) + tail
	}
	// With so many projects, each is named in its lines.
	for _, line := range Brief(done, room) {
		head += "- " + plain(line.Session.Project.Name) + ": " + line.inFull() + "\n"
	}
	return head + tail
}

// latest lists the last few of some open items, and counts the others.
func latest(open []Line) string {
	if len(open) <= mostOpen {
		return list(open)
	}
	slices.SortStableFunc(open, func(a, b Line) int { return cmp.Compare(a.At, b.At) })
	earlier := len(open) - mostOpen + 1
	return list(ByProject(open[earlier:])) + phrase.Count(earlier, "earlier item") + " still open.\n"
}

// list takes lines in the order of ByProject.
func list(lines []Line) string {
	var out strings.Builder
	for i, line := range lines {
		if i == 0 || line.Session.Project.Name != lines[i-1].Session.Project.Name {
			out.WriteString(plain(line.Session.Project.Name) + ":\n")
		}
		out.WriteString("- " + line.inFull() + "\n")
	}
	return cmp.Or(out.String(), "Nothing recorded.\n")
}

func (l Line) inFull() string {
	l.Text = l.Words()
	if l.Kind == digest.KindPull && l.Ref != "" {
		l.Text += " (" + plain(l.Ref) + ")"
	}
	if l.Facts != "" {
		l.Text += " — " + l.Facts
	}
	return l.Text
}

// commitMarks matches what we put after a commit's subject, and you may have left in a line that you reworded.
var commitMarks = lazy.Regexp(" \\(`[0-9a-f]{7,}`\\)(, by you)?(, pushed to `[^`]*`)?")

// Words returns a line's text as it is to be sent to others.
func (l Line) Words() string {
	if l.Yours {
		return commitMarks().ReplaceAllString(l.Text, "")
	}
	return l.Text
}
