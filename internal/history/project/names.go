package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Unknown names the project of sessions that give no directory.
const Unknown = "no project"

// Matches reports whether a pattern covers a clean directory, in any Unicode form. A pattern with no slash is matched
// against each folder's name. Any other is a glob that covers all below what it matches.
func Matches(pattern, dir, home string) bool {
	pattern, dir, home = norm.NFKC.String(pattern), norm.NFKC.String(Expand(dir, home)), norm.NFKC.String(home)
	if name := strings.TrimRight(pattern, `/\`); name != "~" && name != "" && !strings.ContainsAny(name, `/\:`) {
		pattern = name // as a shell completes it
	}
	if !strings.ContainsAny(pattern, `/\`) && pattern != "~" {
		return dir != "" && covers("**/"+pattern, strings.TrimPrefix(Abbreviate(dir, home), "/"))
	}
	pattern = Fold(Clean(Expand(pattern, home)))
	dir = Fold(dir)
	_, inside := Within(pattern, dir)
	return inside || dir == pattern || covers(pattern, dir)
}

// covers tries the glob itself too, since "shop*/**" does not match "shop".
func covers(glob, dir string) bool {
	return doublestar.MatchUnvalidated(glob, dir) || doublestar.MatchUnvalidated(glob+"/**", dir)
}

// AnyMatch reports whether one of the patterns covers one of the directories.
func AnyMatch(patterns []string, home string, dirs ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return Matches(pattern, dir, home) })
	})
}

// Mapped returns the name that the config gives a directory, or "". The longest pattern wins.
func Mapped(names map[string]string, home string, dirs ...string) string {
	patterns := slices.SortedFunc(maps.Keys(names), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), strings.Compare(a, b))
	})
	for _, pattern := range patterns {
		if AnyMatch([]string{pattern}, home, dirs...) {
			return names[pattern]
		}
	}
	return ""
}

// A Checkout is a project's main checkout on one machine.
type Checkout struct{ Machine, Root string }

// Names gives each checkout its project's name: the base name, and where one machine has two of
// that name, also the nearest folder that tells them apart. Checkouts on different machines with
// one base name are otherwise one project.
func Names(checkouts []Checkout) map[Checkout]string {
	byBase := map[string][]Checkout{}
	for _, c := range checkouts {
		base := BaseName(c.Root)
		byBase[base] = append(byBase[base], c)
	}
	names := map[Checkout]string{}
	for _, group := range byBase {
		slices.SortFunc(group, func(a, b Checkout) int { return strings.Compare(b.Root, a.Root) })
		ambiguous := isAmbiguous(group)
		for _, c := range group {
			names[c] = shownName(group[0].Root)
			if ambiguous {
				names[c] += " (" + distinction(c.Root, group) + ")"
			}
		}
	}
	return names
}

func shownName(root string) string {
	switch root {
	case "":
		return Unknown
	case "~":
		return "home"
	}
	return path.Base(root)
}

func isAmbiguous(group []Checkout) bool {
	return slices.ContainsFunc(group, func(a Checkout) bool {
		return slices.ContainsFunc(group, func(b Checkout) bool { return a.Machine == b.Machine && Fold(a.Root) != Fold(b.Root) })
	})
}

// distinction returns the nearest folder above root that is above no other, or else all of them.
func distinction(root string, group []Checkout) string {
	above := func(root string) []string { return strings.Split(path.Dir(Fold(root)), "/") }
	for _, folder := range slices.Backward(above(root)) {
		shared := func(c Checkout) bool { return Fold(c.Root) != Fold(root) && slices.Contains(above(c.Root), folder) }
		if folder != "" && !slices.ContainsFunc(group, shared) {
			return folder
		}
	}
	return path.Dir(Fold(root))
}
