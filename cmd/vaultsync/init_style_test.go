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

func TestInitShowsAnEntryInBothStylesAtATerminal(t *testing.T) {
	for _, atTerminal := range []bool{true, false} {
		home := t.TempDir()
		var out strings.Builder
		a := &app{stdin: strings.NewReader("short\nCompact\n"), stdout: &out, stderr: &out,
			system: config.System{OS: runtime.GOOS, Home: home, WorkDir: home, Now: time.Now}}
		if err := roundingSession("/work/shop").Save(filepath.Join(home, ".claude")); err != nil {
			t.Fatal(err)
		}
		e, err := a.engine()
		if err == nil {
			err = (&setup{dialog: a.dialog(false)}).chooseStyle(t.Context(), e, atTerminal)
		}
		if err != nil {
			t.Fatal(err)
		}
		saved, _ := os.ReadFile(e.Path)
		wasShown := strings.Count(out.String(), "Fix basket rounding\n") >= 2 && strings.Count(out.String(), "Key Changes") == 1
		if wasShown != atTerminal || strings.Contains(string(saved), `style = "compact"`) != atTerminal {
			t.Errorf("said %s\nand saved %s", &out, saved)
		}
	}
}
