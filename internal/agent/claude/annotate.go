package claude

import (
	"slices"
	"strings"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/text/phrase"
	"vaultsync/sources/transcript"
)

var tools = map[string]event.ToolKind{
	"Bash": event.RunShell, "PowerShell": event.RunShell,
	"Edit": event.EditFile, "MultiEdit": event.EditFile, "Write": event.EditFile, "NotebookEdit": event.EditFile,
	"Read": event.ReadFile, "ExitPlanMode": event.ProposePlan,
	"TodoWrite": event.SetTasks, "TaskCreate": event.AddTask, "TaskUpdate": event.UpdateTask,
	"Agent": event.Delegate, "Task": event.Delegate,
	"WebSearch": event.UseWeb, "WebFetch": event.UseWeb, "Skill": event.UseSkill,
}

// localCommands are those after which Claude may go on with the earlier request.
var localCommands = []string{"/compact", "/clear", "/model", "/effort", "/mcp", "/rename", "/resume", "/usage", "/cost",
	"/context", "/stats", "/status", "/config", "/permissions", "/login", "/exit", "/branch", "/fast"}

var errorTags = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "")

// Annotate implements agent.Agent.
func (Agent) Annotate(e *event.Event) {
	switch e.Kind {
	case event.Command:
		e.Housekeeping = slices.Contains(localCommands, e.Name)
	case event.Call:
		annotateCall(e)
	case event.Result:
		annotateResult(e)
	}
	e.Bookkeeping = agent.BookkeepingOf(e)
}

func annotateCall(e *event.Event) {
	e.Tool, e.WholeFile = tools[e.Name], e.Name == "Write"
	if service, isMCP := strings.CutPrefix(e.Name, "mcp__"); isMCP {
		e.Tool, e.Detail = event.UseMCP, strings.Replace(service, "__", " ", 1)
	}
	e.Housekeeping = phrase.Contains(e.Path, "/.claude/plans/", "/.claude/projects/") || e.Tool == event.ReadFile && strings.Contains(e.Path, "/.claude/")
}

func annotateResult(e *event.Event) {
	e.Background = e.Background || strings.Contains(e.Text, transcript.InBackground) // Format 1 has no such flag.
	if !e.Failed {
		return
	}
	e.Text = errorTags.Replace(e.Text)
	e.Housekeeping = phrase.Contains(e.Text, "not been read", "modified since read", "Sibling tool call errored")
	if _, words, found := strings.Cut(e.Text, "the user said:"); found && e.Rejected {
		e.Detail = strings.TrimSpace(words)
	}
}
