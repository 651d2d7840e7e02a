package plan

import (
	"vaultsync/internal/enrich"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/internal/text/redact"
)

// titleIsRead is the memo of a session's note whose title has been looked at.
const titleIsRead = "t"

// TakeTitles stores the titles that you gave sessions in their notes. If it reports any, the query is outdated.
func TakeTitles(l *ledger.Ledger, q *query.Query, x *publish.Index, redactor *redact.Redactor) (found bool, err error) {
	for _, s := range q.Sessions {
		id := noteid.Session + s.ID()
		n := x.Notes[id]
		if !x.Has(id) || n == nil || !n.Ours || n.Stamp == x.OnDisk[id] && len(n.Memo) > 0 || !q.OwnsNote(s) || s.Local.WithheldTurns > 0 {
			continue
		}
		record, err := x.Record(n)
		if err != nil {
			return false, err
		}
		text, _ := x.Read(n.Path) // Writing it reports the error.
		title := redactor.Text(notes.GivenTitle(text, record, s.Local.Headline))
		if title == "" {
			continue
		}
		own, err := q.OwnSummaries(s)
		if err != nil {
			return false, err
		}
		own.Title, found = title, true
		err = l.Write(func(tx *ledger.Tx) {
			enrich.OwnSummaries.PutAbout(tx, s.ID(), s.ID(), own)
			tx.Touch(s.ID())
		})
		if err != nil {
			return false, err
		}
	}
	return found, nil
}
