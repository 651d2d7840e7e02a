package turns

import (
	"slices"
	"strings"

	"vaultsync/internal/project"
	"vaultsync/internal/text/shell"
)

// A Step is one command of a script, with the folder that it runs in.
type Step struct {
	shell.Command
	Dir string
}

// Moves reports whether the step only changes the folder.
func (s Step) Moves() bool {
	return slices.Contains([]string{"cd", "pushd", "popd", "Set-Location", "Push-Location", "Pop-Location"}, s.Program)
}

// A position is where one shell is.
type position struct {
	dir, previous string
	stack         []string
}

func (p position) after(c shell.Command, home string) position {
	from, operands := p.dir, c.Operands()
	if c.Program == "pushd" || c.Program == "Push-Location" {
		p.stack = append(slices.Clip(p.stack), from)
	}
	switch last := len(p.stack) - 1; {
	case c.Program == "popd" || c.Program == "Pop-Location":
		if last >= 0 {
			p.dir, p.stack = p.stack[last], p.stack[:last]
		}
	case slices.Contains(c.Args, "-"):
		p.dir = p.previous
	case len(operands) > 0:
		p.dir = project.Join(from, operands[0], home)
	case c.Program == "cd":
		p.dir = project.Clean(home)
	}
	p.previous = from
	return p
}

// Steps follows a script that starts in dir from folder to folder. A subshell's moves end with it.
func Steps(script, dir, home string) (steps []Step) {
	if strings.Contains(script, "HOME") {
		script = strings.NewReplacer("${HOME}", home, "$HOME", home).Replace(script)
	}
	positions := map[string]position{"": {dir: dir, previous: dir}}
	for _, command := range shell.Trace(script) {
		here, known := positions[command.Subshell]
		for outer := command.Subshell; !known; here, known = positions[outer] {
			outer = outer[:strings.LastIndexByte(outer, '/')]
		}
		step := Step{command, here.dir}
		if step.Moves() {
			here = here.after(command, home)
			step.Dir, positions[command.Subshell] = here.dir, here
		} else if at := slices.Index(command.Args, "-C"); at >= 0 && at+1 < len(command.Args) && (command.Program == "git" || command.Program == "make") {
			step.Dir = project.Join(here.dir, command.Args[at+1], home)
		}
		steps = append(steps, step)
	}
	return steps
}
