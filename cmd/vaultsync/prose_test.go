package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
)

// A modelBench runs commands against an endpoint on loopback.
type modelBench struct {
	*testing.T
	home string
	now  time.Time

	mutex     sync.Mutex
	questions []string
	answer    http.HandlerFunc
}

func newModelBench(t *testing.T, settings string, answer http.HandlerFunc) *modelBench {
	t.Parallel()
	b := &modelBench{T: t, home: t.TempDir(), now: time.Date(2026, 12, 20, 12, 0, 0, 0, time.UTC), answer: answer}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		b.mutex.Lock()
		b.questions = append(b.questions, string(body))
		b.mutex.Unlock()
		b.answer(w, r)
	}))
	t.Cleanup(server.Close)
	text := fmt.Sprintf("vault = '.'\nclaude_dir = 'claude'\nstate_dir = '.state'\ntz = 'UTC'\nmachine = 'desk'\n"+
		"[model]\nbackend = 'openai'\nname = 'small'\nurl = %q\n%s", server.URL, settings)
	if err := os.WriteFile(filepath.Join(b.home, "config.toml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return b
}

func modelSays(text string) http.HandlerFunc {
	content, _ := json.Marshal(text)
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":"stop"}]}`, content)
	}
}

func modelSummarises(text string) http.HandlerFunc {
	return modelSays(fmt.Sprintf(`{"title":%[1]q,"outcome":%[1]q,"accomplishments":[{"text":%[1]q,"quote":"Added the plain outcome"}],`+
		`"decisions":[],"open":[]}`, text))
}

// work saves a session that ended a minute after that hour.
func (b *modelBench) work(hour int) *sample.Session {
	s := sample.New(fmt.Sprintf("%08d-5131-4401-a7d7-8eba7e5204be", hour), "/work/shop", time.Date(2026, 12, 20, hour, 0, 0, 0, time.UTC))
	return b.save(s.Prompt(fmt.Sprintf("Task of hour %d.", hour)).Write("cart.py", "pass").Close("Added the plain outcome."))
}

func (b *modelBench) save(s *sample.Session) *sample.Session {
	if err := s.Save(filepath.Join(b.home, "claude")); err != nil {
		b.Fatal(err)
	}
	return s
}

func (b *modelBench) run(ctx context.Context, args ...string) (code int, output string) {
	var out strings.Builder
	a := &app{stdin: strings.NewReader(""), stdout: &out, stderr: &out, system: config.System{OS: runtime.GOOS, Home: b.home, WorkDir: b.home,
		Now: func() time.Time { return b.now }, Sleep: func(time.Duration) {}}}
	return a.main(ctx, append(args, "--config", "config.toml")), out.String()
}

// syncAfter lets time pass, syncs, and checks how many questions there have been in all.
func (b *modelBench) syncAfter(wait time.Duration, asked int) string {
	b.Helper()
	b.now = b.now.Add(wait)
	code, output := b.run(b.Context(), "now")
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if code != 0 || len(b.questions) != asked {
		b.Fatalf("exit %d after %d questions, want %d:\n%s", code, len(b.questions), asked, output)
	}
	return output
}

func (b *modelBench) notes() (all string) {
	for _, pattern := range []string{"*.md", "sessions/*/*.md", "projects/*.md", "reviews/*.md"} {
		files, _ := filepath.Glob(filepath.Join(b.home, "claude-code-sessions", pattern))
		for _, file := range files {
			data, _ := os.ReadFile(file)
			all += string(data)
		}
	}
	return all
}

func TestModelIsAskedOncePerQuietVersion(t *testing.T) {
	b := newModelBench(t, "focus = 'the risks'", modelSummarises("Words of a model"))
	s := b.work(12)
	b.syncAfter(10*time.Minute, 0)
	b.syncAfter(30*time.Minute, 1)
	if !strings.Contains(b.questions[0], "the risks") || !strings.Contains(b.notes(), "> Words of a model *(model)*") {
		t.Errorf("asked %s\nand wrote %s", b.questions[0], b.notes())
	}
	if output := b.syncAfter(time.Hour, 1); !strings.Contains(output, "Nothing new") {
		t.Error(output)
	}
	b.save(s.Wait(95 * time.Minute).Prompt("And a till.").Close("The later outcome."))
	if b.syncAfter(0, 1); strings.Contains(b.notes(), "> Words of a model") {
		t.Error("the outcome of an earlier version stands")
	}
	b.syncAfter(time.Hour, 2)
}

func TestModelCapIsStoredAndNewestComeFirst(t *testing.T) {
	b := newModelBench(t, "daily_cap = 2", modelSummarises("Words of a model"))
	for hour := range 3 {
		b.work(hour)
	}
	b.syncAfter(0, 2)
	b.syncAfter(time.Hour, 2)
	b.syncAfter(24*time.Hour, 3)
	for i, question := range b.questions {
		if !strings.Contains(question, fmt.Sprintf("Task of hour %d.", 2-i)) {
			t.Errorf("question %d is %s", i, question)
		}
	}
}

func TestModelIsSentTheDialogue(t *testing.T) {
	b := newModelBench(t, "", modelSummarises("Words of a model"))
	b.save(b.work(9).Prompt("Ship it.").Run("pytest", "noise of a tool\n7 passed in 1s").Commit("Round once").
		Run(`gh pr create --title "Round totals" --body "Floats drift."`, "https://example.com/shop/pull/4").Close("Refunds are left."))
	b.syncAfter(0, 1)
	rest := b.questions[0]
	for _, want := range []string{`PERSON:\nTask of hour 9.`, `AGENT:\nAdded the plain outcome.`, "Files changed: cart.py", "Ship it.", "Round once",
		`Round totals\nFloats drift.`, "Refunds are left.", "7 passed in 1s"} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found || strings.Contains(b.questions[0], "noise of a tool") {
			t.Fatalf("want %q next, and no tool output, in %s", want, b.questions[0])
		}
	}
}

func TestALongSessionIsSentInPartsWithinTheCap(t *testing.T) {
	b := newModelBench(t, "daily_cap = 2\nbudget_bytes = 1000", modelSummarises("Words of a model"))
	turn := func(s *sample.Session, n int) *sample.Session {
		return s.Prompt(fmt.Sprintf("Step %d.", n)).Close(strings.Repeat("It went well. ", 55))
	}
	s := b.save(turn(turn(turn(b.work(9), 1), 2), 3))
	if b.syncAfter(0, 2); strings.Contains(b.notes(), "Words of a model") {
		t.Error("the summary of a part stands for the whole")
	}
	if b.syncAfter(24*time.Hour, 3); !strings.Contains(b.notes(), "Words of a model") {
		t.Error(b.notes())
	}
	b.save(turn(s, 4))
	b.syncAfter(24*time.Hour, 5) // Only the last part is sent again.
	for i, step := range []int{1, 2, 3, 3, 4} {
		if question := b.questions[i]; !strings.Contains(question, fmt.Sprintf("Step %d.", step)) || strings.Contains(question, "Words of a model") != (i > 0) {
			t.Errorf("question %d is %s", i, question)
		}
	}
	if _, output := b.run(t.Context(), "doctor"); !strings.Contains(output, "small through openai: 2 of 2 calls today; 5 calls since 2026-12-20, with no cost reported for 5") {
		t.Error(output)
	}
}

func TestModelSeesNoPrivateTurn(t *testing.T) {
	b := newModelBench(t, "", modelSummarises("Words of a model"))
	b.save(b.work(9).Prompt("Compare with /work/zebra/plan.md").Close("Their merger is in May.").Prompt("Add a till.").Write("till.py", "pass").Close("Added a till."))
	b.syncAfter(0, 1)
	file := filepath.Join(b.home, "config.toml")
	settings, _ := os.ReadFile(file)
	if err := os.WriteFile(file, append([]byte("exclude = ['/work/zebra']\n"), settings...), 0o600); err != nil {
		t.Fatal(err)
	}
	b.answer = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) }
	if b.syncAfter(time.Hour, 2); strings.Contains(b.notes(), "Words of a model") {
		t.Errorf("what it wrote with the private turn in view stands: %s", b.notes())
	}
	b.answer = modelSummarises("Later words")
	b.syncAfter(time.Hour, 3)
	b.syncAfter(time.Hour, 3)
	if sent := b.questions[2]; !strings.Contains(b.questions[0], "merger") || strings.Contains(sent, "merger") || strings.Contains(sent, "zebra") ||
		!strings.Contains(sent, "Added a till.") || !strings.Contains(b.notes(), "Later words") {
		t.Errorf("asked %s\nand wrote %s", sent, b.notes())
	}
}

func TestModelFailuresLeaveThePlainSummary(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"429":           func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		"prose":         modelSays("Sure! Here is a summary."),
		"invented file": modelSummarises("Rewrote src/unheard_of.py"),
	} {
		t.Run(name, func(t *testing.T) {
			b := newModelBench(t, "", answer)
			b.work(9)
			if output := b.syncAfter(0, 1); !strings.Contains(output, "warning: the model gave no summary") {
				t.Error(output)
			}
			b.syncAfter(time.Minute, 1)
			b.syncAfter(time.Hour, 2)
			b.syncAfter(24*time.Hour, 3)
			b.syncAfter(240*time.Hour, 3)
			if notes := b.notes(); strings.Contains(notes, "(model)") || !strings.Contains(notes, "Added the plain outcome") {
				t.Error(notes)
			}
		})
	}
}

func TestRateLimitRestsTheModel(t *testing.T) {
	b := newModelBench(t, "", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
	b.work(8)
	b.work(9)
	b.syncAfter(0, 1)
	b.syncAfter(15*time.Minute, 1)
}

func TestHangingModelBlocksNoFigures(t *testing.T) {
	asked := make(chan bool)
	b := newModelBench(t, "", func(_ http.ResponseWriter, r *http.Request) {
		asked <- true
		<-r.Context().Done()
	})
	b.work(8)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan bool)
	go func() {
		b.run(ctx, "now")
		close(ended)
	}()
	<-asked
	b.work(9)
	before := b.notes()
	if code, output := b.run(t.Context(), "now"); code != 0 || !strings.Contains(before, "claude_sessions: 1\n") || !strings.Contains(b.notes(), "claude_sessions: 2\n") {
		t.Errorf("exit %d: %s\n%s", code, output, b.notes())
	}
	interrupt()
	<-ended
	b.answer = modelSummarises("Words of a model")
	b.syncAfter(0, 3) // An interruption is no failure of the model's.
}

func TestModelTextIsInertAndRedacted(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	b := newModelBench(t, "", modelSummarises("[[Trap]] <% x %> #tag "+token+"\n## Mine"))
	b.save(b.work(9).Prompt("Use " + token).Close("Used."))
	b.syncAfter(0, 1)
	notes := b.notes()
	if !strings.Contains(notes, "Trap") || strings.Contains(b.questions[0], token) {
		t.Fatalf("asked %s\nand wrote %s", b.questions[0], notes)
	}
	for line := range strings.Lines(notes) {
		isProperty := strings.HasPrefix(line, "title:") || strings.HasPrefix(line, "claude_title:")
		if strings.Contains(line, token) || strings.Contains(line, "<%") || strings.HasPrefix(line, "## Mine") ||
			!isProperty && (strings.Contains(line, "[[Trap]]") || strings.Contains(line, " #tag") && !strings.Contains(line, "[[")) {
			t.Errorf("live text: %s", line)
		}
	}
}

func TestModelGivesOneOpinionOfASkill(t *testing.T) {
	b := newModelBench(t, "", modelSays(`{"name":"load-fresh-data","description":"Loads data.","worthwhile":true,"reason":"The order matters."}`))
	for i := range 3 {
		b.save(sample.New(fmt.Sprint("session-", i), fmt.Sprint("/work/shop", i), b.now).Prompt("Load the data.").
			Run("pg_dump --format=custom --no-owner shop", "").Run("pg_restore --clean --if-exists x.dump", "").Run("alembic upgrade head", "").Close("Loaded."))
	}
	for range 2 {
		if _, output := b.run(t.Context(), "skills"); !strings.Contains(output, "The order matters. It would name it load-fresh-data") || len(b.questions) != 1 {
			t.Fatalf("after %d questions: %s", len(b.questions), output)
		}
	}
}
