package ingest

import (
	"path"
	"slices"
	"strings"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/turns"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
	"vaultsync/sources/sessionlog"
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

func (c *condenser) noteMove(r *sessionlog.Record, e event.Event) {
	c.here.At = e.At
	if r.Dir == c.lastDir || r.Dir == "" {
		return
	}
	place := c.here.Locate(r.Dir, checkoutOf(r))
	c.lastDir, c.branch, e.Path = r.Dir, "", c.pin(place)
	c.here.Dir, c.here.Place = place.Dir, c.here.Follow(c.here.Place, place, true)
	c.emit(e, event.Moved, "", "")
}

// noteWork notes the folders in which a call edits or commits, or else the one to which it goes to run.
func (c *condenser) noteWork(call *sessionlog.Call, e event.Event) {
	// The /session-summary skill edits a log, which is no work in the vault's repository.
	if c.tools[call.Tool] == event.EditFile && call.Path != "" && !strings.HasSuffix(call.Path, "-claude-session.md") {
		c.noteFolder(e, event.Worked, path.Dir(project.Join(c.here.Dir, call.Path, c.here.Home)), "")
	}
	if !phrase.Contains(call.Command, "commit", "jj ", "cd ", "pushd ", "-Location ", " -C ") {
		return
	}
	steps := slices.DeleteFunc(turns.Steps(call.Command, c.here.Dir, c.here.Home), func(s turns.Step) bool { return s.Moves() || s.Program == "" })
	commits := slices.DeleteFunc(slices.Clone(steps), func(s turns.Step) bool { return !s.IsCommit() })
	for _, commit := range commits {
		message := ""
		if len(commits) > 1 {
			message = c.text(strings.TrimSpace(commit.Value('m', "message")+"\n"+commit.Input), maxCommand)
		}
		c.noteFolder(e, event.Worked, commit.Dir, message)
	}
	if len(commits) == 0 && len(steps) > 0 && steps[0].Dir != c.here.Dir {
		top := c.here.Around(steps[0].Dir).Top
		if top != c.here.Place.Top && !slices.ContainsFunc(steps, func(s turns.Step) bool { return !project.Holds(top, s.Dir) }) {
			c.noteFolder(e, event.Ran, steps[0].Dir, "")
		}
	}
}

func (c *condenser) noteFolder(e event.Event, kind event.Kind, folder, text string) {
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
	c.emit(e, kind, "", text)
}

// noteMentions keeps the paths in a call's input that its event may lack, for a pattern that is still to
// come. Those in the session's own folder are left out.
func (c *condenser) noteMentions(call *sessionlog.Call, e event.Event) {
	var lines []string
	isPrivate := false
	add := func(readings []string) {
		isPrivate = isPrivate || c.here.KeepsOut() && c.here.Readings(readings)
		isOwn := project.Holds(c.here.Real(c.here.Place.Top), c.here.Real(readings[0]))
		if line := strings.Join(readings, "\t"); !c.mentioned[line] && !isOwn && strings.Count(line, "/") > 1 {
			c.mentioned[line], lines = true, append(lines, line)
		}
	}
	scan := func(text, dir string) {
		in := c.here
		in.Dir = dir
		for readings := range in.Paths(text) {
			add(readings)
		}
	}
	for _, name := range call.Inputs.Paths {
		if name != call.Path {
			add([]string{project.Join(c.here.Dir, name, c.here.Home)})
		}
	}
	base := c.here.Dir
	if len(call.Inputs.Paths) > 0 {
		base = project.Join(base, call.Inputs.Paths[0], c.here.Home)
	}
	for _, glob := range call.Inputs.Globs {
		// Inside the checkout, a search for some words must not pass for a folder of that name.
		file := project.Join(base, glob, c.here.Home)
		isOwn := c.here.Place.InCheckout && project.Holds(c.here.Place.Top, file)
		if !isOwn && strings.ContainsAny(glob, "/*") && !c.here.IsRoute([]string{file}, c.here.Dir) {
			add([]string{file})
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
