package upgrade

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/machines"
	"vaultsync/internal/noteid"
	"vaultsync/internal/query"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
	"vaultsync/vault"
)

// formerLines returns each line by which versions 1 and 2 may have shown a point of a session, with the point's key.
func formerLines(tx *ledger.Tx, q *query.Query, s *history.Session, note *ledger.Note) (lines []vault.FormerLine, err error) {
	data, err := tx.Story(s.Account)
	var stored digest.Story
	if err != nil || json.Unmarshal(machines.UpgradeStory(data), &stored) != nil {
		return nil, err
	}
	now, err := q.StoryWith(s, nil)
	if err != nil {
		return nil, err
	}
	link := func(text string) string {
		if note == nil {
			return ""
		}
		return " ([[" + strings.TrimSuffix(note.Path, ".md") + "|" + inert.Alias(text) + "]])"
	}
	for _, p := range stored.AllPoints() {
		key, day := noteid.LineKey(s.SessionID(), keyOf(p, now)), calendar.At(p.At, q.Zone)
		words := inert.Line(p.Text) + mark(p)
		forms := append(outcomeForms(p), words, "[ ] "+label(p, s)+inert.Line(phrase.Shorten(p.Text, 260))+mark(p),
			cmp.Or(dailylog.NoteLabels[p.Kind], label(p, s))+words, day.String()+" · "+words+link(s.Headline), words+link(s.Headline))
		for _, result := range stored.Results(digest.Part{Outcomes: []digest.Point{p}}) {
			line := outcomeForms(result)[0]
			forms = append(forms, line, line+link(day.Time().Format("Jan 2")))
		}
		forms = append(forms, inert.Line(s.Project.Name+": "+standup.OpenText(p))+mark(p)+link(day.Time().Format("Jan 2")))
		under := "Accomplishments"
		if slices.Contains(stored.Notes, p) {
			under = "Notes"
		}
		for _, form := range forms {
			lines = append(lines, vault.FormerLine{KeyedLine: vault.KeyedLine{Text: form, Key: key}, Label: under})
		}
	}
	return lines, nil
}

// keyOf returns the key of the point that a stored one is now. A stored one does not say when it began.
func keyOf(stored digest.Point, now *digest.Story) string {
	for _, p := range now.AllPoints() {
		if p.Kind == stored.Kind && p.At == stored.At && (p.Text == stored.Text || p.Since != 0 && p.Ref == stored.Ref) {
			return p.Key()
		}
	}
	return stored.Key()
}

func mark(p digest.Point) string {
	if p.ByModel {
		return " *(model)*"
	}
	return ""
}

func label(p digest.Point, s *history.Session) string {
	return map[string]string{digest.KindFailing: "Tests still failing: ", digest.KindUnfinished: "Not finished: ",
		digest.KindQuestion: cmp.Or(registry.Label(s.Agent), "Claude") + " asked: "}[p.Kind]
}

// outcomeForms returns an outcome's line as it was before and after a push, without and with its detail.
func outcomeForms(p digest.Point) []string {
	line := inert.Line(p.Text) + mark(p)
	if p.Kind == digest.KindPull {
		line += " ( " + inert.Line(p.Ref) + " )"
	} else if p.Ref != "" {
		line += " (" + inert.Code(p.Ref) + ")"
	}
	pushed, detail := line+", pushed to "+inert.Code(p.Pushed), " — "+inert.Line(p.Detail)
	return []string{line, line + detail, pushed, pushed + detail}
}
