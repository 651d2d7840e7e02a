package ingest

import (
	"vaultsync/internal/config"
	"vaultsync/internal/project"
	"vaultsync/internal/system/parallel"
	"vaultsync/internal/system/trouble"
	"vaultsync/sources/sessionlog"
)

// Starts reads the place in which each session with a transcript began, excluded or not. It
// stores nothing, and leaves it to an import to say what cannot be read.
func Starts(c *config.Config) (starts []project.Place) {
	files := list(c, new(trouble.Log)).files
	dirs := make([]string, len(files))
	parallel.Each(len(files), func(i int) {
		if files[i].Subagent {
			return
		}
		reader, err := files[i].agent.Open(files[i].Unit, sessionlog.Cursor{})
		if err != nil {
			return
		}
		defer reader.Close()
		for dirs[i] == "" && reader.Next() {
			dirs[i] = files[i].complete(reader.Record()).Dir
		}
	})
	resolver := project.NewResolver(c.ProjectRules(), project.Memory{})
	for _, dir := range dirs {
		if dir != "" {
			starts = append(starts, resolver.Locate(dir, project.Recorded{}).Abbreviated(c.System.Home))
		}
	}
	return starts
}
