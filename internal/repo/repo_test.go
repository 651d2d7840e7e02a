package repo_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"vaultsync/internal/repo"
)

const (
	rounding = "return round(sum(prices), 2)"
	taxing   = "rate = rates.for_country(order.country)"
)

// onBranch returns a session that committed on the branch fix, after main has moved on.
func onBranch(t *testing.T) (*shop, *session) {
	t.Parallel()
	s := newShop(t)
	s.git("checkout", "-b", "fix")
	n := s.session().edit("total.py", "", rounding).commit("Round")
	n.want("Round on fix")
	s.git("checkout", "main")
	s.write("other.py", "unrelated = True\n")
	s.commit("Other")
	return s, n
}

func TestYourCommitBelongsToTheSessionWhoseEditsItHolds(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	const file = "src/my \"tötal\".py"
	name := map[bool]string{true: "src/my tötal.py", false: file}[runtime.GOOS == "windows"]
	n := s.session().edit(name, "", "return sum(prices) # first try").edit(name, "return sum(prices) # first try", rounding)
	s.write("other.py", rounding+"\n")
	s.git("add", "other.py")
	s.git("commit", "-m", "The same line elsewhere")
	n.want("uncommitted " + name)
	s.now = s.now.AddDate(1, 0, 0)
	s.git("checkout", "-b", "fix")
	s.commit("Round, password hunter2")
	n.want("Round, password [redacted] on fix by you")
	s.change(name, "", "mine = 'a later line of my own'")
	s.commit("Later")
	n.want("Round, password [redacted] on fix by you")
}

func TestOneCommitOfTwoSessionsWork(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	a, b := s.session().edit("total.py", "", rounding), s.session().edit("total.py", "", taxing)
	s.commit("Both")
	a.want("Both on main by you landed")
	b.want("Both on main by you landed")
}

func TestALaterSessionsCommitIsNotByYou(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	a := s.session().edit("total.py", "", rounding)
	a.want("uncommitted total.py")
	s.session().commit("Round")
	a.want("Round on main landed")
}

func TestAColleaguesCommitIsNotTheSessions(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding)
	s.commit("Theirs", "--author", "Other <other@example.com>")
	n.want("")
}

func TestDiscardedEditsAreNeitherOpenNorInALaterCommit(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write("conf.py", "request_limit_per_minute = 1\n")
	s.commit("Configure")
	n := s.session().edit("conf.py", "request_limit_per_minute = 1", "request_limit_per_minute = 5")
	n.want("uncommitted conf.py")
	s.git("checkout", ".")
	n.want("discarded conf.py")
	s.write("conf.py", "request_limit_per_minute = 50\n")
	s.commit("Mine")
	n.want("discarded conf.py")
}

func TestAFormatterChangesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().tell("total.py", "", "label = describe('total',round(sum(prices),2))")
	s.write("total.py", "label = describe(\n    \"total\",\n    round(sum(prices), 2),\n)\nprint(label)\n")
	n.want("uncommitted total.py")
	s.commit("Round")
	n.want("Round on main by you landed")
}

func TestIgnoredFilesAreNotUncommitted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.write(".gitignore", "local.py\n")
	s.session().edit("local.py", "", rounding).want("")
}

func TestACommitWithPrivateWorkIsNotTold(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding)
	s.private = "secret/plan.md"
	s.write(s.private, "the plan\n")
	s.commit("Round, and plan the takeover")
	n.want("")
}

func TestStash(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("README", "", rounding)
	s.git("add", ".")
	s.git("stash")
	n.want("")
	s.git("stash", "pop")
	n.want("uncommitted README")
	s.git("stash")
	s.write("README", "something else\n")
	s.git("stash")
	s.git("stash", "drop")
	n.want("")
	s.git("stash", "drop")
	n.want("discarded README")
}

func TestAmend(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	a := s.session().edit("total.py", "", rounding).commit("Round")
	a.want("Round on main landed")
	b := s.session().edit("tax.py", "", taxing)
	s.commit("Round and tax", "--amend")
	a.want("Round and tax on main landed")
	b.want("Round and tax on main by you landed")
	if got := a.facts().Commits[0].SHA; got != s.head() {
		t.Errorf("the hash is %s, which is no longer on the branch", got)
	}
}

func TestACommitThatWasResetLeavesItsEditsOpen(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding).commit("Round")
	n.want("Round on main landed")
	s.git("reset", "HEAD~")
	n.want("Round on main dropped; uncommitted total.py")
}

func TestAQuietCommitIsFoundByItsSubject(t *testing.T) {
	t.Parallel()
	n := newShop(t).session().edit("total.py", "", rounding).commit("Round")
	n.Commits[0].SHA = ""
	n.want("Round on main landed")
}

func TestMerge(t *testing.T) {
	s, n := onBranch(t)
	s.git("merge", "fix", "-m", "Merge pull request #7 from dev/fix")
	merged := s.now
	n.want("Round on fix landed #7")
	n.wantLandedAt(merged)
	s.git("revert", "-m", "1", "HEAD")
	n.want("Round on fix landed #7 reverted")
}

func TestAMergeThatIsTakenBackHasNotLanded(t *testing.T) {
	s, n := onBranch(t)
	s.git("merge", "fix", "-m", "Merge pull request #7 from dev/fix")
	n.want("Round on fix landed #7")
	s.git("reset", "--hard", "HEAD~1")
	n.want("Round on fix")
}

func TestRebase(t *testing.T) {
	s, n := onBranch(t)
	s.git("rebase", "main", "fix")
	n.want("Round on fix")
	s.git("checkout", "main")
	s.git("merge", "--ff-only", "fix")
	merged := s.now
	n.want("Round on fix landed")
	n.wantLandedAt(merged)
}

func TestCherryPickLandsOnlyThatCommit(t *testing.T) {
	s, n := onBranch(t)
	s.git("checkout", "fix")
	n.edit("tax.py", "", taxing).commit("Tax")
	s.git("checkout", "main")
	s.git("cherry-pick", "fix")
	n.want("Round on fix; Tax on fix landed")
}

func TestSquashAndRevert(t *testing.T) {
	s, n := onBranch(t)
	s.git("checkout", "fix")
	n.edit("total.py", rounding, "return to_cents(sum(prices))").commit("Use cents")
	n.want("Round on fix; Use cents on fix")
	s.git("checkout", "main")
	s.git("merge", "--squash", "fix")
	s.commit("Totals (#7)", "--author", "Other <other@example.com>")
	squashed := s.now
	s.git("branch", "-D", "fix")
	const landed = "Round on fix landed #7; Use cents on fix landed #7"
	n.want(landed)
	n.wantLandedAt(squashed)
	s.git("revert", "HEAD")
	n.want("Round on fix landed #7 reverted; Use cents on fix landed #7 reverted")
	s.git("revert", "HEAD")
	n.want(landed)
	s.git("reflog", "expire", "--expire=all", "--all")
	s.git("gc", "--prune=now")
	n.revision++
	n.want(landed)
	s.must(os.RemoveAll(s.root))
	n.want(landed)
}

func TestUnpushed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.git("init", "--bare", "../origin")
	s.git("remote", "add", "origin", "../origin")
	s.git("push", "origin", "main:develop")
	s.git("remote", "set-head", "origin", "develop")
	n := s.session().edit("total.py", "", rounding).commit("Round")
	n.want("Round on main unpushed")
	s.git("branch", "-m", "fix")
	n.want("Round on fix unpushed")
	s.git("branch", "-m", "main")
	n.want("Round on main unpushed")
	s.git("push", "origin", "main")
	n.want("Round on main")
	s.git("push", "origin", "main:develop")
	n.want("Round on main landed")
}

func TestADeletedWorktree(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.git("worktree", "add", "-b", "fix", "../tree")
	s.dir = filepath.Join(s.home, "tree")
	n := s.session().edit("total.py", "", rounding).commit("Round").edit("tax.py", "", taxing)
	n.want("Round on fix; uncommitted tax.py")
	s.dir = s.root
	s.git("worktree", "remove", "--force", "../tree")
	s.git("branch", "-D", "fix")
	n.want("Round on fix lost; discarded tax.py")
	s.newLedger()
	n.want("Round on fix lost; discarded tax.py")
	s.git("branch", "recovered", n.facts().Commits[0].SHA)
	n.want("Round on recovered; discarded tax.py")
}

func TestYourCommitInADeletedWorktreeIsFoundAmongTheObjects(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.git("worktree", "add", "-b", "fix", "../tree")
	s.dir = filepath.Join(s.home, "tree")
	n := s.session().edit("total.py", "", rounding)
	s.commit("Rond")
	s.commit("Round", "--amend")
	other := s.session().edit("tax.py", "", taxing)
	s.commit("A colleague's", "--author", "Other <other@example.com>")
	s.git("update-ref", "refs/checkpoints/1", s.git("commit-tree", "HEAD^{tree}", "-p", "main", "-m", "A tool's checkpoint"))
	s.dir = s.root
	s.git("worktree", "remove", "../tree")
	s.git("branch", "-D", "fix")
	n.want("Round on fix by you lost")
	other.want("")
	s.git("-c", "gc.cruftPacks=true", "gc")
	s.newLedger()
	n.want("Round on fix by you lost")
}

func TestAFastForwardKeepsItsDateWhenItIsPushed(t *testing.T) {
	s, n := onBranch(t)
	s.git("init", "--bare", "../origin")
	s.git("remote", "add", "origin", "../origin")
	s.git("rebase", "main", "fix")
	s.git("checkout", "main")
	s.git("merge", "--ff-only", "fix")
	merged := s.now
	s.git("push", "origin", "main")
	n.want("Round on fix landed")
	n.wantLandedAt(merged)
}

func TestASquashOfABranchThatRewroteTheLines(t *testing.T) {
	s, n := onBranch(t)
	s.git("checkout", "fix")
	s.change("total.py", rounding, taxing)
	s.commit("Mine")
	n.want("Round on fix")
	s.git("checkout", "main")
	s.git("merge", "--squash", "fix")
	s.commit("Totals", "--author", "Other <other@example.com>")
	n.want("Round on fix landed")
}

func TestOnlyWorkThatIsNotSettledIsLookedAtAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.session().edit("total.py", "", rounding).commit("Round")
	s.session().tell("tax.py", "", taxing)
	s.look()
	s.change("total.py", "", "more = 1")
	s.commit("More")
	if changed := s.look(); changed || s.digested > 0 {
		t.Errorf("changed: %v, after reading %d sessions", changed, s.digested)
	}
}

func TestAnIdleRunStartsNoProcess(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for git is a shell script")
	}
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding)
	n.want("uncommitted total.py")
	bin := t.TempDir()
	s.must(os.WriteFile(filepath.Join(bin, "git"), []byte("#!/bin/sh\n: > \"$HOME/ran\"\necho 'fatal: detected dubious ownership' >&2\nexit 128\n"), 0o700))
	t.Setenv("PATH", bin)
	n.want("uncommitted total.py")
	if _, err := os.Stat(filepath.Join(s.home, "ran")); err == nil {
		t.Error("git ran")
	}
	if err := repo.Check(t.Context(), s.root, s.env()); !errors.Is(err, repo.ErrForeign) {
		t.Errorf("with another owner: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	n.edit("tax.py", "", taxing).want("uncommitted total.py") // What was known stands.
	if err := repo.Check(t.Context(), s.root, s.env()); !errors.Is(err, repo.ErrNoGit) {
		t.Errorf("without git: %v", err)
	}
}

func TestACheckoutThatGivesNoAnswerLeavesNothingOpen(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[error]func(*shop){
		repo.ErrMissing: func(s *shop) { s.must(os.RemoveAll(s.root)) },
		repo.ErrShallow: func(s *shop) { s.write(".git/shallow", s.git("rev-parse", "HEAD")+"\n") },
		repo.ErrDamaged: func(s *shop) { s.write(".git/HEAD", "nonsense") },
	} {
		s := newShop(t)
		n := s.session().edit("total.py", "", rounding).commit("Round").edit("tax.py", "", taxing)
		n.want("Round on main landed; uncommitted tax.py")
		spoil(s)
		n.want("Round on main landed")
		if err := repo.Check(t.Context(), s.root, s.env()); !errors.Is(err, want) || n.facts().Asked {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestTheRepositoryIsOnlyRead(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	n := s.session().edit("total.py", "", rounding).commit("Round").edit("total.py", "", taxing)
	s.write(".gitattributes", "*.py filter=spy diff=spy\n")
	for _, key := range []string{"core.fsmonitor", "filter.spy.clean", "diff.spy.textconv", "diff.external"} {
		s.git("config", key, "touch spied; cat")
	}
	files := func() map[string]string {
		all := map[string]string{}
		s.must(filepath.Walk(s.root, func(file string, info fs.FileInfo, err error) error {
			all[file] = info.ModTime().String()
			return err
		}))
		return all
	}
	before := files()
	n.want("Round on main landed; uncommitted total.py")
	if !maps.Equal(before, files()) {
		t.Error("a file changed")
	}
}
