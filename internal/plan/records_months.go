package plan

import (
	"slices"
	"strings"
	"time"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/publish"
	"vaultsync/internal/system/parallel"
)

// A lineSource is what a line of a record is made from: a session and the path of its note, a cached day, or hidden work.
type lineSource struct {
	Session *history.Session
	Note    string
	Cache   []usage.CacheDay
	Hidden  *usage.Tally // anonymous
}

func (l lineSource) read(s *Scope) (machines.Line, error) {
	if l.Session == nil {
		return machines.Line{Cache: l.Cache, Tally: l.Hidden}, nil
	}
	mine := l.Session.Mine
	story, err := s.Ledger.Story(mine)
	line := machines.Line{Tally: &mine.Tally, Story: story, Title: mine.Headline, Defers: l.Session.Owner != s.Machines.Name}
	if !line.Defers {
		line.Note = l.Note
	}
	return line, err
}

// recordMonths returns this machine's work by the UTC month in which it started, whatever the time zone.
func recordMonths(s *Scope) (map[string][]lineSource, error) {
	months := map[string][]lineSource{}
	add := func(day calendar.Day, line lineSource) {
		name := day.MonthName()
		months[name] = append(months[name], line)
	}
	for _, session := range s.Query.Sessions {
		if session.Mine != nil {
			add(calendar.At(session.Mine.Start(), time.UTC), lineSource{Session: session, Note: s.Index.Paths[noteid.Session+session.ID()]})
		}
	}
	for _, day := range s.Query.Over(calendar.Always).Cache {
		if day.Machine == s.Machines.Name {
			add(day.Day, lineSource{Cache: day.Rows})
		}
	}
	var hidden []*usage.Tally
	days := map[*usage.Tally]calendar.Day{}
	for _, session := range s.Query.Hidden {
		if session.Mine == nil || len(session.Spans) == 0 {
			continue
		}
		attended, err := s.Query.Attended(session)
		if err != nil {
			return nil, err
		}
		tally := new(session.Anonymous(s.Query.Resolver.Fingerprint(session.Place()), attended))
		hidden, days[tally] = append(hidden, tally), calendar.At(session.Start(), time.UTC)
	}
	slices.SortFunc(hidden, func(a, b *usage.Tally) int { return strings.Compare(a.Session, b.Session) })
	for _, tally := range hidden {
		add(days[tally], lineSource{Hidden: tally})
	}
	return months, nil
}

// lineSizes are those of a month's lines, by the hash of their source. What earlier formats stored here reads as none.
type lineSizes struct {
	ByHash map[uint64]int `json:"sizes"`
}

// recordSizes is a plain cache, by month.
const recordSizes = ledger.Facts[lineSizes](ledger.KindRecordParts)

// monthTargets returns a target for each part of a month. To divide it, it reads only the lines that changed, and keeps none,
// since all months together would take much memory.
func monthTargets(s *Scope, month string, sources []lineSource) (targets []publish.Target, _ error) {
	stored, _, err := recordSizes.Get(s.Ledger, month)
	if err != nil {
		return nil, err
	}
	current, hashes, sizes := lineSizes{make(map[uint64]int, len(sources))}, make([]uint64, len(sources)), make([]int, len(sources))
	for i, source := range sources {
		hashes[i] = publish.Hash(source)
		if sizes[i] = stored.ByHash[hashes[i]]; sizes[i] == 0 {
			line, err := source.read(s)
			if err != nil {
				return nil, err
			}
			sizes[i] = line.Size()
		}
		current.ByHash[hashes[i]] = sizes[i]
	}
	for i, count := range machines.Split(sizes) {
		part, content := sources[:count], publish.Hash(hashes[:count])
		sources, hashes = sources[count:], hashes[count:]
		targets = append(targets, recordTarget(s, machines.FileName(month, i+1), func() recordSource {
			return recordSource{Content: content, before: func(tx *ledger.Tx) { recordSizes.Put(tx, month, current) },
				lines: func() ([]machines.Line, error) {
					return parallel.Map(part, func(l lineSource) (machines.Line, error) { return l.read(s) })
				}}
		}))
	}
	return targets, nil
}
