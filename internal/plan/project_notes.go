package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
	"vaultsync/vault"
)

// findProjectNotes sets, for each project that has a note of yours, its path, or "" if it is missing.
func findProjectNotes(s *Scope) {
	s.projectNotes = map[*history.Project]string{}
	// A project's own name wins, and then the longest pattern.
	patterns := slices.SortedFunc(maps.Keys(s.Config.ProjectNotes), func(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b)) })
	for _, p := range s.Query.Projects {
		at := slices.IndexFunc(patterns, func(pattern string) bool { return strings.EqualFold(pattern, p.Name) })
		if at < 0 {
			at = slices.IndexFunc(patterns, func(pattern string) bool { return s.Query.Resolver.Matches(pattern, p.Project) })
		}
		if at >= 0 {
			file := s.Config.ProjectNotes[patterns[at]]
			s.projectNotes[p] = findProjectNote(s, file)
			if s.projectNotes[p] == "" {
				s.Trouble.Warn("project_notes gives %s the note %s, and you have no such note; create it, or correct the config", p.Name, file)
			}
		}
	}
}

// findProjectNote follows a note that you renamed or moved: by our lines in it, or else as a link would.
func findProjectNote(s *Scope, file string) string {
	candidates := []string{file}
	if n := s.Index.Notes[projectSectionID(file)]; n != nil && !strings.HasPrefix(n.Path, publish.Trash+"/") {
		candidates = append(candidates, n.Path)
	}
	for _, candidate := range candidates {
		if _, err := s.Index.Stamp(candidate); err == nil && s.Index.IDOf(candidate) == "" {
			return candidate
		}
	}
	return s.Index.FindByName(file)
}

// projectSectionID returns the id that a section gets in a note which has none yet.
func projectSectionID(file string) string {
	return noteid.Section + noteid.Project + ledger.HashID(file)
}

// linkToProjectNotes has links to a project point to your note.
func linkToProjectNotes(s *Scope) {
	for p, file := range s.projectNotes {
		if file != "" {
			s.Index.Paths[noteid.Project+p.Key] = file
		}
	}
}

// projectSectionTargets also empties the section of a note that is no longer a project's.
func projectSectionTargets(s *Scope) (targets []publish.Target, _ error) {
	const prefix = noteid.Section + noteid.Project
	byFile, files := map[string][]*history.Project{}, map[string]string{}
	for _, p := range s.Query.Projects {
		if file := s.projectNotes[p]; file != "" {
			byFile[file] = append(byFile[file], p)
		}
	}
	for _, id := range s.idsOf(prefix) {
		files[id] = s.Index.Notes[id].Path
	}
	for file := range byFile {
		id := projectSectionID(file)
		for known, was := range files {
			if was == file {
				id = known
			}
		}
		files[id] = file
	}
	for _, id := range slices.Sorted(maps.Keys(files)) {
		if s.visit(id, files[id]) {
			targets = append(targets, publish.Target{ID: id, Renew: s.Renew, Source: func() publish.Source { return newProjectSectionSource(s, byFile[files[id]]) }})
		}
	}
	return targets, nil
}

type projectSectionSource struct {
	Overview overview
	Lessons  uint64 // their mark
}

const sectionSessions, sectionDecisions, sectionTasks = 10, 10, 15

func newProjectSectionSource(s *Scope, projects []*history.Project) projectSectionSource {
	sessions := slices.DeleteFunc(slices.Clone(s.Query.Sessions), func(session *history.Session) bool { return !slices.Contains(projects, session.Project) })
	o := overview{Work: s.Query.Of(sessions...).From(s.Sums), Links: s.links(sessionIDs(sessions)...), scope: s}
	if len(sessions) > 0 {
		o.addSessions(sectionSessions)
	}
	return projectSectionSource{o, s.Lessons.Mark(projects)}
}

func (p projectSectionSource) Render(e *publish.Edit) (err error) {
	o, view := p.Overview, notes.ProjectSectionView{Total: p.Overview.Work.Total()}
	e.Last = len(o.Work.Sessions) == 0
	if !e.Last {
		view.Name = o.Work.Sessions[0].Project.Name
		if view.Decisions, err = o.decisions(e.ID); err != nil {
			return err
		}
		if view.Lessons, err = o.topLessons(e.ID); err != nil {
			return err
		}
		if view.Tasks, err = o.taskRows(o.lastDay(), sectionTasks); err != nil {
			return err
		}
	}
	view.Decisions = view.Decisions[:min(len(view.Decisions), sectionDecisions)]
	latest, _ := o.latestSessions(sectionSessions)
	return o.mergeSection(e, latest, func(mentions []notes.Mention) (vault.Draft, error) {
		view.Sessions = mentions
		return view.Draft(o.scope.Templates)
	})
}
