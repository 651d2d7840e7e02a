package timesheet

import (
	"cmp"
	"slices"

	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
)

// A stint is a session's billable time on one day.
type stint struct {
	project   string
	spans     []usage.Span
	corrected bool
	hidden    bool // it takes its share, and is billed to nobody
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
