package history

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger/pack"
)

// Sums are each day's figures for each project, agent, machine and model. Each is listed under its first session.
type Sums map[*Session][]storedSum

type storedSum struct {
	day     calendar.Day
	model   string
	figures pack.Reader // left packed, to save memory
}

// From returns the scope with its figures taken from sums. It must hold whole projects, and be grouped by
// nothing that tells one project's sessions apart but their day, agent, machine and model.
func (s Scope) From(sums Sums) Scope {
	s.sums = sums
	return s
}

// Sums returns those of all days. It takes a day's from stored, by its date, and adds them up anew only if its sessions
// have changed, or basis, which must cover the prices. Changed holds what is to be stored, with nil for what is to go.
func (h *History) Sums(stored map[string][]byte, basis uint64) (sums Sums, changed map[string][]byte) {
	sums, changed = make(Sums, len(h.Sessions)), make(map[string][]byte, len(stored))
	for date := range stored {
		changed[date] = nil
	}
	for day := range h.ByDay {
		date, mark := day.String(), h.dayMark(day, basis)
		data, isCurrent := unsealed(stored[date], mark)
		delete(changed, date)
		if !isCurrent {
			data = h.packSums(day)
			changed[date] = append(seal(data, mark), data...)
		}
		sums.unpack(data, day, h.ByDay[day])
	}
	return sums, changed
}

// sumsVersion goes up when sums are packed or added up in another way.
const sumsVersion = 1

// dayMark changes whenever anything does that a day's sums are made from.
func (h *History) dayMark(day calendar.Day, basis uint64) uint64 {
	from, to := h.Bounds(day.Alone())
	w := make(pack.Writer, 0, 32*(1+len(h.ByDay[day])))
	w.Uint(sumsVersion)
	w.Hash(basis)
	w.Int(from)
	w.Int(to)
	for _, s := range h.ByDay[day] {
		w.Hash(s.Revision)
		w.Hash(s.projectHash)
		w.Int(s.DroppedUntil)
	}
	return xxhash.Sum64(w)
}

// seal returns what precedes a day's data. It covers the data too, so damaged sums pass for outdated ones.
func seal(data []byte, mark uint64) []byte {
	var w pack.Writer
	w.Hash(mark ^ xxhash.Sum64(data))
	return w
}

func unsealed(stored []byte, mark uint64) (data []byte, isCurrent bool) {
	const sealSize = 8
	data = stored[min(sealSize, len(stored)):]
	return data, bytes.HasPrefix(stored, seal(data, mark))
}

// packSums names no project or session: a sum gives its first session by its place among the day's.
func (h *History) packSums(day calendar.Day) []byte {
	g := grouping{h, func(o Origin) string {
		return strings.Join([]string{o.Session.Project.Name, o.Session.Agent, o.Machine, o.Model}, "\x00")
	}, map[string]*sum{}}
	for _, session := range h.ByDay[day] {
		g.addSession(session, day.Alone())
	}
	var w pack.Writer
	w.Count(len(g.sums))
	for _, key := range slices.Sorted(maps.Keys(g.sums)) {
		s := g.sums[key]
		w.Uint(uint64(slices.Index(h.ByDay[day], s.origin.Session)))
		w.String(s.origin.Model)
		w.String(string(s.pack()))
	}
	return w
}

func (sums Sums) unpack(data []byte, day calendar.Day, sessions []*Session) {
	r := pack.NewReader(data)
	for range r.Count() {
		first := sessions[r.Uint()]
		sums[first] = append(sums[first], storedSum{day, r.String(), r.Nested()})
	}
}

// counts returns the figures of sessions that simply add up.
func (s *sum) counts() [8]*int64 {
	return [...]*int64{&s.Prompts, &s.Responses, &s.ToolCalls, &s.Input, &s.Output, &s.CacheWrite, &s.CacheRead, &s.Tokens}
}

// pack encodes a sum of sessions and one model.
func (s *sum) pack() (w pack.Writer) {
	w.Flags(len(s.Unpriced) > 0, len(s.Estimated) > 0)
	w.Hash(math.Float64bits(s.nanodollars))
	for _, count := range s.counts() {
		w.Int(*count)
	}
	w.Count(len(s.sessions))
	for _, id := range s.sessions {
		w.Hash(id)
	}
	usage.PackSpans(&w, usage.Union(s.spans))
	return w
}

func (s *sum) addPacked(r pack.Reader, model string) {
	var isUnpriced, isEstimated bool
	r.Flags(&isUnpriced, &isEstimated)
	if isUnpriced {
		s.Unpriced = append(s.Unpriced, model)
	}
	if isEstimated {
		s.Estimated = append(s.Estimated, model)
	}
	s.nanodollars += math.Float64frombits(r.Hash())
	for _, count := range s.counts() {
		*count += r.Int()
	}
	for range r.Count() {
		s.addSession(r.Hash())
	}
	s.spans = append(s.spans, usage.UnpackSpans(&r)...)
}
