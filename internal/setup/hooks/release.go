package hooks

import (
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/agent/claude"
	"vaultsync/sources/sessionlog"
)

// The releases of Claude Code that first filled in a command's session, and took a hook's arguments as a list.
const (
	sessionIDSince = "2.1.9"
	argsSince      = "2.1.139"
)

// A release is a version of Claude Code. An empty one is not known, and is taken to be recent.
type release string

// releaseInUse returns the one that wrote the latest transcript line of a Claude home.
func releaseInUse(claudeDir string) release {
	const candidates = 10 // A file's time is only a hint, since copying changes it.
	units, _ := claude.Agent{}.List(claudeDir)
	slices.SortStableFunc(units, func(a, b sessionlog.Unit) int { return b.Modified.Compare(a.Modified) })
	var latest claude.Position
	for _, unit := range units[:min(len(units), candidates)] {
		if p := claude.LastPosition(unit.Path); release(p.Release).numbers() != nil && p.At.After(latest.At) {
			latest = p
		}
	}
	return release(latest.Release)
}

func (r release) numbers() (all []int) {
	version, _, _ := strings.Cut(string(r), "-")
	for part := range strings.SplitSeq(version, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		all = append(all, n)
	}
	return all
}

func (r release) has(since release) bool {
	return r == "" || slices.Compare(r.numbers(), since.numbers()) >= 0
}
