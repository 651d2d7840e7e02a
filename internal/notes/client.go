package notes

import (
	"slices"
	"time"

	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/markdown"
	"vaultsync/vault"
)

// A ClientView is a client's timesheet for a month. It links to nothing, since other notes tell of other clients.
type ClientView struct {
	ID, Client, Month string
	Minutes           int64
	Amount, Rate      float64
	Currency          string
	RoundMinutes      int
	Headings          []string   // as markdown.Table takes them: day, project, minutes, description, and any amount
	Rows              [][]string // plain text, with the total last
	Remark            string
}

// Draft returns the note. A phone has no room for figures beside descriptions, so each get a table.
func (v ClientView) Draft() vault.Draft {
	p := newPage(v.ID, "client")
	p.front.AddText("claude_client", v.Client)
	p.number("claude_billed_minutes", float64(v.Minutes))
	p.number("claude_amount", v.Amount)
	p.number("claude_rate", v.Rate)
	p.front.AddText("claude_currency", v.Currency)
	p.number("claude_round_minutes", float64(v.RoundMinutes))
	const day, project, description = 0, 1, 3
	var figures, work [][]string
	for i, row := range v.Rows {
		var cells []string
		for _, text := range row {
			cells = append(cells, inert.Cell(text))
		}
		if isTotal := i == len(v.Rows)-1; isTotal {
			cells[project] = cells[description] // It is the time in hours.
		} else {
			date, _ := time.Parse(time.DateOnly, row[day]) // Only the total has no date.
			work = append(work, []string{unbroken(date.Format("Jan 2")), "**" + cells[project] + ":** " + cells[description]})
		}
		figures = append(figures, slices.Delete(cells, description, description+1))
	}
	p.Add("# "+inert.Line(v.Client)+": "+v.Month, table(slices.Delete(slices.Clone(v.Headings), description, description+1), figures))
	if v.Remark != "" {
		p.Add(markdown.Labelled("About the figures", inert.Line(v.Remark)))
	}
	if len(work) > 0 {
		p.Add("## Work done", table([]string{"Day", "Description"}, work))
	}
	return p.draft()
}
