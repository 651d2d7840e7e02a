package claude

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"testing/fstest"

	"vaultsync/internal/agent/event"
	"vaultsync/sources/sessionlog"
)

func TestAnnotate(t *testing.T) {
	const call, result = event.Call, event.Result
	for _, want := range []event.Event{
		{Kind: event.Command, Name: "/compact", Housekeeping: true},
		{Kind: event.Command, Name: "/review"},
		{Kind: call, Name: "PowerShell", Tool: event.RunShell},
		{Kind: call, Name: "Unheard"},
		{Kind: call, Name: "mcp__tracker__list__all", Tool: event.UseMCP, Detail: "tracker list__all"},
		{Kind: call, Name: "Write", Path: "/h/.claude/plans/a.md", Tool: event.EditFile, Housekeeping: true, WholeFile: true},
		{Kind: call, Name: "Edit", Path: "/h/.claude/settings.json", Tool: event.EditFile},
		{Kind: call, Name: "Read", Path: "/h/.claude/settings.json", Tool: event.ReadFile, Housekeeping: true},
		{Kind: result, Text: "Command running in background with ID: 1", Background: true},
		{Kind: result, Text: "File has not been read yet", Failed: true, Housekeeping: true},
		{Kind: result, Text: "The mail has not been read"},
		{Kind: result, Text: "Rejected; the user said:\nuse tabs", Failed: true, Rejected: true, Detail: "use tabs"},
		{Kind: result, Text: "expected what the user said: hello", Failed: true},
	} {
		got := event.Event{Kind: want.Kind, Name: want.Name, Path: want.Path, Text: want.Text, Failed: want.Failed, Rejected: want.Rejected}
		Agent{}.Annotate(&got)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
	tagged := event.Event{Kind: result, Text: "<tool_use_error>No such file</tool_use_error>", Failed: true}
	Agent{}.Annotate(&tagged)
	if tagged.Text != "No such file" {
		t.Errorf("got %q", tagged.Text)
	}
}

func TestListSaysWhoseEachTranscriptIs(t *testing.T) {
	for _, folder := range []string{"claude", "subagents/claude"} {
		home, files := filepath.Join(t.TempDir(), folder), fstest.MapFS{"projects/p/notes.txt": {}, "history.jsonl": {}}
		want := []sessionlog.Unit{
			{Path: "projects/p/A.jsonl", Session: "A"},
			{Path: "projects/p/A/subagents/workflows/w/x.jsonl", Session: "A", Subagent: true},
			{Path: "projects/p/agent-1.jsonl", Session: "agent-1", Subagent: true},
		}
		for _, unit := range want {
			files[unit.Path] = &fstest.MapFile{Data: []byte(unit.Path)}
		}
		if err := os.CopyFS(home, files); err != nil {
			t.Fatal(err)
		}
		for i := range want {
			want[i].Path = filepath.Join(home, want[i].Path)
			info, err := os.Stat(want[i].Path)
			if err != nil {
				t.Fatal(err)
			}
			want[i].Size, want[i].Modified = info.Size(), info.ModTime()
		}
		if got, err := (Agent{}).List(home); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
		}
	}
}
