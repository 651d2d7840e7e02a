package ledger

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/digest"
	"vaultsync/internal/history/usage"
)

// A Count is the outcome of counting one session.
type Count struct {
	Session string
	Tallies [][]byte // of its parts; packed, since a tally's strings keep all its marks alive
	Rank    int64
	Lines   int // how many it has
	Copies  []uint64
}

// isPartOf returns the condition that a column holds the id of a part of the session in the first argument.
func isPartOf(column string) string {
	return fmt.Sprintf("(%[1]s = ?1 OR %[1]s > ?1 || '%[2]s' AND %[1]s < ?1 || '%[2]sa')", column, usage.PartSeparator)
}

// PutCounts stores counts, and marks every chunk as counted. Stories stay, to be found stale by
// their revision.
func (tx *Tx) PutCounts(counts []Count) {
	var id string
	var later []string
	tx.fail(tx.each("SELECT id FROM sessions WHERE instr(id, ?)", []any{usage.PartSeparator}, []any{&id}, func() error {
		later = append(later, id)
		return nil
	}))
	for _, c := range counts {
		for part, tally := range c.Tallies {
			revision := xxhash.Sum64(tally) + uint64(c.Lines)<<24 // Editions are added to it.
			tx.exec(`INSERT INTO sessions (id, rank, revision, tally) VALUES (?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET revision = excluded.revision, tally = excluded.tally`, usage.PartID(c.Session, part), c.Rank, int64(revision), tally)
		}
		for _, id := range later {
			if session, part := usage.SplitID(id); session == c.Session && part >= len(c.Tallies) {
				tx.exec("DELETE FROM sessions WHERE id = ?", id)
				tx.exec("DELETE FROM stories WHERE session = ?", id)
			}
		}
		tx.exec("REPLACE INTO copies VALUES (?, ?)", c.Session, packKeys(c.Copies))
	}
	tx.exec("DELETE FROM fresh")
}

// Tallies returns those of a session's parts as they were last counted, by their ids.
func (r *Reader) Tallies(session string) (map[string]usage.Tally, error) {
	all := map[string]usage.Tally{}
	var packed []byte
	return all, r.each("SELECT tally FROM sessions WHERE "+isPartOf("id"), []any{session}, []any{&packed}, func() error {
		tally, err := usage.UnpackTally(packed)
		all[tally.Session] = tally
		return err
	})
}

// Touch gives a session's parts new revisions, because something that their notes show has changed.
func (tx *Tx) Touch(session string) {
	tx.exec("UPDATE sessions SET edition = edition + 1 WHERE "+isPartOf("id"), session)
}

// RecountAll marks every chunk as not counted.
func (tx *Tx) RecountAll() { tx.exec("INSERT OR IGNORE INTO fresh SELECT id FROM chunks") }

// Ranks returns the rank of every counted session.
func (r *Reader) Ranks() (map[string]int64, error) {
	all := map[string]int64{}
	var id string
	var rank int64
	return all, r.each("SELECT id, rank FROM sessions", nil, []any{&id, &rank}, func() error {
		all[id] = rank
		return nil
	})
}

// Links returns, for each session, the others that it shares keys with.
func (r *Reader) Links() (map[string][]string, error) {
	all := map[string][]string{}
	var session, other string
	return all, r.each("SELECT session, other FROM links", nil, []any{&session, &other}, func() error {
		all[session] = append(all[session], other)
		return nil
	})
}

// AddLink stores that two sessions share keys.
func (tx *Tx) AddLink(a, b string) {
	tx.exec("INSERT OR IGNORE INTO links VALUES (?1, ?2), (?2, ?1)", a, b)
}

// Accounts returns the sessions counted here, those that did nothing too, and then those from
// machine records.
func (r *Reader) Accounts() (all []usage.Account, err error) {
	var count int
	if err := r.one("SELECT (SELECT count(*) FROM sessions) + (SELECT count(*) FROM listed)", nil, &count); err != nil {
		return nil, err
	}
	all = make([]usage.Account, 0, count)
	var a usage.Account
	var revision, edition, storyRevision int64
	var tally sql.RawBytes
	const query = `SELECT revision, edition, told, headline, '', 0, '', tally FROM sessions
		UNION ALL SELECT revision, 0, revision, headline, machine, defers, note, tally FROM listed`
	err = r.each(query, nil, []any{&revision, &edition, &storyRevision, &a.Headline, &a.Machine, &a.Defers, &a.Note, &tally}, func() (err error) {
		a.Revision, a.StoryRevision = uint64(revision+edition), uint64(storyRevision)
		a.Tally, err = usage.UnpackTally(tally)
		all = append(all, a)
		return err
	})
	return all, err
}

// Contested returns the sessions counted here that a machine other than this one claims.
func (r *Reader) Contested(machine string) (all []string, err error) {
	var id string
	const query = "SELECT DISTINCT session FROM listed JOIN sessions ON id = session WHERE machine != ? AND NOT defers"
	err = r.each(query, []any{machine}, []any{&id}, func() error {
		all = append(all, id)
		return nil
	})
	return all, err
}

// A StoredStory is the story of one of this ledger's sessions.
type StoredStory struct {
	Account *usage.Account // with its StoryRevision and Headline
	Story   []byte
	Matters digest.Matters
}

// Matters holds those of each stored story, by session.
const Matters = Facts[digest.Matters](KindMatters)

// SaveStories stores stories in one transaction.
func (l *Ledger) SaveStories(stories []StoredStory) error {
	return l.Write(func(tx *Tx) {
		for _, s := range stories {
			a := s.Account
			tx.exec("UPDATE sessions SET told = ?, headline = ? WHERE id = ?", int64(a.StoryRevision), a.Headline, a.Session)
			tx.exec("REPLACE INTO stories VALUES (?, ?)", a.Session, compress(s.Story))
			Matters.PutAbout(tx, a.Session, a.Session, s.Matters)
		}
	})
}

// PutListed stores a session from a machine record.
func (tx *Tx) PutListed(a *usage.Account, story []byte) {
	tx.exec("REPLACE INTO listed VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
		a.Machine, a.Session, a.Defers, int64(a.Revision), a.Pack(), a.Headline, a.Note, compress(story))
}

// DropListed removes a part of a session that its machine no longer tells of.
func (tx *Tx) DropListed(machine, session string) {
	tx.exec("DELETE FROM listed WHERE machine = ? AND session = ?", machine, session)
}

// BlankListed keeps only the figures of what records told of a session, until they are read again.
func (tx *Tx) BlankListed(session string) {
	tx.exec("UPDATE listed SET headline = '', note = '', story = ?2, revision = ~revision WHERE "+isPartOf("session"), session, compress(nil))
}

// RenameListed moves a machine's sessions to its new name, unless they are listed there already.
func (tx *Tx) RenameListed(machine, to string) {
	tx.exec("UPDATE OR IGNORE listed SET machine = ? WHERE machine = ?", to, machine)
	tx.exec("DELETE FROM listed WHERE machine = ?", machine)
}

// Story returns what was stored as a session's story, or nothing.
func (r *Reader) Story(a *usage.Account) (data []byte, err error) {
	if a.Machine == "" {
		err = r.one("SELECT data FROM stories WHERE session = ?", []any{a.Session}, &data)
	} else {
		err = r.one("SELECT story FROM listed WHERE machine = ? AND session = ?", []any{a.Machine, a.Session}, &data)
	}
	if err != nil || data == nil {
		return nil, err
	}
	return decompress(data)
}

// Stories returns those that are stored of some of this ledger's sessions, by their ids.
func (r *Reader) Stories(sessions []string) (map[string][]byte, error) {
	ids, _ := json.Marshal(sessions) // Strings always marshal.
	all := make(map[string][]byte, len(sessions))
	var id string
	var data sql.RawBytes
	const query = "SELECT session, data FROM json_each(?) JOIN stories ON session = value"
	return all, r.each(query, []any{string(ids)}, []any{&id, &data}, func() (err error) {
		all[id], err = decompress(data)
		return err
	})
}
