package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/engine"
	"vaultsync/internal/ingest"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
)

// chooseProjects asks only at a terminal, so that answers which a script pipes in keep their order.
func (s *setup) chooseProjects(ctx context.Context, e *engine.Engine) error {
	if err := e.AddToFilter(s.options.include, s.options.exclude); err != nil {
		return err
	}
	rules := e.ProjectRules()
	sessions, kept := map[string]int{}, map[string]bool{}
	for _, start := range ingest.Starts(e.Config) {
		sessions[start.Root]++
		kept[start.Root] = kept[start.Root] || !rules.Hides(rules.Of(start))
	}
	roots := slices.Sorted(maps.Keys(sessions))
	if len(roots) == 0 {
		return nil
	}
	s.say("\nProjects:")
	for i, root := range roots {
		state := phrase.Count(sessions[root], "session")
		if !kept[root] {
			state = "left out"
		}
		s.say("  %d  %s (%s)", i+1, e.Redactor.Text(root), state)
	}
	if s.yes || !isTerminal(s.stdin) || len(s.options.include)+len(s.options.exclude) > 0 {
		return nil
	}
	return s.ask(ctx, "Which should stay out of the vault? Numbers or names", "none", func(answer string) error {
		chosen, err := chosenRoots(answer, roots, rules)
		if err != nil {
			return err
		}
		return e.AddToFilter(nil, chosen)
	})
}

// chosenRoots takes a list that commas or blanks divide.
func chosenRoots(answer string, roots []string, rules project.Rules) (chosen []string, err error) {
	if strings.EqualFold(answer, "none") {
		return nil, nil
	}
	for item := range strings.SplitSeq(answer, ",") {
		item = strings.TrimSpace(item)
		named := func(word string) []string {
			return slices.DeleteFunc(slices.Clone(roots), func(root string) bool {
				n, _ := strconv.Atoi(word)
				name := rules.Of(project.Plain(root)).Name
				return n != slices.Index(roots, root)+1 && word != root && !rules.Matches(word, project.Project{Name: name})
			})
		}
		words := []string{item}
		if len(named(item)) == 0 {
			words = strings.Fields(item)
		}
		for _, word := range words {
			if len(named(word)) == 0 {
				return nil, fmt.Errorf("there is no project %s in the list", word)
			}
			chosen = append(chosen, named(word)...)
		}
	}
	for _, root := range chosen {
		if at := slices.IndexFunc(roots, func(other string) bool {
			return !slices.Contains(chosen, other) && rules.Matches(root, project.Project{Folders: []string{other}})
		}); at >= 0 {
			return nil, fmt.Errorf("%s holds %s, which would stay out with it; choose both or neither", root, roots[at])
		}
	}
	return chosen, nil
}
