package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"vaultsync/internal/digest/estimate"
)

func loadText(t *testing.T, text string, flags Flags, env ...string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	flags.Config = filepath.Join(home, "settings", "config.toml")
	if err := os.Mkdir(filepath.Dir(flags.Config), 0o700); err != nil || os.WriteFile(flags.Config, []byte(text), 0o600) != nil {
		t.Fatal(err)
	}
	return Load(flags, System{OS: "linux", Home: home, WorkDir: filepath.Join(home, "work"), Env: env})
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	c, err := loadText(t, "tz = 'Asia/Tokyo'\nmachine = 'file'\nvault = 'notes'\nclaude_dir = '~/one'\nannual_salary = 164_103\n[multipliers]\nsql = [2, 4]",
		Flags{TZ: "UTC", StateDir: "state"}, "VAULTSYNC_TZ=Europe/Berlin", "VAULTSYNC_MACHINE=variable", "CLAUDE_CONFIG_DIR=/other")
	if err != nil {
		t.Fatal(err)
	}
	paths := filepath.ToSlash(strings.ReplaceAll(c.Vault+" "+c.ClaudeDirs[0]+" "+c.StateDir, c.System.Home, "~"))
	if c.TZ != "UTC" || c.Machine != "variable" || paths != "~/settings/notes ~/one ~/work/state" || c.Rate() != 78.90 {
		t.Errorf("got %s, %s, %s, %v", c.TZ, c.Machine, paths, c.Rate())
	}
	if c.Multipliers[estimate.SQL] != (estimate.Range{2, 4}) || c.Multipliers[estimate.Debugging] != (estimate.Range{2, 4}) || !c.Notes.Daily {
		t.Errorf("defaults were lost: %+v", c.Settings)
	}
}

func TestNULIsAnEmptyConfigOnWindows(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"NUL", "nul"} {
		c, err := Load(Flags{Config: name, TZ: "UTC"}, System{OS: "windows", Home: home, WorkDir: home})
		if err != nil || c.Path != name {
			t.Fatalf("got %+v, %v", c, err)
		}
		if _, err := c.Save(); !IsError(err) || !strings.Contains(err.Error(), "cannot hold a config") {
			t.Errorf("Save: %v", err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\nhourly_rte = 5":                               `unknown key "hourly_rte"; did you mean "hourly_rate"?`,
		"tag_prefix = 'my ai'":                           `cannot start a tag`,
		"[properties.session]\nclaude_cost = 1":          `cannot have "claude_cost"`,
		"[properties.sessions]\na = 1":                   `names no kind of note`,
		"[project_notes]\nshop = '../Shop'":              `a link cannot reach`,
		"[daily_note]\nheading = '##'":                   `is no heading`,
		"[clients.acme]\nrate = 1":                       `has no projects`,
		"[clients.acme]\nprojects = 'a'\ncurrency = '€'": `no currency code`,
		"agents = 'cursor'":                              `agents has "cursor"`,
		"banana = 1":                                     `unknown key "banana"; remove it`,
		"timezone = 'UTC'":                               `did you mean "tz"?`,
		"[notes]\ndaily = true\ndashbord = 1":            `unknown key "notes.dashbord"; did you mean "notes.dashboard"?`,
		"[notes]\nvault = 'x'":                           `"vault", which belongs above the first [table]`,
		"[multipliers]\nsqll = [1, 2]":                   `unknown key "multipliers.sqll"; did you mean "multipliers.sql"?`,
		"[[prices]]\nmodel = 'x'":                        `unknown key "prices.model"; did you mean "prices.models"?`,
		"[multipliers]\nsql = [5, 2]":                    "must be [low, high]",
		`vault = "C:\Users\me"`:                          "single quotes",
		"hourly_rate = 'a lot'":                          "line 1",
		"hourly_rate = -1":                               "0 or more",
		"hourly_rate = nan":                              "0 or more",
		"tz = 'Mars/Olympus'":                            "unknown time zone",
		"folder = '../out'":                              "inside the vault",
		"folder = '/abs'":                                "inside the vault",
		"machine = 'a/b'":                                "machine name",
		"redact = ['(']":                                 "(",
		"exclude = ['[a']":                               "glob",
		"[model]\nbackend = 'openai'":                    "needs model.url",
	} {
		if _, err := loadText(t, text, Flags{}); !IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	const text = "\ufeffhourly_rate = 80\r\n"
	var wide []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, content := range []string{text, string(wide)} {
		if c, err := loadText(t, content, Flags{}); err != nil || c.Rate() != 80 {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestTheDefaultMachineNameOutlivesAHostName(t *testing.T) {
	c := Config{System: System{Home: "/home/one"}}
	name := c.MachineName(nil)
	renamed := "old-name" + name[strings.LastIndexByte(name, '-'):]
	other := Config{System: System{Home: "/home/two"}}
	if c.MachineName([]string{"stranger", renamed}) != renamed || other.MachineName([]string{name}) == name {
		t.Errorf("got %s and %s", c.MachineName([]string{renamed}), other.MachineName(nil))
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("exclude = 'a'\n[multipliers]\nsql = [1, 2]\n[[prices]]\nfrom = 2026-01-01\n[x.'y z']"))
	f.Fuzz(func(t *testing.T, data []byte) {
		settings := Defaults()
		if err := settings.decode(data); err != nil && strings.HasSuffix(err.Error(), `did you mean ""?`) {
			t.Fatal(err)
		}
	})
}
