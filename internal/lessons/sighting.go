// Package lessons finds what keeps going wrong in a project, and what you keep having to say. It goes by counts.
//
// Each session's sightings are stored when its story is. A [Book] groups a project's into lessons when they are asked for,
// so a run with nothing new reads none of them.
package lessons

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
	"vaultsync/internal/query"
	"vaultsync/internal/recur"
)

// A Kind says what recurs.
type Kind string

// The kinds of lesson.
const (
	Failure    Kind = "failure"
	Request    Kind = "request"
	Correction Kind = "correction"
)

// minSessions returns in how many sessions something has to happen.
func (k Kind) minSessions() int {
	if k == Correction {
		return 2
	}
	return 3
}

// A sighting is one failure, request or correction.
type sighting struct {
	Kind          Kind   `json:"kind"`
	At            int64  `json:"at"`
	Text          string `json:"text,omitempty"` // what you typed
	recur.Failure `json:"failure,omitzero"`

	session *history.Session
}

// subject is the same for sightings that are exactly alike.
func (s sighting) subject() string { return cmp.Or(s.Text, strconv.FormatUint(s.Key, 16)) }

// seen is the sightings of one session.
type seen struct {
	Revision  uint64     `json:"revision"`
	Sightings []sighting `json:"sightings,omitempty"`
}

const stored = ledger.Facts[seen](ledger.KindSightings)

// version goes up when other sightings would be found in the same session.
const version, versionSetting = 1, "sightings"

func revisionOf(s *history.Session) uint64 {
	return s.Local.Revision + uint64(s.DroppedUntil) + version<<48
}

// observe finds the sightings of a session with local events.
func observe(q *query.Query, s *history.Session) (seen, error) {
	d, err := q.Outline(s)
	found := seen{revisionOf(s), sightingsIn(d, filepath.FromSlash(project.Expand(s.Local.Top, q.Config().System.Home)))}
	for i := range found.Sightings { // They would keep all the session's text alive.
		x := &found.Sightings[i]
		for _, text := range []*string{&x.Text, &x.Command, &x.Error, &x.Worked, &x.After} {
			*text = strings.Clone(*text)
		}
	}
	return found, err
}

// Store keeps the sightings of those sessions that have changed.
func Store(l *ledger.Ledger, q *query.Query, sessions []*history.Session) error {
	sessions = local(sessions)
	all, err := ledger.Map(l.Reader, sessions, func(s *history.Session) (*seen, error) {
		if old, _, err := stored.Get(q.Ledger(), s.ID()); err != nil || old.Revision == revisionOf(s) {
			return nil, err
		}
		found, err := observe(q, s)
		return &found, err
	})
	if err != nil || !slices.ContainsFunc(all, func(found *seen) bool { return found != nil }) {
		return err
	}
	return l.Write(func(tx *ledger.Tx) {
		for i, found := range all {
			if found != nil {
				stored.PutAbout(tx, sessions[i].ID(), sessions[i].ID(), *found)
			}
		}
	})
}

// Complete stores the sightings of all sessions, once after an upgrade or after Forget.
func Complete(l *ledger.Ledger, q *query.Query) error {
	if done, _, err := ledger.Settings.Get(l.Reader, versionSetting); err != nil || done == strconv.Itoa(version) {
		return err
	}
	if err := Store(l, q, q.Sessions); err != nil {
		return err
	}
	return ledger.Settings.Save(l, versionSetting, strconv.Itoa(version))
}

// Forget removes the sightings of the sessions that match. Complete finds anew those that may still be shown.
func Forget(tx *ledger.Tx, matches func(session string) bool) {
	all, _ := stored.All(tx.Reader) // The transaction keeps any error.
	for id := range all {
		if matches(id) {
			stored.Delete(tx, id)
		}
	}
	ledger.Settings.Delete(tx, versionSetting)
}

func local(sessions []*history.Session) []*history.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s *history.Session) bool { return s.Local == nil })
}

func sightingsIn(d *digest.Digest, root string) (all []sighting) {
	steps := recur.StepsOf(d)
	for i, step := range steps {
		if f, ok := recur.FailureAt(steps, i, root); ok {
			all = append(all, sighting{Kind: Failure, At: step.At, Failure: f})
		}
	}
	if !slices.ContainsFunc(d.Turns, func(t *digest.Turn) bool { return !t.Headless }) {
		return all // Nobody typed.
	}
	for _, m := range d.Messages {
		if m.Command || m.Rewound || len(m.Text) > maxRequest || recur.MentionsSecret(m.Text) {
			continue
		}
		text := recur.WithoutFolders(m.Text, root)
		if words := correctionIn(text, followsRefusal(d.Steps, m)); words != "" {
			all = append(all, sighting{Kind: Correction, At: m.At, Text: words})
		} else if isRequest(text) {
			all = append(all, sighting{Kind: Request, At: m.At, Text: text})
		}
	}
	return all
}

// followsRefusal reports whether a message came with your refusal of a call. A new prompt after one may be about anything.
func followsRefusal(steps []*digest.Step, m digest.Message) bool {
	last := sort.Search(len(steps), func(i int) bool { return steps[i].At > m.At }) - 1
	return m.MidTurn && last >= 0 && steps[last].Rejected
}
