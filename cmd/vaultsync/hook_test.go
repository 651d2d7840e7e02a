package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/runlog"
)

// A hookHome is a scratch home that stands in for the one the payloads were captured in.
type hookHome struct {
	*testing.T
	dir, captured string
}

func newHookHome(t *testing.T) hookHome {
	if runtime.GOOS == "windows" {
		t.Skip("the payloads hold POSIX paths")
	}
	h := hookHome{t, t.TempDir(), filepath.Join("..", "..", "..", "shared", "data", "captured")}
	for _, dir := range []string{"vault", "state", ".claude/projects", "code/shop-api/.git", "code/data_warehouse.v2/.git"} {
		h.write(dir+"/.keep", "")
	}
	return h
}

func (h hookHome) write(name, text string) {
	path := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.Fatal(err)
	}
}

func (h hookHome) capturedFiles(pattern string) (names []string) {
	paths, _ := filepath.Glob(filepath.Join(h.captured, pattern))
	if len(paths) == 0 {
		h.Skip("no captured data beside the repository")
	}
	for _, path := range paths {
		names = append(names, strings.TrimPrefix(path, h.captured+"/"))
	}
	return names
}

func (h hookHome) rehomed(name string) string {
	data, err := os.ReadFile(filepath.Join(h.captured, name))
	if err != nil {
		h.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "/home/dev", h.dir)
}

// hook returns what the hook prints. It must exit 0 with nothing on stderr.
func (h hookHome) hook(stdin io.Reader) string {
	var stderr bytes.Buffer
	cmd := exec.Command("vaultsync", "hook", "--vault", filepath.Join(h.dir, "vault"), "--state-dir", filepath.Join(h.dir, "state"))
	cmd.Dir, cmd.Stdin, cmd.Stderr = h.dir, stdin, &stderr
	cmd.Env = []string{"HOME=" + h.dir, "NOW=2026-12-25T12:00:00Z", "VAULTSYNC_TZ=UTC", "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + h.dir}
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		h.Fatalf("hook: %v: %s", err, &stderr)
	}
	return string(out)
}

func (h hookHome) send(payload string) string {
	return h.hook(strings.NewReader(h.rehomed("hook-payloads/" + payload + ".json")))
}

// logged waits for the run log to have that many lines.
func (h hookHome) logged(count int) runlog.Runs {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		runs, err := runlog.Read(filepath.Join(h.dir, "state"))
		if len(runs) >= count {
			return runs
		}
		if time.Now().After(deadline) {
			h.Fatalf("the log holds %v (%v), want %d lines", runs, err, count)
		}
	}
}

func (h hookHome) expect(text string, parts ...string) {
	h.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			h.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestCapturedCompactionIsSurvived(t *testing.T) {
	h := newHookHome(t)
	name := h.capturedFiles("current/projects/*/34197e6e-*.jsonl")[0]
	whole, path := h.rehomed(name), strings.Replace(name, "current", ".claude", 1)
	resume := func() string {
		return h.hook(strings.NewReader(strings.Replace(h.rehomed("hook-payloads/SessionStart-compact.json"), `"compact"`, `"resume"`, 1)))
	}
	// The summary reaches the transcript only after the last of the hooks.
	h.write(path, whole[:strings.LastIndexByte(whole[:strings.Index(whole, `"compact_boundary"`)], '\n')+1])
	printed := h.send("PreCompact-manual") + h.send("SubagentStop")
	handedBack := h.send("SessionStart-compact")
	if printed += h.send("PostCompact-manual"); printed != "" {
		t.Errorf("printed %q", printed)
	}
	const goal, work = "## Session Goal\n- 2026-12-22 20:00 Add a free shipping threshold of 50 dollars to checkout.",
		"Orders of $50 or more now ship free — Files: `shipping.py`"
	h.expect(handedBack, goal, work, "## Current Task", "keep the shipping decisions")
	h.expect(resume(), goal, work, "## Next Steps\n- 2026-12-22 20:00 Document the threshold in the README")

	h.write(path, whole)
	later := resume()
	if h.expect(later, goal, work, "`README.md`"); strings.Contains(later, "## Next Steps") {
		t.Errorf("a step that was done is still open:\n%s", later)
	}
	if runs := h.logged(0); len(runs) > 0 {
		t.Errorf("logged %v", runs)
	}
}

func TestEveryCapturedPayloadGoesThroughTheHook(t *testing.T) {
	h := newHookHome(t)
	for _, name := range h.capturedFiles("current/projects/*/*.jsonl") {
		h.write(strings.Replace(name, "current", ".claude", 1), h.rehomed(name))
	}
	speaks := map[string]string{"SessionStart-compact": "free shipping threshold", "Stop": `{"systemMessage":"A commit was made.`}
	syncs := 0
	for _, name := range h.capturedFiles("hook-payloads/*.json") {
		name = strings.TrimSuffix(filepath.Base(name), ".json")
		if out := h.send(name); !strings.Contains(out, speaks[name]) || speaks[name] == "" && out != "" {
			t.Errorf("%s printed %q, want %q", name, out, speaks[name])
		}
		if strings.HasPrefix(name, "SessionEnd") {
			syncs++
			h.logged(syncs)
		}
	}
	if runs := h.logged(syncs); len(runs) != syncs || len(runs.Trouble(time.Time{})) > 0 {
		t.Errorf("logged %v, want %d good syncs", runs, syncs)
	}
}

func TestSessionEndSyncsWithTheHooksFlags(t *testing.T) {
	h := newHookHome(t)
	h.write(".claude/projects/p/s.jsonl", `{"type":"user","uuid":"u","sessionId":"s","timestamp":"2026-12-24T10:00:00Z","message":{"content":"Fix the cart"}}`+"\n")
	if out := h.hook(strings.NewReader(`{"hook_event_name":"SessionEnd"}`)); out != "" {
		t.Errorf("printed %q", out)
	}
	if run := h.logged(1)[0]; run.Source != fromHook || run.Exit != 0 {
		t.Errorf("logged %v", run)
	}
	if _, err := os.Stat(filepath.Join(h.dir, "vault", "claude-code-sessions")); err != nil {
		t.Error(err)
	}
}

func TestHookGivesUpOnAnOpenStdin(t *testing.T) {
	h := newHookHome(t)
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	h.hook(r)
	h.expect(h.logged(1)[0].Message, "not complete")
}

func TestHookContainsAPanic(t *testing.T) {
	if err := contained(context.Background(), func() error { panic("out of range") }); err == nil || !strings.Contains(err.Error(), "out of range") {
		t.Errorf("got %v", err)
	}
}
