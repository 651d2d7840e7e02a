package query

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agext/levenshtein"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
)

// A Choice is part of the history as you name it. With no names, it is of all projects.
type Choice struct {
	Days                      calendar.Range
	Projects, Clients, Agents []string
}

// Choose returns what the projects and the clients' projects did on those days.
func (q *Query) Choose(c Choice) (history.Scope, error) {
	projects, err := q.ChooseProjects(c)
	scope := q.Over(c.Days).OfAgents(c.Agents)
	if projects != nil {
		scope.Sessions = slices.DeleteFunc(slices.Clone(scope.Sessions), func(s *history.Session) bool { return !slices.Contains(projects, s.Project) })
		scope.Cache = nil // It knows no projects.
		scope.Own = slices.DeleteFunc(scope.Own, func(e history.OwnEntry) bool {
			isChosen := slices.ContainsFunc(projects, func(p *history.Project) bool { return p.Name == e.Project })
			return !isChosen && (e.Project != "" || e.Problem == "") // One of an unknown project may be anyone's.
		})
	}
	return scope, err
}

// ChooseProjects returns nil only if the choice names nothing.
func (q *Query) ChooseProjects(c Choice) (projects []*history.Project, _ error) {
	if len(c.Projects)+len(c.Clients) > 0 {
		projects = []*history.Project{}
	}
	for _, name := range c.Projects {
		found, err := q.FindProjects(name)
		if err != nil {
			return nil, err
		}
		projects = append(projects, found...)
	}
	clients := slices.Sorted(maps.Keys(q.config.Clients))
	for _, name := range c.Clients {
		at := slices.IndexFunc(clients, func(client string) bool { return strings.EqualFold(client, name) })
		if at < 0 && len(clients) == 0 {
			return nil, config.Errorf("no client is called %q; add [clients.%s] with its projects to the config", name, name)
		} else if at < 0 {
			return nil, config.Errorf("no client is called %q; try %s", name, either(append(near(name, clients), clients...)))
		}
		all := slices.Clone(q.Projects)
		for _, e := range q.Own {
			if e.Project != "" && q.Project(e.Project) == nil {
				all = append(all, q.ProjectOf(e))
			}
		}
		for _, p := range all {
			client, err := q.ClientOf(p)
			if err != nil {
				return nil, err
			}
			if client == clients[at] {
				projects = append(projects, p)
			}
		}
	}
	return projects, nil
}

// ClientOf returns a project's client, or "". Nobody is billed by a guess, so a tie is a config.Error.
func (q *Query) ClientOf(p *history.Project) (string, error) {
	if _, isClient := q.config.Clients[p.Name]; isClient && len(p.Sessions) == 0 {
		return p.Name, nil
	}
	clients := q.Resolver.ClientsOf(p.Project)
	if len(clients) > 1 {
		return "", config.Errorf("%s: the project %s fits the clients %s; name it in full under one of them", q.config.Path, p.Name, strings.Join(clients, " and "))
	}
	return cmp.Or(clients...), nil
}

// Matching returns the projects that a pattern of the config means.
func (q *Query) Matching(pattern string) []*history.Project {
	return slices.DeleteFunc(slices.Clone(q.Projects), func(p *history.Project) bool { return !q.Resolver.Matches(pattern, p.Project) })
}

// FindProjects returns those that a typed pattern means, at least one. A path may also start at the working
// directory, and lie inside a project.
func (q *Query) FindProjects(name string) ([]*history.Project, error) {
	// A mistyped name is not to pass for a folder of the project that you are in.
	if isPath := strings.ContainsAny(name, `/\`) || name == "." || name == ".." || name == "~"; isPath {
		dir := q.config.System.Absolute(name, q.config.System.WorkDir)
		found := q.Matching(dir)
		if p := q.ProjectAt(dir); p != nil && len(found) == 0 {
			found = append(found, p)
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	if found := q.Matching(name); len(found) > 0 {
		return found, nil
	}
	var names []string
	for _, p := range q.Projects {
		names = append(names, p.Name)
	}
	if similar := near(name, names); len(similar) > 0 {
		return nil, config.Errorf("no project is called %q; try %s", name, either(similar))
	}
	return nil, config.Errorf("no project is called or lies at %q; `vaultsync report project` lists them", name)
}

// near returns the names that hold what was typed, or whose start is a slip of the finger from it.
func near(typed string, names []string) []string {
	typed = strings.ToLower(typed)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		name = strings.ToLower(name)
		distance := min(levenshtein.Distance(typed, name, nil), levenshtein.Distance(typed, name[:min(len(name), len(typed))], nil))
		return !strings.Contains(name, typed) && !strings.Contains(typed, name) && distance > min(2, len(typed)/2)
	})
}

func either(names []string) string {
	var quoted []string
	for _, name := range names {
		if !slices.Contains(quoted, strconv.Quote(name)) && len(quoted) < 8 {
			quoted = append(quoted, strconv.Quote(name))
		}
	}
	return strings.Join(quoted, " or ")
}
