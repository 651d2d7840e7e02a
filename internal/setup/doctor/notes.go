package doctor

import (
	"maps"
	"slices"

	"vaultsync/internal/history"
	"vaultsync/internal/notes"
	"vaultsync/internal/plan/dailynote"
	"vaultsync/internal/text/phrase"
)

func (x *exam) checkTemplates() Finding {
	t, err := notes.LoadTemplates(x.Engine.Templates)
	switch {
	case err != nil:
		return failure(err, "check its permissions")
	case len(t.Texts) == 0:
		return ok("the built-in ones")
	}
	return ok("%s in %s", phrase.List(slices.Sorted(maps.Keys(t.Texts))), x.Engine.Templates)
}

func (x *exam) checkPaths() Finding {
	if elsewhere := x.health.Elsewhere; len(elsewhere) > 0 {
		return Finding{Status: OK, Detail: phrase.Count(len(elsewhere), "note") + " elsewhere than new ones go, and kept up to date there: " + some(elsewhere),
			Remedy: "run `vaultsync relocate` to move them"}
	}
	return ok("every note is where new ones go, or where you put it")
}

func (x *exam) checkOwnNotes() Finding {
	c := x.Engine.Config
	if x.vault == nil {
		return needs("vault")
	}
	rules := c.ProjectRules()
	for _, name := range slices.Sorted(maps.Keys(c.ProjectNotes)) {
		if !slices.ContainsFunc(x.health.Known, func(s *history.Session) bool { return rules.Matches(name, s.Project.Project) }) {
			return warning("project_notes names "+name+", which is no project", "use its name as `vaultsync report project` gives it")
		}
	}
	if c.DailyNote.Heading == "" && !c.Notes.DailyNoteLink {
		return ok("your daily notes are left alone")
	}
	settings, err := dailynote.Load(x.vault.Root)
	if err != nil {
		f := failure(err, "check Obsidian's settings")
		return warning("your daily notes cannot be found: "+f.Detail, f.Remedy)
	}
	if !settings.HasAny(x.vault.FS(), x.now.In(c.Zone)) {
		return warning("you have no daily note of the past year, such as "+settings.Path(x.now.In(c.Zone)),
			"create today's in Obsidian, or check the folder and format in its settings for daily notes")
	}
	return ok("your daily notes are found")
}
