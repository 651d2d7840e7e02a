// Package plan says which notes should exist, where, and from what. Each [Kind] of note has a file
// here. How notes look is up to package notes, and how they are written to package publish.
package plan

import (
	"maps"
	"slices"
	"strings"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/lessons"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/internal/system/trouble"
)

// A Kind is one kind of note.
type Kind struct {
	Prefix string // of its notes' ids
	Layout string // its name in the layout, if it has one
	Shared bool   // only the machine that leads writes it
	Fixed  bool   // its files are nobody's to move or delete
	// Late says that Targets needs the stories. Other kinds are placed before any note is written,
	// so that any note can link to them.
	Late bool
	// Targets returns the notes that should exist.
	Targets func(*Scope) ([]publish.Target, error)
	// Fate, if set, says whether the subject of one of its notes is gone.
	Fate func(s *Scope, id string) fate
}

// A Stage is kinds that are written together.
type Stage []*Kind

// The stages, in their order. The claim comes first, so that no machine writes a shared note without having said so.
// Overviews sum what the daily logs end up holding.
var (
	Claim     = Stage{claim}
	Sessions  = Stage{sessionNotes, conversations}
	Logs      = Stage{workItems, dailyLogs}
	Overviews = Stage{projects, projectCharts, weeks, months, clients, dashboard, dashboardCharts, bases, skillNotes, records, dailyLinks, dailySections, projectSections}
	Former    = Stage{formerRecords}

	kinds = slices.Concat(Claim, Sessions, Logs, Overviews, Former)
)

func kindOf(id string) *Kind {
	if at := slices.IndexFunc(kinds, func(k *Kind) bool { return strings.HasPrefix(id, k.Prefix) }); at >= 0 {
		return kinds[at]
	}
	return &Kind{Shared: true} // A later release wrote it.
}

// IsShared reports whether only the machine that leads writes a note.
func IsShared(id string) bool { return kindOf(id).Shared }

// IsFixed reports whether a file is one that only vaultsync writes, such as a chart or a record.
func IsFixed(id string) bool { return kindOf(id).Fixed }

// A Selection is the notes that a run is about.
type Selection struct {
	Kinds   []*Kind
	Days    calendar.Range
	Session string                                 // if set, the only one whose notes are selected
	Only    func(x *publish.Index, id string) bool // if set, it picks the targets to write
	Renew   bool                                   // as in publish.Target
	Force   bool
}

// All selects every note.
func All() Selection { return Selection{Kinds: kinds, Days: calendar.Always} }

// Backfill selects the notes of some days, to be drawn anew.
func Backfill(days calendar.Range, force bool) Selection {
	return Selection{Kinds: kinds, Days: days, Renew: true, Force: force}
}

// OneSession selects a session's notes, to be drawn anew.
func OneSession(id string, force bool) Selection {
	return Selection{Kinds: Sessions, Days: calendar.Always, Session: id, Renew: true, Force: force}
}

// Skills selects the skill proposals.
func Skills() Selection { return Selection{Kinds: []*Kind{claim, skillNotes}, Days: calendar.Always} }

// Unrecorded selects the notes on disk that we have no record of writing.
func Unrecorded() Selection {
	return Selection{Kinds: kinds, Days: calendar.Always, Only: func(x *publish.Index, id string) bool { return x.Has(id) && !x.Notes[id].Ours }}
}

// IsAll reports whether every note is selected, and none specially.
func (s Selection) IsAll() bool { return len(s.Kinds) == len(kinds) && s.Only == nil && !s.Renew }

// Restores reports whether our text is to be restored in a log, or the note of a session or project.
func (s Selection) Restores(h *history.History, id string) bool {
	session := h.ByID[noteid.SessionOf(id)]
	switch day, isLog := noteid.DayOf(id); {
	case !s.Force:
		return false
	case s.Session != "":
		return session != nil && session.SessionID() == s.Session
	case session != nil:
		return slices.ContainsFunc(session.Days, s.Days.Holds)
	case isLog:
		return s.Days.Holds(day)
	}
	return slices.ContainsFunc(h.Projects, func(p *history.Project) bool { return noteid.Project+p.Key == id && s.Days.Overlaps(p.Days()) })
}

// A Scope is what the kinds work from in one run.
type Scope struct {
	Selection
	Config    *config.Config
	Ledger    *ledger.Reader
	Query     *query.Query
	Sums      history.Sums // of the query's history
	Lessons   *lessons.Book
	Machines  *machines.Group
	Index     *publish.Index
	Purge     ledger.Purge
	Trouble   *trouble.Log
	Today     calendar.Day
	Templates notes.Templates

	Report Report

	placed         map[string]bool
	early          map[*Kind][]publish.Target // those of the kinds that are not Late
	batch          []*history.Session         // the sessions whose turn it is
	logs           logs
	items          map[string]machines.Item // the work items whose notes this machine writes
	forgottenItems map[string]bool
	clientMonths   map[string]bool // the ids of the notes that have work; nil if that is not known
	newlyLinked    []calendar.Day
	projectNotes   map[*history.Project]string
	carried        map[string][]carriedText       // by the id of the successor's note
	listings       map[string]map[string][]string // the files in folders of session notes, by the last word of their names
}

// Moves returns the notes that are to have another id or path before any is placed.
func (s *Scope) Moves(dryRun bool) ([]publish.Move, error) {
	findProjectNotes(s)
	moves, err := successions(s)
	if err != nil || dryRun {
		return moves, err
	}
	renames, err := revealingNames(s)
	return append(moves, renames...), err
}

// Place gives a path to each note that others may link to before it is written. It follows the moves.
func (s *Scope) Place() (err error) {
	s.placed, s.early, s.listings = map[string]bool{}, map[*Kind][]publish.Target{}, map[string]map[string][]string{}
	if err := loadItems(s); err != nil {
		return err
	}
	s.linkToOthers()
	s.adoptStrayLogs()
	if err := s.UseLogs(); err != nil {
		return err
	}
	for _, kind := range kinds {
		if kind.Late {
			continue
		}
		if s.early[kind], err = s.place(kind); err != nil {
			return err
		}
	}
	s.Retirements() // Nothing is to link to those.
	linkToProjectNotes(s)
	return nil
}

// Targets returns the selected notes of a stage. Of the notes of sessions, it gives those of a batch.
func (s *Scope) Targets(stage Stage, batch []*history.Session) (all []publish.Target, _ error) {
	s.batch = batch
	for _, kind := range stage {
		if kind.Late {
			targets, err := s.place(kind)
			if err != nil {
				return nil, err
			}
			all = append(all, targets...)
		}
		all = append(all, s.early[kind]...)
	}
	return s.picked(all), nil
}

func (s *Scope) selects(kind *Kind) bool {
	return slices.Contains(s.Kinds, kind) && (!kind.Shared || s.Machines.Leads())
}

func (s *Scope) place(kind *Kind) (placed []publish.Target, err error) {
	if !s.selects(kind) {
		return nil, nil
	}
	targets, err := kind.Targets(s)
	for _, t := range targets {
		t.Fixed, t.Force, t.Purge = kind.Fixed, s.Force && t.Renew, s.Purge.Covers(t.ID)
		if s.Index.Place(t) {
			s.placed[t.ID] = true
			placed = append(placed, t)
		}
	}
	return placed, err
}

func (s *Scope) picked(targets []publish.Target) []publish.Target {
	return slices.DeleteFunc(targets, func(t publish.Target) bool { return s.Only != nil && !s.Only(s.Index, t.ID) })
}

// writes reports whether a note is to be written. A purge also reaches the notes of a kind that has
// since been turned off.
func (s *Scope) writes(enabled bool, id string) bool {
	return enabled || s.Purge.Covers(id) && s.Index.Has(id)
}

// links returns the paths of those notes, for a source to hold.
func (s *Scope) links(ids ...string) notes.Links {
	links := make(notes.Links, len(ids))
	for _, id := range ids {
		if file := s.Index.Paths[id]; file != "" {
			links[id] = file
		}
	}
	return links
}

// linkToOthers finds the notes that other machines write.
func (s *Scope) linkToOthers() {
	for _, session := range s.Query.Sessions {
		if session.Owner != s.Machines.Name {
			s.Index.LinkTo(noteid.Session+session.ID(), session.OwnerNote)
		}
	}
	for _, item := range s.Machines.OthersItems() {
		s.Index.LinkTo(item.ID, item.Path)
	}
	if s.Machines.Leads() {
		return
	}
	for _, project := range s.Query.Projects {
		s.Index.LinkTo(noteid.Project+project.Key, projectPath(s, project))
	}
	for day := range s.Query.ByDay {
		s.Index.LinkTo(noteid.OfDay(day), s.dayPath(day))
	}
}

// idsOf returns the ids of the known notes of a kind, sorted.
func (s *Scope) idsOf(prefix string) (ids []string) {
	for id := range s.Index.Notes {
		if strings.HasPrefix(id, prefix) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// activity changes only when work on the scope's days does.
func activity(s *Scope, scope history.Scope) (sum uint64) {
	from, to := s.Query.Bounds(scope.Days)
	for _, session := range scope.Sessions {
		for _, slot := range session.Slots {
			if from <= slot.Start && slot.Start < to {
				sum += uint64(slot.Total() + slot.Prompts + slot.Calls)
			}
		}
	}
	return sum
}

func sortedValues[V any](m map[string]V) (values []V) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}
