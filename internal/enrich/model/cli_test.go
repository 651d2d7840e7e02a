package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// The test binary stands in for claude when STAND_IN names a behaviour.
func TestMain(m *testing.M) {
	switch value := os.Getenv("VALUE"); os.Getenv("STAND_IN") {
	case "":
		os.Exit(m.Run())
	case "report":
		reportCall(value)
	case "print":
		fmt.Print(value)
	case "fail":
		fmt.Print(value)
		os.Exit(1)
	case "flood":
		for {
			fmt.Print(strings.Repeat("x", 1<<16))
		}
	case "spawn":
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "STAND_IN=hang")
		_ = child.Run()
	case "hang":
		if conn, err := net.Dial("tcp", value); err == nil {
			_, _ = io.Copy(io.Discard, conn)
		}
	case "sleep":
		time.Sleep(time.Minute)
	}
}

type call struct {
	Args, Env  []string
	Dir, Stdin string
	Entries    int
}

func reportCall(path string) {
	stdin, _ := io.ReadAll(os.Stdin)
	dir, _ := os.Getwd()
	entries, _ := os.ReadDir(".")
	data, _ := json.Marshal(call{os.Args[1:], os.Environ(), dir, string(stdin), len(entries)})
	_ = os.WriteFile(path, data, 0o600)
	fmt.Print(goodResult)
}

const (
	goodAnswer = `{"word":"hi"}`
	goodResult = `{"type":"result","subtype":"success","is_error":false,"api_error_status":null,"result":"","structured_output":` + goodAnswer + `}`
)

var greeting = Question{System: "Greet.", Prompt: "See @/notes.txt", Schema: Schema{Type: "object", Properties: map[string]Schema{"word": textSchema(5, "")}}}

func standIn(t *testing.T, behaviour, value string, options CLIOptions) Backend {
	t.Helper()
	executable, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	options.Executable = executable
	options.Env = append(options.Env, "STAND_IN="+behaviour, "VALUE="+value, "GOCOVERDIR="+t.TempDir())
	backend, err := NewCLI(options)
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

func observeCall(t *testing.T, options CLIOptions) (seen call) {
	t.Helper()
	path := t.TempDir() + "/call.json"
	answer, err := standIn(t, "report", path, options).Ask(t.Context(), greeting)
	if err != nil || string(answer) != goodAnswer {
		t.Fatalf("Ask = %s, %v", answer, err)
	}
	data, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(data, &seen)); err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestCLIMakesTheSafeCall(t *testing.T) {
	t.Setenv("INHERITED", "1")
	seen := observeCall(t, CLIOptions{Env: []string{"ANTHROPIC_API_KEY=k", "anthropic_api_key=k", "ANTHROPIC_AUTH_TOKEN=k", "CLAUDE_CODE_DISABLE_ATTACHMENTS=0", "KEPT=1"}})
	want := []string{
		"-p", "--safe-mode", "--no-session-persistence", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
		"--system-prompt", "Greet.", "--output-format", "json", "--json-schema",
		`{"type":"object","properties":{"word":{"type":"string","maxLength":5}},"required":["word"],"additionalProperties":false}`,
		"--settings", `{"apiKeyHelper":"","env":{"ANTHROPIC_API_KEY":"","ANTHROPIC_AUTH_TOKEN":""}}`,
	}
	if !slices.Equal(seen.Args, want) || seen.Stdin != greeting.Prompt {
		t.Errorf("arguments %q, stdin %q", seen.Args, seen.Stdin)
	}
	for variable, want := range map[string]bool{
		"KEPT=1": true, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1": true, "CLAUDE_CODE_DISABLE_ATTACHMENTS=0": false,
		"ANTHROPIC_API_KEY=k": false, "anthropic_api_key=k": false, "ANTHROPIC_AUTH_TOKEN=k": false, "INHERITED=1": false,
	} {
		if slices.Contains(seen.Env, variable) != want {
			t.Errorf("%s passed: %v", variable, !want)
		}
	}
	if _, err := os.Stat(seen.Dir); seen.Entries != 0 || !errors.Is(err, os.ErrNotExist) {
		t.Errorf("its folder had %d entries, and afterwards: %v", seen.Entries, err)
	}
}

func TestCLIPassesKeyAndModelWhenTold(t *testing.T) {
	seen := observeCall(t, CLIOptions{Env: []string{"ANTHROPIC_API_KEY=k"}, PassAPIKey: true, Model: "haiku"})
	if !slices.Contains(seen.Env, "ANTHROPIC_API_KEY=k") || slices.Contains(seen.Args, "--settings") || !slices.Equal(seen.Args[len(seen.Args)-2:], []string{"--model", "haiku"}) {
		t.Errorf("got %+v", seen)
	}
}

// checkError fails unless err is of exactly the wanted kind and mentions the text.
func checkError(t *testing.T, err, want error, mention string) {
	t.Helper()
	if !errors.Is(err, want) || err != nil && (errors.Is(err, ErrUnavailable) == errors.Is(err, ErrBadAnswer) || !strings.Contains(err.Error(), mention)) {
		t.Errorf("error %v; want %v mentioning %q", err, want, mention)
	}
}

func TestCLIResults(t *testing.T) {
	for _, test := range []struct {
		behaviour, output string
		want              error
		mention           string
	}{
		{"print", `[{"type":"system"},` + goodResult + `]`, nil, ""},
		{"print", `{"type":"result","result":"{\"word\":\"hi\"}"}`, nil, ""},
		{"fail", `{"type":"result","subtype":"success","is_error":true,"api_error":"no_credential","result":"Not logged in"}`, ErrUnavailable, "Not logged in"},
		{"fail", `{"type":"result","is_error":true,"api_error_status":429,"result":"Rate limited"}`, ErrUnavailable, "Rate limited"},
		{"fail", "unknown option '--safe-mode'", ErrUnavailable, "2.1.169 or later"},
		{"fail", `{"type":"result","is_error":true,"api_error_status":400,"result":"Prompt is too long"}`, ErrBadAnswer, "budget"},
		{"fail", `{"type":"result","is_error":true,"subtype":"error_max_structured_output_retries"}`, ErrBadAnswer, "gave up"},
		{"print", `{"type":"result","result":"Hello there."}`, ErrBadAnswer, "not JSON"},
		{"print", `{"type":"result","structured_output":{"word":1}}`, ErrBadAnswer, "answer.word"},
		{"print", "Hello there.", ErrBadAnswer, "no result"},
		{"flood", "", ErrBadAnswer, "printed over"},
	} {
		_, err := standIn(t, test.behaviour, test.output, CLIOptions{}).Ask(t.Context(), greeting)
		checkError(t, err, test.want, test.mention)
	}
}

func TestCLITimesOut(t *testing.T) {
	_, err := standIn(t, "sleep", "", CLIOptions{Timeout: 20 * time.Millisecond}).Ask(t.Context(), greeting)
	checkError(t, err, ErrUnavailable, "timeout")
}

func TestCLIEndsItsChildrenToo(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	backend, done := standIn(t, "spawn", listener.Addr().String(), CLIOptions{}), make(chan error, 1)
	go func() {
		_, err := backend.Ask(ctx, greeting)
		listener.Close()
		done <- err
	}()
	grandchild, err := listener.Accept()
	if err != nil {
		t.Fatal(<-done)
	}
	defer grandchild.Close()
	cancel()
	checkError(t, <-done, ErrUnavailable, "canceled")
	// The connection closes when its process ends. The deadline only turns a hang into a failure.
	_ = grandchild.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := grandchild.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the command's child is still running")
	}
}

func TestCLIWithoutACommand(t *testing.T) {
	for _, executable := range []string{"", "claude", t.TempDir() + "/claude.CMD"} {
		if _, err := NewCLI(CLIOptions{Executable: executable}); err == nil {
			t.Errorf("%q was accepted", executable)
		}
	}
	backend, err := NewCLI(CLIOptions{Executable: t.TempDir() + "/absent"})
	if err != nil {
		t.Fatal(err)
	}
	_, err = backend.Ask(t.Context(), greeting)
	checkError(t, err, ErrUnavailable, "installed")
}
