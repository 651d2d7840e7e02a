package repo_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/ledger"
	"vaultsync/internal/repo"
)

// A shop is a real repository, the sessions that worked in it, and a ledger. Each step takes a minute.
type shop struct {
	testing.TB
	home, root, dir string // dir is the checkout in use
	now             time.Time
	ledger          *ledger.Ledger
	sessions        []*session
	private         string // a file
	digested        int
}

type session struct {
	digest.Digest
	shop     *shop
	id, top  string
	revision uint64
}

func newShop(t testing.TB) *shop {
	home, err := filepath.EvalSymlinks(t.TempDir())
	s := &shop{TB: t, home: home, root: filepath.Join(home, "shop"), dir: filepath.Join(home, "shop"), now: time.Date(2026, 3, 10, 9, 0, 0, 0, time.UTC)}
	s.must(err)
	s.must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n[maintenance]\nauto = false\n"), 0o600))
	s.write("README", "shop\n")
	s.git("init", "-b", "main")
	s.commit("Start")
	s.newLedger()
	return s
}

func (s *shop) newLedger() {
	l, err := ledger.Open(s.TempDir(), ledger.Options{})
	s.must(err)
	s.Cleanup(func() { l.Close() })
	s.ledger = l
}

func (s *shop) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *shop) env() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.home, "GIT_CONFIG_NOSYSTEM=1"}
}

func (s *shop) tick() int64 {
	s.now = s.now.Add(time.Minute)
	return s.now.UnixMilli()
}

func (s *shop) command(args ...string) *exec.Cmd {
	date := fmt.Sprintf("%d +0000", s.tick()/1000)
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = s.dir, append(s.env(), "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date, "GIT_EDITOR=true")
	return cmd
}

func (s *shop) git(args ...string) string {
	s.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (s *shop) head() string { return s.git("rev-parse", "HEAD")[:7] }

func (s *shop) commit(subject string, options ...string) {
	s.Helper()
	s.git("add", "-A")
	s.git(append([]string{"commit", "-m", subject}, options...)...)
}

func (s *shop) write(file, text string) {
	s.must(os.MkdirAll(filepath.Dir(filepath.Join(s.dir, file)), 0o700))
	s.must(os.WriteFile(filepath.Join(s.dir, file), []byte(text), 0o600))
}

// change replaces a line of a file or, if old is empty, appends one.
func (s *shop) change(file, old, text string) {
	before, _ := os.ReadFile(filepath.Join(s.dir, file))
	if old == "" {
		s.write(file, string(before)+text+"\n")
	} else {
		s.write(file, strings.Replace(string(before), old+"\n", text+"\n", 1))
	}
}

func (s *shop) session() *session {
	n := &session{shop: s, id: fmt.Sprint("session-", len(s.sessions)), top: s.dir}
	n.Branches = digest.Branches{{Name: s.git("branch", "--show-current")}}
	s.sessions = append(s.sessions, n)
	return n
}

func (n *session) edit(path, old, text string) *session {
	n.shop.change(path, old, text)
	return n.tell(path, old, text)
}

// tell puts an edit in the transcript.
func (n *session) tell(path, old, text string) *session {
	step := &digest.Step{At: n.shop.tick(), Code: "+" + text + "\n"}
	if n.revision++; old != "" {
		step.Code = "-" + old + "\n" + step.Code
	}
	for _, file := range n.Files {
		if file.Path == path {
			file.Edits = append(file.Edits, step)
			return n
		}
	}
	n.Files = append(n.Files, &digest.File{Path: path, Edits: []*digest.Step{step}})
	return n
}

// run puts a shell command in the transcript.
func (n *session) run(command string) *session {
	n.Steps, n.revision = append(n.Steps, &digest.Step{At: n.shop.tick(), Kind: event.RunShell, Code: command, Done: true}), n.revision+1
	return n
}

func (n *session) commit(subject string) *session {
	at := n.shop.tick()
	n.shop.commit(subject)
	n.Commits, n.revision = append(n.Commits, digest.Commit{At: at, SHA: n.shop.head(), Subject: subject}), n.revision+1
	return n
}

func (s *shop) look() (changed bool) {
	s.Helper()
	var all []repo.Session
	asked := make([]int, len(s.sessions))
	for i, n := range s.sessions {
		all = append(all, repo.Session{ID: n.id, Top: n.top, Root: s.root, Revision: n.revision, IsPrivate: func(file string) bool { return file == s.private },
			Digest: func() (*digest.Digest, error) { asked[i]++; return &n.Digest, nil }})
	}
	// A hook's variables must not lead git elsewhere.
	system := config.System{Env: append(s.env(), "GIT_DIR="+s.home), Now: func() time.Time { return s.now }}
	changed, err := repo.TakeIn(s.Context(), s.ledger, system, all, strings.NewReplacer("hunter2", "[redacted]").Replace)
	s.must(err)
	s.digested = 0
	for _, n := range asked {
		s.digested += n
	}
	return changed
}

func (n *session) facts() digest.Repo {
	r, _, err := repo.Records.Get(n.shop.ledger.Reader, n.id)
	n.shop.must(err)
	return r.Repo
}

// want looks, and compares the facts in words.
func (n *session) want(want string) {
	n.shop.Helper()
	n.shop.look()
	var all []string
	for _, c := range n.facts().Commits {
		words := []string{c.Subject, "on", c.Branch}
		for i, holds := range []bool{c.ByYou, c.Landed != 0, c.Pull != "", c.Reverted != 0, c.State != ""} {
			if holds {
				words = append(words, []string{"by you", "landed", "#" + c.Pull, "reverted", c.State}[i])
			}
		}
		all = append(all, strings.Join(words, " "))
	}
	for _, file := range n.facts().Uncommitted {
		all = append(all, "uncommitted "+file)
	}
	for _, edit := range n.facts().Discarded {
		all = append(all, "discarded "+edit.Path)
	}
	if got := strings.Join(all, "; "); got != want {
		n.shop.Errorf("got  %q\nwant %q", got, want)
	}
}

func (n *session) wantLandedAt(at time.Time) {
	n.shop.Helper()
	if got := n.facts().Commits[0].Landed; got != at.UnixMilli() {
		n.shop.Errorf("landed at %v, want %v", time.UnixMilli(got).UTC(), at)
	}
}

// grow adds commits to main, one a minute, each to one of 1,000 files. One in twenty is yours.
func (s *shop) grow(commits int) {
	cmd := s.command("fast-import", "--quiet")
	pipe, err := cmd.StdinPipe()
	s.must(err)
	s.must(cmd.Start())
	stream := bufio.NewWriter(pipe)
	for i := range commits {
		who := []string{"dev", "other"}[min(1, i%20)]
		fmt.Fprintf(stream, "commit refs/heads/main\ncommitter Dev <%s@example.com> %d +0000\ndata <<.\nChange %d\n.\n", who, s.tick()/1000, i)
		if i == 0 {
			fmt.Fprint(stream, "from refs/heads/main^0\n")
		}
		fmt.Fprintf(stream, "M 100644 inline dir%d/file%d.py\ndata <<.\nvalue = %d\n.\n", i%40, i%1000, i)
	}
	s.must(errors.Join(stream.Flush(), pipe.Close(), cmd.Wait()))
	s.git("reset", "--hard")
}
