package search

import (
	"path"
	"strings"

	"vaultsync/internal/project"
)

// changesTo returns, by document, a change to a file or to anything in a folder. The name is first
// taken from the working directory, and stands for that file in every worktree. If no session changed
// that, it is taken for the end of a path in any project.
func (s *Searcher) changesTo(x *index, name string, allowed map[int64]*document) (map[int64]*change, error) {
	system := s.Config.System
	given := project.Clean(system.Absolute(name, system.WorkDir))
	inMain := given
	place := project.Locate(path.Dir(given), system.Home)
	if inside, ok := project.Within(place.Top, given); ok {
		inMain = place.Root + "/" + inside
	}
	ending := "/" + project.Clean(strings.ReplaceAll(name, `\`, "/")) + "/"
	changes, err := x.changes(path.Base(strings.ReplaceAll(given, `\`, "/")))
	exact, similar := map[int64]*change{}, map[int64]*change{}
	for _, c := range changes {
		d := allowed[c.number]
		if d == nil {
			continue
		}
		for _, full := range []string{c.path, d.session.Top + "/" + c.path, d.session.Root + "/" + c.path} {
			full = project.Fold(project.Expand(full, system.Home)) + "/"
			if strings.HasPrefix(full, project.Fold(given)+"/") || strings.HasPrefix(full, project.Fold(inMain)+"/") {
				exact[c.number] = &c
			}
		}
		if strings.Contains("/"+c.path+"/", ending) {
			similar[c.number] = &c
		}
	}
	if len(exact) == 0 {
		return similar, err
	}
	return exact, err
}
