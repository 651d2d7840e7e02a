package ingest

import (
	"path"
	"slices"
	"strings"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/turns"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
)

// pin notes a place as it is now, and returns its directory as it is stored.
func (c *condenser) pin(p project.Place) string {
	c.here.Notice(p)
	stored := p
	for _, dir := range stored.Paths() {
		*dir = phrase.Cap(c.redactor.Text(*dir), maxPath)
	}
	if stored != p && c.here.Hides(p, 0) { // No pattern would know it again.
		return project.Anonymous(c.here.Fingerprint(p))
	}
	if !slices.Contains(c.marks.Places, stored) {
		c.marks.Places = append(c.marks.Places, stored)
	}
	return stored.Dir
}

func (c *condenser) noteMove(r *agent.Record, e event.Event) {
	c.here.At = e.At
	if r.Dir == c.lastDir || r.Dir == "" {
		return
	}
	place := c.here.Locate(r.Dir, r.Checkout)
	c.lastDir, c.branch, e.Path = r.Dir, "", c.pin(place)
	c.here.Dir, c.here.Place = place.Dir, c.here.Follow(c.here.Place, place, true)
	c.emit(e, event.Moved, "", "")
}

// noteWork notes the folders in which a call edits or commits.
func (c *condenser) noteWork(call *agent.Call, e event.Event) {
	var folders []string
	// The /session-summary skill edits a log, which is no work in the vault's repository.
	if call.Kind == event.EditFile && call.Path != "" && !strings.HasSuffix(call.Path, "-claude-session.md") {
		folders = append(folders, path.Dir(project.Join(c.here.Dir, call.Path, c.here.Home)))
	}
	if phrase.Contains(call.Command, "commit", "jj ") {
		for _, step := range turns.Steps(call.Command, c.here.Dir, c.here.Home) {
			if step.IsCommit() {
				folders = append(folders, step.Dir)
			}
		}
	}
	for _, folder := range folders {
		place := c.here.Around(folder)
		if place.InCheckout && project.Holds(place.Top, folder) {
			place.Dir = place.Top // One pin does for all its folders.
		}
		e.Path = phrase.Cap(c.redactor.Text(folder), maxPath)
		if !project.Holds(c.here.Place.Top, folder) || place.InCheckout && place.Top != c.here.Place.Top || c.here.Place.Top == c.here.Home {
			if dir := c.pin(place); project.IsAnonymous(dir) {
				e.Path = dir
			}
		}
		c.emit(e, event.Worked, "", "")
	}
}

// noteMentions keeps the paths in a call's input that its event may lack, for a pattern that is still to
// come. Those in the session's own folder are left out.
func (c *condenser) noteMentions(call *agent.Call, e event.Event) {
	var lines []string
	isPrivate := false
	add := func(readings []string) {
		isPrivate = isPrivate || c.here.KeepsOut() && c.here.HidesPath(readings, c.here.Place, e.At)
		if line := strings.Join(readings, "\t"); !c.mentioned[line] && !project.Holds(c.here.Place.Top, readings[0]) && strings.Count(line, "/") > 1 {
			c.mentioned[line], lines = true, append(lines, line)
		}
	}
	scan := func(text, dir string) {
		for readings := range turns.Paths(text, dir, c.here.Home) {
			add(readings)
		}
	}
	for _, name := range call.Inputs.Paths {
		if name != call.Path {
			add([]string{project.Join(c.here.Dir, name, c.here.Home)})
		}
	}
	for _, text := range call.Inputs.Texts {
		scan(text, c.here.Dir)
	}
	if len(call.Command) > maxCommand {
		scan(call.Command, c.here.Dir)
	}
	if file := project.Join(c.here.Dir, call.Path, c.here.Home); !redact.IsSecretFile(file) {
		for _, edit := range call.Edits {
			scan(edit.New, path.Dir(file))
		}
	}
	if len(lines) > 0 {
		c.emit(e, event.Mentioned, "", c.text(strings.Join(lines, "\n"), maxPlan))
	}
	c.noteTouch(e, isPrivate)
}

// noteTouch keeps the verdict on a text that is not stored whole.
func (c *condenser) noteTouch(e event.Event, isPrivate bool) {
	if isPrivate {
		c.emit(e, event.Touched, c.here.Key(), "")
	}
}
