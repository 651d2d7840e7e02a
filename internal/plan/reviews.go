package plan

import (
	"cmp"
	"fmt"
	"slices"

	"vaultsync/internal/digest"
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
						const quarter = 90
						landed := s.Query.MayHaveLanded(p.Days, p.Days.First-quarter)
						return reviewSource{newOverview(s, both, sessionIDs(slices.Concat(work.Sessions, landed))...), p, landed,
							s.Lessons.Mark(projectsOf(work.Sessions), p.Days.Last)}
					}})
			}
			return targets, nil
		}}
}

type reviewSource struct {
	Overview overview // of the period and the one before
	Period   period
	Landed   []*history.Session
	Lessons  uint64 // their mark
}

func (r reviewSource) Render(e *publish.Edit) (err error) {
	o, p := r.Overview, r.Period
	work := o.Work.Within(p.Days)
	o.scope.Query.Preload(work.Sessions)
	view := notes.ReviewView{ID: p.ID, Title: p.Title, Unit: p.Unit, Both: o.Work.Total(), Projects: o.projectRows(p.Days),
		This: o.periodRow(notes.Link{}, p.Days), Previous: o.periodRow(notes.Link{}, calendar.Range{First: o.Work.Days.First, Last: p.Days.First - 1})}
	if p.Unit == "month" {
		view.PlanCost = o.scope.Config.PlanCost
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
	if err := r.addResults(&view, work); err != nil {
		return err
	}
	if view.Landed, err = o.landedRows(r.Landed, p.Days); err != nil {
		return err
	}
	told, err := standup.Of(o.scope.Query, work)
	if err != nil {
		return err
	}
	for list, lines := range map[*[]notes.Result][]standup.Line{&view.Next: told.Next, &view.Blocked: told.Blocked} {
		for _, line := range standup.ByProject(lines) {
			if line.Day >= p.Days.First {
				point := line.WithText(line.Session.Project.Name + ": " + line.Text)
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

func (r reviewSource) addResults(view *notes.ReviewView, work history.Scope) error {
	o := r.Overview
	from, to := o.scope.Query.Bounds(work.Days)
	byProject, lines := map[string][][]digest.Point{}, map[string]notes.Result{}
	for _, s := range work.Sessions {
		story, err := o.scope.Query.Story(s)
		if err != nil {
			return err
		}
		part, _ := story.Part(s.Spans, from, to)
		points := story.Results(part)
		for _, point := range points {
			if key := s.Project.Name + "\n" + point.Text; lines[key].SessionID == "" {
				lines[key] = notes.Result{Point: point, SessionID: s.SessionID(), Session: o.dayLink(s, calendar.At(cmp.Or(point.At, part.Start), o.scope.Config.Zone))}
			}
		}
		if len(points) > 0 {
			byProject[s.Project.Name] = append(byProject[s.Project.Name], points)
		}
	}
	for _, row := range view.Projects {
		points, more := digest.ShareOut(byProject[row.Key], r.Period.Results)
		results := notes.Results{Project: row.Key, More: more}
		for _, point := range points {
			results.Lines = append(results.Lines, lines[row.Key+"\n"+point.Text])
		}
		if len(points) > 0 {
			view.Results = append(view.Results, results)
		}
	}
	return nil
}

// dayLink links to a session by a day, which unlike its title stays the same.
func (o overview) dayLink(s *history.Session, day calendar.Day) notes.Link {
	return o.Links.To(noteid.Session+s.ID(), day.Time().Format("Jan 2"))
}

// rowDay is how a review's table names a day.
const rowDay = "Mon, Jan 2"
