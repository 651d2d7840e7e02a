package config

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAssignKeepsEverythingElse(t *testing.T) {
	const added = "# Why.\nvault = \"new\"\n"
	for name, c := range map[string]struct{ before, after string }{
		"comment and spacing": {"# mine\n  vault   =  'a#b'  # keep # this\ntz = 'UTC'\n", "# mine\n  vault   =  \"new\"  # keep # this\ntz = 'UTC'\n"},
		"quoted key":          {`"vault" = 'old'`, `"vault" = "new"`},
		"value on many lines": {"vault = '''\nold # no comment\n''' # yes\n", "vault = \"new\" # yes\n"},
		"look-alike in text":  {"machine = '''\nvault = 1\n[notes]\n'''\n", "machine = '''\nvault = 1\n[notes]\n'''\n\n" + added},
		"key of a table":      {"tz = 'UTC'\n\n# Names\n[projects]\nvault = 'x'\n", "tz = 'UTC'\n\n" + added + "\n# Names\n[projects]\nvault = 'x'\n"},
		"only tables":         {"# Names\n[projects]\n", added + "\n# Names\n[projects]\n"},
		"commented out":       {"# vault = 'old'", "# vault = 'old'\n\n" + added},
		"CRLF and BOM":        {"\ufefftz = 'UTC'\r\n", "\ufefftz = 'UTC'\r\n\r\n# Why.\r\nvault = \"new\"\r\n"},
		"UTF-16":              {"\xff\xfev\x00a\x00u\x00l\x00t\x00=\x00'\x00'\x00", "\xff\xfev\x00a\x00u\x00l\x00t\x00=\x00\"\x00n\x00e\x00w\x00\"\x00"},
	} {
		got, err := assignAll([]byte(c.before), []assignment{{key: "vault", value: `"new"`, comment: "Why.", differs: true}})
		if err != nil || string(got) != c.after {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.after)
		}
	}
}

func TestAssignInATable(t *testing.T) {
	for before, after := range map[string]string{
		"# [daily_note]\n# heading = 'old'\n":      "# [daily_note]\n# heading = 'old'\n\n[daily_note]\n# Why.\nheading = 'new'\n",
		"[ daily_note ] # mine\nheading = 'old'\n": "[ daily_note ] # mine\nheading = 'new'\n",
	} {
		got, err := assignAll([]byte(before), []assignment{{key: "daily_note.heading", value: "'new'", comment: "Why.", differs: true}})
		if err != nil || string(got) != after {
			t.Errorf("got %q, %v; want %q", got, err, after)
		}
	}
}

func TestAnyTextIsReadBackAsWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.StringOf(rapid.RuneFrom([]rune("a\\'\"#= \t\n\r\x00\x7fé😀"))).Draw(t, "text")
		data, err := assignAll([]byte("vault = 1 # c\n"), []assignment{{key: "vault", value: quote(want), differs: true}})
		var got Settings
		if err != nil || got.decode(data) != nil || got.Vault != want {
			t.Fatalf("%q was read back as %q: %v", data, got.Vault, err)
		}
	})
}

func FuzzAssign(f *testing.F) {
	f.Add("vault = 'a' # c\nexclude = [\n 'x', # y\n]\n[projects]\nvault = 'b'\n")
	f.Fuzz(func(t *testing.T, text string) {
		var before, after Settings
		if len(text) > 2000 || before.decode([]byte(text)) != nil {
			return
		}
		data, err := assignAll([]byte(text), []assignment{{key: "vault", value: `"new"`, differs: true}})
		if err != nil {
			return
		}
		if err := after.decode(data); err != nil || after.Vault != "new" || after.TZ != before.TZ ||
			!slices.Equal(after.Exclude, before.Exclude) || len(after.Projects) != len(before.Projects) {
			t.Fatalf("%q became %q: %v", text, data, err)
		}
	})
}

func loadWith(t *testing.T, text string, flags Flags, env ...string) *Config {
	t.Helper()
	home := t.TempDir()
	flags.Config = filepath.Join(home, "config.toml")
	if err := os.WriteFile(flags.Config, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(flags, System{OS: "linux", Home: home, WorkDir: home, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestSaveLeavesValuesThatMeanTheSame(t *testing.T) {
	c := loadWith(t, "vault = '~/Notes'\nclaude_dir = '~/.claude'\nannual_salary = 208_000\n", Flags{Vault: "Notes", HourlyRate: "100"})
	if changed, err := c.Save(); changed || err != nil {
		t.Fatalf("Save = %v, %v; want no change", changed, err)
	}
}

func TestSaveLeavesNothingToCarry(t *testing.T) {
	c := loadWith(t, "annual_salary = 208_000\n", Flags{Vault: "Notes", HourlyRate: "0", Machine: "desk", TZ: "Asia/Tokyo"},
		"CLAUDE_CONFIG_DIR=claude", "SDD_ROOT_DIR=sdd", "XDG_STATE_HOME="+t.TempDir())
	want := []string{"--config", c.Path, "--vault", c.Vault, "--state-dir", c.StateDir, "--tz", "Asia/Tokyo", "--machine", "desk",
		"--hourly-rate", "0", "--claude-dir", c.ClaudeDirs[0]}
	if flags, lost := c.FlagsForBackgroundRun(c.Vault); !slices.Equal(flags, want) || !slices.Equal(lost, []string{"hook_logs"}) {
		t.Errorf("before: carried %q and lost %q", flags, lost)
	}
	if _, err := c.Save(); err != nil {
		t.Fatal(err)
	}
	if flags, lost := c.FlagsForBackgroundRun(c.Vault); !slices.Equal(flags, want[:2]) || lost != nil {
		t.Errorf("after: carried %q and lost %q", flags, lost)
	}
}

func TestSaveWritesThroughALink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	c := loadWith(t, "", Flags{Vault: "Notes"})
	target := c.Path
	c.Path += ".link"
	if err := os.Symlink(target, c.Path); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Save(); err != nil {
		t.Fatal(err)
	}
	if got := c.bare(target).Vault; got != c.Vault {
		t.Errorf("the link's target gives the vault %q, want %q", got, c.Vault)
	}
}
