// Package recur holds what skills and lessons both need to tell that something has happened before: commands, errors
// and requests without what varies from one time to the next, and text that is fit to leave the machine. It is pure.
package recur

import (
	"path"
	"strings"
)

// Weight is how much an action says about a procedure.
type Weight int

const (
	// Ignored actions only look around, and are never a step.
	Ignored Weight = iota
	// Everyday actions are a step only where they always go with specific ones.
	Everyday
	// Notable actions are edits to a kind of file with a job of its own.
	Notable
	// Specific actions are what a procedure is made of.
	Specific
)

// Action is what one command, edit or MCP call does. Its tool, verb and flags
// hold only plain words, so they are safe in any output.
type Action struct {
	Tool string // the program or MCP server, or "edit"
	Verb string // subcommands, an MCP tool or a kind of file; may be empty
	// Guessed is true when verb may be a name that merely stands where a subcommand would.
	Guessed    bool
	Flags      []string // sorted, without values; a variable is "NAME=…"
	Weight     Weight
	Example    string
	Standalone bool // example is a command that can run by itself
	// Leads is true when the call holds nothing else of this weight, so that its description is of this action.
	Leads bool
	// Unrepeatable is true when the log cannot say what ran: the command was cut
	// short, or is a script in a temporary folder.
	Unrepeatable bool
}

// EditTool is the Tool of an edit.
const EditTool = "edit"

// Head returns the program with its subcommands.
func (a Action) Head() string { return strings.TrimSpace(a.Tool + " " + a.Verb) }

// MCPAction returns what an MCP call does.
func MCPAction(step Step) Action {
	server, name, _ := strings.Cut(step.Service, " ")
	if !IsPlain(server) || !IsPlain(name) {
		return Action{}
	}
	a := Action{Tool: "mcp:" + server, Verb: name, Weight: Specific, Example: step.Tool}
	if everydayMCP[strings.ToLower(server)] || everydayMCP[name] {
		a.Weight = Everyday
	}
	return a
}

// EditAction returns what an edit to a file does.
func EditAction(file string) Action {
	a := Action{Tool: EditTool, Verb: "source", Weight: Everyday, Example: file}
	slashed := strings.ReplaceAll(file, `\`, "/")
	name, ext := path.Base(slashed), strings.ToLower(path.Ext(slashed))
	switch {
	case notableFiles[name]:
		a.Verb, a.Weight = name, Notable
	case strings.Contains(slashed, ".github/workflows/"):
		a.Verb, a.Weight = "workflow", Notable
	case strings.Contains(slashed, "migrations/"), strings.Contains(slashed, "db/migrate/"):
		a.Verb, a.Weight = "migration", Notable
	case notableExtensions[ext]:
		a.Verb, a.Weight = "*"+strings.Replace(ext, ".yml", ".yaml", 1), Notable
	}
	return a
}

// IsPlain reports whether word can name a program, subcommand or flag.
func IsPlain(word string) bool {
	return word != "" && len(word) <= 64 && (IsLetter(word[0]) || isDigit(word[0])) && !strings.Contains(word, "::") &&
		!strings.ContainsFunc(word, func(r rune) bool {
			return r > 'z' || !IsLetter(byte(r)) && !isDigit(byte(r)) && !strings.ContainsRune("-_.:+", r)
		})
}

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
