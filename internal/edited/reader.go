// Package edited tells what a session achieved, decided and left open as you left it in the vault:
// with your rewordings and additions, and without what you deleted or ticked. It only reads, and
// needs neither a sync first nor a vault.
package edited

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
	"vaultsync/internal/ledger/pack"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/internal/system/parallel"
	"vaultsync/internal/system/trouble"
	"vaultsync/internal/text/redact"
	"vaultsync/vault"
)

// A Reader reads our notes as they are at one moment. Its methods may run concurrently.
type Reader struct {
	query    *query.Query
	ledger   *ledger.Reader
	site     *publish.Site
	redactor *redact.Redactor
	files    map[string]*file // those on disk, by the note's id

	mutex sync.Mutex // guards log
	log   *trouble.Log
}

// A file is a note that you may write in.
type file struct {
	ledger.Note
	onDisk ledger.Stamp
	shared func() (page, error) // reads it once, for a note that several sessions are in
}

// A page is a note that was read.
type page struct {
	vault.Edits
	// recorded says that we know what was written to it. We do not where another machine writes it.
	recorded bool
	record   vault.Record
	note     *vault.Note // nil if it is as we wrote it
}

// NewReader finds the notes of the query's history. With a nil site there are none. A note that
// cannot be read is a warning, and counts as not edited.
func NewReader(q *query.Query, l *ledger.Reader, site *publish.Site, redactor *redact.Redactor, log *trouble.Log) (*Reader, error) {
	r := &Reader{query: q, ledger: l, site: site, redactor: redactor, log: log, files: map[string]*file{}}
	if site == nil {
		return r, nil
	}
	known, err := l.Notes(site.ID)
	if err != nil {
		return nil, err
	}
	for _, s := range q.Sessions {
		if id := noteid.Session + s.ID(); known[id] == nil && filepath.IsLocal(s.OwnerNote) {
			known[id] = &ledger.Note{ID: id, Path: s.OwnerNote}
		}
	}
	for day := range q.ByDay {
		if id := noteid.OfDay(day); known[id] == nil {
			known[id] = &ledger.Note{ID: id, Path: q.Config().Layout.Path(site.Folder, layout.Daily, layout.Values{Date: day.Time()})}
		}
	}
	r.find(known)
	return r, nil
}

// find searches the vault only if a note has moved or gone since the last sync.
func (r *Reader) find(known map[string]*ledger.Note) {
	var all []*file
	for _, n := range known {
		if strings.HasSuffix(n.Path, ".md") && !noteid.IsYours(n.ID) {
			all = append(all, &file{Note: *n})
		}
	}
	parallel.Each(len(all), func(i int) { all[i].onDisk, _ = r.site.Stamp(all[i].Path) })
	lost, taken := map[string]*file{}, map[string]bool{}
	for _, f := range all {
		f.shared = sync.OnceValues(func() (page, error) { return r.read(f) })
		if f.onDisk.Size > 0 {
			r.files[f.ID], taken[f.Path] = f, true
		} else if f.Exists && !f.Deleted {
			lost[f.ID] = f
		}
	}
	if len(lost) == 0 {
		return
	}
	paths, _ := r.site.Walk(".")
	for _, name := range paths {
		if taken[name] {
			continue
		}
		if f := lost[r.site.IDOf(name)]; f != nil && r.files[f.ID] == nil {
			f.Path, r.files[f.ID] = name, f
			f.onDisk, _ = r.site.Stamp(name)
		}
	}
}

func (r *Reader) read(f *file) (p page, err error) {
	p.recorded = f.Ours
	if p.recorded {
		data, err := r.ledger.MergeRecord(r.site.ID, f.ID)
		if err != nil {
			return p, err
		}
		if err := p.record.UnmarshalBinary(data); err != nil {
			return p, fmt.Errorf("%w: %w", pack.ErrDamaged, err)
		}
	}
	text, unreadable := r.site.Read(f.Path)
	if unreadable == nil {
		p.Edits, unreadable = p.record.Edits(text)
	}
	if unreadable != nil && !errors.Is(unreadable, fs.ErrNotExist) {
		r.warn("what you wrote in %s is left out: %v", r.site.Absolute(f.Path), unreadable)
	}
	if len(p.Lines) > 0 {
		p.note, _ = vault.Parse(text) // Edits has parsed it.
	}
	return p, nil
}

func (r *Reader) warn(format string, args ...any) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.log.Warn(format, args...)
}

// page returns the zero page for a note that is not there, or is as we wrote it.
func (r *Reader) page(id string) (page, error) {
	switch f := r.files[id]; {
	case f == nil, f.Untouched && f.Ours && !f.Pending && f.onDisk == f.Stamp:
		return page{}, nil
	case strings.HasPrefix(id, noteid.Session):
		return r.read(f)
	default:
		return f.shared()
	}
}

// Path returns where the note with that id is on this machine, or "".
func (r *Reader) Path(id string) string {
	if f := r.files[id]; f != nil {
		return r.site.Absolute(f.Path)
	}
	return ""
}

// NoteStamp changes whenever a note does, or what we know of it.
func (r *Reader) NoteStamp(id string) uint64 {
	f := r.files[id]
	if f == nil {
		return 0
	}
	var w pack.Writer
	w.Int(f.onDisk.Size)
	w.Int(f.onDisk.Modified)
	w.Int(f.Stamp.Modified)
	w.Flags(f.Ours, f.Pending)
	return xxhash.Sum64(w)
}

// Stamp changes whenever your edits to a session may have. It reads none of its own notes.
func (r *Reader) Stamp(s *history.Session) (uint64, error) {
	sum := r.NoteStamp(noteid.Session + s.ID())
	for _, day := range s.Days {
		sum = 31*sum + r.NoteStamp(noteid.OfDay(day))
	}
	// A project's note is rewritten for the work of any session, so only its edits are counted.
	p, err := r.projectPage(s)
	name := r.noteName(s)
	for _, line := range p.Lines {
		if name != "" && strings.Contains(line.Text, name) && !strings.HasPrefix(line.Text, "|") {
			sum = 31*sum + xxhash.Sum64String(line.Text)
		}
	}
	if len(p.Lines) > 0 {
		sum++
	}
	return sum, err
}

// projectPage is empty unless we write the note, since only a record tells which decisions it had.
func (r *Reader) projectPage(s *history.Session) (page, error) {
	if f := r.files[noteid.Project+s.Project.Key]; f != nil && f.Ours {
		return r.page(f.ID)
	}
	return page{}, nil
}

// noteName returns what a link to a session's note holds, or "".
func (r *Reader) noteName(s *history.Session) string {
	if f := r.files[noteid.Session+s.ID()]; f != nil {
		return strings.TrimSuffix(path.Base(f.Path), ".md")
	}
	return ""
}
