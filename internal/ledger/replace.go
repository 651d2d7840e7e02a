package ledger

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger/pack"
)

// A storedChunk is a chunk's marks, taken out to be changed.
type storedChunk struct {
	id int64
	*usage.Marks
}

func (tx *Tx) storedChunks(condition string, args ...any) (all []storedChunk) {
	var id int64
	var data []byte
	tx.fail(tx.each("SELECT id, data FROM chunks JOIN marks ON chunk = id WHERE "+condition, args, []any{&id, &data}, func() error {
		marks, err := usage.UnpackMarks(data)
		all = append(all, storedChunk{id, marks})
		return err
	}))
	return all
}

// rewrite stores a chunk's changed marks, and drops some of its events.
func (tx *Tx) rewrite(c storedChunk, drop func(*event.Event) bool) {
	var data []byte
	tx.fail(tx.one("SELECT data FROM events WHERE chunk = ?", []any{c.id}, &data))
	events, err := decodeEvents(nil, data)
	tx.fail(err)
	var kept pack.Writer
	for i := range events {
		if !drop(&events[i]) {
			event.Append(&kept, &events[i])
		}
	}
	tx.putChunk(c, kept)
}

func (tx *Tx) putChunk(c storedChunk, events []byte) {
	// With a new sum, a later reading of the same lines is not taken for held already.
	tx.exec("UPDATE OR IGNORE chunks SET keys = ?, sum = ? WHERE id = ?", packKeys(c.Keys()), int64(xxhash.Sum64(c.Pack())^xxhash.Sum64(events)), c.id)
	tx.exec("UPDATE marks SET data = ? WHERE chunk = ?", c.Pack(), c.id)
	tx.exec("UPDATE events SET data = ? WHERE chunk = ?", compress(events), c.id)
	tx.exec("INSERT OR IGNORE INTO fresh VALUES (?)", c.id)
}

func (tx *Tx) dropChunks(condition string, args ...any) {
	for _, table := range []string{"marks", "events", "fresh"} {
		tx.exec("DELETE FROM "+table+" WHERE chunk IN (SELECT id FROM chunks WHERE "+condition+")", args...)
	}
	tx.exec("DELETE FROM chunks WHERE "+condition, args...)
}

// replaceEarlier takes the lines of a new chunk out of the session's chunks that an older condenser
// made, or that came from the same part of a file that has been rewritten. A line that only the
// earlier chunk has stays, and so does a higher count of tokens: no figure falls.
func (tx *Tx) replaceEarlier(id int64, c Chunk) {
	earlier := tx.storedChunks("session = ? AND id < ? AND (version < ? OR file = ? AND upto > ?)",
		c.Session, id, c.origin.Version, int64(c.origin.File), c.origin.From)
	if len(earlier) == 0 {
		return
	}
	newer, err := usage.UnpackMarks(c.marks)
	var first int64
	if tx.fail(err) || tx.fail(tx.one("SELECT min(id) FROM chunks WHERE session = ?", []any{c.Session}, &first)) {
		return
	}
	type line struct {
		key       uint64
		sidechain bool
	}
	tokens := make(map[line]int64, len(newer.Lines))
	for _, m := range newer.Lines {
		tokens[line{m.Line, m.Sidechain}] = max(tokens[line{m.Line, m.Sidechain}], m.Tokens())
	}
	for _, old := range earlier {
		size := len(old.Lines) + len(old.Titles)
		old.Titles = slices.DeleteFunc(old.Titles, func(t usage.Title) bool { return slices.ContainsFunc(newer.Titles, t.Repeats) })
		old.Lines = slices.DeleteFunc(old.Lines, func(m usage.Mark) bool {
			count, replaced := tokens[line{m.Line, m.Sidechain}]
			return replaced && count >= m.Tokens()
		})
		switch left := len(old.Lines) + len(old.Titles); {
		case left == 0 && old.id != first: // The first says where the session began.
			tx.dropChunks("id = ?", old.id)
		case left < size:
			tx.rewrite(old, func(e *event.Event) bool {
				_, replaced := tokens[line{e.Line, e.Sidechain}]
				return replaced
			})
		}
	}
	tx.Touch(c.Session)
}
