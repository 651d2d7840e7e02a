package plan

import (
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/internal/report/timesheet"
)

// The sheets of a client whom the config no longer has stay, since they may have been invoiced.
var clients = &Kind{Prefix: noteid.Client, Layout: layout.Client, Shared: true, Targets: clientTargets, Fate: func(s *Scope, id string) fate {
	_, name, _ := strings.Cut(id, "/")
	_, isClient := s.Config.Clients[name]
	switch {
	case s.clientMonths[id], !s.Purge.Covers(id) && (!isClient || s.clientMonths == nil):
		return current
	case s.Purge.Covers(id):
		return forgotten
	}
	return obsolete
}}

func clientTargets(s *Scope) (targets []publish.Target, _ error) {
	months := map[string]bool{}
	for name := range s.Config.Clients {
		all, err := s.Query.Choose(query.Choice{Days: calendar.Always, Clients: []string{name}})
		if err != nil {
			s.Trouble.Fail("no client's note was written: %w", err)
			return nil, nil
		}
		for _, session := range all.Sessions {
			for _, day := range session.Days {
				id := noteid.Client + day.MonthName() + "/" + name
				if !months[id] && s.Days.Overlaps(day.Month()) {
					work := all.Within(day.Month())
					targets = append(targets, publish.Target{ID: id, Path: s.path(layout.Client, layout.Values{Date: work.Days.First.Time(), Client: name}),
						Activity: activity(s, work), Renew: s.Renew, Source: func() publish.Source {
							return clientSource{work, s.Query.Over(work.Days), s.Query.HiddenIn(work.Days), name, s}
						}})
				}
				months[id] = true
			}
		}
	}
	s.clientMonths = months
	slices.SortFunc(targets, func(a, b publish.Target) int { return strings.Compare(a.ID, b.ID) })
	return targets, nil
}

type clientSource struct {
	Work, Beside history.Scope      // Work beside it takes a share of the time.
	Hidden       []*history.Session // So does this.
	name         string
	scope        *Scope
}

func (c clientSource) Render(e *publish.Edit) error {
	sheet, err := timesheet.Of(c.scope.Query, c.Work)
	if err != nil {
		return err
	}
	view := notes.ClientView{ID: e.ID, Client: c.name, Month: monthOf(c.Work.Days.First).Title, Minutes: sheet.Total.Minutes, Remark: sheet.Remark()}
	view.Headings, view.Rows = sheet.Cells(false)
	return e.Merge(view.Draft())
}
