package ingest

import (
	"maps"
	"slices"

	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
)

// examineRepositories looks at the checkouts again, for a move, a second clone or a new remote.
// It reports whether some withheld work has turned out to be included.
func (in *importer) examineRepositories() (readAgain bool, err error) {
	before, now := in.memory.Repositories, in.resolver.Repositories(slices.Collect(maps.Values(in.memory.Places)))
	if maps.Equal(now, before) {
		return false, nil
	}
	recount := false
	for key, r := range now {
		was, known := before[key]
		recount = recount || known && r.Remote != was.Remote || r.Excluded != was.Excluded || r.Included != was.Included
		readAgain = readAgain || r.Included && !was.Included && r.Remote != 0
	}
	err = in.ledger.Write(func(tx *ledger.Tx) {
		ledger.Repositories.Put(tx, "", now)
		if recount {
			tx.RecountAll()
		}
		if readAgain {
			tx.DropSkippedCursors()
		}
	})
	if err != nil || !readAgain {
		return false, err
	}
	return true, in.load()
}

// followLinks returns the remembered places, with those that have turned out to be worktrees or jj
// workspaces under their main checkout.
func followLinks(tx *ledger.Tx, places map[string]project.Place, home string) (all []project.Place) {
	for dir, place := range places {
		if found := project.Locate(dir, home); place.Top == place.Root && found.Top != found.Root {
			place = found
			tx.PutPlace(found)
		}
		all = append(all, place)
	}
	return all
}
