package plan

import (
	"cmp"
	"slices"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
)

var dashboard = &Kind{Prefix: noteid.Dashboard, Layout: layout.Dashboard, Shared: true, Targets: dashboardTargets}

// hasHistory reports whether there is, or once was, anything to show.
func hasHistory(s *Scope) bool {
	return len(s.Query.Sessions)+len(s.Query.Cache) > 0 || s.Index.Notes[noteid.Dashboard] != nil
}

func dashboardTargets(s *Scope) ([]publish.Target, error) {
	if !hasHistory(s) || !s.writes(s.Config.Notes.Dashboard, noteid.Dashboard) {
		return nil, nil
	}
	all := s.Query.Over(calendar.Always)
	return []publish.Target{{ID: noteid.Dashboard, Path: s.path(layout.Dashboard, layout.Values{}), Activity: activity(s, all), Renew: s.Renew,
		Source: func() publish.Source {
			ids := []string{activityChart, costChart, timeChart}
			for _, p := range glancePeriods(s.Today, calendar.Always) {
				ids = append(ids, p.ID)
			}
			for _, base := range notes.Bases {
				ids = append(ids, noteid.Base+base.Name)
			}
			landed := s.Query.MayHaveLanded(lately(s.Today))
			d := dashboardSource{newOverview(s, all, append(ids, sessionIDs(landed)...)...), s.Today, chartDays(s), s.Today.Alone(), landed}
			if days := s.Query.Days(); len(days) > 0 {
				d.AllTime = calendar.Range{First: days[0], Last: days[len(days)-1]}
			}
			d.Overview.addSessions(dashboardSessions)
			return d
		}}}, nil
}

// Every turn has the dashboard written and synced again, so it must not grow with the history.
const dashboardSessions, dashboardTasks = 10, 100

// lately is the last seven days, so that a Monday still shows what landed on Friday.
func lately(today calendar.Day) calendar.Range { return calendar.Range{First: today - 6, Last: today} }

func glancePeriods(today calendar.Day, all calendar.Range) []period {
	periods := []period{{ID: noteid.OfDay(today), Days: today.Alone()}, {ID: noteid.OfDay(today - 1), Days: (today - 1).Alone()},
		weekOf(today), weekOf(today - 7), monthOf(today), monthOf(today.Month().First - 1), {Days: all}}
	for i, name := range []string{"Today", "Yesterday", "This week", "Last week", "This month", "Last month", "All time"} {
		periods[i].Name = name
	}
	return periods
}

// chartDays are the last 30 days, or the 30 up to the last work if that is longer ago.
func chartDays(s *Scope) calendar.Range {
	const length = 30
	days, last := s.Query.Days(), s.Today
	if at, _ := slices.BinarySearch(days, last+1); at > 0 && days[at-1] <= last-length {
		last = days[at-1]
	}
	return calendar.Range{First: last - length + 1, Last: last}
}

type dashboardSource struct {
	Overview  overview
	Today     calendar.Day
	ChartDays calendar.Range
	AllTime   calendar.Range
	Landed    []*history.Session
}

// agentRows splits some work by agent, unless it is all Claude's.
func agentRows(work history.Scope) (rows []notes.Row) {
	if !slices.ContainsFunc(work.Sessions, func(s *history.Session) bool { return s.Agent != usage.Claude }) {
		return nil
	}
	for _, f := range history.MostActive(work.Group(history.ByAgent)) {
		rows = append(rows, notes.Row{Name: notes.Link{Text: cmp.Or(registry.Label(f.Key), "Claude")}, Figures: f})
	}
	return rows
}

func (d dashboardSource) Render(e *publish.Edit) (err error) {
	o := d.Overview
	latest, _ := o.latestSessions(dashboardSessions)
	view := notes.DashboardView{ActivityChart: o.Links.To(activityChart, ""), CostChart: o.Links.To(costChart, ""), TimeChart: o.Links.To(timeChart, ""),
		Projects: o.projectRows(d.ChartDays), Sessions: o.sessionRows(latest), Agents: agentRows(o.Work)}
	view.HidesSaved = !o.scope.Config.TimeSaved
	for i, session := range latest {
		view.Sessions[i].Project = o.projectLink(session.Project)
	}
	for _, p := range glancePeriods(d.Today, d.AllTime) {
		view.Periods = append(view.Periods, o.periodRow(o.Links.To(p.ID, p.Name), p.Days))
	}
	for _, base := range notes.Bases {
		view.Bases = append(view.Bases, o.Links.To(noteid.Base+base.Name, base.Name))
	}
	if view.Landed, err = o.landedRows(d.Landed, lately(d.Today)); err != nil {
		return err
	}
	if view.Tasks, err = o.taskRows(d.Today, dashboardTasks+1); err != nil {
		return err
	}
	view.Tasks, view.HasMoreTasks = view.Tasks[:min(len(view.Tasks), dashboardTasks)], len(view.Tasks) > dashboardTasks
	draft, err := view.Draft(o.scope.Templates)
	if err != nil {
		return publish.Refuse(err)
	}
	return o.merge(e, draft)
}
