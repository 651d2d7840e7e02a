package noteid

import (
	"testing"

	"vaultsync/internal/history/calendar"
)

func TestANoteIsKnownByItsPropertiesOrElseItsName(t *testing.T) {
	day, _ := calendar.Parse("2026-03-10")
	for _, test := range []struct{ name, properties, want string }{
		{"x.md", "claude_note: week:2026-W11", "week:2026-W11"},
		{"x.md", "session_id: abc\nclaude_start: 2026-03-10T09:00:00", Session + "abc"},
		{"x.md", "session_id: abc\nclaude_start: 2026-03-10T09:00:00\nbroken: [", Session + "abc"},
		{"x.md", "session_id: abc", ""},
		{"x.md", "date: 2026-03-10T00:00\nclaude_sessions: 2", OfDay(day)},
		{"2026-03-10-claude-session.md", "mood: good", OfDay(day)},
		{"someday-claude-session.md", "date: 2026-03-10", ""},
	} {
		if got := Identify(test.name, []byte("---\n"+test.properties+"\n---\n")); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
