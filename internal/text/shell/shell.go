// Package shell says which programs a command line runs, without running anything.
package shell

import (
	"slices"
	"strings"
	"unicode"
)

// A Command is one simple command, without the wrappers that only start it, such as sudo, npx or
// bash -c. In Path and Args, a NUL stands for what only running would tell; elsewhere that is left out.
type Command struct {
	Program string // the base name of Path
	Path    string
	Args    []string
	Env     []string // names of the variables set in front of it
	Prefix  string   // the unknown wrapper that stood right before it, as rtk does in "rtk git add"
	Input   string   // its here-document
	Source  string   // the pipeline that it is part of, as written
	// Standalone is true when Source does the same without the rest of the script:
	// nothing before it changed folder or variables, and no condition holds it.
	Standalone  bool
	Substituted bool // it runs inside $(…) or <(…)
	Masked      bool // the script can succeed though this fails, as before a pipe or another statement
	Truncated   bool // its end may be missing
	// Subshell names the shell that it runs in. That is empty for the script's own, and each subshell adds a slash and a name.
	Subshell string
}

// Operands returns the arguments that are not flags. For git, the subcommand is the first.
func (c Command) Operands() (operands []string) {
	for i := 0; i < len(c.Args); i++ {
		switch arg := c.Args[i]; {
		case c.Program == "git" && len(operands) == 0 && (arg == "-C" || arg == "-c"):
			i++
		case !strings.HasPrefix(arg, "-"):
			operands = append(operands, withoutComputed(arg))
		}
	}
	return operands
}

// Is reports whether c runs that program with those first operands.
func (c Command) Is(program string, operands ...string) bool {
	if c.Program != program {
		return false
	}
	own := c.Operands()
	return len(own) >= len(operands) && slices.Equal(own[:len(operands)], operands)
}

// Value returns the value of the first flag with that letter or long name: "-m x", "-am x",
// "-mx", "--message x" or "--message=x".
func (c Command) Value(letter byte, long string) string {
	for i, arg := range c.Args {
		if value, ok := strings.CutPrefix(arg, "--"+long+"="); ok {
			return withoutComputed(value)
		}
		at := -1
		if len(arg) > 1 && arg[0] == '-' && arg[1] != '-' {
			at = strings.IndexByte(arg, letter)
		}
		// Short options are a few letters. Anything else, such as "- rounds it", is the value of another.
		if at > 4 || at > 0 && strings.ContainsFunc(arg[1:at], func(r rune) bool { return !unicode.IsLetter(r) }) {
			continue
		}
		if at > 0 && at < len(arg)-1 {
			return withoutComputed(arg[at+1:])
		}
		if (at > 0 || arg == "--"+long) && i+1 < len(c.Args) {
			return withoutComputed(c.Args[i+1])
		}
	}
	return ""
}

// IsCommit reports whether c makes a commit with git or jj.
func (c Command) IsCommit() bool {
	if c.Is("jj", "describe") || c.Is("jj", "desc") || c.Is("jj", "split") {
		return c.Value('m', "message") != ""
	}
	return c.Is("git", "commit") && !slices.Contains(c.Args, "--dry-run") || c.Is("jj", "commit") || c.Is("jj", "ci")
}
