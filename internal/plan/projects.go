package plan

import (
	"math"
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
)

var projects = &Kind{Prefix: noteid.Project, Layout: layout.Project, Shared: true, Targets: projectTargets,
	Fate: func(s *Scope, id string) fate { return goneUnless(s, id, hasOwnNote(s, id)) }}

// hasOwnNote reports whether there is such a project, and no note of yours stands for it.
func hasOwnNote(s *Scope, id string) bool {
	return slices.ContainsFunc(s.Query.Projects, func(p *history.Project) bool { return noteid.Project+p.Key == id && s.projectNotes[p] == "" })
}

func hasProject(s *Scope, id string) bool {
	return slices.ContainsFunc(s.Query.Projects, func(p *history.Project) bool { return noteid.Project+p.Key == id })
}

func projectPath(s *Scope, project *history.Project) string {
	return s.path(layout.Project, layout.Values{Project: project.Name})
}

const projectSessions, projectLandings = 200, 50

func projectTargets(s *Scope) (targets []publish.Target, _ error) {
	for _, project := range s.Query.Projects {
		id, days, work := noteid.Project+project.Key, project.Days(), s.Query.Of(project.Sessions...).From(s.Sums)
		_, isMapped := s.projectNotes[project]
		if !s.writes(s.Config.Notes.Projects && (!isMapped || s.Index.Has(id)), id) || s.projectNotes[project] != "" || !s.Days.Overlaps(days) {
			continue
		}
		targets = append(targets, publish.Target{ID: id, Path: projectPath(s, project), Activity: activity(s, work), Renew: s.Renew,
			Source: func() publish.Source {
				items, ids := itemsOf(s, project), []string{noteid.Chart + id}
				for _, item := range items {
					ids = append(ids, item.ID)
				}
				p := projectSource{overview{Work: work, Links: s.links(ids...), scope: s}, days, items, s.carried[id],
					s.Lessons.Mark([]*history.Project{project})}
				p.Overview.addSessions(projectSessions)
				return p
			}})
	}
	return targets, nil
}

type projectSource struct {
	Overview overview
	Days     calendar.Range
	Items    []machines.Item
	Carried  []carriedText
	Lessons  uint64 // their mark
}

func (p projectSource) Render(e *publish.Edit) (err error) {
	o, sessions := p.Overview, p.Overview.Work.Sessions
	latest, earlier := o.latestSessions(projectSessions)
	view := notes.ProjectView{ID: e.ID, Name: sessions[0].Project.Name, Dir: sessions[len(sessions)-1].Root, Days: p.Days, Total: o.Work.Total(),
		Chart: o.Links.To(noteid.Chart+e.ID, ""), Sessions: o.sessionRows(latest), Earlier: earlier}
	for _, item := range p.Items {
		view.Items = append(view.Items, notes.Item{Key: o.Links.To(item.ID, item.Key), Title: item.Title})
	}
	stories := make([]*digest.Story, len(sessions))
	for i, session := range sessions {
		if stories[i], err = o.scope.Query.Story(session); err != nil {
			return err
		}
	}
	view.Files = digest.MostChanged(stories, 10)
	if view.Decisions, err = o.decisions(e.ID); err != nil {
		return err
	}
	if view.Lessons, err = o.topLessons(e.ID); err != nil {
		return err
	}
	if view.Tasks, err = o.taskRows(p.Days.Last, math.MaxInt); err != nil {
		return err
	}
	if view.Landed, err = o.landedRows(sessions, calendar.Always); err != nil {
		return err
	}
	view.Landed = view.Landed[:min(len(view.Landed), projectLandings)]
	draft, err := view.Draft(o.scope.Templates)
	if err != nil {
		return publish.Refuse(err)
	}
	if err := o.merge(e, draft); err != nil {
		return err
	}
	for _, b := range p.Carried {
		if e.Text, err = b.addTo(e.Text); err != nil {
			return publish.Refuse(err)
		}
	}
	return nil
}
