package timesheet

import (
	"cmp"
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
)

// A stint is the time of a session or of an entry of yours on one day.
type stint struct {
	project   string
	spans     []usage.Span
	corrected bool // your figure stands for all that the project did in this time
	hidden    bool // it takes its share, and is billed to nobody
}

// stintsOf divides a session's attended time. A duration that you gave stands for that much of the session from its
// start: with 20 of 60 minutes, another session of the project that ran beside it still bills the other 40. What you
// took out keeps its share of a parallel minute, so that no other project's row changes.
func stintsOf(project string, attended []usage.Span, edits digest.Edits, given float64) []stint {
	replaced, measured := edits.Divide(edits.Kept(attended))
	var covered []usage.Span
	left := int64(given * 60_000)
	for _, span := range usage.Union(replaced) {
		if length := min(left, span[1]-span[0]); length > 0 {
			covered, left = append(covered, usage.Span{span[0], span[0] + length}), left-length
		}
	}
	return []stint{{project: project, spans: attended, hidden: true}, {project: project, spans: covered, corrected: true}, {project: project, spans: measured}}
}

func (s stint) payer() string {
	if s.hidden {
		return s.project + " hidden"
	}
	return s.project
}

// share gives each project its whole minutes of a day. An instant is divided evenly among the
// projects at work in it. What falls to a corrected session is left out, since your figure stands for it.
func share(stints []stint) map[string]int64 {
	type edge struct {
		at          int64
		stint, step int
	}
	var edges []edge
	var projects []string
	for i, s := range stints {
		for _, span := range s.spans {
			edges = append(edges, edge{span[0], i, 1}, edge{span[1], i, -1})
		}
	}
	// A spare minute goes by this order, which is the same whatever is hidden.
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })
	for _, e := range edges {
		if payer := stints[e.stint].payer(); !slices.Contains(projects, payer) {
			projects = append(projects, payer)
		}
	}
	atWork, shown, corrected, shares := map[string]int{}, map[string]int{}, map[string]int{}, make([]float64, len(projects))
	var total float64 // milliseconds
	for i, e := range edges {
		for project := range atWork {
			if part := float64(e.at-edges[i-1].at) / float64(len(atWork)); corrected[project] == 0 && part > 0 {
				shares[slices.Index(projects, stint{project: project, hidden: shown[project] == 0}.payer())] += part / 60_000
				total += part
			}
		}
		s := stints[e.stint]
		if s.corrected {
			corrected[s.project] += e.step
		}
		if !s.hidden {
			shown[s.project] += e.step
		}
		atWork[s.project] += e.step
		if atWork[s.project] == 0 {
			delete(atWork, s.project)
		}
	}
	minutes := map[string]int64{}
	for i, whole := range history.Apportion(shares, (int64(total+0.5)+30_000)/60_000) {
		minutes[projects[i]] = whole
	}
	return minutes
}
