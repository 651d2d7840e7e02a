package skills

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
	"vaultsync/internal/query"
	"vaultsync/internal/recur"
	"vaultsync/internal/system/parallel"
	"vaultsync/internal/system/trouble"
)

const (
	// Proposals holds every skill that was proposed and not dismissed, by name.
	Proposals  = ledger.Facts[Candidate](ledger.KindSkill)
	dismissals = ledger.Facts[Dismissal](ledger.KindDismissedSkill)
	lastMined  = ledger.Facts[time.Time](ledger.KindMined)
)

// IsDue reports whether a week has passed since the last mining.
func IsDue(r *ledger.Reader, now time.Time) (bool, error) {
	last, _, err := lastMined.Get(r, "")
	return now.Sub(last) >= 7*24*time.Hour, err
}

// Mine runs Discover over the sessions of some days, and stores the candidates as proposals.
func Mine(l *ledger.Ledger, q *query.Query, c *config.Config, days calendar.Range, anyProject bool, log *trouble.Log) (Report, error) {
	options := Options{AnyProject: anyProject}
	if days.First != calendar.Always.First {
		options.Since = time.UnixMilli(days.First.Start(c.Zone))
	}
	if days.Last != calendar.Always.Last {
		options.Until = time.UnixMilli((days.Last + 1).Start(c.Zone))
	}
	sessions, err := minable(q, days, c.System.Home)
	if err != nil {
		return Report{}, err
	}
	roots := []string{project.Locate(c.System.WorkDir, c.System.Home).Top}
	for _, s := range sessions {
		roots = append(roots, s.Root)
	}
	if options.Existing, err = ReadExisting(c.ClaudeDirs, slices.DeleteFunc(roots, func(root string) bool { return !filepath.IsAbs(root) })); err != nil {
		log.Warn("some existing skills were not read: %v", err)
	}
	dismissed, err := dismissals.All(l.Reader)
	if err != nil {
		return Report{}, err
	}
	options.Dismissed = slices.Collect(maps.Values(dismissed))
	proposed, err := Proposals.All(l.Reader)
	if err != nil {
		return Report{}, err
	}
	options.Proposed = slices.SortedFunc(maps.Values(proposed), func(a, b Candidate) int { return strings.Compare(a.Name, b.Name) })
	report := Discover(sessions, options)
	hooked, err := ingest.HookedSessions.All(l.Reader)
	if err != nil {
		return Report{}, err
	}
	for id, h := range hooked {
		if q.ByID[id] == nil && days.Holds(calendar.Of(h.At.In(c.Zone))) {
			report.WithoutTranscript++
		}
	}
	return report, l.Write(func(tx *ledger.Tx) {
		lastMined.Put(tx, "", c.System.Now())
		for _, c := range report.Candidates {
			Proposals.Put(tx, c.Name, c)
		}
	})
}

// minable returns the steps of the sessions that Discover may look at.
func minable(q *query.Query, days calendar.Range, home string) ([]Session, error) {
	sessions := slices.DeleteFunc(slices.Clone(q.Over(days).Sessions), func(s *history.Session) bool { return s.Local == nil })
	if days.First == calendar.Always.First && len(sessions) > 0 {
		first := sessions[len(sessions)-1].Days[0] - defaultDays - 2
		sessions = slices.DeleteFunc(sessions, func(s *history.Session) bool { return s.Days[0] < first })
	}
	return parallel.Map(sessions, func(s *history.Session) (Session, error) {
		outline, err := q.Outline(s)
		return Session{ID: s.ID(), Project: s.Project.Name, Start: time.UnixMilli(s.Start()),
			Root: filepath.FromSlash(project.Expand(s.Root, home)), Steps: recur.StepsOf(outline)}, err
	})
}

// AddOpinions stores what ask says of each candidate that has no opinion yet, if it says anything.
func AddOpinions(l *ledger.Ledger, candidates []Candidate, ask func(name string, steps, examples []string) (Opinion, error)) error {
	for i, c := range candidates {
		if c.Opinion != nil {
			continue
		}
		var examples []string
		for _, step := range c.Steps {
			examples = append(examples, step.Example)
		}
		opinion, err := ask(c.Name, c.StepTexts(), examples)
		if err == nil && opinion.Text != "" {
			candidates[i].Opinion = &opinion
			err = Proposals.Save(l, c.Name, candidates[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Dismiss keeps a proposal from coming back.
func Dismiss(l *ledger.Ledger, c Candidate) error {
	return l.Write(func(tx *ledger.Tx) {
		dismissals.Put(tx, c.Name, c.Dismissal())
		Proposals.Delete(tx, c.Name)
	})
}

// Forget removes the proposals that draw on any of the sessions, and returns their names.
func Forget(tx *ledger.Tx, sessions map[string]bool) (names []string, err error) {
	all, err := Proposals.All(tx.Reader)
	for name, c := range all {
		if slices.ContainsFunc(c.Sessions, func(id string) bool { return sessions[id] }) {
			names = append(names, name)
			Proposals.Delete(tx, name)
		}
	}
	return names, err
}

// Find returns the proposal with that name, or an error that lists the choices.
func Find(r *ledger.Reader, name string) (Candidate, error) {
	all, err := Proposals.All(r)
	switch c, found := all[name]; {
	case found || err != nil:
		return c, err
	case len(all) == 0:
		return c, fmt.Errorf("no candidate is named %q, and there are none; run `vaultsync skills --explain` to see why", name)
	}
	return Candidate{}, fmt.Errorf("no candidate is named %q; choose from %s", name, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
}
