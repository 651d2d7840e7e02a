package query

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/project"
)

// UseEdits has all that follows tell the sessions as you left them in a vault. It must not run beside other calls.
func (q *Query) UseEdits(v ledger.VaultID) (err error) {
	if q.edits, err = q.ledger.Edits(v); err != nil {
		return err
	}
	if q.invoices, err = ledger.Invoices.InVault(q.ledger, v); err != nil {
		return err
	}
	logs, err := ledger.OwnEntries.InVault(q.ledger, v)
	if err != nil {
		return err
	}
	var own []history.OwnEntry
	for _, log := range slices.Sorted(maps.Keys(logs)) {
		own = append(own, logs[log]...)
	}
	q.SetOwnEntries(own)
	// A point that you edited may since have gone to another part of its session.
	for id, edits := range maps.Clone(q.edits) {
		if s := q.ByID[id]; s != nil && s.Whole.Parts > 0 {
			for _, other := range q.Parts(s.SessionID()) {
				if other != s {
					q.edits[other.ID()] = slices.Concat(slices.DeleteFunc(slices.Clone(edits), func(e digest.Edit) bool { return e.Key == "" }), q.edits[other.ID()])
				}
			}
		}
	}
	for _, s := range q.Sessions {
		s.EditsHash = 0
		if edits := q.edits[s.ID()]; len(edits) > 0 {
			data, _ := json.Marshal(edits) // They came from JSON.
			s.EditsHash = xxhash.Sum64(data)
		}
	}
	q.setLessonEditsApart()
	return nil
}

// setLessonEditsApart keeps the edits to lessons out of the stories. Deleting the whole section dismisses nothing.
func (q *Query) setLessonEditsApart() {
	q.lessons = map[string]digest.Edit{}
	for session, edits := range q.edits {
		q.edits[session] = slices.DeleteFunc(edits, func(e digest.Edit) bool {
			id, isLesson := strings.CutPrefix(e.Key, noteid.LessonPoint)
			if isLesson && !e.Inferred {
				q.lessons[id] = e
			}
			return isLesson
		})
	}
}

// LessonEdits returns what you changed of lessons' lines in their projects' notes, by the lesson's id.
func (q *Query) LessonEdits() map[string]digest.Edit { return q.lessons }

// Edits returns what you changed of a session.
func (q *Query) Edits(s *history.Session) digest.Edits { return q.edits[s.ID()] }

// Invoice returns what a client's note for the month of a day said before this run, if there has been one.
func (q *Query) Invoice(client string, day calendar.Day) (ledger.Invoice, bool) {
	invoice, found := q.invoices[ledger.HashID(noteid.OfClient(client, day))]
	return invoice, found
}

// ProjectOf returns the project of an entry of yours, which may have no sessions.
func (q *Query) ProjectOf(e history.OwnEntry) *history.Project {
	return cmp.Or(q.Project(e.Project), &history.Project{Project: project.Project{Name: e.Project}})
}

// Story returns a session's story as you left it. It is not nil, and the caller must not change it.
func (q *Query) Story(s *history.Session) (*digest.Story, error) { return q.StoryWith(s, q.Edits(s)) }

// StoryWith is Story with only some of your edits.
func (q *Query) StoryWith(s *history.Session, edits digest.Edits) (*digest.Story, error) {
	story, err := q.storedStory(s)
	if err == nil && IsStale(s) && s.Machine == "" {
		var built builtStory
		if built, err = q.digestStory(s); err == nil {
			story, err = decodeStory(built.data, s)
		}
	}
	return withEdits(story, s, edits), err
}

// withEdits keeps no words of yours whose point is gone where that may be another project's now.
func withEdits(story *digest.Story, s *history.Session, edits digest.Edits) *digest.Story {
	return story.WithEdits(edits, len(s.Gaps) == 0)
}

// Results are a story's points by what they tell, plain and redacted.
type Results struct {
	Title                 string
	Done, Decisions, Open []Result
	Remarks               []Result // whatever else you wrote in its note and entries
}

// A Result is a point and its day.
type Result struct {
	digest.Point
	Day calendar.Day
}

// Results sorts the points of a session's story.
func (q *Query) Results(s *history.Session, story *digest.Story) Results {
	redact := q.config.Redactor.Text
	r := Results{Title: redact(cmp.Or(story.Title, s.Title))}
	seen := map[[2]string]bool{}
	put := func(list *[]Result, p digest.Point) {
		p.Text, p.Detail = redact(p.Text), redact(p.Detail)
		if key := [2]string{p.Kind, p.Text}; p.Text != "" && !seen[key] {
			seen[key], *list = true, append(*list, Result{p, calendar.At(p.At, q.Zone)})
		}
	}
	for _, day := range s.Days { // Each day is ranked by itself, as its entry is.
		from, to := q.Bounds(day.Alone())
		part, _ := story.Part(s.Spans, from, to)
		for _, p := range digest.Ranked(part.Outcomes) {
			put(&r.Done, p)
		}
	}
	for _, p := range story.Notes {
		if p.Kind == digest.KindDecision {
			put(&r.Decisions, p)
		} else if p.IsOpen() {
			put(&r.Open, p)
		}
	}
	for _, p := range story.Remarks {
		put(&r.Remarks, p)
	}
	return r
}
