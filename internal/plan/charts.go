package plan

import (
	"errors"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes/charts"
	"vaultsync/internal/publish"
)

var (
	projectCharts = &Kind{Prefix: noteid.Chart + noteid.Project, Shared: true, Fixed: true, Targets: projectChartTargets,
		Fate: func(s *Scope, id string) fate {
			return goneUnless(s, id, hasOwnNote(s, strings.TrimPrefix(id, noteid.Chart)))
		}}
	dashboardCharts = &Kind{Prefix: noteid.Chart, Shared: true, Fixed: true, Targets: dashboardChartTargets}
)

// The dashboard's charts.
const (
	activityChart = noteid.Chart + "activity"
	costChart     = noteid.Chart + "cost-by-model"
	timeChart     = noteid.Chart + "time-by-project"
)

type chartSource struct {
	Work history.Scope
	draw func(history.Scope) []byte
}

func (c chartSource) Render(e *publish.Edit) error {
	e.Text = c.draw(c.Work)
	if !e.Ours && len(e.Old) > 0 && !charts.IsChart(e.Old) {
		return publish.Refuse(errors.New("it is not a chart that vaultsync drew; move it away, or choose another `folder`"))
	}
	return nil
}

func chartTarget(s *Scope, id string, source chartSource) publish.Target {
	source.Work = source.Work.From(s.Sums)
	name := strings.Replace(strings.TrimPrefix(id, noteid.Chart), ":", "-", 1)
	return publish.Target{ID: id, Path: path.Join(s.Index.Folder, "charts", name+".svg"), Source: func() publish.Source { return source }}
}

func projectChartTargets(s *Scope) (targets []publish.Target, _ error) {
	for _, project := range s.Query.Projects {
		if id := noteid.Project + project.Key; s.placed[id] {
			targets = append(targets, chartTarget(s, noteid.Chart+id, chartSource{s.Query.Of(project.Sessions...).Within(project.Days()), projectCost}))
		}
	}
	return targets, nil
}

func dashboardChartTargets(s *Scope) ([]publish.Target, error) {
	year, recent := s.Query.Over(calendar.Range{First: s.Today - 53*7, Last: s.Today}), s.Query.Over(chartDays(s))
	targets := []publish.Target{chartTarget(s, activityChart, chartSource{year, activeDays}),
		chartTarget(s, costChart, chartSource{recent, costByModel}), chartTarget(s, timeChart, chartSource{recent, timeByProject})}
	return slices.DeleteFunc(targets, func(t publish.Target) bool { return !s.writes(s.placed[noteid.Dashboard], t.ID) }), nil
}

func activeDays(work history.Scope) []byte {
	var days []charts.Day
	for _, f := range work.Group(history.ByDay) {
		day, _ := calendar.Parse(f.Key)
		days = append(days, charts.Day{Date: day.Time(), Value: chartMinutes(f), Unmeasured: f.Source == history.StatsCache})
	}
	return charts.Heatmap("Active time per day", work.Days.Last.Time(), days, charts.Minutes)
}

// chartMinutes keeps work of under a minute from looking like none.
func chartMinutes(f history.Figures) float64 {
	if f.Source == history.StatsCache {
		return 0
	}
	return max(0.1, float64(f.ActiveMinutes))
}

func timeByProject(work history.Scope) []byte {
	rows := history.MostActive(work.Group(history.ByProject))
	var bars []charts.Bar
	for _, f := range rows[:min(len(rows), 10)] {
		bars = append(bars, charts.Bar{Name: f.Key, Value: chartMinutes(f)})
	}
	return charts.Bars("Active time, "+rangeText(work.Days), bars, charts.Minutes)
}

func costByModel(work history.Scope) []byte {
	return costBars("Daily cost, "+rangeText(work.Days), work, 1)
}

// projectCost goes up to a project's last work: by day while it is young, then by week for a year.
func projectCost(work history.Scope) []byte {
	const mostDays, fewestDays, mostWeeks = 45, 14, 52
	days := &work.Days
	days.First = min(days.First, days.Last-fewestDays+1)
	upTo := "up to " + days.Last.Time().Format("Jan 2, 2006")
	if days.Last-days.First < mostDays {
		return costBars("Daily cost, "+upTo, work, 1)
	}
	days.First = max(days.First, days.Last-7*(mostWeeks-1)).Week().First
	return costBars("Weekly cost, "+upTo, work, 7)
}

func shortModel(origin history.Origin) string {
	return strings.TrimPrefix(pricing.Bare(origin.Model), "claude-")
}

// costBars draws a bar for every step days. Its title says what it leaves out or guesses.
func costBars(title string, work history.Scope, step calendar.Day) []byte {
	if f := work.Total(); len(f.Unpriced) > 0 {
		title += " (incomplete)"
	} else if f.IsRough() {
		title += " (partly rough)"
	}
	var series []charts.Series
	for _, f := range history.Dearest(work.Group(shortModel)) {
		series = append(series, charts.Series{Name: f.Key, Values: make([]float64, (work.Days.Last-work.Days.First)/step+1)})
	}
	var labels []string
	for day := work.Days.First; day <= work.Days.Last; day += step {
		for _, f := range work.Within(calendar.Range{First: day, Last: day + step - 1}).Group(shortModel) {
			series[slices.IndexFunc(series, func(s charts.Series) bool { return s.Name == f.Key })].Values[len(labels)] = f.Cost
		}
		labels = append(labels, day.Time().Format("Jan 2"))
	}
	return charts.StackedBars(title, labels, series, charts.Dollars)
}
