package ledger

import (
	"slices"
	"strings"
)

// A Purge says what is still to be cleaned, in a vault or in the state folder, after text was taken out
// of the ledger. It is stored with that, so it outlasts a crash, a note that is being edited and a vault that
// is not mounted. It names notes by the hashes of their ids.
type Purge struct {
	All      bool     `json:"all,omitempty"`
	Notes    []string `json:"notes,omitempty"`    // those that an earlier purge could not write
	Subjects []string `json:"subjects,omitempty"` // those whose subject the forgetting touched
	Renames  []string `json:"renames,omitempty"`  // those whose names may tell too much
	// OnlyHides says that the ledger still has the work, as after an exclusion, so backups can stay.
	OnlyHides bool `json:"only_hides,omitempty"`

	// The rest stays when the purge is done.
	Count     int    `json:"count,omitempty"`     // of the purges so far
	Filter    string `json:"filter,omitempty"`    // the key of the filter that was last applied
	Redaction string `json:"redaction,omitempty"` // the hash of the rules that were last applied
}

// Purges holds the purge of each vault by its id, and that of the state folder under NoVault.
const Purges = Facts[Purge](KindPurge)

// NoVault is the id of no vault.
const NoVault VaultID = 0

// Purge returns that of a vault, or of the state folder.
func (r *Reader) Purge(v VaultID) (Purge, error) {
	p, _, err := Purges.Get(r, v.String())
	return p, err
}

// EditPurge changes that of a vault, or of the state folder.
func (tx *Tx) EditPurge(v VaultID, edit func(*Purge)) {
	if p, err := tx.Purge(v); !tx.fail(err) {
		edit(&p)
		Purges.Put(tx, v.String(), p)
	}
}

// SchedulePurge has the state folder and every vault cleaned, and drops the backups. Visit, if set, may add
// each note to its vault's purge.
func (tx *Tx) SchedulePurge(visit func(VaultID, *Purge, *Note)) {
	tx.DropBackups()
	tx.EditPurge(NoVault, func(p *Purge) { p.All, p.Count = true, p.Count+1 })
	tx.editVaultPurges(func(p *Purge) { p.All, p.OnlyHides = true, false }, visit)
}

// ScheduleRename has the notes of a session named after its current titles, in every vault.
func (tx *Tx) ScheduleRename(session string) {
	tx.editVaultPurges(func(*Purge) {}, func(_ VaultID, p *Purge, n *Note) {
		if n.Ours && strings.Contains(n.ID, ":"+session) && !slices.Contains(p.Renames, HashID(n.ID)) {
			p.Renames = append(p.Renames, HashID(n.ID))
		}
	})
}

func (tx *Tx) editVaultPurges(edit func(*Purge), visit func(VaultID, *Purge, *Note)) {
	vaults, err := tx.Vaults()
	tx.fail(err)
	for _, v := range vaults {
		tx.EditPurge(v, func(p *Purge) {
			edit(p)
			if visit == nil {
				return
			}
			notes, err := tx.Notes(v)
			tx.fail(err)
			for _, n := range notes {
				visit(v, p, n)
			}
		})
	}
}

// IsPending reports whether there is anything to purge.
func (p Purge) IsPending() bool { return p.All || len(p.Notes) > 0 }

// Covers reports whether a note may still hold something that was forgotten.
func (p Purge) Covers(id string) bool {
	return p.All || len(p.Notes) > 0 && slices.Contains(p.Notes, HashID(id))
}

// Touched reports whether the forgetting touched a note's subject.
func (p Purge) Touched(id string) bool {
	return len(p.Subjects) > 0 && slices.Contains(p.Subjects, HashID(id))
}

// MustRename reports whether a note's name may tell too much.
func (p Purge) MustRename(id string) bool {
	return len(p.Renames) > 0 && slices.Contains(p.Renames, HashID(id))
}
