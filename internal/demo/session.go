package demo

import (
	"crypto/sha256"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"vaultsync/internal/demo/sample"
)

// pace is the time between two lines of a transcript.
const pace = 15 * time.Second

func (s *stage) addSession(sc scene) {
	words := sc.words(6)
	project, title := words[3], words[5]
	start, length := s.slot(sc)
	if words[0] == "0" {
		start = start.Add(-s.early)
	}
	sum := sha256.Sum256([]byte(title))
	id := fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	session := sample.New(id, s.projectDir(project), start)
	if sc.verb == "fork" {
		session = s.previous.Fork(id)
	}
	session.At, session.Pace, session.Model = start, pace, "claude-"+words[4]
	s.play(session.Title(title), sc.steps, start.Add(length))
	s.files[path.Join(".claude", "projects", project, id+".jsonl")], s.previous = session.Bytes(), session
	// As a checkout, it is a project of its own wherever the demo is made.
	s.files[path.Join("code", project, ".git", "HEAD")] = []byte("ref: refs/heads/main\n")
}

func (s *stage) addCodexSession(sc scene) {
	words := sc.words(5)
	start, length := s.slot(sc)
	session := sample.NewCodex("019cd111-4c0d-7e55-8a10-5d0c7be1a9f2", s.projectDir(words[3]), words[4], start)
	for _, step := range sc.steps {
		session.Wait(length / time.Duration(len(sc.steps)))
		switch step.verb {
		case "prompt":
			session.Prompt(step.text)
		case "run":
			session.Run(halves(step.text))
		case "write":
			file, code, _ := strings.Cut(step.text, "\n")
			session.Write(file, code+"\n")
		case "commit":
			session.Commit(step.text)
		default:
			session.Close(step.text)
		}
	}
	file, text := session.File()
	s.files[path.Join(".codex", filepath.ToSlash(file))] = text
}

// play acts the steps out so that the last falls on end. The script gives only what matters; the
// time before each edit and answer is filled with reading, as it is in a real session.
func (s *stage) play(session *sample.Session, steps []line, end time.Time) {
	var files []string
	for i, step := range steps {
		if step.verb == "read" {
			files = append(files, strings.Fields(step.text)...)
		}
		if takesThought(step) && len(files) > 0 {
			until := session.At.Add(spareTime(steps[i:], end.Sub(session.At)))
			for n := 0; until.Sub(session.At) >= 2*pace; n++ {
				session.Read(files[n%len(files)])
			}
			session.At = until
		}
		s.act(session, step)
	}
}

func takesThought(step line) bool {
	return step.verb == "edit" || step.verb == "write" || step.verb == "close"
}

// spareTime returns the first step's share of the time that the steps themselves do not take.
func spareTime(steps []line, left time.Duration) time.Duration {
	var shares time.Duration
	for _, step := range steps {
		if takesThought(step) {
			shares++
		}
	}
	return max(0, left-2*pace*time.Duration(len(steps)-1)) / shares
}

func (s *stage) act(session *sample.Session, step line) {
	file, code, _ := strings.Cut(step.text, "\n")
	switch step.verb {
	case "branch":
		session.Branch = step.text
	case "prompt":
		session.Prompt(step.text)
	case "say":
		session.Say(step.text)
	case "close":
		session.Close(step.text)
	case "compact":
		session.Compact(step.text)
	case "read":
		for _, file := range strings.Fields(step.text) {
			session.Read(file)
		}
	case "write":
		session.Write(file, code+"\n")
	case "edit":
		before, after := halves(code)
		session.Edit(file, before, after)
	case "run":
		session.Run(halves(step.text))
	case "fail":
		session.Fail(halves(step.text))
	case "commit":
		session.Commit(step.text)
	case "todo":
		session.Todo(strings.Split(step.text, " => ")...)
	default:
		s.check(fmt.Errorf("unknown verb %q", step.verb))
	}
}
