package edits

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/ledger/pack"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/text/phrase"
	"vaultsync/vault"
)

// A Vault is our notes as they are at one moment, those that other machines write included. Its methods may run
// concurrently, but for TakeIn.
type Vault struct {
	index   *publish.Index
	history *history.History
	config  *config.Config
	files   map[string]*file // by the note's id
}

// A file is a note that you may write in.
type file struct {
	ledger.Note
	onDisk ledger.Stamp
}

func (f *file) isUntouched() bool { return f.Untouched && f.Ours && !f.Pending && f.onDisk == f.Stamp }

// stamp changes whenever the file does, or what we know of it.
func (f *file) stamp() uint64 {
	var w pack.Writer
	w.Int(f.onDisk.Size)
	w.Int(f.onDisk.Modified)
	w.Int(f.Stamp.Modified)
	w.Hash(f.InputHash)
	w.Flags(f.Ours, f.Pending)
	return xxhash.Sum64(w)
}

// Open finds the notes of a history. With a nil index there are none.
func Open(x *publish.Index, h *history.History, c *config.Config) *Vault {
	if x == nil {
		return &Vault{history: h, config: c}
	}
	v := &Vault{x, h, c, make(map[string]*file, len(x.OnDisk))}
	for id, now := range x.OnDisk {
		if n := x.Notes[id]; n != nil && strings.HasSuffix(n.Path, ".md") && !noteid.IsYours(id) {
			v.files[id] = &file{*n, now}
		}
	}
	look := func(id, path string) {
		if now, err := x.Stamp(path); err == nil {
			v.files[id] = &file{ledger.Note{ID: id, Path: path}, now}
		}
	}
	for _, s := range h.Sessions {
		if id := noteid.Session + s.ID(); x.Notes[id] == nil && filepath.IsLocal(s.OwnerNote) {
			look(id, s.OwnerNote)
		}
	}
	months := map[calendar.Day]bool{}
	days, today := slices.Collect(maps.Keys(h.ByDay)), calendar.Of(c.System.Now().In(h.Zone))
	for day := (today.Month().First - 1).Month().First; day <= today; day++ { // You may have started a log for a day without sessions.
		days = append(days, day)
	}
	for _, day := range days {
		if id := noteid.OfDay(day); x.Notes[id] == nil {
			look(id, c.Layout.Path(x.Folder, layout.Daily, layout.Values{Date: day.Time()}))
		}
		months[day.Month().First] = true
	}
	for month := range months {
		for client := range c.Clients {
			if id := noteid.OfClient(client, month); x.Notes[id] == nil {
				look(id, c.Layout.Path(x.Folder, layout.Client, layout.Values{Date: month.Time(), Client: client}))
			}
		}
	}
	return v
}

// Path returns where the note with that id is on this machine, or "".
func (v *Vault) Path(id string) string {
	if f := v.files[id]; f != nil {
		return v.index.Absolute(f.Path)
	}
	return ""
}

// Stamp changes whenever a note does, or what we know of it.
func (v *Vault) Stamp(id string) uint64 {
	if f := v.files[id]; f != nil {
		return f.stamp()
	}
	return 0
}

// A SharedNote is one of ours that is about no single session.
type SharedNote struct {
	ID      string
	Project *history.Project // nil but for a project's note
	Day     calendar.Day     // a log's own, else that of the note's last change
}

// SharedNotes returns the daily logs, reviews, dashboard and the notes of the history's projects.
func (v *Vault) SharedNotes() (all []SharedNote) {
	projects := map[string]*history.Project{}
	for _, p := range v.history.Projects {
		projects[noteid.Project+p.Key] = p
	}
	for id, f := range v.files {
		if day, isLog := noteid.DayOf(id); isLog {
			all = append(all, SharedNote{ID: id, Day: day})
		} else if f.Ours && (projects[id] != nil || phrase.HasPrefix(id, noteid.Week, noteid.Month, noteid.Dashboard)) {
			all = append(all, SharedNote{id, projects[id], calendar.At(f.onDisk.Modified/1e6, v.history.Zone)})
		}
	}
	return all
}

// Remarks returns the lines that we did not write in a note, outside its entries, plain and redacted. Of a
// session's note on another machine that is all of it. Tables and other tools' entries are left out, since they may
// tell of a project that is excluded. A note that cannot be read has none.
func (v *Vault) Remarks(id string) (remarks []string, err error) {
	f := v.files[id]
	if f == nil || f.isUntouched() {
		return nil, nil
	}
	p, err := v.page(f)
	for i, line := range p.Lines {
		likeOurs := !f.Ours && !strings.HasPrefix(id, noteid.Session) && (line.Callout != "" || line.Text == line.Heading || i == 0)
		if !line.Written && !line.InEntry && !decisionLine().MatchString(line.Text) && !likeOurs && !strings.HasPrefix(line.Text, "|") {
			remarks = append(remarks, v.config.Redactor.Text(plain(line.Text)))
		}
	}
	return remarks, err
}

// IsForeign reports whether there is a note with that id which this machine has no record of writing.
func (v *Vault) IsForeign(id string) bool { return v.files[id] != nil && !v.files[id].Ours }

// A page is a note that was read.
type page struct {
	vault.Edits
	record     vault.Record
	unreadable error
	isOnRecord bool // the record is of our last write to the note, so what differs from it is yours
}

// figures are the properties and labels that tell which version of ours a note descends from.
var figures = []string{"claude_sessions", "claude_active_minutes", "claude_tokens", "claude_cost", "claude_files", "claude_commits",
	"claude_saved_low", "claude_saved_high", "Sessions", "Tokens", "Input", "In all", "Spent on"}

func (v *Vault) page(f *file) (p page, err error) {
	if f.Ours {
		if p.record, err = v.index.Record(&f.Note); err != nil {
			return p, err
		}
	}
	text, unreadable := v.index.Text(f.Path)
	if unreadable == nil {
		p.Edits, unreadable = vault.ReadEdits(text, figures, p.record)
	}
	p.unreadable = unreadable
	return p, nil
}
