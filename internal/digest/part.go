package digest

import (
	"slices"

	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history/usage"
)

// A Part is a story between two instants, such as one day of it.
type Part struct {
	Start    int64
	Active   int64        // milliseconds
	Mix      estimate.Mix // minutes by kind of work
	Fixed    int          // failures that came to pass
	Outcomes []Point
	Changes  []Change // one for each file, in order
	Given    []string // the paths of the notes that were attached
	Notes    []Point
}

// Part returns what happened in [from, to), and whether that earns an entry: it takes a request,
// an edit or a commit.
func (s *Story) Part(spans []usage.Span, from, to int64) (Part, bool) {
	within := func(at int64) bool { return from <= at && at < to }
	spans = usage.Clip(spans, from, to)
	p := Part{Active: usage.Active(spans), Mix: s.mix(spans), Changes: s.changes(within), Given: s.given(within)}
	committed := false
	for _, point := range s.Outcomes {
		switch {
		case !within(point.At):
		case point.Kind == KindFixed:
			p.Fixed++
		default:
			p.Outcomes, committed = append(p.Outcomes, point), committed || point.Kind == KindCommit
		}
	}
	for _, point := range s.Notes {
		if within(point.At) && (point.Until == 0 || point.Until >= to) {
			p.Notes = append(p.Notes, point)
		}
	}
	request := slices.IndexFunc(s.Requests, within)
	if request >= 0 {
		p.Start = s.Requests[request]
	}
	// Work that runs on from before, as over midnight, starts with its first activity here.
	carriedOn := len(p.Changes) > 0 && p.Changes[0].At < p.Start || len(p.Outcomes) > 0 && !p.Outcomes[0].Added && p.Outcomes[0].At < p.Start
	if (request < 0 || carriedOn) && len(spans) > 0 {
		p.Start = spans[0][0]
	}
	p.Start = max(p.Start, from)
	p.Outcomes = s.withModelText(p.Outcomes, within)
	return p, request >= 0 || len(p.Changes) > 0 || committed
}

// Attended returns spans without the time from each turn that a timer or a program asked for to your next request.
func (s *Story) Attended(spans []usage.Span) (kept []usage.Span) {
	if len(s.Requests) == 0 {
		return nil
	}
	var from int64
	for i, at := range s.Unattended {
		if at >= from && (i > 0 || at > s.Requests[0]) {
			kept = append(kept, usage.Clip(spans, from, at)...)
		}
		next, _ := slices.BinarySearch(s.Requests, at+1)
		if next == len(s.Requests) {
			return kept
		}
		from = s.Requests[next]
	}
	return append(kept, usage.Clip(spans, from, Forever)...)
}

func (s *Story) mix(spans []usage.Span) estimate.Mix {
	minutes := estimate.Mix{}
	for i, effort := range s.Efforts {
		from, to := effort.At, int64(Forever)
		if i == 0 {
			from = 0
		}
		if i+1 < len(s.Efforts) {
			to = s.Efforts[i+1].At
		}
		if clipped := usage.Clip(spans, from, to); len(clipped) > 0 {
			// The extra millisecond lets a turn that took no measurable time still name its kind.
			minutes.Add(effort.Mix, float64(usage.Active(clipped)+1)/60_000)
		}
	}
	return minutes
}

func (s *Story) changes(within func(int64) bool) (files []Change) {
	index := map[string]int{}
	for _, c := range s.Changes {
		switch at, known := index[c.Path]; {
		case !within(c.At):
		case known:
			files[at].Added, files[at].Removed = files[at].Added+c.Added, files[at].Removed+c.Removed
		default:
			index[c.Path], files = len(files), append(files, c)
		}
	}
	return files
}

// DropUntil removes what happened up to an instant.
func (s *Story) DropUntil(at int64) {
	early := func(p Point) bool { return p.At <= at }
	s.Outcomes, s.Notes = slices.DeleteFunc(s.Outcomes, early), slices.DeleteFunc(s.Notes, early)
	s.Requests = slices.DeleteFunc(s.Requests, func(request int64) bool { return request <= at })
	s.Changes = slices.DeleteFunc(s.Changes, func(c Change) bool { return c.At <= at })
}

func (s *Story) given(within func(int64) bool) (paths []string) {
	for _, note := range s.Given {
		if within(note.At) && !slices.Contains(paths, note.Path) {
			paths = append(paths, note.Path)
		}
	}
	return paths
}
