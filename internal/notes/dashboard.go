package notes

import (
	"vaultsync/internal/noteid"
	"vaultsync/internal/text/fill"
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
	HasMoreTasks                        bool
	Bases                               []Link
}

// Draft returns the dashboard.
func (d DashboardView) Draft(t Templates) (vault.Draft, error) {
	var rows [][]string
	for _, r := range d.Periods {
		if r.Sessions == 0 && r.Tokens == 0 && r.Saved.Entries == 0 {
			continue
		}
		rows = append(rows, []string{r.Name.unbrokenCell(), activeCell(r.Figures), BriefCost(r.Figures), savedCell(r.Saved)})
	}
	const savedColumn = "Saved (est.)"
	header := []string{"Period", ">Active", ">Cost", ">" + savedColumn} // A phone shows no more.
	if d.HidesSaved {
		header = header[:len(header)-1]
		for i := range rows {
			rows[i] = rows[i][:len(header)]
		}
	}
	tasks := taskTable(d.Tasks)
	if d.HasMoreTasks {
		tasks += "\n\nOnly the latest are listed here."
	}
	all := d.Periods[len(d.Periods)-1].Figures
	body, err := fill.Fill(t.get(dashboardTemplate), DashboardFields{FigureFields: figureFields(all),
		Tasks: block(tasks), Periods: block(table(header, rows)), Caveats: block(caveats(all)), Landed: block(landedTable(d.Landed)),
		ActivityChart: block(d.ActivityChart.embed()), CostChart: block(d.CostChart.embed()), TimeChart: block(d.TimeChart.embed()),
		Projects: block(totalsTable("Project", d.Projects, Link.cell)), Agents: block(totalsTable("Agent", d.Agents, Link.cell)),
		Sessions: block(sessionTable(d.Sessions)), Bases: block(linkList(d.Bases, " · "))})
	p := newPage(noteid.Dashboard, "dashboard")
	p.computed = []string{savedColumn}
	return p.draftOf(body), err
}
