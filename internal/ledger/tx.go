package ledger

import (
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"vaultsync/internal/ledger/pack"
	"vaultsync/internal/system/parallel"
)

// A Reader reads a ledger. Outside a transaction, its methods may run concurrently.
type Reader struct {
	Path string
	db   *sql.DB
	tx   *Tx // the transaction under way, or nil

	preparing  sync.Mutex
	statements map[string]*sql.Stmt
}

// Close closes the ledger.
func (r *Reader) Close() error { return r.db.Close() }

// A Tx is a transaction. After its first failed read or write it refuses all others, because SQLite
// may have rolled it back, and a later write would then be committed alone. Its writes therefore
// return nothing: [Ledger.Update] returns that first error.
type Tx struct {
	*Reader
	ledger *Ledger
	err    error
}

// Update runs change in a transaction. A crash or an error loses all of it.
func (l *Ledger) Update(change func(*Tx) error) error {
	begin, commit, rollback := "BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"
	if l.DryRun {
		begin, commit, rollback = "SAVEPOINT t", "RELEASE t", "ROLLBACK TO t; RELEASE t"
	}
	if _, err := l.db.Exec(begin); err != nil {
		return err
	}
	tx := &Tx{Reader: l.Reader, ledger: l}
	l.tx = tx
	tx.fail(change(tx))
	tx.exec(commit)
	l.tx = nil
	if tx.err != nil {
		_, _ = l.db.Exec(rollback) // It fails if SQLite has rolled back already.
	}
	return tx.err
}

// Write is Update for a change that only writes.
func (l *Ledger) Write(change func(*Tx)) error {
	return l.Update(func(tx *Tx) error {
		change(tx)
		return nil
	})
}

// UpdateDurably is Update for a change that must also survive a loss of power.
func (l *Ledger) UpdateDurably(change func(*Tx) error) error {
	if l.DryRun {
		return l.Update(change)
	}
	if _, err := l.db.Exec("PRAGMA synchronous = full"); err != nil {
		return err
	}
	err := l.Update(change)
	_, restoreErr := l.db.Exec("PRAGMA synchronous = normal")
	return errors.Join(err, restoreErr)
}

// Snapshot runs many reads in one transaction, which spares each a file lock of its own. They must
// not write.
func (r *Reader) Snapshot(read func() error) error {
	if _, err := r.db.Exec("SAVEPOINT snapshot"); err != nil {
		return err
	}
	err := read()
	if _, releaseErr := r.db.Exec("RELEASE snapshot"); err == nil {
		return releaseErr
	}
	return err
}

// Map is parallel.Map in a Snapshot.
func Map[In, Out any](r *Reader, items []In, read func(In) (Out, error)) (results []Out, err error) {
	err = r.Snapshot(func() error {
		results, err = parallel.Map(items, read)
		return err
	})
	return results, err
}

// fail keeps the first error, and reports whether there is one.
func (tx *Tx) fail(err error) bool {
	if tx.err == nil {
		tx.err = err
	}
	return tx.err != nil
}

func (tx *Tx) exec(query string, args ...any) {
	if tx.err == nil {
		tx.err = tx.ledger.write(query, args...)
	}
}

// insert returns the new row's id, or 0 if none was added.
func (tx *Tx) insert(query string, args ...any) (id int64) {
	tx.exec(query, args...)
	tx.fail(tx.one("SELECT last_insert_rowid() * changes()", nil, &id))
	return id
}

func (l *Ledger) write(query string, args ...any) error {
	if l.BeforeWrite != nil {
		if err := l.BeforeWrite(); err != nil {
			return err
		}
	}
	statement, err := l.prepared(query)
	if err != nil {
		return err
	}
	_, err = statement.Exec(args...)
	return err
}

// prepared compiles each query once, which takes longer than most of them take to run.
func (r *Reader) prepared(query string) (*sql.Stmt, error) {
	r.preparing.Lock()
	defer r.preparing.Unlock()
	if r.statements[query] == nil {
		statement, err := r.db.Prepare(query)
		if err != nil {
			return nil, err
		}
		r.statements[query] = statement
	}
	return r.statements[query], nil
}

// each scans every row into dest and calls visit, which must not use the ledger.
func (r *Reader) each(query string, args, dest []any, visit func() error) error {
	if r.tx == nil {
		return r.scan(query, args, dest, visit)
	}
	if r.tx.err == nil {
		r.tx.err = r.scan(query, args, dest, visit)
	}
	return r.tx.err
}

// one scans a query's only row into dest, and leaves dest alone if there is none.
func (r *Reader) one(query string, args []any, dest ...any) error {
	return r.each(query, args, dest, func() error { return nil })
}

func (r *Reader) scan(query string, args, dest []any, visit func() error) error {
	statement, err := r.prepared(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return fmt.Errorf("%w: %w", pack.ErrDamaged, err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
