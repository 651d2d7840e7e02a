package notes

import (
	"slices"

	"vaultsync/internal/noteid"
	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/phrase"
	"vaultsync/vault"
)

// A DashboardView is the dashboard.
type DashboardView struct {
	HidesSaved                          bool
	Periods                             []Row // the last is all time
	ActivityChart, CostChart, TimeChart Link
	Landed                              []LandedRow
	Agents                              []Row // empty while all is Claude's
	Projects                            []Row
	Sessions                            []SessionRow
	Tasks                               []TaskRow
	Bases                               []Link
}

// Draft returns the dashboard.
func (d DashboardView) Draft() vault.Draft {
	var rows [][]string
	for _, r := range d.Periods {
		if r.Sessions == 0 && r.Tokens == 0 && r.Saved.Entries == 0 {
			continue
		}
		rows = append(rows, []string{r.Name.unbrokenCell(), activeCell(r.Figures), BriefCost(r.Figures), savedCell(r.Saved), tokensCell(r.Figures), phrase.Number(r.Sessions)})
	}
	header := []string{"Period", ">Active", ">Cost", ">Saved (est.)", ">Tokens", ">Sessions"}
	if saved := slices.Index(header, ">Saved (est.)"); d.HidesSaved {
		header = slices.Delete(header, saved, saved+1)
		for i := range rows {
			rows[i] = slices.Delete(rows[i], saved, saved+1)
		}
	}
	p := newPage(noteid.Dashboard, "dashboard")
	p.Add("# Claude Code Dashboard")
	p.SectionIfAny("Open tasks", taskTable(d.Tasks))
	// The columns that a phone shows without scrolling come first.
	p.SectionIfAny("At a glance", markdown.Table(header, rows),
		caveats(d.Periods[len(d.Periods)-1].Figures))
	p.SectionIfAny("Landed lately", landedTable(d.Landed))
	p.SectionIfAny("Activity", d.ActivityChart.embed())
	p.SectionIfAny("Cost by model", d.CostChart.embed())
	p.SectionIfAny("Time by project", d.TimeChart.embed(), totalsTable("Project", d.Projects, Link.cell))
	p.SectionIfAny("All time by agent", totalsTable("Agent", d.Agents, Link.cell))
	p.SectionIfAny("Recent sessions", sessionTable(d.Sessions))
	if views := linkList(d.Bases, " · "); views != "" {
		p.SectionIfAny("Browse", markdown.Labelled("Sortable views", views))
	}
	return p.draft()
}
