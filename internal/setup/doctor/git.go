package doctor

import (
	"errors"
	"path/filepath"
	"strings"

	"vaultsync/internal/project"
	"vaultsync/internal/repo"
	"vaultsync/internal/text/phrase"
)

// checkGit asks about the checkouts of the last month. A missing one is no fault, since people delete them.
func (x *exam) checkGit() Finding {
	system, recently := x.Engine.System, x.now.AddDate(0, -1, 0).UnixMilli()
	asked := map[string]bool{}
	var missing, problems []string
	answered := 0
	for _, s := range x.health.Shown {
		if s.Local == nil || s.End() < recently || asked[s.Root] {
			continue
		}
		asked[s.Root] = true
		dir := filepath.FromSlash(project.Expand(s.Root, system.Home))
		switch err := repo.Check(x.ctx, dir, system.Env); {
		case err == nil:
			answered++
		case errors.Is(err, repo.ErrNoGit):
			return warning(err.Error(), "install git, so that notes can say what was committed and what landed")
		case !errors.Is(err, repo.ErrMissing):
			problems = append(problems, s.Root+": "+err.Error())
		default:
			missing = append(missing, s.Root)
		}
	}
	if len(problems) > 0 {
		return warning(strings.Join(problems, "; "), "run `git status` there for git's advice, or `git fetch --unshallow` in a shallow clone; until then notes say only what the transcripts show")
	}
	if len(missing) > 0 {
		return ok("it answers for %s; there is no checkout at %s", phrase.Count(answered, "checkout"), phrase.List(missing))
	}
	return ok("it answers for %s", phrase.Count(answered, "checkout"))
}
