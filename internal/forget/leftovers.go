package forget

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
	"vaultsync/internal/system/trouble"
	"vaultsync/vault"
)

// ClearReturned takes our text out of the notes that a purge removed and a sync has brought back.
// Mine reports whether this machine writes a note.
func ClearReturned(l *ledger.Ledger, site *publish.Site, mine func(id string) bool, log *trouble.Log) error {
	tombstones, err := site.Tombstones(l.Reader)
	if err != nil || len(tombstones) == 0 || l.DryRun {
		return err
	}
	root, charts := site.Folder, path.Join(site.Folder, "charts")
	if slices.ContainsFunc(slices.Collect(maps.Values(tombstones)), func(t publish.Tombstone) bool { return t.Outside }) {
		root = "."
	}
	files, _ := site.Walk(root)
	for _, entry := range site.List(charts) {
		files = append(files, path.Join(charts, entry.Name()))
	}
	files = slices.DeleteFunc(files, func(file string) bool { return tombstones[ledger.HashID(file)].Note == "" })
	if len(files) == 0 {
		return nil
	}
	known, err := l.Notes(site.ID)
	if err != nil {
		return err
	}
	for _, n := range known {
		files = slices.DeleteFunc(files, func(file string) bool { return n.Ours && n.Path == file })
	}
	for _, file := range files {
		t, id := tombstones[ledger.HashID(file)], site.IDOf(file)
		if path.Dir(file) == charts && mine(noteid.Chart) || ledger.HashID(id) == t.Note && mine(id) {
			clearFile(site, file, id, t.Record, log)
		}
	}
	return nil
}

// clearFile takes our text out of a file that no run writes, and keeps no backup.
func clearFile(site *publish.Site, file, id string, record []byte, log *trouble.Log) {
	old, err := site.Read(file)
	_, isLog := noteid.DayOf(id)
	if isLog && err == nil && !bytes.Contains(old, []byte("^vs-")) {
		return // Another tool has begun a log there.
	}
	var rest []byte
	if err == nil && id != "" {
		rest, err = publish.Without(old, record, notes.Retired())
	}
	if err == nil && rest != nil && bytes.Equal(rest, old) {
		return
	}
	if err == nil {
		err = site.Apply([]vault.Change{{Path: file, Old: old, New: rest}})[0]
	}
	if err == nil && rest != nil && !isLog && (strings.HasPrefix(file, site.Folder+"/") || strings.HasPrefix(file, publish.Trash+"/")) {
		file, err = moveAside(site, file)
	}
	switch {
	case err != nil:
		log.Warn("%s holds what was forgotten or redacted, and was left as it is: %v", site.Absolute(file), err)
	case rest == nil:
		site.RemoveEmptyFolders(file)
	default:
		log.Warn("text that vaultsync has no record of writing stays in %s; delete it if it is not yours", site.Absolute(file))
	}
}

// moveAside gives a note a name that tells nothing, and returns its path.
func moveAside(site *publish.Site, from string) (string, error) {
	folder := path.Join(site.Folder, "kept")
	if strings.HasPrefix(from, publish.Trash+"/") {
		folder = publish.Trash
	}
	for number := 1; ; number++ {
		to := path.Join(folder, "Kept text "+strconv.Itoa(number)+".md")
		if err := site.Move(from, to); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return from, err
		}
		site.RemoveEmptyFolders(from)
		return to, nil
	}
}

// clearTrash takes our text out of the deleted notes that hold a trace, or whose subject p touched.
func (p Job) clearTrash(r *ledger.Reader, w *publish.Writer, traces Traces) error {
	x := w.Index
	tombstones, err := x.Tombstones(r)
	if err != nil {
		return err
	}
	files, copies := x.Walk(publish.Trash)
	for _, file := range append(files, copies...) {
		id := x.IDOf(file)
		text, _ := x.Read(file) // A file that cannot be read has no id.
		if id == "" || !p.Touched(id) && len(traces.forgotten(text))+len(traces.secrets(text)) == 0 {
			continue
		}
		record, err := r.MergeRecord(x.ID, id)
		if err != nil {
			return err
		}
		for _, t := range tombstones {
			if record == nil && t.Note == ledger.HashID(id) {
				record = t.Record
			}
		}
		clearFile(x.Site, file, id, record, w.Trouble)
	}
	return nil
}

// WarnOfLeftovers names the notes of ours that still hold a trace, after a purge and once for each
// set of redaction rules.
func (t Traces) WarnOfLeftovers(l *ledger.Ledger, w *publish.Writer, purged bool) error {
	x, rules := w.Index, ledger.HashID(t.redactor.Rules())
	if last, err := l.Purge(x.ID); err != nil || l.DryRun || last.Redaction == rules && !purged {
		return err
	}
	created := map[string]bool{}
	for _, write := range w.Writes {
		created[write.Path] = write.Created
	}
	files, _ := x.Walk(".")
	deleted, copies := x.Walk(publish.Trash)
	for _, file := range slices.Concat(files, deleted, copies) {
		isRecord := machines.IsRecord(path.Base(file)) && strings.HasPrefix(file, publish.Trash+"/")
		if created[file] || !isRecord && x.IDOf(file) == "" {
			continue
		}
		text, _ := x.Read(file) // A run reports a note that it cannot read.
		isListed := slices.ContainsFunc(w.Left, func(left publish.Left) bool { return left.Path == file })
		if purged && !isListed && !slices.Contains(w.Failed, x.IDOf(file)) && len(t.forgotten(text)) > 0 {
			w.Trouble.Warn("%s still refers to what was forgotten, in text that this machine has no record of writing; edit or delete it", x.Absolute(file))
		}
		if len(t.secrets(text)) > 0 {
			w.Trouble.Warn("%s may hold a secret, in text that this machine has no record of writing; edit or delete it", t.redactor.Text(x.Absolute(file)))
		}
	}
	return l.Write(func(tx *ledger.Tx) { tx.EditPurge(x.ID, func(p *ledger.Purge) { p.Redaction = rules }) })
}
