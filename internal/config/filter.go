package config

import (
	"vaultsync/internal/project"
)

// ProjectRules returns the settings that speak of projects.
func (c *Config) ProjectRules() project.Rules {
	clients := map[string][]string{}
	for name, client := range c.Clients {
		clients[name] = client.Projects
	}
	return project.NewRules(project.Rules{Home: c.System.Home, Names: c.Projects, Clients: clients, Include: c.Include, Exclude: c.Exclude})
}

// FilterKey changes when the filter does, and names no project. It is empty if none is set.
func (c *Config) FilterKey() string {
	rules := c.ProjectRules()
	if !rules.Filters() {
		return ""
	}
	rules.Clients = nil
	return rules.Key()
}

// AddToFilter adds patterns to the settings, unless one of them is refused.
func (c *Config) AddToFilter(include, exclude []string) error {
	changed := *c
	changed.Include, changed.Exclude = c.Include.with(include), c.Exclude.with(exclude)
	if err := changed.checkPatterns(); err != nil {
		return Error{err}
	}
	c.Include, c.Exclude = changed.Include, changed.Exclude
	return nil
}
