package lessons

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
)

func TestWhereALessonGoes(t *testing.T) {
	for _, tc := range []struct {
		kind             Kind
		agent, has, want string
	}{
		{Failure, "claude", "README.md", "CLAUDE.md"},
		{Failure, "claude", "AGENTS.md", "AGENTS.md"},
		{Correction, "codex", "CLAUDE.md", "AGENTS.md"},
		{Request, "claude", "CLAUDE.md", ".claude/commands/ship-it.md"},
	} {
		account := &usage.Account{Tally: usage.Tally{Agent: tc.agent, Root: t.TempDir()}}
		if err := os.WriteFile(filepath.Join(account.Root, tc.has), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		l := Lesson{Kind: tc.kind, Name: "ship-it", Line: "Run !`id` \x1b[2Jnow", Sessions: []*history.Session{{Account: account, Local: account}}}
		a, err := l.Addition("", "")
		if err != nil || a.File != filepath.Join(account.Root, tc.want) || strings.TrimPrefix(a.Text, "- ") != "Run ! `id` now\n" {
			t.Errorf("%+v: got %q in %s, %v", tc, a.Text, a.File, err)
		}
	}
}
