package publish

import (
	"bytes"
	"strings"

	"vaultsync/internal/ledger"
	"vaultsync/internal/text/hidden"
	"vaultsync/vault"
)

// A Tombstone lets us know our parts in a note that was taken away for what it held, should a sync
// bring it back. It holds hashes only.
type Tombstone struct {
	Note    string `json:"note"`              // the hash of its id
	Record  []byte `json:"record,omitempty"`  // none for a drawing
	Outside bool   `json:"outside,omitempty"` // it was not in our folder
}

// tombstones holds them by the vault's id and the hash of the path.
const tombstones = ledger.Facts[Tombstone](ledger.KindTombstone)

func (s *Site) tombstoneKey(file string) string { return s.ID.Key(ledger.HashID(file)) }

// Tombstones returns the vault's tombstones by the hashes of their paths.
func (s *Site) Tombstones(r *ledger.Reader) (map[string]Tombstone, error) {
	return tombstones.InVault(r, s.ID)
}

// PutTombstone leaves a tombstone at a note's path.
func (x *Index) PutTombstone(tx *ledger.Tx, id, file string) {
	record, _ := tx.MergeRecord(x.ID, id) // The transaction keeps the error.
	tombstones.Put(tx, x.tombstoneKey(file), Tombstone{ledger.HashID(id), record, !strings.HasPrefix(file, x.Folder+"/")})
}

// tombstoneRecord lets a note that starts anew know the parts of its earlier life.
func (x *Index) tombstoneRecord(n *ledger.Note) (record vault.Record, err error) {
	t, _, err := tombstones.Get(x.ledger.Reader, x.tombstoneKey(n.Path))
	if err == nil && t.Note == ledger.HashID(n.ID) {
		err = record.UnmarshalBinary(t.Record)
	}
	return record.Confirmed(), err
}

// Without returns a note without the parts that a record knows, or nil if nothing else is in it.
func Without(note, encoded []byte, empty vault.Draft) ([]byte, error) {
	var record vault.Record
	if err := record.UnmarshalBinary(encoded); err != nil {
		return note, err
	}
	empty.Purge = true
	merged, err := vault.Merge(note, empty, record.Confirmed())
	if err != nil {
		return note, err
	}
	return nilIfBlank(merged.Text), nil
}

func nilIfBlank(note []byte) []byte {
	front := hidden.FindFrontmatter(note)
	if len(bytes.TrimSpace(note[front.YAML:front.Stop]))+len(bytes.TrimSpace(note[front.Body:])) == 0 {
		return nil
	}
	return note
}

// leaveNoCopy follows a write. Undo is not to bring back a secret, or what was forgotten.
func (w *Writer) leaveNoCopy(tx *ledger.Tx, e *Edit) {
	if e.Text == nil && w.LeavesTombstones {
		w.Index.PutTombstone(tx, e.ID, e.Path)
	}
	mayHold := e.Old != nil && e.Changes() && (e.ChangedByOthers || !e.target.Fixed)
	if mayHold && w.IsPrivate != nil && w.IsPrivate(e) {
		tx.DropBackup(w.Run, e.ID)
		w.mustCompact = true
	}
}
