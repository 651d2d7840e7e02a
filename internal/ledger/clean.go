package ledger

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
)

// Clean passes the text that the ledger holds through clean, which is told the session that a text
// is from, if any. Backups are only looked at: clean
// sees them, and they stay as they are. Finish is given each session once its texts are clean.
func (tx *Tx) Clean(clean func(session, text string) string, finish func(session string, s Stored)) {
	sessions, err := tx.Sessions()
	tx.fail(err)
	for _, id := range sessions {
		tx.EditSession(id, func(s Stored) {
			for _, m := range s.Marks {
				m.Dir = clean(id, m.Dir)
				for i := range m.Places {
					for _, dir := range m.Places[i].Paths() {
						*dir = clean(id, *dir)
					}
				}
				for i := range m.Titles {
					m.Titles[i].Text = clean(id, m.Titles[i].Text)
				}
			}
			for _, e := range s.Events {
				for _, text := range e.Texts() {
					*text = clean(id, *text)
				}
			}
			finish(id, s)
		})
	}
	general := func(text string) string { return clean("", text) }
	tx.cleanPlaces(general)
	tx.cleanListed(clean)
	for kind, holds := range contents {
		if holds == sessionText || holds == sharedText {
			tx.cleanFacts(string(kind), clean)
		}
	}
	tx.cleanMemos(general)
	var old []byte
	tx.fail(tx.each("SELECT old FROM backups WHERE old IS NOT NULL", nil, []any{&old}, func() error {
		text, err := decompress(old)
		general(string(text))
		return err
	}))
}

func (tx *Tx) cleanPlaces(clean func(string) string) {
	places, err := tx.Places()
	tx.fail(err)
	for _, dir := range slices.Sorted(maps.Keys(places)) {
		if place := (project.Place{Dir: clean(dir), Top: clean(places[dir].Top), Root: clean(places[dir].Root)}); place != places[dir] {
			tx.DropPlace(dir)
			tx.PutPlace(place)
		}
	}
}

func (tx *Tx) cleanListed(clean func(session, text string) string) {
	accounts, err := tx.Accounts()
	tx.fail(err)
	for _, a := range accounts {
		if a.Machine == "" {
			continue
		}
		story, err := tx.Story(&a)
		tx.fail(err)
		if story, changed := CleanAccount(&a, story, func(text string) string { return clean(a.Session, text) }); changed {
			a.Revision++
			tx.PutListed(&a, story)
		}
	}
}

// CleanAccount passes the text of an account and its story through clean.
func CleanAccount(a *usage.Account, story []byte, clean func(string) string) (cleaned []byte, changed bool) {
	headline := a.Headline
	for _, text := range []*string{&a.Title, &a.Headline, &a.Dir, &a.Top, &a.Root, &a.Real, &a.Began} {
		before := *text
		*text = clean(before)
		changed = changed || *text != before
	}
	if a.Headline != headline {
		a.Note = "" // It is named after the headline.
	}
	cleaned = cleanJSON(story, clean)
	return cleaned, changed || !bytes.Equal(cleaned, story)
}

func (tx *Tx) cleanFacts(kind string, clean func(session, text string) string) {
	var key, session string
	var value []byte
	changed := map[string][]byte{}
	tx.fail(tx.each("SELECT key, session, value FROM facts WHERE kind = ?", []any{kind}, []any{&key, &session, &value}, func() error {
		if cleaned := cleanJSON(value, func(text string) string { return clean(session, text) }); !bytes.Equal(cleaned, value) {
			changed[key] = cleaned
		}
		return nil
	}))
	for key, value := range changed {
		tx.exec("UPDATE facts SET value = ? WHERE kind = ? AND key = ?", value, kind, key)
		tx.fail(tx.one("SELECT session FROM facts WHERE kind = ? AND key = ?", []any{kind, key}, &session))
		tx.Touch(session)
	}
}

func (tx *Tx) cleanMemos(clean func(string) string) {
	vaults, err := tx.Vaults()
	tx.fail(err)
	for _, v := range vaults {
		notes, err := tx.Notes(v)
		if tx.fail(err) {
			return
		}
		for _, n := range notes {
			if memo := cleanJSON(n.Memo, clean); !bytes.Equal(memo, n.Memo) {
				n.Memo = memo
				tx.PutNote(v, n)
			}
		}
	}
}

// cleanJSON passes the string values of compact JSON through clean, and keeps all other bytes.
func cleanJSON(data []byte, clean func(string) string) (out []byte) {
	key := ""
	for {
		start := bytes.IndexByte(data, '"')
		if start < 0 {
			return append(out, data...)
		}
		end := start + 1
		for end < len(data)-1 && data[end] != '"' {
			if data[end] == '\\' {
				end++
			}
			end++
		}
		end = min(end+1, len(data))
		literal, text := data[start:end], ""
		switch err := json.Unmarshal(literal, &text); {
		case bytes.HasPrefix(data[end:], []byte(":")):
			key = text
		case err == nil && !slices.Contains(structural, key) && clean(text) != text:
			literal, _ = json.Marshal(clean(text)) // A string always marshals.
		}
		out, data = append(append(out, data[:start]...), literal...), data[end:]
	}
}
