package edited

import (
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/text/phrase"
)

// A SharedNote is one of ours that is about no single session.
type SharedNote struct {
	ID      string
	Project *history.Project // nil but for a project's note
	Day     calendar.Day     // a log's own, else that of the note's last change
}

// SharedNotes returns the daily logs, reviews, dashboard and the notes of the history's projects.
func (r *Reader) SharedNotes() (all []SharedNote) {
	projects := map[string]*history.Project{}
	for _, p := range r.query.Projects {
		projects[noteid.Project+p.Key] = p
	}
	for id, f := range r.files {
		if day, isLog := noteid.DayOf(id); isLog {
			all = append(all, SharedNote{ID: id, Day: day})
		} else if f.Ours && (projects[id] != nil || phrase.HasPrefix(id, noteid.Week, noteid.Month, noteid.Dashboard)) {
			all = append(all, SharedNote{id, projects[id], calendar.At(f.onDisk.Modified/1e6, r.query.Zone)})
		}
	}
	return all
}

// Remarks returns what you wrote in a shared note outside its entries, plain and redacted. Tables
// and other tools' entries are left out, since they may tell of a project that is excluded.
func (r *Reader) Remarks(id string) (remarks []string, err error) {
	p, err := r.page(id)
	for i, line := range p.Lines {
		_, _, _, isDecision := notes.ReadDecision(line.Text)
		likeOurs := !p.recorded && (line.Callout != "" || line.Text == line.Heading || i == 0)
		if !line.Written && !line.InEntry && !isDecision && !likeOurs && !strings.HasPrefix(line.Text, "|") {
			remarks = append(remarks, r.redactor.Text(notes.Plain(line.Text)))
		}
	}
	return remarks, err
}
