// Package upgrade does, once, what a migration of the ledger cannot do in SQL.
package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/ledger/pack"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/publish/tree"
	"vaultsync/internal/query"
	"vaultsync/internal/text/inert"
	"vaultsync/vault"
)

// due is the setting that the ledger's migration leaves.
const due = "upgrade to 3"

// Run gives the lines of edited notes their keys, and the stories of other machines their present form. It comes
// before anything is taken in, while the ledger still has the stories that the notes were written from.
func Run(l *ledger.Ledger, c *config.Config, group *machines.Group) error {
	if _, isDue, err := ledger.Settings.Get(l.Reader, due); !isDue || err != nil {
		return err
	}
	q, err := query.LoadToForget(l.Reader, c, group)
	if err != nil {
		return err
	}
	return l.Update(func(tx *ledger.Tx) error {
		vaults, _ := tx.Vaults() // The transaction keeps any error.
		for root, v := range vaults {
			if err := addKeys(tx, q, v, vault.Vault{Root: root}); err != nil {
				return err
			}
		}
		accounts, err := tx.Accounts()
		for _, a := range accounts {
			if a.Machine != "" {
				story, _ := tx.Story(&a)
				tx.PutListed(&a, machines.UpgradeStory(story))
			}
		}
		ledger.Settings.Delete(tx, due)
		return err
	})
}

// addKeys passes over a note that is just as we wrote it, since that is replaced whole.
func addKeys(tx *ledger.Tx, q *query.Query, v ledger.VaultID, files vault.Vault) error {
	known, err := tx.Notes(v)
	for id, n := range known {
		stamp, _ := tree.Tree{Vault: &files}.Stamp(n.Path)
		sessions := sessionsIn(q.History, id)
		if !n.Ours || n.Untouched && stamp == n.Stamp || len(sessions) == 0 {
			continue
		}
		data, _ := tx.MergeRecord(v, id)
		var record vault.Record
		if err := record.UnmarshalBinary(data); err != nil {
			return fmt.Errorf("%w: %w", pack.ErrDamaged, err)
		}
		var lines []vault.FormerLine
		for _, s := range sessions {
			own, err := formerLines(tx, q, s, known[noteid.Session+s.ID()])
			if err != nil {
				return err
			}
			lines = append(lines, own...)
		}
		text, _ := files.Read(n.Path)
		if note, err := vault.Parse(text); err == nil { // A template of yours may have other headings.
			record = record.WithKeys(note, lines)
		}
		data, _ = record.WithKeys(scopesOf(sessions), lines).MarshalBinary() // It cannot fail.
		tx.PutMergeRecord(v, id, data)
	}
	return err
}

// FirstRecord upgrades a note that the ledger meets for the first time, such as one that another machine wrote.
// With no record of it, only their names tell the table columns that version 2 wrote.
func FirstRecord(id string, r vault.Record) vault.Record {
	switch {
	case id == noteid.Dashboard:
		return r.WithFormerColumns("Tokens", "Sessions")
	case strings.HasPrefix(id, noteid.Client):
		return r.WithFormerColumns("Description", "API cost")
	}
	return r
}

// sessionsIn returns those that a note may have a line about.
func sessionsIn(h *history.History, id string) []*history.Session {
	return slices.DeleteFunc(slices.Clone(h.Sessions), func(s *history.Session) bool {
		return id != noteid.Session+s.ID() && id != noteid.Project+s.Project.Key && !strings.HasPrefix(id, noteid.Section+noteid.Project) &&
			!slices.ContainsFunc(s.Days, func(day calendar.Day) bool {
				return id == noteid.OfDay(day) || id == noteid.Week+day.WeekName() || id == noteid.Month+day.MonthName()
			})
	})
}

// scopesOf returns a note with every heading, entry and callout under which versions 1 and 2 put a point, for
// a note that was moved, or whose vault is not mounted.
func scopesOf(sessions []*history.Session) *vault.Note {
	text := "# Title\n\n> [!abstract] Outcome\n\n## Decisions\n\n## Next\n\n## Blocked\n\n## 5. Problem Solving\n\n## 7. Pending Tasks\n"
	for _, s := range sessions {
		used := map[string]bool{}
		for id := noteid.BlockID(s.LongID(), used); !used[id]; id = noteid.BlockID(s.LongID(), used) {
			used[id] = true
			text += "\n### 00:00\n^" + id + "\n\n## " + inert.Line(s.Project.Name) + "\n"
		}
	}
	note, _ := vault.Parse([]byte(text))
	return note
}
