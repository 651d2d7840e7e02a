package plan

import (
	"path"
	"strings"

	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/publish"
)

// formerRecords are the files under the names that this machine had. They go once those under its
// present name hold what they did.
var formerRecords = &Kind{Prefix: noteid.Record, Fixed: true, Late: true, Targets: formerRecordTargets}

// MachineNames returns the names under which a ledger has a claim in a vault.
func MachineNames(r *ledger.Reader, v ledger.VaultID) ([]string, error) {
	ids, err := r.NoteIDs(v, noteid.Record+"*/"+machines.ClaimName)
	for i, id := range ids {
		ids[i] = path.Dir(strings.TrimPrefix(id, noteid.Record))
	}
	return ids, err
}

func formerRecordTargets(s *Scope) (targets []publish.Target, _ error) {
	group := s.Machines
	if len(group.FormerNames()) == 0 || !writesRecords(s) {
		return nil, nil
	}
	for id := range s.placed {
		if strings.HasPrefix(id, noteid.Record) && !s.Index.Has(id) {
			return nil, nil
		}
	}
	for _, name := range group.FormerNames() {
		for _, file := range append(group.Records(name), group.Path(name, machines.ClaimName)) {
			// What comes back later may be from a machine that still runs under that name.
			if id := noteid.Record + name + "/" + path.Base(file); s.Index.Notes[id] != nil || s.Purge.All {
				targets = append(targets, publish.Target{ID: id, Path: file, Source: func() publish.Source { return formerRecord{} }})
			}
		}
	}
	return targets, nil
}

type formerRecord struct{}

func (formerRecord) Render(e *publish.Edit) error {
	if _, err := machines.Read(e.Old); err == nil || !e.ChangedByOthers { // One that cannot be read may be the only copy.
		e.Text = machines.Remove(e.Old)
	}
	e.Last = true
	return nil
}
