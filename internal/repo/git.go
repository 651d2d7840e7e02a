package repo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/project"
	"vaultsync/internal/system/disk"
	"vaultsync/internal/text/phrase"
)

// Why a repository gives no facts.
var (
	ErrNoGit   = errors.New("git is not installed, or not on the PATH")
	ErrMissing = errors.New("the checkout is missing")
	ErrShallow = errors.New("the clone is shallow")
	ErrForeign = errors.New("another user owns the checkout")
	ErrDamaged = errors.New("the repository is damaged or incomplete")
	ErrSlow    = errors.New("git did not answer in time")
)

const timeLimit = 20 * time.Second

// A git runs commands that only read, in one checkout.
type git struct {
	ctx context.Context
	dir string
	env []string
}

// environment leaves out the variables that point git at another repository, as a hook's do. With no protocol
// allowed, a partial clone cannot fetch what it lacks.
func (g git) environment() []string {
	kept := slices.DeleteFunc(slices.Clone(g.env), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !phrase.HasPrefix(entry, "GIT_CONFIG_GLOBAL=", "GIT_CONFIG_SYSTEM=", "GIT_CONFIG_NOSYSTEM=", "GIT_EXEC_PATH=")
	})
	return append(kept, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0",
		"GIT_LITERAL_PATHSPECS=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(g.dir), "GIT_FLUSH=0", "LC_ALL=C")
}

// stream gives a command its input, a line each, and hands read the output as it comes.
func (g git) stream(input []string, read func(*bufio.Reader), args ...string) error {
	ctx, stop := context.WithTimeout(g.ctx, timeLimit)
	defer stop()
	settings := []string{"-c", "core.fsmonitor=", "-c", "core.quotePath=false", "-c", "log.showSignature=false",
		"-c", "core.deltaBaseCacheLimit=16m", "-c", "core.packedGitWindowSize=1m", "-c", "core.packedGitLimit=8m",
		"-c", "i18n.logOutputEncoding=UTF-8"}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	var complaint bytes.Buffer
	output, pipe := io.Pipe()
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = g.dir, g.environment(), pipe, &complaint, time.Second
	if len(input) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(input, "\n") + "\n")
	}
	done := make(chan error, 1)
	go func() {
		done <- cmd.Run()
		pipe.Close()
	}()
	read(bufio.NewReaderSize(output, 64<<10))
	_, _ = io.Copy(io.Discard, output) // The exit status tells of any failure.
	switch err := <-done; {
	case err == nil, args[0] == "grep" && cmd.ProcessState.ExitCode() == 1: // It found nothing.
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return ErrNoGit
	case ctx.Err() != nil:
		return ErrSlow
	case phrase.Contains(complaint.String(), "dubious ownership", "unsafe repository"):
		return ErrForeign
	default:
		first, _, _ := strings.Cut(complaint.String()+err.Error(), "\n")
		return fmt.Errorf("%w (%s)", ErrDamaged, first)
	}
}

// each hands visit the records of a command's output, which end in a separator.
func (g git) each(input []string, separator byte, visit func(record string), args ...string) error {
	return g.stream(input, func(r *bufio.Reader) {
		for record, err := r.ReadString(separator); err == nil; record, err = r.ReadString(separator) {
			visit(record[:len(record)-1])
		}
	}, args...)
}

// withPaths limits a command to some files, unless they would not fit on a command line. It may then tell of others too.
func withPaths(paths []string, args ...string) []string {
	const room = 16 << 10
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(strings.Join(paths, " ")) > room {
		return args
	}
	return slices.Concat(args, []string{"--"}, paths)
}

// Check returns why a checkout gives no facts, or nil. Of the history, it tries the latest commits.
func Check(ctx context.Context, dir string, env []string) error {
	if !exists(filepath.Join(dir, ".git")) {
		return ErrMissing
	}
	g := git{ctx, dir, env}
	if err := g.checkDepth(); err != nil {
		return err
	}
	return g.each(nil, '\n', func(string) {}, "rev-list", "--max-count=1000", "--branches", "--remotes")
}

func (g git) checkDepth() error {
	shallow := false
	err := g.each(nil, '\n', func(line string) { shallow = line == "true" }, "rev-parse", "--is-shallow-repository")
	if shallow {
		return ErrShallow
	}
	return err
}

// locate returns a checkout in which to ask about a session, and the git folder that all its worktrees share.
func locate(s Session) (dir, gitDir string) {
	for _, dir := range []string{s.Top, s.Root} {
		if gitDir := project.CommonGitDir(dir); gitDir != "" && filepath.IsAbs(dir) {
			return dir, gitDir
		}
	}
	return "", ""
}

// stamp returns a figure that changes when one of some files, or a file below one of them, does.
func stamp(dir string, names ...string) uint64 {
	sum := xxhash.New()
	for _, name := range names {
		disk.Walk(filepath.Join(dir, name), func(file string, info fs.FileInfo) {
			fmt.Fprintln(sum, file, info.Size(), info.ModTime().UnixNano())
		})
	}
	return sum.Sum64()
}

// refsStamp changes when a branch, a tag or the head of a worktree does.
func refsStamp(gitDir string) uint64 {
	names := []string{"HEAD", "config", "shallow", "packed-refs", "reftable", "refs/heads", "refs/remotes", "refs/tags", jjOperations}
	worktrees, _ := disk.ReadDir(filepath.Join(gitDir, "worktrees")) // Most have none.
	for _, w := range worktrees {
		names = append(names, "worktrees/"+w.Name()+"/HEAD", "worktrees/"+w.Name()+"/reftable")
	}
	return stamp(gitDir, names...)
}
