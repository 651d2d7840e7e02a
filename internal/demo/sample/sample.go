// Package sample writes invented transcripts in Claude Code's form, for the demo and for tests.
// The same calls always give the same bytes.
package sample

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/text/shell"
)

// A Session is a transcript being written. Each method appends lines and returns the session.
type Session struct {
	ID, Dir, Branch, Model string
	Folder                 string        // of its transcript; Claude Code names that after the first Dir
	At                     time.Time     // of the next line
	Pace                   time.Duration // between lines

	lines   []byte
	serial  int
	context int64
}

// New starts a session in dir.
func New(id, dir string, at time.Time) *Session {
	return &Session{ID: id, Dir: dir, Branch: "main", Model: "claude-opus-5-6", At: at, Pace: 10 * time.Second, context: 12_000}
}

// An Object is JSON, which the transcript's many shapes would make tedious to type.
type Object map[string]any

func (s *Session) append(line Object) {
	data, _ := json.Marshal(line) // It holds only strings, numbers and booleans.
	s.lines = append(append(s.lines, data...), '\n')
}

func (s *Session) nextID() uint64 {
	s.serial++
	return xxhash.Sum64String(fmt.Sprint(s.ID, s.serial))
}

// Line appends a line of any type, with the fields that all lines have.
func (s *Session) Line(kind string, fields Object) *Session {
	fields["type"], fields["uuid"], fields["sessionId"] = kind, fmt.Sprintf("%016x", s.nextID()), s.ID
	fields["cwd"], fields["gitBranch"], fields["timestamp"] = s.Dir, s.Branch, s.At.UTC().Format("2006-01-02T15:04:05.000Z")
	s.append(fields)
	return s.Wait(s.Pace)
}

func (s *Session) reply(block Object, stop string) *Session {
	id := s.nextID()
	written := int64(300 + id%1500)
	usage := Object{"input_tokens": 3 + id%9, "output_tokens": 80 + id>>8%700, "cache_creation_input_tokens": written, "cache_read_input_tokens": s.context}
	s.context += written
	return s.Line("assistant", Object{"requestId": fmt.Sprintf("req_%016x", id), "message": Object{
		"id": fmt.Sprintf("msg_%016x", id), "role": "assistant", "model": s.Model, "content": []Object{block}, "stop_reason": stop, "usage": usage}})
}

// Wait lets time pass.
func (s *Session) Wait(d time.Duration) *Session {
	s.At = s.At.Add(d)
	return s
}

// Prompt is the person typing.
func (s *Session) Prompt(text string) *Session {
	return s.Line("user", Object{"promptSource": "typed", "message": Object{"role": "user", "content": text}})
}

// Command is the person running a slash command.
func (s *Session) Command(name, args string) *Session {
	return s.Line("user", Object{"message": Object{"role": "user",
		"content": "<command-name>" + name + "</command-name>\n<command-args>" + args + "</command-args>"}})
}

// Say is Claude speaking before a tool call.
func (s *Session) Say(text string) *Session {
	return s.reply(Object{"type": "text", "text": text}, "tool_use")
}

// Close is Claude ending its turn.
func (s *Session) Close(text string) *Session {
	return s.reply(Object{"type": "text", "text": text}, "end_turn")
}

// Title gives the session a generated title.
func (s *Session) Title(title string) *Session {
	s.append(Object{"type": "ai-title", "aiTitle": title, "sessionId": s.ID})
	return s
}

// Rename gives the session a title of the person's own.
func (s *Session) Rename(title string) *Session {
	s.append(Object{"type": "custom-title", "customTitle": title, "sessionId": s.ID})
	return s
}

// Compact replaces the conversation so far with a summary.
func (s *Session) Compact(summary string) *Session {
	s.context = 15_000
	return s.Line("user", Object{"isCompactSummary": true, "message": Object{"role": "user",
		"content": "This session is being continued from a previous conversation.\n\nSummary:\n" + summary}})
}

// Tool is a call of any tool, and its result.
func (s *Session) Tool(name string, input, detail Object, output string, failed bool) *Session {
	id := fmt.Sprintf("toolu_%016x", s.nextID())
	s.reply(Object{"type": "tool_use", "id": id, "name": name, "input": input}, "tool_use")
	result := Object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
	return s.Line("user", Object{"toolUseResult": detail, "message": Object{"role": "user", "content": []Object{result}}})
}

// Read reads a file of the project.
func (s *Session) Read(file string) *Session {
	return s.Tool("Read", Object{"file_path": s.Dir + "/" + file}, Object{"type": "text"}, "", false)
}

// Write creates a file.
func (s *Session) Write(file, content string) *Session {
	return s.Tool("Write", Object{"file_path": s.Dir + "/" + file, "content": content}, Object{"type": "create"}, "", false)
}

// Edit replaces text in a file.
func (s *Session) Edit(file, before, after string) *Session {
	return s.Tool("Edit", Object{"file_path": s.Dir + "/" + file, "old_string": before, "new_string": after}, Object{}, "", false)
}

// Run runs a shell command that succeeds.
func (s *Session) Run(command, output string) *Session {
	return s.Tool("Bash", Object{"command": command}, Object{"stdout": output}, output, false)
}

// Fail runs a shell command that fails.
func (s *Session) Fail(command, output string) *Session {
	return s.Tool("Bash", Object{"command": command}, nil, "Exit code 1\n"+output, true)
}

// Commit commits with that subject.
func (s *Session) Commit(subject string) *Session {
	return s.Run("git commit -am "+shell.Quote(subject), fmt.Sprintf("[%s %07x] %s", s.Branch, s.nextID()>>36, subject))
}

// Choose has the agent ask a question with options, and you answer it.
func (s *Session) Choose(question, answer string) *Session {
	return s.Tool("AskUserQuestion", Object{}, Object{"answers": Object{question: answer}}, "", false)
}

// Todo sets the task list. A task that starts with "x " is completed.
func (s *Session) Todo(tasks ...string) *Session {
	var todos []Object
	for _, task := range tasks {
		subject, done := strings.CutPrefix(task, "x ")
		status := "pending"
		if done {
			status = "completed"
		}
		todos = append(todos, Object{"content": subject, "status": status})
	}
	return s.Tool("TodoWrite", Object{"todos": todos}, Object{}, "", false)
}

// Fork returns a session that starts with a copy of this one's lines, as --fork-session makes it.
func (s *Session) Fork(id string) *Session {
	fork := *s
	fork.ID, fork.lines = id, []byte(strings.NewReplacer(`"sessionId":"`+s.ID+`"`, `"sessionId":"`+id+`"`,
		`"requestId":`, `"requestSessionId":"`+s.ID+`","requestId":`).Replace(string(s.lines)))
	return &fork
}

// Bytes returns the transcript so far.
func (s *Session) Bytes() []byte { return s.lines }

// Path returns where the transcript lies in a Claude home.
func (s *Session) Path(home string) string {
	return filepath.Join(home, "projects", strings.NewReplacer("/", "-", `\`, "-", ":", "-").Replace(cmp.Or(s.Folder, s.Dir)), s.ID+".jsonl")
}

// Save writes the transcript so far into a Claude home.
func (s *Session) Save(home string) error {
	if err := os.MkdirAll(filepath.Dir(s.Path(home)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(s.Path(home), s.lines, 0o600)
}
