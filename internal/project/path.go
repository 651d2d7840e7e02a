// Package project says whose work something is. A [Resolver] turns a folder into a [Place], [Group]
// turns places into projects, and [Rules.Matches] says which projects a pattern means.
//
// Paths are in the form that [Clean] gives, on every system.
package project

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Clean gives a path forward slashes and no trailing one. Only Windows paths have their
// backslashes turned, on every host, and they lose the extended-length prefix.
func Clean(dir string) string {
	if dir == "" {
		return ""
	}
	if strings.HasPrefix(dir, `\\`) || strings.HasPrefix(dir, "//") {
		dir = strings.ReplaceAll(dir, `\`, "/")
		if share, found := strings.CutPrefix(dir, "//?/UNC/"); found {
			dir = "//" + share
		}
		if local, found := strings.CutPrefix(dir, "//?/"); found {
			return Clean(local)
		}
		return "/" + path.Clean(dir)
	}
	if isWindows(dir) {
		dir = strings.ToUpper(dir[:1]) + strings.ReplaceAll(dir[1:], `\`, "/")
	}
	return path.Clean(dir)
}

func isWindows(dir string) bool {
	return len(dir) >= 2 && dir[1] == ':' && (len(dir) == 2 || dir[2] == '/' || dir[2] == '\\') || strings.HasPrefix(dir, "//")
}

func isAbs(dir string) bool { return strings.HasPrefix(dir, "/") || isWindows(dir) }

// Fold returns a clean path without case if it is a Windows path.
func Fold(dir string) string {
	if isWindows(dir) {
		return strings.ToLower(dir)
	}
	return dir
}

// canonical returns the form in which projects' names and folders are compared. Most desktop
// file systems ignore letter case, and some change the Unicode form.
func canonical(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// Within returns the path of file inside dir, if it lies there. Both are clean.
func Within(dir, file string) (string, bool) {
	if dir == "" || len(file) <= len(dir) || file[len(dir)] != '/' || Fold(file[:len(dir)]) != Fold(dir) {
		return "", false
	}
	return file[len(dir)+1:], true
}

// Holds reports whether file is dir or lies inside it, in any letter case.
func Holds(dir, file string) bool {
	dir = strings.TrimSuffix(dir, "/")
	return len(file) >= len(dir) && strings.EqualFold(file[:len(dir)], dir) && (len(file) == len(dir) || file[len(dir)] == '/')
}

// Abbreviate writes a clean path under home with "~".
func Abbreviate(dir, home string) string {
	if rest, ok := Within(Clean(home), dir); ok {
		return "~/" + rest
	}
	if dir != "" && Fold(dir) == Fold(Clean(home)) {
		return "~"
	}
	return dir
}

// HomeNames are the ways in which shells write the home folder.
var HomeNames = []string{"~", "$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE"}

// Expand writes out the home folder at the start of a path.
func Expand(dir, home string) string {
	for _, name := range HomeNames {
		if rest, found := strings.CutPrefix(dir, name); found && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
			return Clean(home) + rest
		}
	}
	return dir
}

// Join returns the clean path that a tool or a shell in dir would take name for.
func Join(dir, name, home string) string {
	name = Expand(name, home)
	if isWindows(dir) && len(name) > 2 && name[0] == '/' && name[2] == '/' { // Git Bash writes C: as /c.
		name = name[1:2] + ":" + name[2:]
	}
	if isAbs(name) || strings.HasPrefix(name, `\\`) || dir == "" {
		return Clean(name)
	}
	return Clean(dir + "/" + name)
}

// parent returns the folder that holds a clean path, or "" at the top.
func parent(dir string) string {
	above := dir[:max(0, strings.LastIndexByte(dir, '/'))]
	if above == "/" {
		return ""
	}
	return above
}
