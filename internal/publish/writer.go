package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"vaultsync/internal/config"
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/parallel"
	"vaultsync/internal/system/trouble"
	"vaultsync/internal/text/markdown"
	"vaultsync/vault"
)

// A Writer carries out one run's edits. With a ledger that is a dry run, it changes no file.
type Writer struct {
	Index    *Index
	Command  string // as `undo --list` shows it
	Settings uint64 // a hash of what shapes every note
	Style    markdown.Style
	System   config.System
	Trouble  *trouble.Log
	Progress func(done, total int64)
	// FirstRecord adds what else is known of a note that the ledger has no record of writing.
	FirstRecord func(id string, r vault.Record) vault.Record
	// IsPrivate, if set, picks the edits that get no backup.
	IsPrivate        func(*Edit) bool
	LeavesTombstones bool // a note that is removed gets a tombstone

	Outcome
	Run         int64 // 0 until it has backups, unless it goes on with a relocation
	mustCompact bool
}

// An Outcome says what was done.
type Outcome struct {
	Writes   []Write
	Deferred []string // the paths of notes that someone was editing, left for the next run
	Failed   []string // the ids of all notes that could not be brought up to date
	Left     []Left
}

// A Write is a change to one file.
type Write struct {
	Path             string // relative to the vault
	Created, Removed bool
	Diff             string // in a dry run
}

// Left is text of yours that stays where a purge removed ours.
type Left struct {
	Path  string
	Lines []string
}

type job struct {
	Target
	source Source
	inputs uint64
}

// batchSize bounds the notes in memory. Each batch costs one flush of the ledger.
const batchSize = 200

// Write brings placed targets up to date.
func (w *Writer) Write(ctx context.Context, targets []Target) error {
	jobs := w.outdated(targets)
	var waiting []*Edit
	var done int64
	for batch := range slices.Chunk(jobs, batchSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		edits, err := ledger.Map(w.Index.ledger.Reader, batch, w.render)
		if err != nil {
			return err
		}
		var ready []*Edit
		for _, e := range edits {
			switch {
			case e.err != nil:
				w.Fail(e.ID, e.err)
			case w.quietIn(e) > 0:
				waiting = append(waiting, e)
			default:
				ready = append(ready, e)
			}
		}
		if err := w.commit(ready); err != nil {
			return err
		}
		done += int64(len(batch))
		if len(jobs) > batchSize {
			w.Progress(done, int64(len(jobs)))
		}
	}
	return w.commit(w.awaitQuiet(waiting))
}

// Finish keeps the backups within their bounds.
func (w *Writer) Finish() error {
	if w.Run == 0 {
		return nil
	}
	if err := w.Index.ledger.Write(func(tx *ledger.Tx) { tx.TrimBackups(w.System.Now()) }); err != nil || !w.mustCompact {
		return err
	}
	return w.Index.ledger.Compact()
}

func (w *Writer) outdated(targets []Target) []*job {
	jobs := make([]*job, len(targets))
	parallel.Each(len(targets), func(i int) {
		t := &targets[i]
		source, n := t.Source(), w.Index.Notes[t.ID]
		if source == nil || n == nil { // An earlier stage may have removed the note.
			return
		}
		inputs := (Hash(source) ^ w.Settings) | 1
		if seen, onDisk := w.Index.OnDisk[t.ID]; !onDisk || t.Renew || n.Pending || n.InputHash != inputs || seen != n.Stamp {
			jobs[i] = &job{*t, source, inputs}
		}
	})
	return slices.DeleteFunc(jobs, func(j *job) bool { return j == nil })
}

func (w *Writer) render(j *job) (*Edit, error) {
	x := w.Index
	e := &Edit{Note: *x.Notes[j.ID], target: j.Target, index: x, style: w.Style, firstRecord: w.FirstRecord, inputs: j.inputs}
	e.seen, _ = x.Stamp(e.Path)
	e.ChangedByOthers, e.ChangedInRun = e.seen != e.Stamp, x.Has(j.ID) && e.seen != x.OnDisk[j.ID]
	old, err := x.Text(e.Path)
	if missing := errors.Is(err, fs.ErrNotExist); missing && x.Has(j.ID) {
		e.err = vault.ErrChanged // It is being moved; the next run finds it.
	} else if !missing {
		e.err = err
	}
	if e.err != nil {
		return e, nil //nolint:nilerr // It concerns this note alone, and the edit carries it.
	}
	e.Old, e.Text = old, old
	err = j.source.Render(e)
	if errors.As(err, new(refusal)) {
		e.err, err = err, nil
	}
	return e, err
}

// quietPeriod is how long a note must be left alone by others before we replace it. Obsidian
// saves two seconds after the last key.
const quietPeriod = 3 * time.Second

// quietIn returns how long a note that someone else has just changed is still to be waited for.
func (w *Writer) quietIn(e *Edit) time.Duration {
	age := w.System.Now().Sub(time.Unix(0, e.seen.Modified))
	if w.Index.ledger.DryRun || e.Old == nil || !e.Changes() || !e.ChangedByOthers || age < -quietPeriod {
		return 0
	}
	return min(quietPeriod-age, quietPeriod)
}

// awaitQuiet waits once, and returns the edits whose notes were left alone meanwhile.
func (w *Writer) awaitQuiet(edits []*Edit) []*Edit {
	var longest time.Duration
	for _, e := range edits {
		longest = max(longest, w.quietIn(e))
	}
	if longest > 0 {
		w.System.Sleep(longest)
	}
	return slices.DeleteFunc(edits, func(e *Edit) bool {
		now, _ := w.Index.Stamp(e.Path)
		if now != e.seen {
			w.Fail(e.ID, vault.ErrChanged)
		}
		return now != e.seen
	})
}

// Fail reports that a note was left as it is.
func (w *Writer) Fail(id string, err error) {
	n := w.Index.Notes[id]
	w.Failed = append(w.Failed, id)
	if !n.Exists && !w.Index.Has(id) {
		delete(w.Index.Paths, id)
	}
	if errors.Is(err, vault.ErrChanged) {
		w.Deferred = append(w.Deferred, n.Path)
		return
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		remedy := "check the vault's disk; the next run tries again"
		if errors.Is(err, fs.ErrPermission) {
			remedy = "check its and its folder's permissions, and run `vaultsync doctor`"
		}
		err = fmt.Errorf("%s: %w; %s", failure.Op, failure.Err, remedy)
	}
	w.Trouble.Fail("%s was left as it is: %w", w.Index.Absolute(n.Path), err)
}

// commit carries out edits in three steps: journal what is about to be written and keep the old
// bytes, write, and journal that it was.
func (w *Writer) commit(edits []*Edit) error {
	if len(edits) == 0 {
		return nil
	}
	l := w.Index.ledger
	changing := slices.DeleteFunc(slices.Clone(edits), func(e *Edit) bool { return !e.Changes() })
	update := l.Update
	if len(changing) > 0 {
		update = l.UpdateDurably
	}
	err := update(func(tx *ledger.Tx) error {
		for _, e := range edits {
			w.journalIntent(tx, e)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !l.DryRun {
		changes := make([]vault.Change, len(changing))
		for i, e := range changing {
			changes[i] = vault.Change{Path: e.Path, Old: e.Old, New: e.Text, Append: e.Append}
		}
		for i, err := range w.Index.Apply(changes) {
			changing[i].err = err
		}
	}
	return l.Write(func(tx *ledger.Tx) {
		for _, e := range edits {
			if e.err != nil {
				w.journalFailure(tx, e)
			} else {
				w.journalSuccess(tx, e)
			}
		}
	})
}

func (w *Writer) journalIntent(tx *ledger.Tx, e *Edit) {
	id := w.Index.ID
	if e.Changes() {
		if w.Run == 0 {
			w.Run = tx.AddRun(id, w.System.Now(), w.Command)
		}
		n := e.Note
		n.Pending, n.Ours, n.InputHash = true, true, 0
		n.Exists = n.Exists && e.Text != nil // Or after a crash, our removal would pass for yours.
		tx.AddBackup(id, w.Run, &n, e.Old, e.Text)
		tx.PutNote(id, &n)
	}
	if e.record != nil {
		tx.PutMergeRecord(id, e.ID, e.record)
	}
	if e.Before != nil {
		e.Before(tx)
	}
}

// journalFailure withdraws the intent of a write that is known not to have happened, so that the
// next run need not guess, and undo has no backup of it.
func (w *Writer) journalFailure(tx *ledger.Tx, e *Edit) {
	w.Fail(e.ID, e.err)
	now, err := w.Index.Read(e.Path)
	if (err == nil || errors.Is(err, fs.ErrNotExist)) && sameFile(now, e.Old) || errors.Is(e.err, vault.ErrChanged) {
		tx.Rewind(w.Index.ID, w.Run, e.ID, e.Path)
	}
}

func (w *Writer) journalSuccess(tx *ledger.Tx, e *Edit) {
	x, n := w.Index, e.Note
	n.Stamp, n.InputHash, n.Pending, n.Exists, n.Ours = e.seen, e.inputs, false, true, true
	if e.Changes() {
		w.noteWrite(e)
		n.Stamp, _ = x.Stamp(e.Path)
	}
	if n.Stamp.Size != int64(len(e.Text)) {
		n.Stamp = ledger.Stamp{Size: -1} // Someone has been quicker; the next run looks again.
	}
	e.Stamp, n.Untouched = n.Stamp, string(e.Text) == e.drafted
	if e.After != nil {
		e.After(tx)
	}
	w.leaveNoCopy(tx, e)
	if e.Text == nil || e.Last {
		x.Drop(tx, e.ID)
		return
	}
	if len(e.merged.Left) > 0 && e.target.Purge {
		w.Left = append(w.Left, Left{e.Path, e.merged.Left})
	}
	w.warnOfTyped(e.Path, e.merged.InPlace, "stays where it is, and the figures around it go on changing")
	w.warnOfTyped(e.Path, e.merged.Moved, `had to make way for ours; look for "You wrote" just below, or after the property`)
	x.Notes[e.ID], x.OnDisk[e.ID] = &n, n.Stamp
	tx.PutNote(x.ID, &n)
}

func (w *Writer) warnOfTyped(file string, typed []string, fate string) {
	if len(typed) > 0 {
		w.Trouble.Warn("%s: what you typed into a table or figure (%.60q) %s", w.Index.Absolute(file), typed[0], fate)
	}
}

func (w *Writer) noteWrite(e *Edit) {
	write := Write{Path: e.Path, Created: e.Old == nil, Removed: e.Text == nil}
	if w.Index.ledger.DryRun {
		w.Index.dryRun[e.Path] = e.Text
		write.Diff = udiff.Unified(diffName("a/", e.Path, write.Created), diffName("b/", e.Path, write.Removed), string(e.Old), string(e.Text))
	} else if write.Removed {
		w.Index.RemoveEmptyFolders(e.Path)
	}
	w.Writes = append(w.Writes, write)
}

// diffName is in the form that patch -p1 and git apply take. The tab ends a name that holds spaces.
func diffName(side, file string, absent bool) string {
	switch {
	case absent:
		return "/dev/null"
	case strings.Contains(file, " "):
		return side + file + "\t"
	}
	return side + file
}
