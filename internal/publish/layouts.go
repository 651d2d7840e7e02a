package publish

import (
	"maps"
	"slices"

	"vaultsync/internal/ledger"
	"vaultsync/internal/system/trouble"
)

// A Layout is the settings by which notes were given their paths. A note that no layout explains is one that you moved.
type Layout struct {
	Folder string            `json:"folder"`
	Paths  map[string]string `json:"paths,omitempty"`
}

func (l Layout) equal(other Layout) bool {
	return l.Folder == other.Folder && maps.Equal(l.Paths, other.Paths)
}

// layouts holds, by the vault's id, those that runs have had, the latest first.
const layouts = ledger.Facts[[]Layout](ledger.KindLayouts)

// Layouts returns the present layout, which has those paths, and then all that our notes may have been placed by.
func (s *Site) Layouts(r *ledger.Reader, paths map[string]string) (all []Layout, _ error) {
	stored, _, err := layouts.Get(r, s.ID.String())
	for _, l := range slices.Concat([]Layout{{s.Folder, paths}}, stored, []Layout{{s.location.Former, paths}, {s.location.Former, nil}, {s.Folder, nil}}) {
		if l.Folder != "" && !slices.ContainsFunc(all, l.equal) {
			all = append(all, l)
		}
	}
	return all, err
}

// RememberLayout stores the present layout, and says once that the paths have changed.
func (s *Site) RememberLayout(l *ledger.Ledger, paths map[string]string, log *trouble.Log) error {
	if err := s.Save(l); err != nil {
		return err
	}
	stored, _, err := layouts.Get(l.Reader, s.ID.String())
	if err != nil || len(stored) > 0 && stored[0].equal(Layout{s.Folder, paths}) {
		return err
	}
	if len(stored) > 0 && !maps.Equal(stored[0].Paths, paths) {
		log.Warn("[paths] changed, and only new notes follow it; run `vaultsync relocate` to move the others")
	}
	all, err := s.Layouts(l.Reader, paths)
	if err != nil {
		return err
	}
	return l.Write(func(tx *ledger.Tx) { layouts.Put(tx, s.ID.String(), all) })
}
