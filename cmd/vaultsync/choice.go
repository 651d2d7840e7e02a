package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/config"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/query"
)

// dayFlags are --since and --until.
type dayFlags struct{ since, until string }

func (d *dayFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&d.since, "since", "", "the first `day`, such as 2026-02-14, 2026-02, 2026-W07, monday, 7d or last-month")
	flags.StringVar(&d.until, "until", "", "the last `day`; of a period, its last")
}

func today(c *config.Config) calendar.Day { return calendar.Of(c.System.Now().In(c.Zone)) }

func (d dayFlags) parse(c *config.Config) (calendar.Range, error) {
	days, err := calendar.ParseRange(d.since, d.until, today(c))
	if err != nil {
		return days, config.Errorf("%w", err)
	}
	return days, nil
}

// choiceFlags choose days, projects, clients and agents.
type choiceFlags struct {
	days                      dayFlags
	projects, clients, agents []string
}

func (f *choiceFlags) add(flags *pflag.FlagSet) {
	f.days.add(flags)
	flags.StringArrayVar(&f.projects, "project", nil, "only this project, by its `name` or folder; may be repeated")
	flags.StringArrayVar(&f.clients, "client", nil, "only the projects of the client of this `name`; may be repeated")
	flags.StringSliceVar(&f.agents, "agent", nil, "only the sessions of this `agent`; may be repeated")
}

func (f choiceFlags) parse(c *config.Config) (query.Choice, error) {
	for _, name := range f.agents {
		if !slices.Contains(registry.Names(), name) {
			return query.Choice{}, config.Errorf("there is no agent %q; choose from %s", name, strings.Join(registry.Names(), ", "))
		}
	}
	days, err := f.days.parse(c)
	return query.Choice{Days: days, Projects: f.projects, Clients: f.clients, Agents: f.agents}, err
}
