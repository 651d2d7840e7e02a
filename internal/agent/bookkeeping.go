package agent

import (
	"strings"

	"vaultsync/internal/agent/event"
)

// BookkeepingOf says whether an event, with its Tool set, is one of vaultsync's own commands or does
// their work. A second config's commands have a suffix.
func BookkeepingOf(e *event.Event) event.Bookkeeping {
	switch {
	case e.Kind == event.Command && strings.Contains(e.Name, "session-summar"),
		e.Tool == event.UseSkill && strings.HasSuffix(e.Text, "session-summary"),
		e.Tool == event.EditFile && strings.HasSuffix(e.Path, "-claude-session.md"):
		return event.KeepsLog
	case e.Kind == event.Command && strings.HasPrefix(e.Name, "/checkpoint"),
		e.Tool == event.RunShell && (strings.Contains(e.Code, "--typed-note") || strings.Contains(e.Code, "vaultsync checkpoint")):
		return event.TakesCheckpoint
	}
	return 0
}
