package ledger

import (
	"encoding/binary"
	"encoding/hex"
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
)

// An Omission stands in for what was forgotten: a session under its HashID, or a project under its fingerprint.
type Omission struct {
	Forgotten bool    `json:"forgotten,omitempty"` // it is a session's
	Quarters  []int64 `json:"quarters,omitempty"`  // when that was at work, so the stats cache does not bring it back
	Until     int64   `json:"until,omitempty"`     // when the project was forgotten
}

// Omissions holds what was forgotten.
const Omissions = Facts[Omission](KindOmission)

// HashID stands for a session id where the id itself must not be kept.
func HashID(session string) string {
	return hex.EncodeToString(binary.BigEndian.AppendUint64(make([]byte, 0, 8), xxhash.Sum64String(session)))
}

// ForgottenMarks holds the hashes of the words by which notes refer to what was forgotten: a session's
// short id, the link to a project, and the id of a work item's note.
const ForgottenMarks = Facts[bool](KindForgottenMark)

// Forget removes all that tells of a session, whose events must have been blanked. They stay as its
// shadow with the hashes of its lines, so that its time is known and a fork's copies are still copies.
func (tx *Tx) Forget(session string, omission Omission) {
	chunks := tx.storedChunks("session = ? ORDER BY id", session)
	events, err := tx.blobs("events", session)
	if tx.fail(err) {
		return
	}
	tx.dropChunks("session = ?", session)
	tx.exec("DELETE FROM copies WHERE session = ?", session)
	tx.exec("DELETE FROM links WHERE ? IN (session, other)", session)
	tx.exec("UPDATE OR REPLACE sessions SET id = ?, tally = ?, headline = '' WHERE id = ?", usage.ShadowID(session), new(usage.Tally).Pack(), session)
	tx.exec("DELETE FROM sessions WHERE "+isPartOf("id"), session)
	tx.exec("DELETE FROM listed WHERE "+isPartOf("session"), session)
	tx.exec("DELETE FROM facts WHERE kind = ?", string(KindDaySums)) // The next sync adds them up anew.
	tx.DropDerived(session)
	for i, c := range chunks {
		tx.AddShadow(Chunk{Session: session, marks: c.Pack(), events: events[i]})
	}
	Omissions.Put(tx, HashID(session), omission)
}

// DropDerived removes a session's stories, and the facts about it.
func (tx *Tx) DropDerived(session string) {
	tx.exec("DELETE FROM stories WHERE "+isPartOf("session"), session)
	tx.exec("DELETE FROM facts WHERE "+isPartOf("session"), session)
	tx.Touch(session)
}

// AddShadow is AddChunk for a session that is private as a whole, whose events must have been blanked.
func (tx *Tx) AddShadow(c Chunk) {
	marks, err := usage.UnpackMarks(c.marks)
	if tx.fail(err) {
		return
	}
	events, err := decompress(c.events)
	tx.fail(err)
	shadow := usage.Marks{Lines: marks.Lines, Withheld: true}
	if project.IsAnonymous(marks.Dir) {
		shadow.Dir, shadow.Agent = marks.Dir, marks.Agent
	}
	for _, title := range marks.Titles {
		if title.Text != "" { // Any other is a hash already.
			title = usage.Title{Text: HashID(title.Text)}
		}
		shadow.Titles = append(shadow.Titles, title)
	}
	tx.AddChunk(NewChunk(usage.ShadowID(c.Session), c.origin, &shadow, events))
}

// Reveal gives a session that was all private its own id back.
func (tx *Tx) Reveal(session string) {
	shadow := usage.ShadowID(session)
	tx.exec("INSERT OR IGNORE INTO fresh SELECT id FROM chunks WHERE session = ?", shadow)
	tx.exec("UPDATE chunks SET session = ? WHERE session = ?", session, shadow)
	tx.exec("UPDATE OR REPLACE sessions SET id = ? WHERE id = ?", session, shadow)
	tx.exec("DELETE FROM sessions WHERE "+isPartOf("id"), shadow)
	tx.exec("DELETE FROM copies WHERE session = ?", shadow)
	tx.exec("DELETE FROM links WHERE ? IN (session, other)", shadow)
}

// CleanFork takes the text that a counted session copied from a shadow out of the ledger. It
// reports whether there was any; the fork is then to be counted again.
func (tx *Tx) CleanFork(fork, shadow string) (changed bool) {
	var packed []byte
	tx.fail(tx.one("SELECT keys FROM copies WHERE session = ?", []any{fork}, &packed))
	copies, lines, titles := unpackKeys(nil, packed), map[uint64]bool{}, map[string]bool{}
	for _, c := range tx.storedChunks("session = ?", shadow) {
		for _, mark := range c.Lines {
			if _, copied := slices.BinarySearch(copies, mark.Line); copied && !mark.Copy {
				lines[mark.Line] = true
			}
		}
		for _, title := range c.Titles {
			titles[title.Text] = true
		}
	}
	return len(lines) > 0 && tx.EditSession(fork, func(s Stored) {
		for _, m := range s.Marks {
			m.Titles = slices.DeleteFunc(m.Titles, func(t usage.Title) bool { return titles[HashID(t.Text)] })
			for i, parent := range m.Parents {
				if usage.ShadowID(parent) == shadow {
					m.Parents[i] = shadow
				}
			}
		}
		for _, e := range s.Events {
			if lines[e.Line] && e.IsTold() && e.Kind != event.Branch { // The fork goes on in the branch.
				*e = event.Event{}
			}
		}
	})
}
