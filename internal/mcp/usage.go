package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/notes"
	"vaultsync/internal/report"
	"vaultsync/internal/text/phrase"
)

type usageInput struct {
	By string `json:"by,omitempty" jsonschema:"day (the default), week, month, project, model, session, machine or agent"`
	selection
}

func (c *call) usage(_ context.Context, in usageInput) error {
	by := cmp.Or(in.By, "day")
	if !slices.Contains(report.Groupings, by) {
		return fmt.Errorf("there is no usage by %q; choose %s", by, strings.Join(report.Groupings, ", "))
	}
	projects, days, err := c.choose(in.selection)
	if err != nil {
		return err
	}
	scope, name := c.Query.Over(days), "all projects"
	if projects != nil {
		var names []string
		for _, p := range projects {
			names = append(names, p.Name)
		}
		scope, name = c.Query.Of(c.sessions(projects)...).Within(days), phrase.List(names)
	}
	r := report.Of(scope, by)
	if !slices.Contains([]string{"project", "model", "machine", "agent"}, by) {
		slices.Reverse(r.Rows) // The latest come first, like the dearest of the others.
	}
	var lines []string
	for _, row := range r.Rows {
		lines = append(lines, row.Key+": "+figures(row.Figures))
	}
	c.line("Total for %s: %s", name, figures(r.Total))
	c.line("Cost is at API list prices, not the user's bill.")
	c.list("By "+by, lines, 60)
	return nil
}

func figures(f history.Figures) string {
	text := fmt.Sprintf("%s, %s active, %s, %s", phrase.Count(f.Sessions, "session"), phrase.Duration(f.ActiveMinutes), phrase.Count(f.Tokens, "token"), notes.Cost(f))
	if f.IsRough() {
		text += " (rough)"
	}
	return text
}
