package codex

import (
	"regexp"
	"strings"

	"vaultsync/sources/sessionlog"
)

var (
	// attached matches the files and the editor's or browser's context that the apps put first.
	attached   = regexp.MustCompile(`(?s)^(?:#|<[\w-]+context).*?(?m:^)## My request(?: for Codex)?:\s*`)
	heartbeat  = regexp.MustCompile(`(?s)^<heartbeat>(?:.*?<instructions>\s*(.*?)\s*</instructions>)?`)
	automation = regexp.MustCompile(`^Automation: (.*)\nAutomation ID: .*\n?(?:(?:Automation \w+|Last run): .*\n?)*\s*`)
)

func (d *decoder) prompt(text string) {
	if _, typed, found := strings.Cut(text, "# My request for Codex"); found && strings.HasPrefix(strings.TrimSpace(text), "#") {
		text = strings.TrimPrefix(typed, ":") // What is left gives the UUID.
	}
	kind := sessionlog.Prompt
	if d.Base.Sidechain {
		kind = sessionlog.Injected
	} else if d.started && d.prompted {
		kind = sessionlog.MidTurnPrompt
	}
	d.prompted, d.asked = true, append(d.asked, d.Base.At)
	r := d.Prompt(kind, strings.TrimSpace(text))
	r.Text = r.Text[len(attached.FindString(r.Text)):]
	if match := heartbeat.FindStringSubmatch(r.Text); match != nil {
		r.Text = match[1]
	} else if match := automation.FindStringSubmatch(r.Text); match != nil {
		r.Name, r.Text = match[1], r.Text[len(match[0]):]
	} else if !d.byAgent {
		return
	}
	if r.Kind != sessionlog.Injected {
		r.Kind = sessionlog.AutomaticPrompt
	}
}

// setGoal takes a /goal. The event also comes when the goal's state changes, and when the model sets
// one for itself within a turn.
func (d *decoder) setGoal(objective string) {
	if objective != d.goal && objective != "" && (!d.started || !d.prompted) {
		d.Add(sessionlog.Command, "", objective).Name = "/goal"
	}
	d.goal = objective
}

func (d *decoder) rollBack(turns int) {
	if kept := max(0, len(d.asked)-turns); kept < len(d.asked) {
		d.Rewind(d.asked[kept])
		d.asked = d.asked[:kept]
	}
}
