package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
)

var keepRelease = flag.String("keep-release", "", "store what the binary at this path writes as testdata/releases/ITS-NAME")

// A keptText is a text that a later release must show, or must not, in a note or an answer.
type keptText struct {
	Note    string   `json:"note,omitempty"` // a glob
	Command []string `json:"command,omitempty"`
	Text    string   `json:"text"`
	Absent  bool     `json:"absent,omitempty"`
}

// A recording has a released binary store every kind of thing, in a home that names no real machine.
type recording struct {
	release
	kept []keptText
}

const standInModel = `#!/bin/sh
cat >/dev/null
echo '{"type":"result","subtype":"success","structured_output":{"title":"Receipts by mail","outcome":"Receipts go out by mail.",
"accomplishments":[{"text":"Sent receipts by mail","quote":"Each receipt now goes out by mail"}],
"decisions":[{"text":"Plain text, since every client shows it","quote":"as plain text, which every client shows"}],"open":[]}}'
`

// TestKeepRelease writes a new fixture when asked to. Do that whenever a stored format changes.
func TestKeepRelease(t *testing.T) {
	if *keepRelease == "" {
		t.Skip("pass -keep-release BINARY to store a fixture")
	}
	r := &recording{release: release{t, "/home/dev", "/home/dev/.claude"}}
	r.must(os.Mkdir(r.dir, 0o700)) // It fails where that home is someone's.
	defer os.RemoveAll(r.dir)
	r.recordModel()
	r.recordWork()
	r.recordSkills()
	r.recordSecondMachine()
	r.recordPrivateWork()
	r.recordRepository()
	r.recordEdits()
	out := filepath.Join(releases, filepath.Base(*keepRelease))
	r.must(os.CopyFS(filepath.Join(out, "vault"), os.DirFS(filepath.Join(r.dir, "vault"))))
	r.must(os.CopyFS(filepath.Join(out, "state"), os.DirFS(filepath.Join(r.dir, "state"))))
	for _, by := range []string{"day", "project", "model", "machine"} {
		r.must(os.WriteFile(filepath.Join(out, "report-"+by+".json"), []byte(r.exec("report", by, "--json")), 0o600))
	}
	kept, err := json.MarshalIndent(r.kept, "", "  ")
	r.must(err)
	r.must(os.WriteFile(filepath.Join(out, "kept.json"), kept, 0o600))
}

func (r *recording) try(args ...string) (string, error) {
	cmd := exec.CommandContext(r.Context(), *keepRelease, args...)
	cmd.Dir = filepath.Join(r.dir, "shop")
	cmd.Env = []string{"HOME=" + r.dir, "PATH=/usr/bin:/bin", "VAULTSYNC_VAULT=" + r.dir + "/vault", "VAULTSYNC_STATE_DIR=" + r.dir + "/state",
		"VAULTSYNC_TZ=UTC", "VAULTSYNC_MACHINE=desk", "SDD_ROOT_DIR=" + r.dir + "/sdd"}
	cmd.Stderr = r.Output()
	out, err := cmd.Output()
	return string(out), err
}

func (r *recording) exec(args ...string) string {
	r.Helper()
	out, err := r.try(args...)
	r.must(err)
	return out
}

// write saves a file as of a minute ago, so that no run waits for it to go quiet.
func (r *recording) write(name, text string) {
	file, then := filepath.Join(r.dir, name), time.Now().Add(-time.Minute)
	r.must(os.MkdirAll(filepath.Dir(file), 0o700))
	r.must(os.WriteFile(file, []byte(text), 0o700))
	r.must(os.Chtimes(file, then, then))
}

func (r *recording) session(id byte, project string, day int) *sample.Session {
	return sample.New(strings.Repeat(string(id), 8)+"-0000-4000-8000-000000000000", r.dir+"/"+project, time.Date(2026, 12, day, 9, 0, 0, 0, time.UTC))
}

func (r *recording) workItem(project, name string) {
	folder := project + "/.claude/workspace/features/42-" + name
	r.write(folder+"/metadata.json", `{"key": "42", "type": "feature", "title": "Add a `+name+`", "status": "completed"}`)
	r.write(folder+"/session-log.jsonl", `{"ts":"2026-12-15T10:20:00Z","skill":"implement","event":"task_started","data":{"task":"1.1","title":"Totals"}}`+"\n")
}

func (r *recording) recordModel() {
	r.write("vault/.obsidian/app.json", "{}")
	r.write("shop/.git/HEAD", "ref: refs/heads/main\n")
	r.write("shop/.git/config", "[remote \"origin\"]\n\turl = git@example.com:dev/shop.git\n")
	r.write("model", standInModel)
	r.write("model.toml", "[model]\nbackend = \"claude\"\ncommand = \""+r.dir+"/model\"\n")
	r.must(r.session('d', "shop", 14).Prompt("Mail the receipts.").Write("mail.py", "pass").
		Close("Each receipt now goes out by mail, as plain text, which every client shows.").Save(r.home))
	r.exec("now", "--config", r.dir+"/model.toml")
	r.kept = append(r.kept, keptText{Note: "2026-12-14-*", Text: "Sent receipts by mail"}, keptText{Note: "sessions/*/* dddddddd.md", Text: "Receipts go out by mail."},
		keptText{Note: "projects/shop.md", Text: "Plain text, since every client shows it"})
}

func (r *recording) recordWork() {
	kept, _ := releaseSessions()
	tax := r.session('e', "shop", 15).Prompt("Add the tax line.").Write("tax.py", "pass").Commit("Show tax on receipts").Close("Added.")
	for _, s := range []*sample.Session{kept, kept.Fork("cccc3333-0000-4000-8000-000000000003").Prompt("Would a view do?").Close("No."), tax} {
		r.must(s.Save(r.home))
	}
	r.write(".claude/stats-cache.json", `{"dailyModelTokens":[{"date":"2026-11-02","tokensByModel":{"claude-opus-5":4000}}]}`)
	r.write("sdd/logs/session-transcripts/2026-12-15.json", fmt.Sprintf(`{"hook_event_name":"Stop","session_id":%q,"cwd":%q,"timestamp":"2026-12-15T10:00:00Z"}`, tax.ID, tax.Dir))
	r.workItem("shop", "cart")
	r.exec("checkpoint", "--session", tax.ID, "--decision", "Keep tax in cents", "--why", "floats drift", "--next", "Check Swiss rates")
	r.kept = append(r.kept, keptText{Note: "sessions/*/* eeeeeeee.md", Text: "Keep tax in cents"}, keptText{Note: "work-items/*/*", Text: "Add a cart"})
	if _, err := r.try("session-summary", "--session", tax.ID, "--done", "Receipts show their tax", "--estimate", "3 hours"); err == nil {
		r.kept = append(r.kept, keptText{Note: "2026-12-15-*", Text: "Receipts show their tax"}, keptText{Note: "2026-12-15-*", Text: "equivalent: 3.0 hours"})
	}
	r.exec("now")
}

func (r *recording) recordSkills() {
	for i, project := range []string{"shop", "shop", "blog", "blog"} {
		r.must(r.session(byte('1'+i), project, 1+i).Prompt("Load last night's data so that I can reproduce it.").
			Run("pg_dump --format=custom --no-owner shop -f /tmp/a.dump", "ok").Run("pg_restore --clean --if-exists -d scratch /tmp/a.dump", "ok").
			Run("alembic upgrade head", "ok").Run("redis-cli FLUSHALL", "OK").Close("The data is loaded.").Save(r.home))
		r.must(r.session(byte('5'+i), project, 6+i).Prompt("Roll the image out to staging.").
			Run("docker build -t shop:latest .", "ok").Run("docker push shop:latest", "ok").
			Run("helm upgrade shop ./chart --wait", "ok").Run("kubectl rollout status deploy/shop", "OK").Close("It is on staging.").Save(r.home))
	}
	r.exec("now")
	var found struct{ Candidates []struct{ Name string } }
	r.must(json.Unmarshal([]byte(r.exec("skills", "--json")), &found))
	if len(found.Candidates) != 2 {
		r.Fatalf("the skills are %v", found)
	}
	proposed, dismissed := found.Candidates[0].Name, found.Candidates[1].Name
	r.exec("skills", "dismiss", dismissed)
	r.kept = append(r.kept, keptText{Note: "skills/*", Text: proposed}, keptText{Command: []string{"skills"}, Text: proposed},
		keptText{Command: []string{"skills"}, Text: dismissed, Absent: true})
}

func (r *recording) recordSecondMachine() {
	home := r.dir + "/laptop"
	both := r.session('9', "blog", 12).Prompt("Fix the feed.").Edit("feed.py", "a", "b").Commit("Escape titles in the feed").Close("Fixed.")
	r.must(both.Save(home))
	r.must(r.session('f', "till", 13).Prompt("Open the drawer.").Write("drawer.py", "pass").Commit("Open the drawer on sale").Close("Done.").Save(home))
	r.write("laptop/stats-cache.json", `{"dailyModelTokens":[{"date":"2026-11-03","tokensByModel":{"claude-opus-5":3000}}]}`)
	r.exec("now", "--machine", "laptop", "--claude-dir", home, "--state-dir", r.dir+"/laptop-state")
	r.must(both.Save(r.home))
	r.exec("now")
	r.kept = append(r.kept, keptText{Note: "2026-12-13-*", Text: "Open the drawer on sale"})
}

func (r *recording) recordPrivateWork() {
	_, forgotten := releaseSessions()
	r.must(forgotten.Save(r.home))
	r.workItem("private", "vault")
	r.exec("now")
	r.write("second/.obsidian/app.json", "{}")
	r.exec("now", "--vault", r.dir+"/second") // Its purge stays pending.
	r.exec("forget", "--project", "private", "--yes")
	r.write(".config/vaultsync/config.toml", "exclude = [\"nda\"]\n")
	r.must(r.session('a', "nda", 16).Prompt("Price the Okapi deal.").Write("deal.md", "x").Close("Priced.").Save(r.home))
	r.must(r.session('b', "shop", 17).Prompt("Round the total.").Commit("Round the total once").Close("Rounded.").
		Prompt("Look at the other one.").Run("cat "+r.dir+"/nda/deal.md", "x").Close("Read.").Save(r.home))
	r.exec("now")
	r.kept = append(r.kept, keptText{Note: "2026-12-1*", Text: "Okapi", Absent: true}, keptText{Note: "2026-12-17-*", Text: "Round the total once"},
		keptText{Note: "work-items/*/*", Text: "Add a vault", Absent: true})
}

func (r *recording) recordRepository() {
	const line = "return round(sum(fees), 2)"
	r.write("bank/fees.py", line+"\n")
	r.must(r.session('0', "bank", 10).Prompt("Round the fees.").Edit("fees.py", "a", line).Close("Fees are rounded.").Save(r.home))
	git := exec.CommandContext(r.Context(), "sh", "-c",
		"git init -b main && git config user.name Dev && git config user.email dev@example.com && git add . && git commit -m 'Round fees to cents'")
	git.Dir, git.Env = r.dir+"/bank", []string{"HOME=" + r.dir, "PATH=/usr/bin:/bin", "GIT_AUTHOR_DATE=2026-12-11T10:00:00Z", "GIT_COMMITTER_DATE=2026-12-11T10:00:00Z"}
	r.must(git.Run())
	r.must(r.session('c', "bank", 12).Title("Refund fees").Prompt("Waive the fees.").Edit("fees.py", line, "return waived(fees)").
		Close("Waived the fees on refunds.").Save(r.home)) // The file does not have this edit.
	r.exec("now")
	r.kept = append(r.kept, keptText{Note: "2026-12-12-*", Text: "Refund fees"}, keptText{Note: "2026-12-12-*", Text: "Waived the fees", Absent: true})
	r.kept = append(r.kept, keptText{Note: "2026-12-10-*", Text: "Round fees to cents"}, keptText{Note: "sessions/*/* 00000000.md", Text: "claude_landed: 2026-12-11"})
}

func (r *recording) recordEdits() {
	const project = "vault/claude-code-sessions/projects/shop.md"
	r.write(releaseLog, strings.NewReplacer("- Add an index (", "- Made the report quick (", "- Created `index.sql`\n", "",
		"- Drop the old view", "- Told the team\n- Drop the old view",
		"equivalent: 1.5 - 3.0 hours", "equivalent: 6 hours").Replace(r.read(releaseLog))+"\nA line of my own.\n")
	r.write(project, r.read(project)+"\n## Roadmap\n\nShip receipts.\n")
	const log = "vault/claude-code-sessions/2026-12-15-claude-session.md"
	r.write(log, r.read(log)+"\n### 16:00-16:30 shop · Roadmap call\n")
	r.exec("now")
	r.kept = append(r.kept, keptText{Command: []string{"timesheet", "--since", "2026-12-15"}, Text: "Roadmap call"})
	r.kept = append(r.kept, keptText{Note: "projects/shop.md", Text: "Ship receipts."}, keptText{Note: "2026-12-18-*", Text: "- Told the team\n- Drop the old view"})
}
