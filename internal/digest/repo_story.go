package digest

import (
	"cmp"
	"slices"
	"strings"

	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// addRepo works in what git said, as far as that is about work which the digest tells of.
func (d *Digest) addRepo(story *Story) {
	if len(d.Branches) > 1 {
		story.Branches = d.Branches
	}
	story.Repo.Asked, story.Repo.Remote = d.repo.Asked, d.repo.Remote
	for i, p := range story.Outcomes {
		if p.Kind == KindCommit {
			story.Outcomes[i].Branch = d.Branches.At(p.At)
		}
	}
	edited := func(at int64) bool { return slices.ContainsFunc(d.Steps, func(s *Step) bool { return s.At == at }) }
	for _, c := range d.repo.Commits {
		isIt := func(p Point) bool {
			return p.Kind == KindCommit && p.At == c.At && (p.Since == c.Since || c.Since == 0) && p.Number == c.Number
		}
		if c.Since != 0 && edited(c.Since) && edited(c.At) {
			work := slices.DeleteFunc(slices.Clone(d.Steps), func(s *Step) bool { return s.At < c.Since || s.At > c.At })
			story.Outcomes = append(story.Outcomes, Point{Kind: KindCommit, At: c.At, Since: c.Since, Number: c.Number, Weight: weigh(work)})
		} else if c.Since != 0 || !slices.ContainsFunc(d.Commits, func(made Commit) bool { return made.At == c.At }) {
			continue
		}
		story.Repo.Commits = append(story.Repo.Commits, c)
		if at := slices.IndexFunc(story.Outcomes, isIt); at >= 0 {
			p := &story.Outcomes[at]
			p.Text, p.Ref, p.Branch = phrase.Clause(cmp.Or(c.Subject, "Made a commit"), statementLength), c.SHA, c.Branch
			p.Landed, p.ByYou, p.Reverted, p.Dropped = c.Landed, c.ByYou, c.Reverted != 0, c.State == Dropped
		}
	}
	slices.SortStableFunc(story.Outcomes, func(a, b Point) int { return cmp.Compare(a.At, b.At) })
	open := Point{Kind: KindInTree}
	for _, file := range d.Files {
		if slices.Contains(d.repo.Uncommitted, file.Path) {
			story.Repo.Uncommitted, open.At = append(story.Repo.Uncommitted, file.Path), max(open.At, file.Edits[len(file.Edits)-1].At)
		}
	}
	if open.At != 0 {
		open.Text, open.Since = "Commit the changes to "+FileNames(story.Repo.Uncommitted), cmp.Or(story.Repo.lastCommit(), d.edits[0].At)
		story.Notes = append(story.Notes, open)
	}
	story.Notes = append(story.Notes, story.Repo.openCommits()...)
}

func (r Repo) lastCommit() (at int64) {
	for _, c := range r.Commits {
		at = max(at, c.At)
	}
	return at
}

// openCommits returns an item for each branch with commits that are unpushed or lost, with the command that helps.
func (r Repo) openCommits() (all []Point) {
	left := slices.DeleteFunc(slices.Clone(r.Commits), func(c RepoCommit) bool { return c.State != Unpushed && c.State != Lost })
	slices.SortStableFunc(left, func(a, b RepoCommit) int { return cmp.Compare(a.Authored, b.Authored) })
	for len(left) > 0 {
		first, branch := left[0], cmp.Or(left[0].LandedOn, left[0].Branch) // A branch that was merged may be gone.
		isLike := func(c RepoCommit) bool { return c.State == first.State && cmp.Or(c.LandedOn, c.Branch) == branch }
		group := slices.DeleteFunc(slices.Clone(left), func(c RepoCommit) bool { return !isLike(c) })
		left = slices.DeleteFunc(left, isLike)
		last := group[len(group)-1]
		work := "“" + phrase.Shorten(last.Subject, taskLength) + "”"
		if len(group) > 1 {
			work += " and " + phrase.Count(len(group)-1, "earlier commit")
		}
		p := Point{Kind: KindUnpushed, At: last.At, Since: cmp.Or(first.Since, first.At), Number: first.Number, Text: "Push " + work}
		if first.State == Lost {
			p.Kind, p.Text = KindLost, "Recover "+work+", which a deleted worktree left on no branch: `git branch recovered-"+last.SHA+" "+last.SHA+"`"
		} else if branch != "" {
			p.Text += ": `git push " + shell.Quote(r.Remote) + " " + shell.Quote(branch) + "`"
		}
		all = append(all, p)
	}
	return all
}

// noCommitSeen names the files that were changed after the last known commit, if git could not be asked about them.
// One that failed counts too, since a hook may have committed in its place.
func (d *Digest) noCommitSeen(r Repo) string {
	if r.Asked || d.Branch == "" && len(d.Commits) == 0 {
		return ""
	}
	since := max(d.lastCommit(), r.lastCommit())
	for _, step := range d.Steps {
		if step.Failed && !step.Rejected && slices.ContainsFunc(step.commands, shell.Command.IsCommit) {
			since = max(since, step.At)
		}
	}
	var paths []string
	for _, file := range d.Files {
		inCheckout := !phrase.HasPrefix(file.Path, "/", "~", ".git/") && !strings.Contains(file.Path, ":")
		if last := file.Edits[len(file.Edits)-1]; last.At > since && !last.discarded && inCheckout {
			paths = append(paths, file.Path)
		}
	}
	return FileNames(paths)
}
