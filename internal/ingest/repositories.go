package ingest

import (
	"maps"

	"vaultsync/internal/config"
	"vaultsync/internal/history/project"
	"vaultsync/internal/ledger"
)

// Repositories holds under one empty key what each main checkout was last seen to be, by the alias
// of its abbreviated path. What is known of one outlasts its folder.
const Repositories ledger.Facts[map[string]project.Repository] = "repositories"

// examineRepositories looks at the checkouts again when there is new work, which is when a move or
// a second clone can first show.
func examineRepositories(l *ledger.Ledger, c *config.Config, newWork bool) error {
	known, examined, err := Repositories.Get(l.Reader, "")
	if err != nil || examined && !newWork {
		return err
	}
	places, err := l.Places()
	if err != nil {
		return err
	}
	home, now, linked := c.System.Home, map[string]project.Repository{}, map[string]project.Place{}
	for dir, place := range places {
		if !examined && place.Top == place.Root { // Release 1 took a jj workspace for a project.
			if found := project.Locate(dir, home); found.Top != found.Root {
				place, linked[dir] = found, found
			}
		}
		alias := ledger.Alias(project.Abbreviate(place.Root, home))
		if _, done := now[alias]; done {
			continue
		}
		now[alias] = project.Examine(place.Root)
		if !now[alias].Exists {
			last := known[alias]
			last.Exists = false
			now[alias] = last
		}
	}
	maps.DeleteFunc(now, func(_ string, r project.Repository) bool { return r == project.Repository{} })
	if examined && maps.Equal(now, known) {
		return nil
	}
	return l.Write(func(tx *ledger.Tx) {
		Repositories.Put(tx, "", now)
		for dir, place := range linked {
			tx.DropPlace(dir)
			tx.PutPlace(dir, place)
		}
		if len(linked) > 0 {
			tx.RecountAll()
		}
	})
}
