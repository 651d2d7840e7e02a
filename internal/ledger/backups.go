package ledger

import (
	"database/sql"
	"time"

	"github.com/cespare/xxhash/v2"
)

// Backups are dropped, oldest run first, past these bounds. The latest run's always stay.
const (
	BackupAge  = 30 * 24 * time.Hour
	BackupSize = 32 << 20
)

// A Run is one run that wrote to a vault.
type Run struct {
	ID      int64
	At      time.Time
	Command string
	Notes   int
}

// A Backup is what it takes to undo one run's change to one note.
type Backup struct {
	Note, Path string
	Old        []byte // nil if the run created the file
	written    sql.NullInt64
}

func sumOf(content []byte) sql.NullInt64 {
	return sql.NullInt64{Int64: int64(xxhash.Sum64(content)), Valid: content != nil}
}

// Wrote reports whether the run left that content, nil being no file.
func (b Backup) Wrote(content []byte) bool { return b.written == sumOf(content) }

// AddRun starts a run and returns its id.
func (tx *Tx) AddRun(v VaultID, at time.Time, command string) int64 {
	return tx.insert("INSERT INTO runs (vault, at, command) VALUES (?, ?, ?)", v, at.UnixMilli(), command)
}

// AddBackup keeps what it takes to undo the change of a note from old to written, either of which
// is nil for no file. It takes the note's state and record as they stand, so call it before those
// are changed. A note that the run changes again keeps its first backup.
func (tx *Tx) AddBackup(v VaultID, run int64, n *Note, old, written []byte) {
	compressed := sql.Null[[]byte]{V: compress(old), Valid: old != nil}
	tx.exec(`INSERT INTO backups VALUES (?1, ?2, ?3, ?4, (SELECT state FROM notes WHERE vault = ?6 AND id = ?2),
		(SELECT data FROM records WHERE vault = ?6 AND id = ?2), ?5) ON CONFLICT DO UPDATE SET written = excluded.written`,
		run, n.ID, n.Path, sumOf(written), compressed, v)
	tx.exec(`UPDATE runs SET size = size + (SELECT 2 * length(path) + coalesce(length(state), 0) +
		coalesce(length(record), 0) + coalesce(length(old), 0) FROM backups WHERE run = ?1 AND note = ?2) WHERE id = ?1`, run, n.ID)
}

// TrimBackups keeps the backups within their bounds, and drops the runs that have none.
func (tx *Tx) TrimBackups(now time.Time) {
	tx.exec("DELETE FROM runs WHERE NOT EXISTS (SELECT 1 FROM backups WHERE run = id)")
	var cut int64
	const query = `SELECT coalesce(max(id), 0) FROM (SELECT id, at, sum(size) OVER (ORDER BY id DESC) AS total FROM runs)
		WHERE id < (SELECT max(id) FROM runs) AND (at < ? OR total > ?)`
	tx.fail(tx.one(query, []any{now.Add(-BackupAge).UnixMilli(), BackupSize}, &cut))
	tx.exec("DELETE FROM backups WHERE run <= ?", cut)
	tx.exec("DELETE FROM runs WHERE id <= ?", cut)
}

// Runs returns the runs that can be undone, newest first.
func (r *Reader) Runs(v VaultID) (all []Run, err error) {
	var run Run
	var at int64
	const query = "SELECT id, at, command, count(*) FROM runs JOIN backups ON run = id WHERE vault = ? GROUP BY id ORDER BY id DESC"
	err = r.each(query, []any{v}, []any{&run.ID, &at, &run.Command, &run.Notes}, func() error {
		run.At = time.UnixMilli(at)
		all = append(all, run)
		return nil
	})
	return all, err
}

// LastRun returns the id and command of the newest run that can be undone, if there is one.
func (r *Reader) LastRun(v VaultID) (run Run, err error) {
	const query = "SELECT id, command FROM runs WHERE vault = ? AND EXISTS (SELECT 1 FROM backups WHERE run = id) ORDER BY id DESC LIMIT 1"
	err = r.each(query, []any{v}, []any{&run.ID, &run.Command}, func() error { return nil })
	return run, err
}

// Backups returns a run's backups.
func (r *Reader) Backups(run int64) (all []Backup, err error) {
	var b Backup
	const query = "SELECT note, path, written, old FROM backups WHERE run = ? ORDER BY path"
	err = r.each(query, []any{run}, []any{&b.Note, &b.Path, &b.written, &b.Old}, func() (err error) {
		if b.Old != nil {
			b.Old, err = decompress(b.Old)
		}
		all = append(all, b)
		return err
	})
	return all, err
}

// DropBackup removes one note's backup.
func (tx *Tx) DropBackup(run int64, note string) {
	tx.exec("DELETE FROM backups WHERE run = ? AND note = ?", run, note)
}

// DropBackups removes every backup.
func (tx *Tx) DropBackups() { tx.exec("DELETE FROM backups; DELETE FROM runs") }

// Rewind gives a note the state and record that it had before a run, to be planned anew at that
// path, and drops the backup.
func (tx *Tx) Rewind(v VaultID, run int64, id, path string) {
	var state, record []byte
	tx.fail(tx.one("SELECT state, record FROM backups WHERE run = ? AND note = ?", []any{run, id}, &state, &record))
	tx.DropBackup(run, id)
	tx.DropNote(v, id)
	if state == nil {
		return
	}
	note, err := unpackNote(id, state)
	tx.fail(err)
	note.InputHash, note.Path = 0, path
	tx.PutNote(v, note)
	if record != nil {
		tx.PutMergeRecord(v, id, record)
	}
}
