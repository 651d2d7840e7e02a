package report

import (
	"cmp"
	"slices"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/query"
)

// A Branch says what became of the work on one.
type Branch struct {
	Name   string `json:"branch"`       // empty for work on none
	Pull   string `json:"pull_request"` // its address, or "#7" where only git tells of it
	Landed string `json:"landed"`       // the day on which the last of its commits landed, if all have
}

// ByBranch sums some work by project and branch.
func ByBranch(q *query.Query, scope history.Scope) (Report, error) {
	type work struct {
		Row
		commits digest.Repo
	}
	all, keys, divided := map[string]*work{}, map[*history.Session]string{}, scope
	divided.Sessions, divided.Cache, scope.Cache = nil, nil, nil
	q.Preload(scope.Sessions)
	for _, s := range scope.Sessions {
		story, err := q.Story(s)
		if err != nil {
			return Report{}, err
		}
		on := func(branch string) *work {
			key := s.Project.Name + " · " + cmp.Or(branch, "no branch")
			all[key] = cmp.Or(all[key], &work{Row: Row{Figures: history.Figures{Key: key}, Project: s.Project.Name, Branch: &Branch{Name: branch}}})
			return all[key]
		}
		branches := story.AllBranches()
		for name, part := range divide(s, branches) {
			keys[part], divided.Sessions = on(name).Key, append(divided.Sessions, part)
		}
		for _, c := range story.Repo.Commits {
			w := on(branches.At(c.At))
			if w.commits.Commits = append(w.commits.Commits, c); c.Pull != "" && w.Name != c.LandedOn {
				w.Pull = cmp.Or(w.Pull, "#"+c.Pull)
			}
		}
		for _, p := range story.Outcomes {
			if p.Kind == digest.KindPull && p.Ref != "" {
				on(branches.At(p.At)).Pull = p.Ref
			}
		}
	}
	r := Report{Rows: []Row{}, Total: scope.Total(), by: "branch"}
	for _, f := range history.Dearest(divided.Group(func(o history.Origin) string { return keys[o.Session] })) {
		w := all[f.Key]
		if at := w.commits.Landed(); at != 0 {
			w.Landed = calendar.At(at, q.Zone).String()
		}
		if w.Figures = f; f.ActiveMinutes+f.Tokens+f.Prompts > 0 {
			r.Rows = append(r.Rows, w.Row)
		}
	}
	return r, nil
}

// divide returns a session's work on each branch. Tokens are tallied by the quarter hour, so each of those goes to
// the branch that had most of its time.
func divide(s *history.Session, branches digest.Branches) map[string]*history.Session {
	parts := map[string]*history.Session{}
	var names []string
	for i, b := range branches {
		name, from, to := branches.At(b.At), b.At, int64(digest.Forever)
		if i == 0 {
			from = 0
		}
		if i+1 < len(branches) {
			to = branches[i+1].At
		}
		if parts[name] == nil {
			part, account := *s, *s.Account
			part.Account, account.Spans, account.Slots = &account, nil, nil
			parts[name], names = &part, append(names, name)
		}
		parts[name].Spans = append(parts[name].Spans, usage.Clip(s.Spans, from, to)...)
	}
	for _, slot := range s.Slots {
		active := func(name string) int64 {
			return usage.Active(usage.Clip(parts[name].Spans, slot.Start, slot.Start+usage.Quarter))
		}
		part := parts[slices.MaxFunc(append([]string{branches.At(slot.Start)}, names...), func(a, b string) int { return cmp.Compare(active(a), active(b)) })]
		part.Slots = append(part.Slots, slot)
	}
	return parts
}
