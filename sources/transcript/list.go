package transcript

import (
	"path/filepath"
	"strings"

	"vaultsync/sources/internal/jsonl"
	"vaultsync/sources/sessionlog"
)

// List returns the transcripts at any depth under home's projects folder, sorted by path. It
// follows symbolic links, each target once. What it could not look at is joined in the error,
// beside the files that it did find.
func List(home string) ([]sessionlog.Unit, error) {
	files, err := jsonl.List(filepath.Join(home, "projects"), "tool-results", ".jsonl")
	units := make([]sessionlog.Unit, len(files))
	for i, file := range files {
		units[i] = UnitAt(file.Path)
		units[i].Size, units[i].Modified = file.Size, file.Modified
	}
	return units, err
}

// UnitAt returns what a transcript's path says of it.
func UnitAt(path string) sessionlog.Unit {
	slashed := filepath.ToSlash(path)
	inHome := slashed[max(0, strings.LastIndex(slashed, "/projects/")):] // The folders above may have any name.
	if before, _, found := strings.Cut(inHome, "/subagents/"); found {
		return sessionlog.Unit{Path: path, Session: filepath.Base(before), Subagent: true}
	}
	name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
	return sessionlog.Unit{Path: path, Session: name, Subagent: strings.HasPrefix(name, "agent-")}
}
