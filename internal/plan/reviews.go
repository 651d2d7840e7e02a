package plan

import (
	"fmt"
	"slices"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/report/standup"
)

var weeks, months = reviews(noteid.Week, layout.Week, weekOf), reviews(noteid.Month, layout.Month, monthOf)

// A period is an ISO week or a month.
type period struct {
	ID, Name, Title, Unit string
	Days                  calendar.Range
	Results               int // how many its review lists for a project
}

func weekOf(day calendar.Day) period {
	_, number := day.Time().ISOWeek()
	return period{noteid.Week + day.WeekName(), day.WeekName(), fmt.Sprintf("Week %d: %s", number, rangeText(day.Week())), "week", day.Week(), 15}
}

func monthOf(day calendar.Day) period {
	return period{noteid.Month + day.MonthName(), day.MonthName(), day.Time().Format("January 2006"), "month", day.Month(), 30}
}

func rangeText(days calendar.Range) string {
	return days.First.Time().Format("Jan 2") + " to " + days.Last.Time().Format("Jan 2, 2006")
}

func reviews(prefix, kind string, periodOf func(calendar.Day) period) *Kind {
	withWork := func(s *Scope) (all []period) {
		for _, day := range s.Query.Days() {
			if len(all) == 0 || !all[len(all)-1].Days.Holds(day) {
				all = append(all, periodOf(day))
			}
		}
		return all
	}
	return &Kind{Prefix: prefix, Layout: kind, Shared: true,
		Fate: func(s *Scope, id string) fate {
			return goneUnless(s, id, slices.ContainsFunc(withWork(s), func(p period) bool { return p.ID == id }))
		},
		Targets: func(s *Scope) (targets []publish.Target, _ error) {
			all := s.Query.Over(calendar.Always)
			for _, p := range withWork(s) {
				if !s.writes(s.Config.Notes.Reviews, p.ID) || !s.Days.Overlaps(p.Days) {
					continue
				}
				both := all.Within(calendar.Range{First: periodOf(p.Days.First - 1).Days.First, Last: p.Days.Last})
				targets = append(targets, publish.Target{ID: p.ID, Path: s.path(kind, layout.Values{Date: p.Days.First.Time()}),
					Activity: activity(s, both.Within(p.Days)), Renew: s.Renew, Source: func() publish.Source {
						work := both.Within(p.Days)
						r := reviewSource{Period: p, Landed: s.Query.MayHaveLanded(p.Days)}
						if p.Unit == "week" {
							r.LessonChoices = s.Lessons.Mark(nil)
							r.LessonGrounds, r.err = s.Lessons.Grounds(projectsOf(work.Sessions), newIn(p.Days))
						}
						r.Overview = newOverview(s, both, sessionIDs(slices.Concat(work.Sessions, r.Landed, r.LessonGrounds))...)
						return r
					}})
			}
			return targets, nil
		}}
}

type reviewSource struct {
	Overview overview // of the period and the one before
	Period   period
	Landed   []*history.Session
	// With a mark of the projects in place of these, new work in an old session would have every later week drawn again.
	LessonGrounds []*history.Session
	LessonChoices uint64
	err           error // from reading the lessons
}

func (r reviewSource) Render(e *publish.Edit) (err error) {
	if r.err != nil {
		return r.err
	}
	o, p := r.Overview, r.Period
	work := o.Work.Within(p.Days)
	o.scope.Query.Preload(work.Sessions)
	view := notes.ReviewView{ID: p.ID, Title: p.Title, Unit: p.Unit, Both: o.Work.Total(), Projects: o.projectRows(p.Days),
		This: o.periodRow(notes.Link{}, p.Days), Previous: o.periodRow(notes.Link{}, calendar.Range{First: o.Work.Days.First, Last: p.Days.First - 1})}
	view.HidesSaved = !o.scope.Config.TimeSaved
	if p.Unit == "month" {
		view.PlanCost, view.Spending = o.scope.Config.PlanCost, work.Explain()
	} else if view.Lessons, err = o.newLessons(work); err != nil {
		return err
	}
	for _, f := range history.Dearest(work.Group(shortModel)) {
		view.Models = append(view.Models, notes.Row{Name: notes.Link{Text: f.Key}, Figures: f})
	}
	for _, f := range work.Group(history.ByDay) {
		day, _ := calendar.Parse(f.Key)
		view.Days = append(view.Days, notes.Row{Name: o.Links.To(noteid.OfDay(day), day.Time().Format(rowDay)), Figures: f})
	}
	if view.Landed, err = o.landedRows(r.Landed, p.Days); err != nil {
		return err
	}
	told, err := standup.Of(o.scope.Query, work)
	if err != nil {
		return err
	}
	view.Results = r.results(view.Projects, told.Done)
	for list, lines := range map[*[]notes.Result][]standup.Line{&view.Next: told.Next, &view.Blocked: told.Blocked} {
		for _, line := range standup.ByProject(lines) {
			if line.Day >= p.Days.First {
				point := line.WithText(line.Session.Project.Name + ": " + line.Text)
				point.Detail = "" // It quotes your prompt.
				*list = append(*list, notes.Result{Point: point, SessionID: line.Session.SessionID(),
					Session: o.taskLinks(line.Session)(o.dayLink(line.Session, line.Day), point)})
			}
		}
	}
	draft, err := view.Draft(o.scope.Templates)
	if err != nil {
		return publish.Refuse(err)
	}
	return o.merge(e, draft)
}

// results groups each project's as a standup does.
func (r reviewSource) results(projects []notes.Row, done []standup.Line) (all []notes.Results) {
	byProject := map[string][]standup.Line{}
	for _, line := range done {
		byProject[line.Session.Project.Name] = append(byProject[line.Session.Project.Name], line)
	}
	for _, row := range projects {
		results, own := notes.Results{Project: row.Key}, byProject[row.Key]
		for _, line := range standup.Brief(own, r.Period.Results) {
			result := notes.Result{Point: line.Point}
			result.Detail, result.Pushed, result.ByYou, result.Reverted, result.Dropped = line.Facts, "", false, false, false // The text has these.
			if line.Session.Account != nil {
				result.SessionID, result.Session = line.Session.SessionID(), r.Overview.dayLink(line.Session, line.Day)
			}
			results.Lines = append(results.Lines, result)
		}
		if len(own) > 0 {
			all = append(all, results)
		}
	}
	return all
}

// dayLink links to a session by a day, which unlike its title stays the same.
func (o overview) dayLink(s *history.Session, day calendar.Day) notes.Link {
	return o.Links.To(noteid.Session+s.ID(), day.Time().Format("Jan 2"))
}

// rowDay is how a review's table names a day.
const rowDay = "Mon, Jan 2"
