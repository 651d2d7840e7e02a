package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/config"
)

func TestOnlyATypedYesTurnsTheModelOn(t *testing.T) {
	for name, test := range map[string]struct {
		typed             string
		yes, atTerminal   bool
		wantAsked, wantOn bool
	}{
		"yes":         {typed: "maybe\nY\n", atTerminal: true, wantAsked: true, wantOn: true},
		"Enter":       {typed: "\n", atTerminal: true, wantAsked: true},
		"--yes":       {typed: "y\n", yes: true, atTerminal: true},
		"no terminal": {typed: "y\n"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			var out strings.Builder
			a := &app{stdin: strings.NewReader(test.typed), stdout: &out, stderr: &out, system: config.System{OS: runtime.GOOS, Home: home, WorkDir: home,
				Now: time.Now, LookPath: func(name string) (string, error) { return filepath.Join(home, "bin", name), nil }}}
			e, err := a.engine()
			if err == nil {
				err = (&setup{dialog: a.dialog(test.yes)}).offerModel(t.Context(), e, test.atTerminal)
			}
			if err != nil {
				t.Fatal(err)
			}
			saved, _ := os.ReadFile(e.Path)
			isOn := strings.Contains(string(saved), `backend = "claude"`) && strings.Contains(string(saved), filepath.Join(home, "bin", "claude"))
			if isOn != test.wantOn || strings.Contains(out.String(), "private turns are left out") != test.wantAsked {
				t.Errorf("said %s\nand saved %s", &out, saved)
			}
		})
	}
}
