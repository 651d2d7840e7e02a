// Package registry lists the agents that vaultsync reads.
package registry

import (
	"slices"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/adapter"
	"vaultsync/internal/agent/claude"
	"vaultsync/internal/config"
	"vaultsync/internal/history/usage"
)

var all = []agent.Agent{claude.Agent{}, adapter.Codex, adapter.OpenCode, adapter.Gemini, adapter.Pi}

// Named returns the agent of that name. One that only a later release knows is read as Claude.
func Named(name string) agent.Agent {
	for _, a := range all {
		if a.Info().Name == name {
			return a
		}
	}
	return claude.Agent{}
}

// Names returns the names of all agents.
func Names() (names []string) {
	for _, a := range all {
		names = append(names, a.Info().Name)
	}
	return names
}

// Label returns the name that notes and templates add to a session, which they leave out for Claude.
// An agent that only a later release knows goes by its name.
func Label(name string) string {
	switch info := Named(name).Info(); name {
	case usage.Claude:
		return ""
	case info.Name:
		return info.Label
	}
	return name
}

// Homes returns the homes that a config has read.
func Homes(c *config.Config) (homes []agent.Home) {
	for _, name := range c.Agents {
		for _, place := range c.Places(name) {
			for _, dir := range place.Dirs {
				home := agent.Home{Agent: Named(name), Dir: dir}
				home.Unusual = !c.IsUsualHome(home.Info().Name, dir)
				if !slices.Contains(homes, home) {
					homes = append(homes, home)
				}
			}
		}
	}
	return homes
}

// Unused returns the values for `agents` that are turned off although they have sessions here. It
// does not look for those in skip.
func Unused(c *config.Config, skip ...string) (names []string) {
	read := Homes(c)
	for _, name := range config.AgentNames {
		if name == "claude" || c.Reads(name) || slices.Contains(skip, name) {
			continue
		}
		alone := *c
		alone.Agents = config.List{name}
		if slices.ContainsFunc(Homes(&alone), func(home agent.Home) bool { return !slices.Contains(read, home) && hasSessions(home) }) {
			names = append(names, name)
		}
	}
	return names
}

func hasSessions(home agent.Home) bool {
	units, _ := home.List(home.Dir)
	return len(units) > 0
}

// HookLogs returns the folder of hook logs, with the agent whose transcripts they point to.
func HookLogs(c *config.Config) agent.Home { return agent.Home{Agent: claude.Agent{}, Dir: c.HookLogs} }
