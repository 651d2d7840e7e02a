// Package history is every session and stats-cache day that counts, from all machines, laid out
// in one time zone and priced by one table. It is pure.
package history

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/pricing"
	"vaultsync/internal/history/project"
	"vaultsync/internal/history/usage"
)

// A Source is what a history is made from.
type Source struct {
	Machine  string
	Accounts []usage.Account // this ledger's and those of machine records, so some more than once
	Deferred map[string]bool // this ledger's sessions that another machine listed first
	Cache    []CacheDay
	Omitted  []int64 // the quarter hours in which sessions that are kept out were at work here
	Projects map[string]string
	// Repository, if set, says what a checkout of this machine is. Same is History.Same of the others.
	Repository func(root string) project.Repository
	Same       map[string]map[string]string
	Home       string
	Zone       *time.Location
	Prices     *pricing.Table
}

// A CacheDay is one machine's stats-cache rows for a date, one for each Claude home.
type CacheDay struct {
	Machine string           `json:"machine"`
	Day     calendar.Day     `json:"day"`
	Rows    []usage.CacheDay `json:"rows"`
}

// A Session is the fullest account of a session that any machine has.
type Session struct {
	*usage.Account
	Local        *usage.Account // this ledger's account, if it has one
	Mine         *usage.Account // the fullest that this machine has, from its ledger or its own record
	Recorded     *usage.Account // from its own record, if Local was completed with it
	Owner        string         // the machine that writes its note
	OwnerNote    string         // the path of that note, as the owner's record gives it
	DroppedUntil int64          // up to here its events are copies that count under its parent; else 0
	Project      *Project
	Days         []calendar.Day
	Aftermath

	belonging uint64 // a hash of its project and owner
}

// A Project is the sessions of one project.
type Project struct {
	Name     string
	Key      string // stays when the name changes
	Sessions []*Session
}

// A History holds its sessions in the order of their start.
type History struct {
	Sessions []*Session
	ByID     map[string]*Session
	ByDay    map[calendar.Day][]*Session
	Projects []*Project                  // by name
	Cache    map[calendar.Day][]CacheDay // only those that stand in for missing transcripts
	Same     map[string]string           // for some of this machine's checkouts, another of the same repository
	Zone     *time.Location
	prices   *pricing.Table
}

// New lays out a history.
func New(source Source) *History {
	h := &History{ByID: make(map[string]*Session, len(source.Accounts)), ByDay: map[calendar.Day][]*Session{},
		Zone: source.Zone, prices: source.Prices}
	source.Accounts = slices.DeleteFunc(source.Accounts, func(a usage.Account) bool { return len(a.Slots) == 0 })
	h.chooseAccounts(source)
	h.chooseCache(source)
	for _, s := range h.Sessions {
		if s.CopiedUntil != 0 && h.ByID[s.Parent] != nil {
			own := *s.Account
			own.DropCopied()
			s.Account, s.DroppedUntil = &own, s.CopiedUntil
		}
	}
	h.Sessions = slices.DeleteFunc(h.Sessions, func(s *Session) bool { return len(s.Slots) == 0 })
	slices.SortFunc(h.Sessions, func(a, b *Session) int {
		return cmp.Or(cmp.Compare(a.Start(), b.Start()), strings.Compare(a.ID(), b.ID()))
	})
	for _, s := range h.Sessions {
		s.Days = s.DaysIn(h.Zone)
		for _, day := range s.Days {
			h.ByDay[day] = append(h.ByDay[day], s)
		}
	}
	h.nameProjects(source)
	return h
}

// ID returns the session's id.
func (s *Session) ID() string { return s.Session }

// Fingerprint changes whenever anything does that a note can show of the session.
func (s *Session) Fingerprint() uint64 {
	sum := s.belonging + uint64(s.DroppedUntil)
	for _, account := range []*usage.Account{s.Account, s.Local, s.Mine} {
		if account != nil {
			sum = 31*sum + account.StoryRevision
		}
	}
	return 31*sum + s.fingerprint(s.Start(), s.End())
}

func fuller(a, b *usage.Account) *usage.Account {
	if a == nil || cmp.Or(cmp.Compare(ownTokens(b), ownTokens(a)), cmp.Compare(b.Tokens().Total(), a.Tokens().Total()), cmp.Compare(b.End(), a.End())) > 0 {
		return b
	}
	return a
}

// ownTokens leaves out copied history, which makes an account of a fork no fuller.
func ownTokens(s *usage.Account) (total int64) {
	for _, slot := range s.Slots {
		if !slot.Copied {
			total += slot.Total()
		}
	}
	return total
}

// joinRecorded completes each of this ledger's accounts that has newer work than this machine's
// record, but lacks some that the record has. It returns the record's accounts of those sessions.
func joinRecorded(source Source) map[string]*usage.Account {
	listed, used := map[string]*usage.Account{}, map[string]*usage.Account{}
	for i, account := range source.Accounts {
		if account.Machine == source.Machine {
			listed[account.Session] = &source.Accounts[i]
		}
	}
	for i := range source.Accounts {
		local := &source.Accounts[i]
		recorded := listed[local.Session]
		if local.Machine != "" || recorded == nil || local.End() <= recorded.End() {
			continue
		}
		if joined, gains := usage.Join(&recorded.Tally, &local.Tally); gains {
			local.Tally, used[local.Session] = joined, recorded
			local.Revision += recorded.Revision
		}
	}
	return used
}

// chooseAccounts gives a session to the machine that defers to no other, and by name if several
// listed it before they had seen each other's records.
func (h *History) chooseAccounts(source Source) {
	ownerDefers, recorded := map[*Session]bool{}, joinRecorded(source)
	for i := range source.Accounts {
		account := &source.Accounts[i]
		id, machine, defers := account.Session, account.Machine, account.Defers
		s, known := h.ByID[id]
		if !known {
			s = new(Session)
			h.ByID[id] = s
			h.Sessions = append(h.Sessions, s)
		}
		if machine == "" {
			s.Local, machine, defers = account, source.Machine, source.Deferred[id]
			s.Recorded = recorded[id]
		}
		s.Account = fuller(s.Account, account)
		if machine == source.Machine {
			s.Mine = fuller(s.Mine, account)
		}
		if !known || defers == ownerDefers[s] && machine < s.Owner || !defers && ownerDefers[s] {
			s.Owner, s.OwnerNote, ownerDefers[s] = machine, account.Note, defers
		}
	}
}

// chooseCache keeps a row only where its machine has no response of Claude's on that date, by local or by
// UTC reckoning: the cache goes by either.
func (h *History) chooseCache(source Source) {
	h.Cache = map[calendar.Day][]CacheDay{}
	if len(source.Cache) == 0 {
		return
	}
	type key struct {
		machine string
		day     calendar.Day
	}
	covered := map[key]bool{}
	cover := func(machine string, at int64) {
		covered[key{machine, calendar.At(at, h.Zone)}], covered[key{machine, calendar.At(at, time.UTC)}] = true, true
	}
	for _, at := range source.Omitted {
		cover(source.Machine, at)
	}
	for _, s := range source.Accounts {
		for _, slot := range s.Slots {
			if slot.Responses > 0 && s.Agent == "" {
				cover(cmp.Or(s.Machine, source.Machine), slot.Start)
			}
		}
	}
	slices.SortStableFunc(source.Cache, func(a, b CacheDay) int {
		return cmp.Or(strings.Compare(a.Machine, b.Machine), cmp.Compare(b.Tokens(), a.Tokens()))
	})
	for _, row := range source.Cache {
		if k := (key{row.Machine, row.Day}); !covered[k] {
			covered[k] = true
			h.Cache[row.Day] = append(h.Cache[row.Day], row)
		}
	}
}

// Tokens returns the day's sum.
func (c CacheDay) Tokens() (total int64) {
	for _, row := range c.Rows {
		total += row.Total()
	}
	return total
}

// DaysIn returns the days of the session in a time zone.
func (s *Session) DaysIn(zone *time.Location) (days []calendar.Day) {
	add := func(day calendar.Day) {
		if !slices.Contains(days, day) {
			days = append(days, day)
		}
	}
	for _, slot := range s.Slots {
		add(calendar.At(slot.Start, zone))
	}
	for _, span := range s.Spans {
		for day, last := calendar.At(span[0], zone), calendar.At(span[1], zone); day <= last && span[1] > span[0]; day++ {
			add(day)
		}
	}
	slices.Sort(days)
	return days
}

// Days returns every day that has a session or a stats-cache row, in order.
func (h *History) Days() []calendar.Day {
	days := slices.AppendSeq(slices.Collect(maps.Keys(h.ByDay)), maps.Keys(h.Cache))
	slices.Sort(days)
	return slices.Compact(days)
}

// Bounds returns the first instant of some days and the first after them. Either end may be open.
func (h *History) Bounds(days calendar.Range) (from, to int64) {
	if days.First != calendar.Always.First {
		from = days.First.Start(h.Zone)
	}
	if days.Last == calendar.Always.Last {
		return from, math.MaxInt64
	}
	return from, (days.Last + 1).Start(h.Zone)
}

// Project returns the project of that name, or nil.
func (h *History) Project(name string) *Project {
	if at, found := slices.BinarySearchFunc(h.Projects, name, func(p *Project, name string) int { return strings.Compare(p.Name, name) }); found {
		return h.Projects[at]
	}
	return nil
}

// Days returns the project's first and last day of work.
func (p *Project) Days() calendar.Range {
	days := calendar.Range{First: calendar.Always.Last, Last: calendar.Always.First}
	for _, s := range p.Sessions {
		days = calendar.Range{First: min(days.First, s.Days[0]), Last: max(days.Last, s.Days[len(s.Days)-1])}
	}
	return days
}

// KeyOf returns the key of the project that was first worked on in that root, or has that name
// from the config.
func KeyOf(root string) string {
	return fmt.Sprintf("%08x", xxhash.Sum64String(project.Fold(root))>>32)
}
