package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// CLIOptions say how to run the claude command.
type CLIOptions struct {
	// Executable is the command's absolute path.
	Executable string
	// Env is its whole environment, in the form of os.Environ.
	Env []string
	// PassAPIKey lets claude use an API key or token from Env or from its settings. That
	// outranks a subscription login without asking, and every call is then billed.
	PassAPIKey bool
	// Model is passed as --model. Empty means the person's default.
	Model string
	// Timeout bounds one call. Zero means two minutes.
	Timeout time.Duration
	// OnCost, if set, is told the dollars that claude reports for a call, failed ones too.
	OnCost func(dollars float64)
}

// leastRelease is the first of Claude Code that has --safe-mode.
const leastRelease = "2.1.169"

type cli struct{ CLIOptions }

// NewCLI returns a Backend that runs claude with no tools, hooks, attachments
// or transcript, in an empty folder. The command has a process group of its
// own, which Ctrl-C does not reach: cancel the context on a signal.
func NewCLI(options CLIOptions) (Backend, error) {
	if !filepath.IsAbs(options.Executable) {
		return nil, fmt.Errorf("claude command %q: not an absolute path; give its full path", options.Executable)
	}
	// cmd.exe would interpret the quotes and line ends in our arguments.
	if ext := strings.ToLower(filepath.Ext(options.Executable)); ext == ".cmd" || ext == ".bat" {
		return nil, fmt.Errorf("claude command %q: a batch file cannot be called safely; give the path of claude.exe", options.Executable)
	}
	return cli{options}, nil
}

func (c cli) Ask(ctx context.Context, question Question) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Timeout, defaultTimeout))
	defer cancel()
	dir, err := os.MkdirTemp("", "vaultsync-model-")
	if err != nil {
		return nil, unavailable("make a folder to run claude in: %w", err)
	}
	defer os.RemoveAll(dir)

	stdout, stderr := &boundedBuffer{onFull: cancel}, &boundedBuffer{onFull: cancel}
	cmd := exec.CommandContext(ctx, c.Executable, c.arguments(question)...)
	cmd.Dir, cmd.Env = dir, c.environment()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(question.Prompt), stdout, stderr
	cmd.WaitDelay = time.Second // A child that is left behind may hold the pipes open.
	err = runInGroup(cmd)

	result, ok := parseResult(stdout.data)
	if ok && result.Cost != nil && c.OnCost != nil {
		c.OnCost(*result.Cost)
	}
	switch {
	case stdout.full || stderr.full:
		return nil, badAnswer("claude printed over %d bytes", maxResponse)
	case ok:
		return result.answer(question.Schema)
	case ctx.Err() != nil:
		return nil, interrupted(ctx, "claude")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		said := excerpt(string(stderr.data) + " " + string(stdout.data))
		return nil, unavailable("run %q: %w, saying %q; check that it is installed, and is Claude Code %s or later", c.Executable, err, said, leastRelease)
	}
	return nil, badAnswer("claude printed no result; check that %q is Claude Code", c.Executable)
}

func (c cli) arguments(question Question) []string {
	args := []string{
		"-p", "--safe-mode", "--no-session-persistence", "--tools", "",
		"--strict-mcp-config", "--disable-slash-commands", "--system-prompt", question.System,
		"--output-format", "json", "--json-schema", question.Schema.String(),
	}
	if !c.PassAPIKey {
		// The other settings stay in force, such as a proxy.
		args = append(args, "--settings", `{"apiKeyHelper":"","env":{"ANTHROPIC_API_KEY":"","ANTHROPIC_AUTH_TOKEN":""}}`)
	}
	if c.Model != "" {
		args = append(args, "--model", c.Model)
	}
	return args
}

func (c cli) environment() []string {
	// Without this, an @/path in the prompt sends that file to the model.
	const noAttachments = "CLAUDE_CODE_DISABLE_ATTACHMENTS"
	env := slices.DeleteFunc(slices.Clone(c.Env), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=") // Windows ignores case.
		return name == noAttachments || !c.PassAPIKey && (name == "ANTHROPIC_API_KEY" || name == "ANTHROPIC_AUTH_TOKEN")
	})
	return append(env, noAttachments+"=1")
}

// A boundedBuffer keeps maxResponse bytes, and calls onFull if there are more.
type boundedBuffer struct {
	data   []byte
	full   bool
	onFull func()
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	b.full = b.full || len(b.data)+len(p) > maxResponse
	if b.full {
		b.onFull()
	} else {
		b.data = append(b.data, p...)
	}
	return len(p), nil
}

// A result is the last message of a headless call.
type result struct {
	Type    string          `json:"type"`
	Subtype string          `json:"subtype"` // It says "success" even with no login.
	IsError bool            `json:"is_error"`
	Status  int             `json:"api_error_status"`
	Text    string          `json:"result"`
	Output  json.RawMessage `json:"structured_output"`
	Cost    *float64        `json:"total_cost_usd"`
}

func parseResult(stdout []byte) (last result, ok bool) {
	// With the verbose setting on, claude prints an array of all messages.
	var messages []json.RawMessage
	if json.Unmarshal(stdout, &messages) == nil && len(messages) > 0 {
		stdout = messages[len(messages)-1]
	}
	err := json.Unmarshal(stdout, &last)
	return last, err == nil && last.Type == "result"
}

func (r result) answer(schema Schema) (json.RawMessage, error) {
	tooLong := r.Status == http.StatusRequestEntityTooLarge || strings.Contains(strings.ToLower(r.Text), "too long")
	switch {
	case r.Subtype == "error_max_structured_output_retries" || r.Subtype == "error_max_turns":
		return nil, badAnswer("claude gave up (%s)", r.Subtype)
	case r.IsError && tooLong:
		return nil, badAnswer("claude said %q; lower the model's size budget", excerpt(r.Text))
	case r.IsError:
		return nil, unavailable("claude said %q; run claude to check its login and limits", excerpt(cmp.Or(r.Text, r.Subtype)))
	}
	text := string(r.Output)
	if text == "" || text == "null" {
		text = r.Text
	}
	answer, err := schema.extract(text)
	if err != nil {
		return nil, badAnswer("%w", err)
	}
	return answer, nil
}
