package notes

import (
	"strings"

	"vaultsync/internal/noteid"
	"vaultsync/internal/text/fill"
	"vaultsync/internal/text/inert"
	"vaultsync/vault"
)

// A Lesson is something that recurs in a project.
type Lesson struct {
	ID, Text, Evidence string
	SessionID          string // of the session that your edits to it are stored with
	Sessions           []Link
}

// lessonList gives each lesson a line that you can reword or delete, and its evidence on a line of its own below, which
// stays current when you do.
func (p *page) lessonList(lessons []Lesson) fill.Markdown {
	var list strings.Builder
	for _, l := range lessons {
		key, line := noteid.LessonPoint+l.ID, inert.Line(l.Text)
		evidence := inert.Code(l.ID) + " · " + inert.Line(l.Evidence)
		if links := linkList(l.Sessions, ", "); links != "" {
			evidence += " · " + links
		}
		p.points = append(p.points, vault.KeyedLine{Text: line, Key: noteid.LineKey(l.SessionID, key)}, vault.KeyedLine{Text: evidence, Key: "evidence of " + key})
		list.WriteString("- " + line + "\n\t- " + evidence + "\n")
	}
	return block(list.String())
}
