package ingest

import (
	"cmp"
	"errors"
	"slices"

	"vaultsync/internal/agent"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
	"vaultsync/internal/text/redact"
	"vaultsync/sources/sessionlog"
)

// A source is a transcript to read.
type source struct {
	sessionlog.Unit
	agent  agent.Agent
	home   string // if it is not the agent's usual one
	cursor ledger.Cursor
}

func (s source) stamp() ledger.Stamp {
	return ledger.Stamp{Size: s.Size, Modified: s.Modified.UnixNano()}
}

// complete gives a record what it lacks and its unit knows.
func (s source) complete(r *sessionlog.Record) *sessionlog.Record {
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
	needsSession bool            // as in a condenser
	places       []project.Place // to be remembered, unless they are private
	end          int64           // the instant of its last line
}

// stretchSize bounds the condensed bytes held for one file, however large it is.
const stretchSize = 2 << 20

// read condenses what is new in a file and hands it on in stretches.
func read(s source, redactor *redact.Redactor, resolver *project.Resolver, yield func(stretch) bool) bool {
	reader, err := s.agent.Open(s.Unit, sessionlog.Cursor{Offset: s.cursor.Offset, Check: s.cursor.Checksum})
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
		if errors.Is(out.err, sessionlog.ErrFormat) { // It is tried again in each run.
			out.cursor.Offset, out.cursor.Checksum = s.cursor.Offset, s.cursor.Checksum
		}
		for _, c := range open {
			p := part{Chunk: ledger.NewChunk(c.session, origin, &c.marks, c.events), needsSession: c.needsSession || len(c.marks.Secrets) > 0, end: c.here.At}
			p.places = slices.DeleteFunc(c.marks.Places, func(place project.Place) bool {
				return !place.InCheckout && (place.Dir != c.marks.Dir || !c.isFirst || c.marks.Agent)
			})
			out.parts = append(out.parts, p)
			condensers.Put(c)
		}
		open, damaged = nil, reader.Damaged()
		clear(bySession)
		return yield(out)
	}
	add := func(record *sessionlog.Record) *condenser {
		s.complete(record)
		c := bySession[record.Session]
		if c == nil {
			c = newCondenser(s.agent, redactor, resolver, record.Session)
			c.isFirst = origin.To == 0
			bySession[record.Session] = c
			open = append(open, c)
		}
		c.add(record)
		return c
	}
	for reader.Next() {
		if c := add(reader.Record()); len(c.events)+100*len(c.marks.Lines) > stretchSize && !flush(false) {
			return false
		}
	}
	if s.Title != "" {
		add(&sessionlog.Record{Kind: sessionlog.Title, Text: s.Title})
	}
	return flush(true)
}
