package recur

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// A Failure is a command that failed for a reason outside the code being worked on. The ledger stores it.
type Failure struct {
	// Key is the same for the same error, whatever paths, numbers and ids it names.
	Key     uint64 `json:"key"`
	Command string `json:"command"`
	Error   string `json:"error"`
	// Worked is another form of the command, which then passed. After is what ran before the same form did.
	Worked   string `json:"worked,omitempty"`
	After    string `json:"after,omitempty"`
	PassedAt int64  `json:"passed_at,omitempty"` // 0 if it was not seen to pass
}

// Remedy completes "It worked", or is empty. It claims no more than the order of events.
func (f Failure) Remedy() string {
	switch {
	case f.Worked != "":
		return "as " + Code(f.Worked)
	case f.After != "":
		return "after " + Code(f.After)
	}
	return ""
}

// Code returns text as a code span.
func Code(text string) string {
	if strings.Contains(text, "`") {
		return "`` " + strings.ReplaceAll(text, "``", "` `") + " ``"
	}
	return "`" + text + "`"
}

// FailureAt returns the failure of a step in the project at root. It reports false for a red test, a compiler's or
// linter's finding, a search that found nothing, and whatever an edit put right.
func FailureAt(steps []Step, at int, root string) (Failure, bool) {
	step := steps[at]
	if !step.Failed || step.Command == "" {
		return Failure{}, false
	}
	commands := shell.Parse(step.Command)
	line, isComplaint := errorLine(step.Output, slices.ContainsFunc(commands, checksCode))
	if line == "" || len(commands) == 0 {
		return Failure{}, false
	}
	culprit := culpritOf(commands, line)
	f := Failure{Key: xxhash.Sum64String(errorKey(line, culprit)), Command: quoted(step.Command, culprit, root),
		Error: strings.ReplaceAll(FirstLine(WithoutFolders(line, root)), "`", "'")}
	edited := f.findRetry(steps[at+1:], step.Command, culprit, root)
	return f, !edited && !foundNothing(culprit, line) && (isComplaint || f.Remedy() != "")
}

// checksCode reports whether a command builds, tests or lints, or runs a program that was written on the spot.
func checksCode(c shell.Command) bool {
	if _, runsFile := c.WithoutInterpreter(); !runsFile {
		return true
	}
	a := CommandAction(c)
	return checkers[a.Tool] || taskRunners[a.Tool] && a.Verb == "" || slices.ContainsFunc(WordsOf(a.Verb), func(word string) bool { return checkers[word] })
}

// culpritOf returns the command that the error names, or else the first that does more than look around.
func culpritOf(commands []shell.Command, line string) shell.Command {
	words := phrase.SplitWords(line, "-_.")
	for _, isIt := range []func(shell.Command) bool{
		func(c shell.Command) bool { return !onlyLooks(c) && slices.Contains(words, c.Program) },
		func(c shell.Command) bool {
			return strings.Contains(line, c.Program+":") || strings.HasSuffix(line, ": "+c.Program)
		},
		func(c shell.Command) bool { return c.Is("git", "add") && strings.Contains(line, ".gitignore") },
		func(c shell.Command) bool { return slices.Contains(c.Args, line[strings.LastIndexByte(line, ' ')+1:]) },
		shell.Command.IsCommit, // Its hooks say what they like.
		func(c shell.Command) bool { return !onlyLooks(c) },
		func(c shell.Command) bool { return c.Program != "cd" },
	} {
		if at := slices.IndexFunc(commands, isIt); at >= 0 {
			return commands[at]
		}
	}
	return commands[0]
}

func onlyLooks(c shell.Command) bool {
	verb := append(c.Operands(), "")[0]
	return readOnly[c.Program] || readOnly[c.Program+" "+verb] || verb == "ps" || verb == "logs"
}

// foundNothing reports whether a command looked for something that was not there. A pattern that the shell took for its
// own, as in --include=*.go or app/[id], is a mistake and no search.
func foundNothing(c shell.Command, line string) bool {
	if _, pattern, found := strings.Cut(line, noMatches); found {
		return onlyLooks(c) && !strings.ContainsAny(pattern, "[=") && !slices.Contains(c.Args, "-name")
	}
	// What such a command prints is mostly other files' text, so only its misuse counts.
	return onlyLooks(c) && c.Program != "cd" && c.Program != "source" && !phrase.Contains(strings.ToLower(line), "command not found",
		" option", "unexpected argument", "unrecognized", "invalid command", "not a git repository", "dubious ownership")
}

// quoted returns a call as it is shown: whole if it is short, and else c with whatever else could have failed.
func quoted(call string, c shell.Command, root string) string {
	text := strings.ReplaceAll(WithoutFolders(call, root), " 2>&1", "")
	if len(text) > MaxExample/2 || strings.Contains(text, "\n") {
		var parts []string
		for _, each := range shell.Parse(call) {
			if each.Source == c.Source || !onlyLooks(each) && !each.Substituted {
				parts = append(parts, phrase.Shorten(FirstLine(WithoutFolders(each.Source, root)), MaxExample/2))
			}
		}
		text = strings.Join(slices.Compact(parts), "; ")
	}
	return FirstLine(strings.TrimPrefix(text, "cd . && "))
}

// maxRetryGap is how many calls after a failure its success may come.
const maxRetryGap = 12

// findRetry looks for the command's next success. It reports whether files were edited and the same form then passed.
func (f *Failure) findRetry(later []Step, call string, failed shell.Command, root string) (passedAfterEdit bool) {
	var between []string
	edited := false
	for _, step := range later[:min(len(later), maxRetryGap)] {
		if step.Failed {
			continue
		}
		edited = edited || step.Kind == event.EditFile
		commands := shell.Parse(step.Command)
		at := slices.IndexFunc(commands, func(c shell.Command) bool { return isRetry(c, failed) })
		if at < 0 {
			if at = slices.IndexFunc(commands, func(c shell.Command) bool { return !onlyLooks(c) }); at >= 0 {
				between = append(between, quoted(step.Command, commands[at], root))
			}
			continue
		}
		form := quoted(step.Command, commands[at], root)
		isSame := step.Command == call || form == f.Command || commands[at].Source == failed.Source && strings.Contains(call, step.Command)
		if failed.IsCommit() { // Another message is no other form.
			isSame = isSame || slices.Equal(CommandAction(commands[at]).Flags, CommandAction(failed).Flags) && edited
		}
		if commands[at].Masked && commands[at].Source == failed.Source {
			continue // Its exit status went unseen, and nothing says that it did better.
		}
		f.PassedAt = step.At
		switch {
		case !isSame && !commands[at].Masked:
			f.Worked = form
		case isSame && len(between) == 1:
			f.After = between[0]
		}
		return edited && isSame
	}
	return false
}

// isRetry reports whether c is a form of the failed command: the same subcommand with at least half of its other
// arguments or all its operands, or another program with those.
func isRetry(c, failed shell.Command) bool {
	if c.Program != failed.Program {
		operands := failed.Operands()
		return !onlyLooks(c) && !everydayCommands[c.Program] && len(operands) > 0 && (slices.Equal(c.Operands(), operands) || slices.Equal(c.Args, failed.Args))
	}
	verb := CommandAction(failed).Verb
	rest := slices.DeleteFunc(slices.Clone(failed.Args), func(arg string) bool { return slices.Contains(strings.Fields(verb), arg) })
	return CommandAction(c).Verb == verb && (2*Shared(rest, c.Args) >= len(rest) || slices.Equal(c.Operands(), failed.Operands()))
}
