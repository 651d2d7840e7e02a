package history

import (
	"slices"

	"vaultsync/internal/history/usage"
)

// ByAgent gives the names of agents. The stats cache is Claude's.
func ByAgent(o Origin) string {
	if o.Session == nil {
		return usage.Claude
	}
	return o.Session.Agent
}

// OfAgents narrows a scope to the work of some agents. With none named, it is of all.
func (s Scope) OfAgents(names []string) Scope {
	if len(names) == 0 {
		return s
	}
	s.Sessions = slices.DeleteFunc(slices.Clone(s.Sessions), func(session *Session) bool { return !slices.Contains(names, session.Agent) })
	s.Own = nil
	if !slices.Contains(names, usage.Claude) {
		s.Cache = nil
	}
	return s
}
