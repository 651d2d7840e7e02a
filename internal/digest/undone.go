package digest

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// findDiscarded marks the edits that git found thrown away, or in a commit of yours that was reverted.
func (d *Digest) findDiscarded() {
	for _, edit := range d.edits {
		isReverted := func(c RepoCommit) bool {
			return c.Reverted != 0 && c.Since != 0 && c.Since <= edit.At && edit.At <= c.At
		}
		edit.discarded = slices.ContainsFunc(d.repo.Commits, isReverted) || slices.ContainsFunc(d.repo.Discarded, func(run Discard) bool {
			isHeld := func(c RepoCommit) bool { return edit.At <= c.At && c.At < run.At }
			return edit.Path == run.Path && run.After < edit.At && edit.At <= run.At && !slices.ContainsFunc(d.repo.Commits, isHeld)
		})
	}
}

// takeBack follows a step that throws work away. What it undid is no result.
func (d *Digest) takeBack(step *Step) {
	for _, c := range step.commands {
		operands := c.Operands()
		if c.Is("git", "stash") {
			d.followStash(step, c)
		}
		if len(operands) == 0 || c.Program != "git" && c.Program != "rm" || !step.provesSuccessOf(c) {
			continue
		}
		if c.Program == "rm" { // A file that its own turn removes was only a means.
			d.discard(step.At, step.Turn, operands...)
			continue
		}
		has := func(arg string) bool { return slices.Contains(c.Args, arg) }
		if operands[0] == "reset" && len(operands) == 2 {
			d.Commits = d.Commits[:max(0, len(d.Commits)-stepsBack(operands[1]))]
		}
		switch paths := operands[1:]; {
		case operands[0] == "reset" && has("--hard"):
			d.discard(step.At, nil, ".")
		case operands[0] == "restore" && (!has("--staged") || has("--worktree")),
			operands[0] == "checkout" && (has("--") || has(".") || d.isNamedBy(c)):
			d.discard(step.At, nil, paths...)
		}
	}
}

// isNamedBy reports whether a command names a file that the session changed.
func (d *Digest) isNamedBy(c shell.Command) bool {
	return slices.ContainsFunc(d.Files, func(f *File) bool { return slices.Contains(c.Args, f.Path) })
}

// followStash discards what a stash of all edits held, if the next thing done with it is to drop it. A pop that fails
// on a conflict has still applied it.
func (d *Digest) followStash(step *Step, c shell.Command) {
	switch action := strings.Join(c.Operands()[1:], " "); {
	case phrase.HasPrefix(action, "list", "show"):
	case (action == "drop" || action == "drop stash@{0}" || action == "clear") && step.provesSuccessOf(c):
		d.discard(d.stashed, nil, ".")
	case phrase.HasPrefix(action, "pop", "apply", "branch", "drop"), slices.Contains(c.Args, "--"), d.isNamedBy(c), !step.provesSuccessOf(c):
		d.stashed = 0
	default:
		d.stashed = step.At
	}
}

// stepsBack returns how many commits a name such as HEAD~2 lies behind HEAD, or 0.
func stepsBack(name string) int {
	rest, fromHead := strings.CutPrefix(name, "HEAD")
	if count, err := strconv.Atoi(strings.TrimPrefix(rest, "~")); fromHead && err == nil && strings.HasPrefix(rest, "~") {
		return max(0, count)
	} else if fromHead && strings.Trim(rest, "^~") == "" {
		return len(rest)
	}
	return 0
}

// discard marks the edits to some files or folders from the last commit to an instant. Those of a spared turn stand.
func (d *Digest) discard(at int64, spared *Turn, paths ...string) {
	for _, edit := range d.edits {
		if edit.At > d.lastCommit() && edit.At < at && slices.ContainsFunc(paths, func(p string) bool {
			return p == "." || strings.HasSuffix("/"+edit.Path, "/"+path.Clean(p)) || strings.HasPrefix(edit.Path, path.Clean(p)+"/")
		}) {
			edit.discarded = edit.Turn != spared
		}
	}
}

// isReverted reports whether a later commit of the session reverts one.
func (d *Digest) isReverted(c Commit) bool {
	return slices.ContainsFunc(d.Commits, func(later Commit) bool { return later.At > c.At && later.Subject == `Revert "`+c.Subject+`"` })
}

// stands reports whether what a turn's closing message says of its edits still holds. It does not if they were all thrown
// away, if the turn left tests failing, or if you then set it right or said that it does not work.
func (t *Turn) stands() bool {
	failing := slices.ContainsFunc(t.problems, func(p *Problem) bool { return p.Kind == TestsFailed && p.lastAt > t.lastMoment() && p.FixedAt == 0 })
	return !t.Rewound && !failing && !t.isDisputed() &&
		slices.ContainsFunc(t.edits, func(s *Step) bool { return !s.discarded })
}

// isDisputed reports whether you answered a turn by saying that its work fails, by naming trouble that no work followed, or by
// setting it right or undoing it and having the same files changed again.
func (t *Turn) isDisputed() bool {
	if t.next == nil {
		return false
	}
	changed, answer := t.ChangedFiles(), t.next.Request
	redone := slices.ContainsFunc(t.next.edits, func(s *Step) bool { return slices.Contains(changed, s.Path) })
	confirmed := !t.next.worked() && t.next.next != nil && saysItWorks(t.next.next.Request)
	return (saysItFails(answer) || len(changed) > 0 && t.isLastWork() && namesTrouble(answer)) && !confirmed ||
		redone && (isCorrection(answer) || phrase.HasPrefix(opening(answer), "undo", "revert", "roll back"))
}

func (t *Turn) isLastWork() bool { return t.next == nil || !t.next.worked() && t.next.isLastWork() }
