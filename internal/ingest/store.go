package ingest

import (
	"slices"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/turns"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ingest/secrets"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
)

// store moves each cursor in the transaction that stores what it covers.
func (in *importer) store(batch []stretch) error {
	if len(batch) == 0 {
		return nil
	}
	var sessions []string
	parts := map[string][]part{}
	for _, s := range batch {
		for _, p := range s.parts {
			if parts[p.Session] == nil {
				sessions = append(sessions, p.Session)
			}
			parts[p.Session] = append(parts[p.Session], p)
		}
	}
	return in.ledger.Update(func(tx *ledger.Tx) error {
		for _, s := range batch {
			if s.cursor.File != 0 {
				s.cursor.Skipped = s.cursor.Skipped || in.skipped[s.cursor.File]
				tx.PutCursor(s.cursor)
			}
		}
		for _, session := range sessions {
			if err := in.storeSession(tx, session, parts[session]); err != nil {
				return err
			}
		}
		return nil
	})
}

// storeSession keeps private turns and secrets out of a session's new chunks. What those show to be private
// or secret in the earlier ones is purged.
func (in *importer) storeSession(tx *ledger.Tx, session string, parts []part) error {
	// A session is kept under the id of a shadow for as long as all of it is private.
	forgotten, id := in.omissions[ledger.HashID(session)].Forgotten, session
	earlier, err := tx.Marks(id)
	if len(earlier) == 0 && err == nil {
		id = usage.ShadowID(session)
		earlier, err = tx.Marks(id)
	}
	if err != nil {
		return err
	}
	mayWithhold := in.hasForgotten || in.resolver.KeepsOut()
	mustEdit := mayWithhold || slices.ContainsFunc(earlier, func(m *usage.Marks) bool { return len(m.Secrets) > 0 })
	var chunks []ledger.Chunk
	for _, p := range parts {
		chunks, mustEdit = append(chunks, p.Chunk), mustEdit || p.needsSession
	}
	withheld, lostText, isShadow := false, false, forgotten
	if mustEdit {
		tx.EditWith(id, chunks, func(s ledger.Stored) {
			held := s.Events[:len(s.Events)-len(s.Added)]
			before := secrets.TextHash(held)
			secrets.Remove(s.Marks, s.Events)
			withheld = mayWithhold && in.withhold(s, forgotten)
			for i, m := range s.Marks[len(s.Marks)-len(parts):] {
				parts[i].places = slices.DeleteFunc(parts[i].places, func(p project.Place) bool { return !slices.Contains(m.Places, p) })
			}
			isShadow = forgotten || withheld && id != session && !slices.ContainsFunc(s.Events, func(e *event.Event) bool { return !turns.IsBlank(e) })
			lostText = secrets.TextHash(held) != before
		})
	}
	if id != session && !isShadow && len(earlier) > 0 {
		tx.Reveal(session)
	}
	for i, c := range chunks {
		in.skipped[c.File()] = in.skipped[c.File()] || withheld && !forgotten
		if isShadow {
			tx.AddShadow(c)
			continue
		}
		tx.AddChunk(c)
		for _, place := range parts[i].places {
			if _, known := in.memory.Places[place.Dir]; !known && !in.resolver.Hides(place, parts[i].end) {
				in.memory.Places[place.Dir] = place
				tx.PutPlace(place)
			}
		}
	}
	if withheld && !forgotten {
		tx.MarkSkipped(session)
	}
	if lostText && withheld {
		tx.BlankListed(session)
	}
	if lostText {
		tx.SchedulePurge(nil)
		tx.ScheduleRename(session)
	}
	return nil
}

// withhold blanks each private turn that has a new line. One that the ledger held whole before it was
// excluded stays there, out of sight, so that it returns when the pattern goes.
func (in *importer) withhold(s ledger.Stored, forgotten bool) (found bool) {
	added, held := map[uint64]bool{}, map[uint64]bool{}
	for _, e := range s.Added {
		added[e.Line] = true
	}
	session := turns.Session{Marks: s.Marks, Events: slices.Clone(s.Added), Forgotten: forgotten, Resolver: in.resolver}
	key := in.resolver.Key()
	for _, e := range s.Events[:len(s.Events)-len(s.Added)] {
		held[e.Line] = held[e.Line] || e.IsTold()
		// What other rules withheld is being read again. What may have been forgotten stays out for good.
		if !turns.IsBlank(e) || turns.IsErased(e) && in.hasForgotten || !added[e.Line] && (e.Name == key || forgotten) {
			session.Events = append(session.Events, e)
		}
	}
	return session.Blank(func(turn *turns.Turn) bool {
		return slices.ContainsFunc(turn.Events, func(e *event.Event) bool { return e.IsTold() && !held[e.Line] || turns.IsBlank(e) }) ||
			!slices.ContainsFunc(turn.Events, (*event.Event).IsTold)
	})
}
