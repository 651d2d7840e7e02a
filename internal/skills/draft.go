package skills

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"vaultsync/internal/recur"
	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/phrase"
)

// Draft returns c as a SKILL.md. It holds no session, project or personal
// path, and says only what the sessions show.
func (c Candidate) Draft() string {
	var properties markdown.Properties
	properties.Add("name", c.Name)
	properties.Add("description", strconv.Quote(c.Description))
	properties.Add("origin", "vaultsync")
	var d markdown.Document
	d.Add(properties.String(), "# "+c.Name)
	d.Section("Overview", fmt.Sprintf("A procedure of %s, drawn from %s in %s that took them in this order.",
		phrase.Count(len(c.Steps), "step"), phrase.Count(len(c.Sessions), "session"), phrase.Count(len(c.Projects), "project")))
	d.Section("When to Use", c.whenToUse()...)
	if c.Type == Executable {
		c.draftExecutable(&d)
	} else {
		c.draftReference(&d)
	}
	// Claude Code runs what stands in backticks after an exclamation mark.
	return strings.ReplaceAll(d.String(), "!`", "! `")
}

func (c Candidate) whenToUse() []string {
	if len(c.Requests) == 0 {
		return []string{c.Description}
	}
	var quoted []string
	for _, request := range c.Requests {
		quoted = append(quoted, `"`+request+`"`)
	}
	return []string{"Use it for requests like:", markdown.List("", quoted)}
}

func (c Candidate) draftReference(d *markdown.Document) {
	d.Section("Pattern/Procedure", "Other work may come between the steps. Angle brackets mark a value that varied, or was private.", c.numberedSteps(), c.pitfalls())
	d.Section("Examples", c.exampleBlocks()...)
	d.Section("References", c.references())
}

func (c Candidate) draftExecutable(d *markdown.Document) {
	d.Section("Prerequisites", "Bash, and the programs that these steps call:", c.numberedSteps())
	d.Section("Decision Tree",
		"- To see what would run, call `"+scriptPath+"`.\n"+
			"- If every command suits this project as it stands, call `"+scriptPath+" --run`.\n"+
			"- If one does not, run the steps by hand in the same order.")
	d.Section("Common Scenarios", "The sessions all ran these commands:", "```sh\n"+strings.Join(c.Script, "\n")+"\n```")
	d.Section("Script Reference", "`"+scriptPath+"` lies beside this file. Call it from the project's folder. Its only option is `--run`.")
	d.Section("Exit Codes", "- 0: the commands were listed, or all succeeded.\n- 2: wrong usage, if no command has run.\n- Otherwise: the code of the command that failed.")
	d.Section("Troubleshooting", "The script stops at the first failure and undoes nothing. Fix the cause, then run the remaining commands by hand.", c.pitfalls())
	d.Section("Security", "The commands run with your rights and may change remote systems. Read them before using `--run`. The script holds no credentials.")
	d.Section("Related", c.references())
}

func (c Candidate) numberedSteps() string {
	lines := make([]string, len(c.Steps))
	for i, step := range c.Steps {
		text := step.instruction()
		if i > 0 && step.Command == c.Steps[i-1].Command && strings.Contains(step.Command, "|") {
			text = fmt.Sprintf("`%s` runs in that same pipeline.", headOf(step.Text))
		}
		lines[i] = fmt.Sprintf("%d. %s", i+1, text)
	}
	return strings.Join(lines, "\n")
}

func (s CandidateStep) instruction() string {
	tool, rest, _ := strings.Cut(s.Text, " ")
	command := "`" + cmp.Or(s.Command, s.Text+" …") + "`"
	server, isMCP := strings.CutPrefix(tool, "mcp:")
	switch {
	case isMCP:
		return fmt.Sprintf("Call the `%s` tool of the MCP server `%s`.", rest, server)
	case s.Purpose != "":
		return s.Purpose + ": " + command
	case tool != recur.EditTool:
		return "Run " + command + "."
	case rest == "source" || rest == "workflow" || rest == "migration":
		return "Edit the " + rest + " files."
	}
	return "Edit `" + rest + "`."
}

func (c Candidate) pitfalls() string {
	var lines []string
	for _, step := range c.Steps {
		for _, p := range step.Pitfalls {
			line := fmt.Sprintf("`%s` failed with `%s`.", p.Call, p.Error)
			if p.Fix != "" {
				line += " It worked " + p.Fix + "."
			}
			lines = append(lines, line)
		}
		if step.Specific && step.Retries > 0 && len(step.Pitfalls) == 0 {
			lines = append(lines, fmt.Sprintf("`%s` failed before it worked in %s, so check its result.", headOf(step.Text), phrase.Count(step.Retries, "session")))
		}
	}
	return markdown.List("Errors met on the way:\n", lines)
}

func (c Candidate) exampleBlocks() []string {
	var lines []string
	for i, step := range c.Steps {
		if step.Shareable != "" && isShellStep(step.Text) && (i == 0 || step.Shareable != c.Steps[i-1].Shareable) {
			lines = append(lines, fmt.Sprintf("# step %d\n%s", i+1, step.Shareable))
		}
	}
	if len(lines) == 0 {
		return []string{"The sessions hold no shell command for these steps that is free of private details."}
	}
	return []string{"Commands from the sessions. Their names and values belong to the task at the time.", "```sh\n" + strings.Join(lines, "\n") + "\n```"}
}

func (c Candidate) references() string {
	var heads []string
	for _, head := range c.specificSteps() {
		heads = append(heads, strings.TrimPrefix(head, "mcp:"))
	}
	return "See the documentation or source of " + markdown.CodeList(heads) + "."
}

func isShellStep(text string) bool {
	return !strings.HasPrefix(text, recur.EditTool+" ") && !strings.HasPrefix(text, "mcp:")
}
