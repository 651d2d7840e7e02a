package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"vaultsync/internal/history/project"
)

// A Client is someone whom you bill for projects.
type Client struct {
	Projects     List    `toml:"projects"`
	Rate         float64 `toml:"rate"`
	Currency     string  `toml:"currency"`
	RoundMinutes int     `toml:"round_minutes"`
}

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

func (c *Config) checkClients() error {
	for name, client := range c.Clients {
		client.Currency = strings.ToUpper(cmp.Or(client.Currency, "USD"))
		c.Clients[name] = client
		switch {
		case len(client.Projects) == 0:
			return fmt.Errorf(`clients.%s has no projects; add projects = ["name"]`, name)
		case !isAmount(client.Rate):
			return fmt.Errorf("clients.%s.rate must be a number of 0 or more, not %v", name, client.Rate)
		case client.RoundMinutes < 0 || client.RoundMinutes > 24*60:
			return fmt.Errorf("clients.%s.round_minutes must be from 0 to 1440, not %d", name, client.RoundMinutes)
		case !currencyCode.MatchString(client.Currency):
			return fmt.Errorf(`clients.%s.currency %q is no currency code; write it like "EUR"`, name, client.Currency)
		}
	}
	return nil
}

// ClientOf returns whose project that is, or "". One who names it in full wins over a pattern. Nobody
// is billed by a guess, so any other tie is an Error.
func (c *Config) ClientOf(name, root string) (string, error) {
	var named, matched []string
	for _, client := range slices.Sorted(maps.Keys(c.Clients)) {
		patterns, paths := c.Clients[client].Projects, map[string]string{}
		for _, pattern := range patterns {
			if strings.ContainsAny(pattern, `/\`) {
				paths[pattern] = client
			}
		}
		if slices.ContainsFunc(patterns, func(pattern string) bool { return strings.EqualFold(pattern, name) }) {
			named = append(named, client)
		} else if project.IsNamed(patterns, name) || project.Mapped(paths, c.System.Home, root) != "" {
			matched = append(matched, client)
		}
	}
	if len(named) > 0 {
		matched = named
	}
	if len(matched) > 1 {
		return "", Errorf("%s: the project %s fits the clients %s; name it in full under one of them", c.Path, name, strings.Join(matched, " and "))
	}
	return cmp.Or(matched...), nil
}
