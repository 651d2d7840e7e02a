package plan

import (
	"bytes"
	"errors"
	"path"
	"slices"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
	"vaultsync/vault"
)

// dailyLinks are your own daily notes, each of which gets a link to the day's log once.
var dailyLinks = &Kind{Prefix: noteid.DailyLink, Shared: true, Fixed: true, Targets: dailyLinkTargets}

// dailyLinkTargets picks the daily notes that exist and never had a link from any machine. None is
// created, which would skip its template.
func dailyLinkTargets(s *Scope) (targets []publish.Target, _ error) {
	if !s.Config.Notes.DailyNoteLink || s.Config.DailyNote.Heading != "" || s.Purge.All {
		return nil, nil
	}
	claimed, days := map[calendar.Day]bool{}, s.logDays()
	for _, claim := range s.Machines.Claims {
		for _, day := range claim.Linked {
			claimed[day] = true
		}
	}
	for i, file := range dailyNotes(s, days) {
		day := days[i]
		id, logID := noteid.DailyLink+day.String(), noteid.OfDay(day)
		// A claim also holds the days that we tried and could not link, and those the ledger knows.
		n, log := s.Index.Notes[id], s.Index.Paths[logID]
		if n != nil && n.Exists || n == nil && claimed[day] || log == "" || file == "" || !s.Days.Holds(day) {
			continue
		}
		s.newlyLinked = append(s.newlyLinked, day)
		targets = append(targets, publish.Target{ID: id, Path: file, Source: func() publish.Source {
			if link := s.links(logID).To(logID, "Claude Code log"); link.Target != "" {
				return dailyLinkSource{link}
			}
			return nil
		}})
	}
	return targets, nil
}

type dailyLinkSource struct{ Log notes.Link }

func (d dailyLinkSource) Render(e *publish.Edit) error {
	if e.Old == nil {
		return publish.Refuse(vault.ErrChanged)
	}
	if bytes.Contains(e.Old, []byte(path.Base(d.Log.Target))) {
		return nil
	}
	newline, line := "\n", d.Log.Wiki()
	if bytes.Contains(e.Old, []byte("\r\n")) {
		newline = "\r\n"
	}
	// A blank line keeps the link out of a list, table or callout that ends the note.
	text, footer := vault.CutFooter(e.Old)
	text = slices.Clone(text)
	for len(text) > 0 && !bytes.HasSuffix(text, []byte(newline+newline)) {
		text = append(text, newline...)
	}
	if probe, err := vault.Parse(slices.Concat(text, []byte("- [ ] "+line))); err == nil && !probe.HasOpenTask(line) {
		return publish.Refuse(errors.New("it ends inside a fence or comment; close that"))
	}
	e.Text, e.Append = slices.Concat(text, []byte(line+newline), footer), footer == nil
	return nil
}
