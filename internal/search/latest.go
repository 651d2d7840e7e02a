package search

import (
	"cmp"
	"maps"
	"slices"
)

// latest finds the last passage of the kind asked for in each document, until no older one can be among the results.
func (s *Searcher) latest(r *ranker, request Request) (found []*candidate, _ error) {
	from, to := s.Query.Bounds(request.Days)
	for _, d := range slices.SortedFunc(maps.Values(r.allowed), func(a, b *document) int { return cmp.Compare(b.end(), a.end()) }) {
		if len(found) >= request.Limit && d.session != nil && d.end() < found[request.Limit-1].latest.at {
			continue
		}
		content, err := r.index.content(d.number)
		if err != nil {
			return nil, err
		}
		c := &candidate{document: d}
		for _, p := range content.passages {
			if kinds[p.kind].name == request.Kind && from <= p.at && p.at < to && (c.latest == nil || p.at > c.latest.at) {
				c.latest, c.score = &p, float64(p.at)
			}
		}
		if c.latest != nil {
			found = append(found, c)
			slices.SortFunc(found, func(a, b *candidate) int { return cmp.Compare(b.score, a.score) })
		}
	}
	return found, nil
}
