package doctor

import (
	"fmt"
	"maps"
	"slices"

	"vaultsync/internal/ingest"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
)

// checkProjects looks at the transcripts as well as the ledger, which an excluded project never enters.
func (x *exam) checkProjects() Finding {
	c, rules := x.Engine.Config, x.Engine.ProjectRules()
	if !rules.Filters() && len(c.Projects) == 0 {
		return ok("none is left out")
	}
	var known []project.Project
	for _, start := range ingest.Starts(c) {
		known = append(known, rules.Of(start))
	}
	for _, s := range x.health.Known {
		known = append(known, rules.Of(s.Place()), s.Project.Project)
	}
	var idle []string
	for _, setting := range []struct {
		key      string
		patterns []string
	}{{"include", c.Include}, {"exclude", c.Exclude}, {"projects", slices.Sorted(maps.Keys(c.Projects))}} {
		for _, pattern := range setting.patterns {
			if !slices.ContainsFunc(known, func(p project.Project) bool { return rules.Matches(pattern, p) }) {
				idle = append(idle, fmt.Sprintf("%q in %s", pattern, setting.key))
			}
		}
	}
	if len(idle) > 0 {
		return warning("no session matches "+phrase.List(idle), "correct it in "+c.Path+", unless the project is still to come; `vaultsync report project` lists those that are taken in")
	}
	return ok("each pattern matches a session")
}
