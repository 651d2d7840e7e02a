// Package config gathers the settings: a flag beats a VAULTSYNC_* variable, which beats the config
// file, which beats the default.
package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/redact"
)

// Settings are the keys of the config file. After Load, paths are absolute.
type Settings struct {
	Vault               string                         `toml:"vault"`
	Folder              string                         `toml:"folder"`
	Agents              List                           `toml:"agents"`
	ClaudeDirs          List                           `toml:"claude_dir"`
	StateDir            string                         `toml:"state_dir"`
	TZ                  string                         `toml:"tz"`
	Machine             string                         `toml:"machine"`
	HourlyRate          float64                        `toml:"hourly_rate"`
	AnnualSalary        float64                        `toml:"annual_salary"`
	PlanCost            float64                        `toml:"plan_cost"`
	IdleMinutes         float64                        `toml:"idle_minutes"`
	TimeSaved           bool                           `toml:"time_saved"`
	SubtractSessionTime bool                           `toml:"subtract_session_time"`
	Schedule            string                         `toml:"schedule"`
	Include             List                           `toml:"include"`
	Exclude             List                           `toml:"exclude"`
	Redact              List                           `toml:"redact"`
	Transcripts         bool                           `toml:"transcripts"`
	WorkItemRoots       List                           `toml:"work_item_roots"`
	HookLogs            string                         `toml:"hook_logs"`
	WeeklySkills        bool                           `toml:"weekly_skills"`
	TagPrefix           string                         `toml:"tag_prefix"`
	Templates           string                         `toml:"templates"`
	DailyNote           DailyNote                      `toml:"daily_note"`
	ProjectNotes        map[string]string              `toml:"project_notes"`
	Paths               map[string]string              `toml:"paths"`
	Properties          map[string]map[string]Property `toml:"properties"`
	Notes               Notes                          `toml:"notes"`
	Log                 Log                            `toml:"log"`
	Summary             Summary                        `toml:"summary"`
	Model               Model                          `toml:"model"`
	MCP                 MCP                            `toml:"mcp"`
	Multipliers         estimate.Multipliers           `toml:"multipliers"`
	Projects            map[string]string              `toml:"projects"`
	Clients             map[string]Client              `toml:"clients"`
	Prices              []pricing.Price                `toml:"prices"`
	Aliases             map[string]string              `toml:"aliases"`
	AgentDirs
}

// Notes says which kinds of note are written.
type Notes struct {
	Daily         bool `toml:"daily"`
	Sessions      bool `toml:"sessions"`
	Dashboard     bool `toml:"dashboard"`
	Bases         bool `toml:"bases"`
	Projects      bool `toml:"projects"`
	Reviews       bool `toml:"reviews"`
	WorkItems     bool `toml:"work_items"`
	Skills        bool `toml:"skills"`
	Records       bool `toml:"records"`
	DailyNoteLink bool `toml:"daily_note_link"`
}

// Log shapes daily logs.
type Log struct {
	Style string `toml:"style"` // FullStyle, CompactStyle, or empty if you have not chosen
}

// The styles of an entry.
const (
	FullStyle    = "full"
	CompactStyle = "compact"
)

// Summary shapes session notes.
type Summary struct {
	Words int  `toml:"words"`
	Drop  List `toml:"drop"`
}

// MCP says what `vaultsync mcp` may tell an agent.
type MCP struct {
	AllProjects bool `toml:"all_projects"`
}

// Defaults returns the settings that depend on nothing outside.
func Defaults() Settings {
	return Settings{
		Folder: "claude-code-sessions", IdleMinutes: 10, TimeSaved: true, Schedule: "*/15 * * * *", TagPrefix: markdown.TagPrefix,
		Notes: Notes{Daily: true, Sessions: true, Dashboard: true, Bases: true, Projects: true, Reviews: true,
			WorkItems: true, Skills: true, Records: true},
		Summary:     Summary{Words: 2000},
		Model:       Model{Command: "claude", BudgetBytes: 48_000, DailyCap: 20, QuietMinutes: 30, TimeoutSeconds: 120},
		Multipliers: estimate.Defaults(),
	}
}

// A Config is the settings in force, checked, with what is made from them.
type Config struct {
	Settings
	Path        string // of the config file, which need not exist
	ClaudeGlobs List   // those of claude_dir, which are read but get no hooks
	System      System
	Zone        *time.Location
	Table       *pricing.Table
	Layout      layout.Layout
	Style       markdown.Style
	Redactor    *redact.Redactor
}

// Idle is the longest gap that still counts as activity.
func (c *Config) Idle() time.Duration { return time.Duration(c.IdleMinutes * float64(time.Minute)) }

// A List is a TOML list of strings, or a single one.
type List []string

func (l List) with(items []string) List {
	for _, item := range items {
		if !slices.Contains(l, item) {
			l = append(slices.Clip(l), item)
		}
	}
	return l
}

func (l List) toml() string {
	quoted := make([]string, len(l))
	for i, item := range l {
		quoted[i] = quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// UnmarshalTOML implements toml.Unmarshaler.
func (l *List) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return fmt.Errorf("%v is not text; put it in quotes", item)
		}
		*l = append(*l, text)
	}
	return nil
}

// An Error is a mistake in the settings or the command line, which exits with 2.
type Error struct{ error }

// Errorf returns an Error.
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }

func (e Error) Unwrap() error { return e.error }

// IsError reports whether err is or wraps an Error.
func IsError(err error) bool { return errors.As(err, new(Error)) }
