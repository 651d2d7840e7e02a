package skills

import (
	"fmt"
	"slices"
	"strings"

	"vaultsync/internal/recur"
	"vaultsync/internal/text/shell"
)

const scriptPath = "scripts/run.sh"

// script returns p's commands if every session ran the very same ones and each
// is fit to run elsewhere, or else nil.
func (h *corpus) script(p pattern) []string {
	if slices.ContainsFunc(p.runs, h.changesFolder) {
		return nil
	}
	var commands []string
	lastCall := -1
	for slot := range p.tokens {
		seen := h.samples(p, slot)
		command := seen[0].shareable()
		differs := func(s sample) bool {
			return !s.Standalone || s.failed || s.Unrepeatable || s.Example != seen[0].Example
		}
		if command != seen[0].Example || strings.ContainsAny(command, `$~\`) || slices.ContainsFunc(seen, differs) {
			return nil
		}
		// The stages of a pipeline share one command.
		if seen[0].call != lastCall || command != commands[len(commands)-1] {
			commands = append(commands, command)
		}
		lastCall = seen[0].call
	}
	return commands
}

// changesFolder reports whether a call during r begins with cd, which lasts into later calls.
func (h *corpus) changesFolder(r run) bool {
	events := h.events[r.session]
	calls := h.sessions[r.session].Steps[events[r.at[0]].call:events[r.at[len(r.at)-1]].call]
	return slices.ContainsFunc(calls, func(s recur.Step) bool { return strings.HasPrefix(s.Command, "cd ") })
}

// scriptText returns an executable skill's script. The commands come from
// transcripts, so it only shows them until it is told to run them.
func scriptText(c Candidate) string {
	var listing strings.Builder
	for _, command := range c.Script {
		fmt.Fprintf(&listing, "  printf '%%s\\n' %s\n", shell.Quote(command))
	}
	return fmt.Sprintf(`#!/usr/bin/env bash
# Lists the commands of %s, or with --run runs them.
set -euo pipefail

if [ "$#" -eq 0 ]; then
%s  exit 0
elif [ "$*" != --run ]; then
  echo "usage: run.sh [--run]" >&2
  exit 2
fi

%s
`, c.Name, listing.String(), strings.Join(c.Script, "\n"))
}
