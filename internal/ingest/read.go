package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/project"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/text/redact"
)

// A source is a transcript to read.
type source struct {
	agent.Unit
	agent  agent.Agent
	cursor ledger.Cursor
}

func (s source) stamp() ledger.Stamp {
	return ledger.Stamp{Size: s.Size, Modified: s.Modified.UnixNano()}
}

// complete gives a record what it lacks and its unit knows.
func (s source) complete(r *agent.Record) *agent.Record {
	r.Session, r.Dir = cmp.Or(r.Session, s.Session), cmp.Or(r.Dir, s.Dir)
	if r.At.IsZero() {
		r.At = s.Modified
	}
	return r
}

// A stretch is what was read of a file between two cursors.
type stretch struct {
	path    string
	cursor  ledger.Cursor
	parts   []part
	bytes   int64
	damaged int
	err     error
}

// A part is one session's share of a stretch.
type part struct {
	ledger.Chunk
	rawDir, dir string
	quarters    []int64
}

// stretchSize bounds the condensed bytes held for one file, however large it is.
const stretchSize = 2 << 20

// read condenses what is new in a file and hands it on in stretches.
func read(s source, redactor *redact.Redactor, filter project.Filter, yield func(stretch) bool) bool {
	reader, err := s.agent.Open(s.Unit, agent.Cursor{Offset: s.cursor.Offset, Check: s.cursor.Checksum})
	if err != nil {
		return yield(stretch{path: s.Path, err: err})
	}
	defer reader.Close()
	origin := ledger.Origin{Agent: s.agent.Info().Name, File: s.cursor.File, To: reader.Cursor().Offset, Version: condenserVersion}
	var open []*condenser // one for each session that the file names; nearly all name one
	bySession, damaged := map[string]*condenser{}, 0
	flush := func(last bool) bool {
		at := reader.Cursor()
		origin.From, origin.To = origin.To, at.Offset
		out := stretch{path: s.Path, cursor: s.cursor, bytes: origin.To - origin.From, damaged: reader.Damaged() - damaged}
		if last {
			out.err = reader.Err()
		}
		out.cursor.Offset, out.cursor.Checksum, out.cursor.Stamp = at.Offset, at.Check, ledger.Stamp{Size: -1}
		if last && out.err == nil {
			out.cursor.Stamp = s.stamp()
		}
		if errors.Is(out.err, agent.ErrFormat) { // It is tried again, and told of, in each run.
			out.cursor.Offset, out.cursor.Checksum = s.cursor.Offset, s.cursor.Checksum
		}
		for _, c := range open {
			s.cursor.Skipped = c.withhold(filter, origin.From == 0) || s.cursor.Skipped
			out.cursor.Skipped = s.cursor.Skipped
			p := part{Chunk: ledger.NewChunk(c.session, origin, &c.marks, c.events), rawDir: c.rawDir, dir: c.marks.Dir}
			if s.agent.Info().Totals != "" { // They keep those totals from bringing back what is left out.
				p.quarters = quarters(&c.marks)
			}
			out.parts = append(out.parts, p)
			condensers.Put(c)
		}
		open, damaged = nil, reader.Damaged()
		clear(bySession)
		return yield(out)
	}
	for reader.Next() {
		record := s.complete(reader.Record())
		c := bySession[record.Session]
		if c == nil {
			c = newCondenser(redactor, record.Session)
			bySession[record.Session] = c
			open = append(open, c)
		}
		c.add(record)
		if len(c.events)+100*len(c.marks.Lines) > stretchSize && !flush(false) {
			return false
		}
	}
	return flush(true)
}

func quarters(marks *usage.Marks) (all []int64) {
	for i := range marks.Lines {
		at := marks.Lines[i].At
		if start := at - at%usage.Quarter; len(marks.Lines[i].Responses) > 0 && (len(all) == 0 || all[len(all)-1] != start) {
			all = append(all, start)
		}
	}
	return all
}

// Condensed is one transcript's events, redacted and annotated, which the ledger has no part in.
// They are still to go through Visible.
type Condensed struct {
	Events []event.Event
	Dir    string       // the first working directory, not redacted
	Next   agent.Cursor // where to go on
}

// Condense reads a transcript from a cursor. All its lines count as one session's.
func Condense(a agent.Agent, unit agent.Unit, from agent.Cursor, redactor *redact.Redactor) (Condensed, error) {
	info, err := os.Stat(unit.Path)
	if err != nil {
		return Condensed{}, err
	}
	if !info.Mode().IsRegular() {
		return Condensed{}, fmt.Errorf("%s is not a regular file", unit.Path)
	}
	reader, err := a.Open(unit, from)
	if err != nil {
		return Condensed{}, err
	}
	defer reader.Close()
	unit.Modified = info.ModTime()
	c := newCondenser(redactor, unit.Session)
	for reader.Next() {
		c.add(source{Unit: unit}.complete(reader.Record()))
		c.marks.Lines = c.marks.Lines[:0] // Nothing is counted.
	}
	events, _ := event.Decode(nil, c.events) // They were encoded just now.
	for i := range events {
		a.Annotate(&events[i])
	}
	return Condensed{events, c.rawDir, reader.Cursor()}, reader.Err()
}
