package skills

import (
	"slices"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/recur"
	"vaultsync/internal/text/shell"
)

// normaliser turns steps into actions, and parses a repeated command only once.
type normaliser struct {
	commands map[string][]shell.Command
	known    map[recur.Step][]recur.Action
	wrapped  map[string]set // by wrapper, the programs that it was seen to run
}

func newNormaliser(sessions []Session) normaliser {
	n := normaliser{map[string][]shell.Command{}, map[recur.Step][]recur.Action{}, map[string]set{}}
	for _, session := range sessions {
		for _, step := range session.Steps {
			if _, ok := n.commands[step.Command]; ok {
				continue
			}
			n.commands[step.Command] = shell.Parse(step.Command)
			for _, c := range n.commands[step.Command] {
				if n.wrapped[c.Prefix] == nil {
					n.wrapped[c.Prefix] = set{}
				}
				n.wrapped[c.Prefix][c.Program] = true
			}
		}
	}
	return n
}

// unwrap sees through a program that ran other programs elsewhere in the history: "rtk git add"
// and "rtk go test" show what "rtk ls" is. One such program might be a subcommand's namesake, so
// it takes two, unless what follows only looks around.
func (n normaliser) unwrap(c shell.Command) shell.Command {
	if seen := len(n.wrapped[c.Program]); seen > 0 {
		if inner := c.WithoutProgram(); seen > 1 || recur.IsReadOnly(inner.Program) {
			return inner
		}
	}
	return c
}

// actions returns what a step of the sessions does. The result is shared and must not be changed.
func (n normaliser) actions(step recur.Step) []recur.Action {
	step.At, step.Request, step.Purpose, step.Output = 0, "", "", ""
	actions, ok := n.known[step]
	if ok {
		return actions
	}
	switch {
	case step.Kind == event.UseMCP:
		actions = []recur.Action{recur.MCPAction(step)}
	case step.Command != "":
		for _, c := range n.commands[step.Command] {
			actions = append(actions, recur.CommandAction(n.unwrap(c)))
		}
	case step.Path != "" && step.Kind == event.EditFile:
		actions = []recur.Action{recur.EditAction(step.Path)}
	}
	actions = slices.DeleteFunc(actions, func(a recur.Action) bool { return a.Weight == recur.Ignored })
	for i, a := range actions {
		actions[i].Leads = !slices.ContainsFunc(actions, func(b recur.Action) bool { return b.Weight >= a.Weight && b.Head() != a.Head() })
	}
	n.known[step] = actions
	return actions
}

type set map[string]bool
