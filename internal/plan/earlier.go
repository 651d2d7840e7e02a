package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/summary"
	"vaultsync/vault"
)

// A note may come from writes that the ledger has no record of: under a state folder that was lost
// or restored, or by another machine. What the ledger could have drafted is ours all the same. Where
// that cannot be worked out, nothing is claimed, so errors here only make a note keep more.

// A zone's offset from UTC is a multiple of a quarter hour within these bounds.
const westmost, eastmost, zoneStep = -12 * time.Hour, 14 * time.Hour, 15 * time.Minute

// formerZones returns the other time zones in which this machine has written daily logs.
func (s *Scope) formerZones() (all []*time.Location) {
	for _, name := range s.Machines.Claims[s.Machines.Name].Zones {
		if zone, err := time.LoadLocation(name); err == nil && name != s.zoneName() {
			all = append(all, zone)
		}
	}
	return all
}

func (s *Scope) zoneName() string { return cmp.Or(s.Config.TZ, s.Config.System.LocalZoneName()) }

// zones returns every time zone that a note may have been written in, the present one first.
func (s *Scope) zones() []*time.Location {
	all := append([]*time.Location{s.Config.Zone}, s.formerZones()...)
	for offset := westmost; offset <= eastmost; offset += zoneStep {
		all = append(all, time.FixedZone("", int(offset.Seconds())))
	}
	return all
}

// earlier drafts a session's note as of the end that the note gives, in the zone that its start tells.
func (s sessionSource) earlier(old []byte) (drafts []string) {
	const layout = "2006-01-02T15:04:05"
	note, err := vault.Parse(old)
	if err != nil {
		return nil
	}
	q, all := s.scope.Query, s.scope.zones()
	zone := all[max(0, slices.IndexFunc(all, func(zone *time.Location) bool {
		return time.UnixMilli(s.Session.Start()).In(zone).Format(layout) == note.Property("claude_start")
	}))]
	end, err := time.ParseInLocation(layout, note.Property("claude_end"), zone)
	if err != nil {
		return nil
	}
	if zone != all[0] && end.UnixMilli() <= s.Session.End()+time.Hour.Milliseconds() { // Its clocks may have changed since the start.
		drafts = append(drafts, "---\nclaude_end: "+end.Format(layout)+"\n---\n")
	}
	links := maps.Clone(s.Links)
	for _, day := range s.Session.DaysIn(zone) {
		links[noteid.OfDay(day)] = cmp.Or(s.scope.Index.Paths[noteid.OfDay(day)], s.scope.dayPath(day))
	}
	undisturbed := *s.Session
	undisturbed.Continued, undisturbed.Gone, undisturbed.Settled = false, false, nil
	for _, session := range []*history.Session{s.Session, &undisturbed} {
		if view, err := summary.ViewAt(q, session, end.Add(time.Second-time.Millisecond), zone, links); err == nil {
			draft, _ := view.Draft(s.scope.Templates)
			drafts = append(drafts, draft.Text)
		}
	}
	return drafts
}

// merge merges an overview's draft. Any line about one of its sessions may have been in it.
func (o overview) merge(e *publish.Edit, draft vault.Draft) error {
	draft.Earlier = func() (texts []string) {
		most := len(o.Work.Sessions)
		for _, s := range o.Work.Sessions {
			story, err := o.scope.Query.Story(s)
			if err != nil {
				continue
			}
			var cells []string
			var links []notes.Link
			for _, f := range o.scope.Query.Of(s).Group(shortModel) {
				cells = append(cells, f.Key)
			}
			for day := s.Days[0] - 1; day <= s.Days[len(s.Days)-1]+1; day++ { // as any time zone has them
				cells, links = append(cells, day.Time().Format(rowDay)), append(links, o.dayLink(s, day))
			}
			for _, line := range standup.Possible(story) {
				for _, link := range links {
					line.Text = s.Project.Name + ": " + strings.TrimPrefix(line.Text, s.Project.Name+": ")
					texts = append(texts, "- "+notes.Result{Point: line, Session: link}.Line())
				}
			}
			texts, most = append(texts, notes.OverviewLines(story, s.Project.Name, cells, links)), most+len(story.Outcomes)+len(story.Notes)
		}
		for _, p := range glancePeriods(o.scope.Today, calendar.Always) {
			texts = append(texts, p.Name)
		}
		return append(texts, notes.OverviewFrame(o.Work.Total(), min(most, 5000)))
	}
	return e.Merge(draft)
}

// earlier sets the conversation in the zone that the note's first message tells, and with each run
// of tool calls as it may have stood when the note ended there.
func (c conversationSource) earlier(old []byte) []string {
	outline, err := c.scope.Query.Outline(c.session)
	if err != nil {
		return nil
	}
	return notes.EarlierConversation(outline.Conversation(), registry.Label(c.session.Agent), c.scope.zones(), old)
}
