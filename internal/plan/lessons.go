package plan

import (
	"slices"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/lessons"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
)

// How many lessons a project's note lists, and how many sessions each links to.
const projectLessons, lessonSessions = 5, 5

// projectsOf returns the projects of some sessions, each once.
func projectsOf(sessions []*history.Session) (all []*history.Project) {
	for _, s := range sessions {
		if !slices.Contains(all, s.Project) {
			all = append(all, s.Project)
		}
	}
	return all
}

func (o overview) lessonView(l lessons.Lesson) notes.Lesson {
	view := notes.Lesson{ID: l.ID, Text: l.Heading(), Evidence: l.Evidence(), SessionID: l.Anchor}
	for _, s := range l.Sessions[max(0, len(l.Sessions)-lessonSessions):] {
		view.Sessions = append(view.Sessions, notes.Links(o.scope.Index.Paths).To(noteid.Session+s.ID(), s.Days[0].Time().Format("Jan 2")))
	}
	return view
}

// topLessons returns those for a project's note.
func (o overview) topLessons(note string) (views []notes.Lesson, _ error) {
	all, err := o.scope.Lessons.Of(projectsOf(o.Work.Sessions), lessons.Filter{Days: calendar.Always, Note: note})
	for _, l := range all[:min(len(all), projectLessons)] {
		views = append(views, o.lessonView(l))
	}
	return views, err
}

// newIn picks those that became lessons in a week, as they stood at its end.
func newIn(week calendar.Range) lessons.Filter {
	return lessons.Filter{Days: calendar.Range{First: calendar.Always.First, Last: week.Last}, Since: week.First}
}

func (o overview) newLessons(week history.Scope) (views []notes.Lesson, _ error) {
	all, err := o.scope.Lessons.Of(projectsOf(week.Sessions), newIn(week.Days))
	for _, l := range all {
		l.Accepted = nil
		view := o.lessonView(l)
		view.Text = l.Project + ": " + view.Text
		views = append(views, view)
	}
	return views, err
}
