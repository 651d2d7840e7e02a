package layout

import (
	"strings"
	"testing"
	"time"
)

func TestPatternsThatCollideOrLeaveTheVaultAreRefused(t *testing.T) {
	for _, c := range []struct{ kind, pattern, want string }{
		{Daily, "../{{date}}", "inside the vault"}, {Daily, "/abs/{{date}}", "inside the vault"}, {Daily, `C:\{{date}}`, "inside the vault"},
		{Daily, ".obsidian/{{date}}", "not hidden"}, {Daily, "", "inside the vault"}, {Daily, "{{date:[../]YYYY-MM-DD}}", "inside the vault"},
		{Daily, "Log/{{date:MM-DD}}", "2024-01-01 and 2025-01-01"}, {Week, "{{date:YYYY-MM}}", "one path"}, {Session, "{{project}}/{{date}}", "add {{title}}"},
		{Project, "All", "add {{project}}"}, {Daily, "{{title}}", "has {{date}}"}, {Daily, "a#b/{{date}}", "cannot have"}, {Daily, "{date}", "cannot have"},
		{Daily, "{{date:LT}}", "unsupported"}, {"weekly", "x", "names no kind"}, {Dashboard, "{{date}}", "leave it out"},
		{Skill, "ours/projects/{{title}}", "paths.project and paths.skill"},
	} {
		if _, err := New("ours", map[string]string{c.kind: c.pattern}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %q: got %v", c.kind, c.pattern, err)
		}
	}
}

func TestAValueIsOneName(t *testing.T) {
	l, err := New("ours", map[string]string{Session: `P\{{ project }}/{{date:YYYY/MMM}}/{{Title}}.md`})
	got := l.Path("ours", Session, Values{Date: time.Date(2026, 3, 9, 0, 0, 0, 0, time.UTC), Project: "../..", Title: "a/b: c"})
	if err != nil || got != "P/Untitled/2026/Mar/a b c.md" {
		t.Errorf("got %q, %v", got, err)
	}
	if m := l.Matcher("ours", Session); !m.MatchString(got) || m.MatchString("ours/"+got) || m.MatchString("P/x/a.md") {
		t.Errorf("the matcher is %s", m)
	}
}
