package engine

import (
	"context"
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/lessons"
	"vaultsync/internal/noteid"
	"vaultsync/internal/query"
)

// refreshLessons is refreshWithEdits that also stores the sightings, for the next time.
func (r *run) refreshLessons(ctx context.Context) error {
	if err := r.refreshWithEdits(ctx); err != nil {
		return err
	}
	return lessons.Store(r.ledger, r.Query, r.Query.Sessions)
}

// Lessons returns what recurs in the chosen work, and the paths of the sessions' notes by the sessions' ids.
func (e *Engine) Lessons(ctx context.Context, choice query.Choice) (found []lessons.Lesson, paths map[string]string, log Trouble, err error) {
	err = e.read(ctx, e.knownVault(&log), &log, (*run).refreshLessons, func(v View) error {
		projects, err := v.Query.ChooseProjects(choice)
		if err != nil {
			return err
		}
		book, err := lessons.Open(v.Query)
		if err != nil {
			return err
		}
		chosen := slices.DeleteFunc(slices.Clone(v.Query.Projects), func(p *history.Project) bool { return projects != nil && !slices.Contains(projects, p) })
		if found, err = book.Of(chosen, lessons.Filter{Days: choice.Days, Agents: choice.Agents}); err != nil || v.Site == nil {
			return err
		}
		written, err := v.Ledger.Notes(v.Site.ID)
		paths = map[string]string{}
		for id, note := range written {
			if session, isSession := strings.CutPrefix(id, noteid.Session); isSession {
				paths[session] = note.Path
			}
		}
		return err
	})
	return found, paths, log, err
}

// FindLesson returns the lesson with that id.
func (e *Engine) FindLesson(ctx context.Context, id string) (found lessons.Lesson, log Trouble, err error) {
	err = e.read(ctx, e.knownVault(&log), &log, (*run).refreshLessons, func(v View) error {
		book, err := lessons.Open(v.Query)
		if err == nil {
			found, err = book.Find(id)
		}
		return err
	})
	return found, log, err
}

// AcceptLesson adds a lesson's text to its file.
func (e *Engine) AcceptLesson(ctx context.Context, a lessons.Addition, log *Trouble) error {
	return e.do(ctx, access{}, log, func(r *run) error { return a.Accept(r.ledger, e.System.Now()) })
}

// DismissLesson keeps a lesson out of all lists. The notes follow with the next sync.
func (e *Engine) DismissLesson(ctx context.Context, l lessons.Lesson, log *Trouble) error {
	return e.do(ctx, access{}, log, func(r *run) error { return l.Dismiss(r.ledger) })
}
