// Package summary makes the view of a session's note, for the vault, for a hand-off and for a model.
package summary

import (
	"cmp"
	"slices"
	"time"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/query"
)

// View returns that of a session with local events, linked to those notes that links has.
func View(q *query.Query, s *history.Session, part query.Part, links notes.Links) (*notes.SessionView, error) {
	sum, err := q.Summary(s, part, q.Edits(s).MadeOutside(noteid.Session+s.ID()).Corrections())
	if err != nil {
		return nil, err
	}
	work, c := q.Of(sum.Counted), q.Config()
	v := &notes.SessionView{Summary: sum.Summary, ID: s.SessionID(), PartID: s.ID(), Title: sum.Title, Agent: s.Agent, Speaker: registry.Label(s.Agent), Dir: s.Dir,
		Start: sum.Start, End: sum.End, Covers: sum.Covers, UpTo: part.Side == query.UpTo, Resume: sum.Resume, HandOff: sum.HandOff, Prose: sum.Prose,
		Figures: work.Total(), Spending: work.Explain(), Minutes: q.Minutes(sum.Counted), ParentID: s.Parent, Parent: links.To(noteid.Session+s.Parent, s.Parent),
		Project: links.To(noteid.Project+s.Project.Key, s.Project.Name), Conversation: links.Conversation(s.ID()),
		Zone: q.Zone, Words: c.Summary.Words, Drop: c.Summary.Drop}
	if s.Agent == usage.Claude { // Its notes have no claude_agent.
		v.Agent = ""
	}
	for _, f := range work.Group(history.ByModel) {
		v.Models = append(v.Models, f.Key)
	}
	for _, day := range s.Days {
		v.Days = append(v.Days, links.To(noteid.OfDay(day), day.String()))
	}
	if parent := q.ByID[s.Parent]; parent != nil {
		v.Parent.Text = cmp.Or(parent.Headline, s.Parent)
	}
	for _, group := range sum.Checkpoint {
		v.Checkpoint = append(v.Checkpoint, notes.Group(group))
	}
	return v, nil
}

// ViewAt returns the view that a session with local events had at an instant, in a time zone.
func ViewAt(q *query.Query, s *history.Session, at time.Time, zone *time.Location, links notes.Links) (*notes.SessionView, error) {
	then, local := *s, *s.Local
	then.Local, local.Headline = &local, ""
	then.Days = slices.DeleteFunc(s.DaysIn(zone), func(day calendar.Day) bool { return day > calendar.Of(at.In(zone)) })
	v, err := View(q, &then, query.Part{Side: query.UpTo, At: func(time.Time) time.Time { return at }}, links)
	if err != nil {
		return nil, err
	}
	v.Zone, v.Covers, v.UpTo = zone, "", false
	return v, nil
}
