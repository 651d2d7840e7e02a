package notes

import (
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
	Headings          []string   // as markdown.Table takes them
	Rows              [][]string // plain text
	Remark            string
}

// Draft returns the note.
func (v ClientView) Draft() vault.Draft {
	p := newPage(v.ID, "client")
	p.front.AddText("claude_client", v.Client)
	p.number("claude_billed_minutes", float64(v.Minutes))
	p.number("claude_amount", v.Amount)
	p.number("claude_rate", v.Rate)
	p.front.AddText("claude_currency", v.Currency)
	p.number("claude_round_minutes", float64(v.RoundMinutes))
	rows := make([][]string, len(v.Rows))
	for i, row := range v.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], inert.Cell(cell))
		}
	}
	p.Add("# "+inert.Line(v.Client)+": "+v.Month, markdown.Table(v.Headings, rows))
	if v.Remark != "" {
		p.Add(markdown.Labelled("About the figures", inert.Line(v.Remark)))
	}
	return p.draft()
}
