package config

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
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
