package plan

import (
	"bytes"

	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
)

var bases = &Kind{Prefix: noteid.Base, Layout: layout.Base, Shared: true, Targets: baseTargets}

func baseTargets(s *Scope) (targets []publish.Target, _ error) {
	shows := map[string]bool{"Sessions": s.Config.Notes.Sessions && len(s.Query.Sessions) > 0, "Days": s.Config.Notes.Daily && hasHistory(s),
		"Work items": len(s.items)+len(s.Machines.OthersItems()) > 0}
	for _, base := range notes.Bases {
		if s.Config.Notes.Bases && shows[base.Name] {
			targets = append(targets, publish.Target{ID: noteid.Base + base.Name, Path: s.path(layout.Base, layout.Values{Title: base.Name}), Renew: s.Renew,
				Source: func() publish.Source { return baseSource{base, s.Config.TimeSaved} }})
		}
	}
	return targets, nil
}

type baseSource struct {
	notes.BaseFile
	TimeSaved bool
}

// Render leaves a Base alone once it has changed, since Obsidian keeps your changes to a view in it.
func (b baseSource) Render(e *publish.Edit) error {
	wanted, other := b.Text(), b.WithoutSaved().Text()
	if !b.TimeSaved {
		wanted, other = other, wanted
	}
	if e.Old == nil || bytes.Equal(e.Old, other) {
		e.Text = wanted
	}
	return nil
}
