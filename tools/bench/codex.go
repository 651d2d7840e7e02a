package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"vaultsync/sources/codex"
)

const codexPeerCase, codexCase = "ccusage codex daily", "Codex: report day, from nothing"

// growCodexHome fills a home with copies of another's sessions, under new ids and in other years, up to a size.
func growCodexHome(seed, home string, size int) error {
	units, err := codex.List(seed)
	if err != nil || len(units) == 0 {
		return fmt.Errorf("%s holds no Codex sessions: %w", seed, err)
	}
	if err := os.MkdirAll(filepath.Join(home, "sessions"), 0o700); err != nil {
		return err
	}
	for i := 0; size > 0; i++ {
		unit, round := units[i%len(units)], i/len(units)
		text, err := os.ReadFile(unit.Path)
		if err != nil {
			return err
		}
		id := fmt.Sprintf("%s%08x", unit.Session[:len(unit.Session)-8], i)
		text = bytes.ReplaceAll(text, []byte(unit.Session), []byte(id))
		text = bytes.ReplaceAll(text, []byte(`{"timestamp":"2026-`), fmt.Appendf(nil, `{"timestamp":"%d-`, 2026+round))
		if err := os.WriteFile(filepath.Join(home, "sessions", strings.Replace(filepath.Base(unit.Path), unit.Session, id, 1)), text, 0o600); err != nil {
			return err
		}
		size -= len(text)
	}
	return os.WriteFile(filepath.Join(home, "vaultsync.toml"), []byte("agents = 'codex'"), 0o600)
}
