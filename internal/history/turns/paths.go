package turns

import (
	"iter"
	"slices"
	"strings"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// Paths returns the paths in a text, made absolute from dir. Text does not say where a path with spaces
// ends, so each comes in several readings, the shortest first. A plain "a/b" is left out, since prose and
// code have other uses for it.
func Paths(text, dir, home string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for at := 0; at < len(text); {
			slash := strings.IndexAny(text[at:], `/\`)
			if slash < 0 {
				return
			}
			start := at + strings.LastIndexAny(text[at:at+slash], " "+delimiters) + 1
			word := until(text[start:], " "+delimiters)
			at = start + len(word)
			word, _ = strings.CutPrefix(word, "file://")
			if isAnchored(word) && !yield(readings(text[at-len(word):], dir, home)) {
				return
			}
		}
	}
}

const delimiters = "\t\r\n\"'`()[]<>=,;|&@“”‘’"

func until(text, stops string) string {
	if end := strings.IndexAny(text, stops); end >= 0 {
		return text[:end]
	}
	return text
}

func isAnchored(word string) bool {
	return len(word) > 2 && (word[0] == '/' && word[1] != '/' && word[1] != '*' || phrase.HasPrefix(word, "../", `..\`, "./", `\\?\`) ||
		word[1:3] == `:\` || word[1:3] == ":/" || project.Expand(word, "/") != word)
}

// readings returns the paths that text may start with.
func readings(text, dir, home string) (all []string) {
	const mostWords, longest = 6, 1024
	words := strings.Split(strings.ReplaceAll(until(text[:min(len(text), longest)], "\t\r\n\"`<>;|“”"), `\ `, " "), " ")
	add := func(name string) {
		name = strings.TrimRight(name, ":?!*'),")
		if !strings.HasSuffix(name, "..") {
			name = strings.TrimSuffix(name, ".")
		}
		if file := project.Join(dir, name, home); !slices.Contains(all, file) {
			all = append(all, file)
		}
	}
	add(until(words[0], delimiters))
	for count := 1; count <= min(len(words), mostWords) && (count == 1 || !isAnchored(words[count-1])); count++ {
		add(strings.Join(words[:count], " "))
	}
	return all
}

// A Step is one command of a script, with the folder that it runs in.
type Step struct {
	shell.Command
	Dir string
}

// Steps follows a script that starts in dir from folder to folder.
func Steps(script, dir, home string) (steps []Step) {
	if strings.Contains(script, "HOME") {
		script = strings.NewReplacer("${HOME}", home, "$HOME", home).Replace(script)
	}
	for _, command := range shell.Parse(script) {
		step := Step{command, dir}
		if operands := command.Operands(); slices.Contains([]string{"cd", "pushd", "Set-Location"}, command.Program) && len(operands) > 0 {
			dir = project.Join(dir, operands[0], home)
			step.Dir = dir
		} else if at := slices.Index(command.Args, "-C"); at >= 0 && at+1 < len(command.Args) && (command.Program == "git" || command.Program == "make") {
			step.Dir = project.Join(dir, command.Args[at+1], home)
		}
		steps = append(steps, step)
	}
	return steps
}

// A Watch says whether what a session does in some directory reaches into a private project.
type Watch struct {
	*project.Resolver
	Dir   string
	Place project.Place
	At    int64
}

// Text reports whether a text has a private path.
func (w Watch) Text(text string) bool {
	for readings := range Paths(text, w.Dir, w.Home) {
		if w.HidesPath(readings, w.Place, w.At) {
			return true
		}
	}
	return false
}

// Path reports whether a path is private.
func (w Watch) Path(name string) bool {
	return name != "" && w.HidesPath([]string{project.Join(w.Dir, name, w.Home)}, w.Place, w.At)
}

// Script reports whether a script has a private path, or runs in one. A bare word counts if there is such a file.
func (w Watch) Script(script string) bool {
	for _, step := range Steps(script, w.Dir, w.Home) {
		in := w
		in.Dir = step.Dir
		isPrivate := func(arg string) bool {
			arg = arg[strings.IndexByte(arg, '=')+1:]
			isPath := strings.Contains(arg, "/") && !strings.ContainsAny(arg, "\n\x00") && !strings.Contains(arg, "://")
			return (isPath || arg != "" && w.Exists(project.Join(step.Dir, arg, w.Home))) && in.Path(arg)
		}
		if step.Dir != w.Dir && w.Path(step.Dir) || step.Program != "cd" && slices.ContainsFunc(step.Args, isPrivate) {
			return true
		}
	}
	return w.Text(script)
}

// Event reports whether what is stored of an event has a private path. A program's prompt need only name the project.
func (w Watch) Event(e *event.Event) bool {
	switch {
	case e.Kind == event.Compaction, e.Kind == event.Branch:
		return false
	case e.Kind == event.Shell:
		return w.Script(e.Text)
	case e.Kind == event.Mentioned:
		return slices.ContainsFunc(strings.Split(e.Text, "\n"), func(line string) bool { return w.HidesPath(strings.Split(line, "\t"), w.Place, w.At) })
	case e.Kind == event.Prompt && (e.Headless || e.Automatic) && w.IsNamedIn(e.Text), w.Path(e.Path), w.Text(e.Text):
		return true
	case e.Kind == event.Call && e.Path == "":
		return e.Code != "" && w.Script(e.Code)
	}
	return false
}
