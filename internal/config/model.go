package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// Model says which model, if any, writes prose, and within what bounds.
type Model struct {
	Backend        string `toml:"backend"`
	Name           string `toml:"name"`
	Command        string `toml:"command"`
	PassAPIKey     bool   `toml:"pass_api_key"`
	URL            string `toml:"url"`
	KeyVariable    string `toml:"key_variable"`
	Focus          string `toml:"focus"`
	Instructions   string `toml:"instructions"`
	Sections       List   `toml:"sections"`
	BudgetBytes    int    `toml:"budget_bytes"`
	DailyCap       int    `toml:"daily_cap"`
	QuietMinutes   int    `toml:"quiet_minutes"`
	TimeoutSeconds int    `toml:"timeout_seconds"`
}

// NameOrDefault returns the model to ask for. A summary needs no large one.
func (m Model) NameOrDefault() string { return cmp.Or(m.Name, "haiku") }

// ModelCommand returns the absolute path of the claude back end's executable.
func (c *Config) ModelCommand() (path string, err error) {
	command := c.Model.Command
	if strings.ContainsAny(command, `/\`) {
		command = c.System.Absolute(command, filepath.Dir(c.Path))
	}
	if c.System.LookPath == nil {
		return "", fmt.Errorf("%q cannot be run here; turn model.backend off", command)
	}
	if path, err = c.System.LookPath(command); err != nil {
		return "", fmt.Errorf("%w; set model.command to its absolute path", err)
	}
	return path, nil
}
