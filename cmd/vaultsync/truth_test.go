package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/text/inert"
)

// TestSummariesAgreeWithCapturedSessions holds each summary against what the capture's script did.
func TestSummariesAgreeWithCapturedSessions(t *testing.T) {
	home, _ := filepath.Abs("../../../shared/data/captured/current")
	data, err := os.ReadFile(filepath.Join(home, "truth.json"))
	if err != nil {
		t.Skip("no shared data")
	}
	var truth struct {
		Sessions []struct {
			Name, ID string
			Prompts  []string `json:"human_prompts"`
			Copied   []string `json:"copied_prompts"`
			Files    []string `json:"files_changed"`
			Commits  []struct{ Subject string }
			Tasks    []struct{ Subject string } `json:"pending_todos"`
		}
	}
	if err := json.Unmarshal(data, &truth); err != nil {
		t.Fatal(err)
	}
	scratch := t.TempDir()
	run := func(args ...string) string {
		var out bytes.Buffer
		a := &app{system: config.System{OS: "linux", Home: scratch, WorkDir: scratch, Now: time.Now}, stdout: &out, stderr: &out}
		if a.main(t.Context(), append(args, "--claude-dir", home, "--vault", scratch, "--tz", "UTC")) != exitDone {
			t.Fatal(out.String())
		}
		return out.String()
	}
	run("now")
	if notes, _ := filepath.Glob(filepath.Join(scratch, "*", "sessions", "*", "*.md")); len(notes) != 11 {
		t.Errorf("%d sessions have a note, want 11", len(notes))
	}
	for _, s := range truth.Sessions {
		summary := run("summarize", s.ID, "--stdout")
		want := []string{"claude_files: " + strconv.Itoa(len(s.Files)) + "\n", "claude_commits: " + strconv.Itoa(len(s.Commits)) + "\n"}
		for _, file := range s.Files {
			want = append(want, "- `"+file+"` (")
		}
		for _, commit := range s.Commits {
			if !strings.Contains(summary, "- "+commit.Subject) && !strings.Contains(summary, "Outcome\n> "+commit.Subject) {
				t.Errorf("%s lacks the commit %q:\n%s", s.Name, commit.Subject, summary)
			}
		}
		for _, prompt := range s.Prompts {
			want = append(want, "\n> "+inert.Verbatim(prompt)+"\n")
		}
		for _, task := range s.Tasks {
			want = append(want, "- [ ] "+task.Subject+"\n")
		}
		rest := summary
		for _, text := range want {
			var found bool
			if _, rest, found = strings.Cut(rest, text); !found {
				t.Fatalf("%s lacks %q in its place:\n%s", s.Name, text, summary)
			}
		}
		_, messages, _ := strings.Cut(summary, "All User Messages")
		messages, _, _ = strings.Cut(messages, "\n## ")
		typed := strings.Count(messages, "> [!quote]") - strings.Count(messages, "\n> /")
		if typed != len(s.Prompts) || strings.Count(summary, "- [ ] ") != len(s.Tasks) {
			t.Errorf("%s has other prompts or tasks than it should:\n%s", s.Name, summary)
		}
	}
}
