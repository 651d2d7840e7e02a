package notes

import (
	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/phrase"
)

// A Row is the figures of a period, project or model.
type Row struct {
	Name Link
	history.Figures
	Saved dailylog.Savings
}

// A SessionRow is a session in a list. Its Project is empty in that project's own note.
type SessionRow struct {
	Day, Project, Session Link
	Minutes               int // as its entries give them
	history.Figures
}

// A TaskRow is an open task, and the note in which to tick it.
type TaskRow struct {
	digest.Point
	SessionID string
	Session   Link
}

func sessionTable(sessions []SessionRow) string {
	var rows [][]string
	for _, s := range sessions {
		name := s.Session.cell()
		if s.Project.Text != "" {
			name = s.Project.cell() + " · " + name
		}
		rows = append(rows, []string{s.Day.unbrokenCell(), name, unbroken(phrase.Duration(s.Minutes)), BriefCost(s.Figures)})
	}
	return markdown.Table([]string{"Day", "Session", ">Active", ">Cost"}, rows)
}

func taskTable(tasks []TaskRow) string {
	const limit = 40
	var rows [][]string
	for _, t := range tasks[:min(len(tasks), limit)] {
		rows = append(rows, []string{inert.Cell(t.Text) + markOf(t.ByModel), t.Session.cell()})
	}
	if more := len(tasks) - limit; more > 0 {
		rows = append(rows, []string{"and " + phrase.Number(more) + " older", ""})
	}
	return markdown.Table([]string{"Task", "Tick it in"}, rows)
}

// totalsTable gives each row's name in the cell that name makes.
func totalsTable(heading string, all []Row, name func(Link) string) string {
	var rows [][]string
	for _, r := range all {
		rows = append(rows, []string{name(r.Name), phrase.Number(r.Sessions), activeCell(r.Figures), BriefCost(r.Figures)})
	}
	return markdown.Table([]string{heading, ">Sessions", ">Active", ">Cost"}, rows)
}
