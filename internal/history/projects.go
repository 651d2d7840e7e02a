package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/project"
)

// A checkout is one main checkout of this machine's, and when its first and last sessions began.
type checkout struct {
	project.Repository
	root        string
	first, last int64
}

// joinCheckouts returns, for each of this machine's checkouts that is one repository with another,
// the one that the project is named after: the earliest that is still there.
func (h *History) joinCheckouts(source Source) map[string]string {
	var all []*checkout
	byRoot := map[string]*checkout{}
	for _, s := range h.Sessions {
		if s.Owner != source.Machine || source.Repository == nil {
			continue
		}
		if byRoot[s.Root] == nil {
			byRoot[s.Root] = &checkout{Repository: source.Repository(s.Root), root: s.Root, first: s.Start()}
			all = append(all, byRoot[s.Root])
		}
		byRoot[s.Root].last = s.Start()
	}
	isGone := func(c *checkout) bool { return !c.Exists }
	all = append(slices.DeleteFunc(slices.Clone(all), isGone), slices.DeleteFunc(all, func(c *checkout) bool { return c.Exists })...)
	same, byMark, byName := map[string]string{}, map[uint64]string{}, map[string][]*checkout{}
	for _, c := range all {
		main := cmp.Or(byMark[c.Remote], byMark[c.Birth])
		name := project.BaseName(c.root)
		if at := slices.IndexFunc(byName[name], func(to *checkout) bool { return c.last <= to.first && c.MayHaveMovedTo(to.Repository) }); at >= 0 && main == "" {
			main = cmp.Or(same[byName[name][at].root], byName[name][at].root)
		}
		if main != "" {
			same[c.root] = main
		}
		if c.Exists {
			byName[name] = append(byName[name], c)
		}
		byMark[c.Remote], byMark[c.Birth] = cmp.Or(main, c.root), cmp.Or(main, c.root)
		delete(byMark, 0)
	}
	return same
}

// checkoutsOf returns the checkout that stands for each session's repository.
func (h *History) checkoutsOf(source Source) []project.Checkout {
	h.Same = h.joinCheckouts(source)
	checkouts, latest := make([]project.Checkout, len(h.Sessions)), map[project.Checkout]string{} // by name
	var worktrees []int
	folders := map[[2]string]string{} // WorktreeOf is slow, and sessions share directories.
	for i, s := range h.Sessions {
		same := source.Same[s.Owner]
		if s.Owner == source.Machine {
			same = h.Same
		}
		checkouts[i] = project.Checkout{Machine: s.Owner, Root: cmp.Or(same[s.Root], s.Root)}
		folder, known := folders[[2]string{s.Dir, s.Root}]
		if !known {
			folder = project.WorktreeOf(s.Dir, s.Root)
			folders[[2]string{s.Dir, s.Root}] = folder
		}
		if folder != "" && same[s.Root] == "" {
			checkouts[i].Root, worktrees = folder, append(worktrees, i)
		} else {
			latest[project.Checkout{Machine: s.Owner, Root: project.BaseName(s.Root)}] = checkouts[i].Root
		}
	}
	for _, i := range worktrees {
		name := project.Checkout{Machine: checkouts[i].Machine, Root: project.BaseName(checkouts[i].Root)}
		latest[name] = cmp.Or(latest[name], checkouts[i].Root)
		checkouts[i].Root = latest[name]
	}
	return checkouts
}

func (h *History) nameProjects(source Source) {
	checkouts := h.checkoutsOf(source)
	// A name for one of a repository's folders is for all of them, and one for a subfolder for that alone.
	mapped, byRoot := make([]string, len(h.Sessions)), map[project.Checkout]string{}
	for i, s := range h.Sessions {
		if len(source.Projects) > 0 {
			mapped[i] = project.Mapped(source.Projects, source.Home, s.Dir, s.Root)
			byRoot[checkouts[i]] = cmp.Or(byRoot[checkouts[i]], project.Mapped(source.Projects, source.Home, s.Root))
		}
	}
	seen := map[project.Checkout]bool{}
	for i := range h.Sessions {
		mapped[i] = cmp.Or(mapped[i], byRoot[checkouts[i]])
		if mapped[i] == "" {
			seen[checkouts[i]] = true
		}
	}
	names, byName := project.Names(slices.Collect(maps.Keys(seen))), map[string]*Project{}
	for i, s := range h.Sessions {
		name := cmp.Or(mapped[i], names[checkouts[i]])
		if byName[name] == nil {
			byName[name] = &Project{Name: name, Key: KeyOf(cmp.Or(mapped[i], s.Root))}
			h.Projects = append(h.Projects, byName[name])
		}
		s.Project = byName[name]
		s.belonging = xxhash.Sum64String(name) + 3*xxhash.Sum64String(s.Project.Key) + 5*xxhash.Sum64String(s.Owner)
		s.Project.Sessions = append(s.Project.Sessions, s)
	}
	slices.SortFunc(h.Projects, func(a, b *Project) int { return strings.Compare(a.Name, b.Name) })
}
