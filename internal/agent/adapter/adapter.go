// Package adapter puts the readers under sources/ behind the agent seam. It holds the agents that
// differ only in their names, tools and folders.
package adapter

import (
	"strings"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/text/phrase"
	"vaultsync/sources/sessionlog"
)

type adapter struct {
	info      agent.Info
	list      func(home string) ([]sessionlog.Unit, error)
	open      func(sessionlog.Unit, sessionlog.Cursor) (sessionlog.Reader, error)
	writeTool string   // it gives a file's whole text
	ownFiles  []string // parts of the paths of the agent's own files
	routine   []string // parts of the failures that it recovers from unasked
}

func (a *adapter) Info() agent.Info { return a.info }

func (a *adapter) List(home string) ([]sessionlog.Unit, error) { return a.list(home) }

func (a *adapter) Open(unit sessionlog.Unit, from sessionlog.Cursor) (sessionlog.Reader, error) {
	return a.open(unit, from)
}

func (a *adapter) Annotate(e *event.Event) {
	switch e.Kind {
	case event.Call:
		e.Tool, e.WholeFile, e.Housekeeping = a.info.Tools[e.Name], e.Name == a.writeTool, phrase.Contains(e.Path, a.ownFiles...)
		if service, isMCP := strings.CutPrefix(strings.ReplaceAll(e.Name, "__", "_"), "mcp_"); isMCP {
			e.Tool, e.Detail = event.UseMCP, strings.Replace(service, "_", " ", 1)
		}
	case event.Result:
		e.Housekeeping = e.Failed && phrase.Contains(e.Text, a.routine...)
	}
	e.Bookkeeping = agent.BookkeepingOf(e)
}
