package plan

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
)

var (
	claim   = &Kind{Prefix: noteid.Record, Fixed: true, Targets: claimTargets}
	records = &Kind{Prefix: noteid.Record, Fixed: true, Late: true, Targets: recordTargets}
)

func writesRecords(s *Scope) bool {
	return s.Config.Notes.Records || s.Purge.All && slices.ContainsFunc(append(s.Machines.FormerNames(), s.Machines.Name),
		func(name string) bool { return s.Index.IsFolder(s.Machines.Path(name)) })
}

func claimTargets(s *Scope) ([]publish.Target, error) {
	group := s.Machines
	if !writesRecords(s) && (len(group.Claims) == 1 || !group.Leads()) && len(group.Claims[group.Name].Former) == 0 {
		return nil, nil
	}
	return []publish.Target{recordTarget(s, machines.ClaimName, func() recordSource {
		next := group.NextClaim(s.Query.History, s.Query.Omissions, ownItems(s), s.newlyLinked, s.zoneName())
		return recordSource{Title: "Machine " + group.Name, Content: publish.Hash(next),
			lines: func() ([]machines.Line, error) { return []machines.Line{{Claim: &next}}, nil },
			before: func(tx *ledger.Tx) {
				group.PutClaim(tx, next)
				for _, day := range s.newlyLinked { // The ledger's own say which were only tried.
					tx.PutNote(s.Index.ID, s.Index.Notes[noteid.DailyLink+day.String()])
				}
			}}
	})}, nil
}

func recordTarget(s *Scope, name string, source func() recordSource) publish.Target {
	return publish.Target{ID: noteid.Record + s.Machines.Name + "/" + name, Path: s.Machines.Path(s.Machines.Name, name),
		Source: func() publish.Source {
			r := source()
			r.Title, r.group = cmp.Or(r.Title, "Machine record: "+s.Machines.Name+", "+strings.TrimSuffix(name, ".md")), s.Machines
			return r
		}}
}

type recordSource struct {
	Title   string
	Content uint64 // a hash of what lines reads
	lines   func() ([]machines.Line, error)
	before  func(*ledger.Tx)
	group   *machines.Group
}

func (r recordSource) Render(e *publish.Edit) error {
	// An unreadable record that we did not write may be the only copy of lost history.
	if len(e.Old) > 0 && e.ChangedByOthers {
		if _, err := machines.Read(e.Old); errors.Is(err, machines.ErrNewer) || err != nil && !e.Ours {
			return publish.Refuse(err)
		}
	}
	lines, err := r.lines()
	if err != nil {
		return err
	}
	e.Before, e.After = r.before, func(tx *ledger.Tx) { r.group.MarkRead(tx, e.Path, e.Stamp) }
	e.Text, err = machines.Write(e.Old, r.Title, lines)
	return err
}

// A recordMonth is this machine's sessions that started in a UTC month, whatever the time zone.
type recordMonth struct {
	Sessions []*history.Session
	Cache    []history.CacheDay
	Hidden   []usage.Tally // anonymous
	Links    notes.Links
}

// A division says how many of a month's lines go into each of its files, while it has that hash.
type division struct {
	Hash   uint64 `json:"basis"`
	Counts []int  `json:"counts"`
}

const divisions = ledger.Facts[division](ledger.KindRecordParts)

func recordTargets(s *Scope) (targets []publish.Target, err error) {
	if !writesRecords(s) {
		return nil, nil
	}
	months := map[string]*recordMonth{}
	month := func(day calendar.Day) *recordMonth {
		months[day.MonthName()] = cmp.Or(months[day.MonthName()], new(recordMonth))
		return months[day.MonthName()]
	}
	for _, session := range s.Query.Sessions {
		if session.Mine != nil {
			m := month(calendar.At(session.Mine.Start(), time.UTC))
			m.Sessions = append(m.Sessions, session)
		}
	}
	for _, day := range s.Query.Over(calendar.Always).Cache {
		if day.Machine == s.Machines.Name {
			month(day.Day).Cache = append(month(day.Day).Cache, day)
		}
	}
	for _, session := range s.Query.Hidden {
		if session.Mine == nil || len(session.Spans) == 0 {
			continue
		}
		attended, err := s.Query.Attended(session)
		if err != nil {
			return nil, err
		}
		m := month(calendar.At(session.Start(), time.UTC))
		m.Hidden = append(m.Hidden, session.Anonymous(s.Query.Resolver.Fingerprint(session.Place()), attended))
	}
	for _, name := range slices.Sorted(maps.Keys(months)) {
		parts, err := months[name].targets(s, name)
		if err != nil {
			return nil, err
		}
		targets = append(targets, parts...)
	}
	// A file whose content the ledger holds, and that no line goes into any more, is emptied.
	for _, file := range s.Machines.Records(s.Machines.Name) {
		empty := recordTarget(s, path.Base(file), func() recordSource { return recordSource{lines: func() ([]machines.Line, error) { return nil, nil }} })
		if slices.ContainsFunc(targets, func(t publish.Target) bool { return t.ID == empty.ID }) {
			continue
		}
		read, err := s.Machines.WasRead(s.Ledger, file)
		if err != nil {
			return nil, err
		}
		if n := s.Index.Notes[empty.ID]; read || n != nil && n.Ours {
			targets = append(targets, empty)
		}
	}
	return targets, nil
}

// targets returns a target for each part of the month. Its stories are read only if it changed, and
// are not kept, since all months together would take much memory.
func (m recordMonth) targets(s *Scope, name string) (targets []publish.Target, err error) {
	slices.SortFunc(m.Hidden, func(a, b usage.Tally) int { return strings.Compare(a.Session, b.Session) })
	m.Links = s.links(sessionIDs(m.Sessions)...)
	hash := publish.Hash(m)
	d, _, err := divisions.Get(s.Ledger, name)
	if err == nil && d.Hash != hash {
		var lines []machines.Line
		lines, err = m.lines(s, 0, len(m.Sessions)+len(m.Cache)+len(m.Hidden))
		d = division{hash, machines.Split(lines)}
	}
	next := 0
	for i, count := range d.Counts {
		from := next
		next += count
		targets = append(targets, recordTarget(s, machines.FileName(name, i+1), func() recordSource {
			return recordSource{Content: hash, before: func(tx *ledger.Tx) { divisions.Put(tx, name, d) },
				lines: func() ([]machines.Line, error) { return m.lines(s, from, from+count) }}
		}))
	}
	return targets, err
}

// lines returns some of the month's lines, of which there is one for each session, cached day and hidden session.
func (m recordMonth) lines(s *Scope, from, to int) (lines []machines.Line, err error) {
	for i := from; i < to; i++ {
		if hidden := i - len(m.Sessions) - len(m.Cache); hidden >= 0 {
			lines = append(lines, machines.Line{Tally: &m.Hidden[hidden]})
			continue
		}
		if i >= len(m.Sessions) {
			lines = append(lines, machines.Line{Cache: m.Cache[i-len(m.Sessions)].Rows})
			continue
		}
		session := m.Sessions[i]
		line := machines.Line{Tally: &session.Mine.Tally, Title: session.Mine.Headline, Defers: session.Owner != s.Machines.Name}
		if line.Story, err = s.Ledger.Story(session.Mine); err != nil {
			return nil, err
		}
		if !line.Defers {
			line.Note = m.Links[noteid.Session+session.ID()]
		}
		lines = append(lines, line)
	}
	return lines, nil
}
