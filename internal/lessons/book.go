package lessons

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/query"
	"vaultsync/internal/recur"
	"vaultsync/internal/text/lazy"
	"vaultsync/internal/text/phrase"
)

// A Lesson is something that recurs in one project. The JSON is that of `vaultsync lessons`.
type Lesson struct {
	ID      string `json:"id"`
	Kind    Kind   `json:"kind"`
	Project string `json:"project"`
	// Line is what to tell the agent, in your words if you changed it. For a request it is the command's text.
	Line string `json:"line"`
	Name string `json:"name,omitempty"` // of a request's slash command

	Command string `json:"command,omitempty"`
	Error   string `json:"error,omitempty"`
	Worked  string `json:"worked,omitempty"`
	// Passed counts the failures that were seen to pass. Minutes and Cost are what went by until then.
	Passed   int     `json:"passed,omitempty"`
	Minutes  float64 `json:"minutes,omitempty"`
	Cost     float64 `json:"estimated_cost_usd,omitempty"`
	Unpriced bool    `json:"unpriced,omitempty"` // Cost leaves out a model whose price is unknown

	Count      int         `json:"count"`
	Last       string      `json:"last"`
	SessionIDs []string    `json:"sessions"` // oldest first
	Accepted   *Acceptance `json:"accepted,omitempty"`

	Sessions []*history.Session `json:"-"`
	Anchor   string             `json:"-"` // the session that your edits to its line are stored with

	ids []string // its id would be another of these if its first session were forgotten
}

// An Acceptance says when you accepted a lesson, and what has happened since.
type Acceptance struct {
	Day      string `json:"day"`
	Count    int    `json:"count_since"`
	Sessions int    `json:"sessions_since"` // all of the project's
}

// A choice is what you did with a lesson by a command.
type choice struct {
	Accepted  int64 `json:"accepted,omitempty"` // Unix milliseconds
	Dismissed bool  `json:"dismissed,omitempty"`
}

const choices = ledger.Facts[choice](ledger.KindLessonChoice)

// A Book gives the lessons of a history. It only reads, and its methods may run concurrently.
type Book struct {
	query   *query.Query
	choices map[string]choice
	groups  map[*history.Project]func() ([][]sighting, error)
}

// Open reads your choices, and no session yet.
func Open(q *query.Query) (b *Book, err error) {
	b = &Book{query: q, groups: map[*history.Project]func() ([][]sighting, error){}}
	known := sync.OnceValues(func() (map[string]seen, error) { return stored.All(q.Ledger()) })
	for _, p := range q.Projects {
		b.groups[p] = sync.OnceValues(func() ([][]sighting, error) {
			all, err := known()
			if err != nil {
				return nil, err
			}
			return b.recurring(p, all)
		})
	}
	b.choices, err = choices.All(q.Ledger())
	return b, err
}

func (b *Book) recurring(p *history.Project, known map[string]seen) ([][]sighting, error) {
	var all []sighting
	for _, s := range local(p.Sessions) {
		found := known[s.ID()]
		if found.Revision != revisionOf(s) {
			var err error
			if found, err = observe(b.query, s); err != nil {
				return nil, err
			}
		}
		for _, each := range found.Sightings {
			each.session = s
			all = append(all, each)
		}
	}
	slices.SortStableFunc(all, func(a, b sighting) int { return cmp.Compare(a.At, b.At) })
	return slices.DeleteFunc(group(all), func(g []sighting) bool { return len(g) < g[0].Kind.minSessions() }), nil
}

// Mark changes whenever the projects' lessons may have. It reads nothing.
func (b *Book) Mark(projects []*history.Project) (mark uint64) {
	for id, c := range b.choices {
		mark += xxhash.Sum64String(fmt.Sprint(id, c))
	}
	for id, e := range b.query.LessonEdits() {
		mark += xxhash.Sum64String(fmt.Sprint(id, e))
	}
	for _, p := range projects {
		for _, s := range p.Sessions {
			if s.Local != nil {
				mark += revisionOf(s)
			}
		}
	}
	return mark
}

// A Filter narrows the sightings that count.
type Filter struct {
	Days   calendar.Range
	Agents []string // nil means all
	// Note is the id of the note that is being drafted, if any. What you reworded in it is left to the merge.
	Note      string
	Dismissed bool // list those too
	// Since, if set, leaves out those that were lessons before that day.
	Since calendar.Day
}

// Of returns the projects' lessons, those in most sessions first.
func (b *Book) Of(projects []*history.Project, f Filter) ([]Lesson, error) {
	all := []Lesson{}
	err := b.each(projects, f, func(p *history.Project, whole, counted []sighting) {
		l := b.count(p, whole[0], counted)
		b.describe(&l, counted)
		if dismissed := b.applyChoices(&l, p, whole, f.Note); !dismissed || f.Dismissed {
			all = append(all, l)
		}
	})
	slices.SortFunc(all, func(a, b Lesson) int {
		return cmp.Or(len(b.Sessions)-len(a.Sessions), b.Count-a.Count, strings.Compare(a.ID, b.ID))
	})
	return all, err
}

// Grounds returns the sessions that Of would draw its lessons from, at a fraction of the cost of wording those.
// The lessons stay the same while these and [Book.Mark] of no project do.
func (b *Book) Grounds(projects []*history.Project, f Filter) (sessions []*history.Session, _ error) {
	err := b.each(projects, f, func(_ *history.Project, _, counted []sighting) {
		for _, s := range counted {
			sessions = append(sessions, s.session)
		}
	})
	return sessions, err
}

// each visits the groups that make a lesson, with those of their sightings that count.
func (b *Book) each(projects []*history.Project, f Filter, visit func(p *history.Project, whole, counted []sighting)) error {
	from, to := b.query.Bounds(f.Days)
	for _, p := range projects {
		groups, err := b.groups[p]()
		if err != nil {
			return err
		}
		for _, whole := range groups {
			// The first test only spares the copy below, which each week would make of every later lesson.
			if !isLessonBefore(whole, to) || f.Since != 0 && isLessonBefore(whole, f.Since.Start(b.query.Zone)) {
				continue
			}
			counted := slices.DeleteFunc(slices.Clone(whole), func(s sighting) bool {
				return s.At < from || s.At >= to || len(f.Agents) > 0 && !slices.Contains(f.Agents, s.session.Agent)
			})
			if len(counted) > 0 && isLessonBefore(counted, to) {
				visit(p, whole, counted)
			}
		}
	}
	return nil
}

// isLessonBefore reports whether enough sessions had a group's sightings before an instant.
func isLessonBefore(group []sighting, at int64) bool {
	var sessions []string
	for _, s := range group {
		if s.At >= at || len(sessions) == s.Kind.minSessions() {
			break
		}
		if id := s.session.SessionID(); !slices.Contains(sessions, id) {
			sessions = append(sessions, id)
		}
	}
	return len(sessions) == group[0].Kind.minSessions()
}

func idOf(p *history.Project, s sighting) string {
	return ledger.HashID(p.Key + "\n" + s.subject())[:8]
}

func (b *Book) count(p *history.Project, first sighting, counted []sighting) Lesson {
	l := Lesson{ID: idOf(p, first), Kind: first.Kind, Project: p.Name, Count: len(counted), Anchor: first.session.SessionID()}
	known := map[string]bool{}
	for _, s := range counted {
		if id := s.session.SessionID(); !known[id] {
			known[id], l.Sessions, l.SessionIDs = true, append(l.Sessions, s.session), append(l.SessionIDs, id)
		}
	}
	l.Last = calendar.At(counted[len(counted)-1].At, b.query.Zone).String()
	return l
}

// describe words a lesson after the most typical of its first sightings, so that the words soon settle.
func (b *Book) describe(l *Lesson, all []sighting) {
	const samples = 12
	some := slices.DeleteFunc(slices.Clone(all), func(s sighting) bool { return s.Remedy() == "" })
	if len(some) == 0 {
		some = all
	}
	some = recur.ByLikeness(some[:min(len(some), samples)], func(s sighting) []string { return strings.Fields(s.Text + s.Command + " " + s.Worked) })
	switch typical := some[0]; l.Kind {
	case Correction:
		l.Line = typical.Text
	case Request:
		var requests []string
		for _, s := range some {
			requests = append(requests, s.Text)
		}
		l.Line = template(requests)
		words := recur.WordsOf(strings.Join(recur.TermsOf(strings.ReplaceAll(l.Line, "$ARGUMENTS", "")), " "))
		if l.Name = strings.Join(words[:min(len(words), 3)], "-"); len(words) < 2 { // One word may be a command that the agent has.
			l.Name = "request-" + l.ID
		}
	case Failure:
		l.Command, l.Error, l.Worked = typical.Command, typical.Error, typical.Worked
		l.Line = recur.Code(l.Command) + " has failed with " + recur.Code(strings.TrimSuffix(l.Error, ".")) + "."
		if remedy := typical.Remedy(); remedy != "" {
			l.Line += " It worked " + remedy + "."
		}
		b.addWaste(l, all)
	}
}

// addWaste sums the active time and the cost from each failure to its success. What two failures share counts once.
func (b *Book) addWaste(l *Lesson, all []sighting) {
	until := map[*history.Session]int64{}
	var active int64
	for _, s := range all {
		if s.PassedAt != 0 {
			from := min(max(s.At, until[s.session]), s.PassedAt)
			cost, priced := b.query.CostBetween(s.session, from, s.PassedAt)
			active += usage.Active(usage.Clip(s.session.Spans, from, s.PassedAt))
			l.Passed, l.Cost, l.Unpriced, until[s.session] = l.Passed+1, l.Cost+cost, l.Unpriced || !priced, max(until[s.session], s.PassedAt)
		}
	}
	l.Minutes, l.Cost = math.Round(float64(active)/600)/100, math.Round(l.Cost*1e4)/1e4
}

// idInFront matches how a lesson's line starts in a note.
var idInFront = lazy.Regexp("^`[0-9a-f]{8}`[ ·]*")

// applyChoices gives a lesson what you made of it, under any id that it has had.
func (b *Book) applyChoices(l *Lesson, p *history.Project, whole []sighting, note string) (dismissed bool) {
	var c choice
	var edit digest.Edit
	for _, s := range whole {
		id := idOf(p, s)
		l.ids = append(l.ids, id)
		c, edit = cmp.Or(c, b.choices[id]), cmp.Or(edit, b.query.LessonEdits()[id])
	}
	if words := idInFront().ReplaceAllString(edit.Text, ""); words != "" && (note == "" || edit.Note != note) {
		l.Line = strings.TrimPrefix(words, l.label())
	}
	if c.Accepted != 0 {
		l.Accepted = &Acceptance{Day: calendar.At(c.Accepted, b.query.Zone).String(),
			Count:    len(slices.DeleteFunc(slices.Clone(whole), func(s sighting) bool { return s.At <= c.Accepted })),
			Sessions: len(slices.DeleteFunc(local(p.Sessions), func(s *history.Session) bool { return s.End() <= c.Accepted }))}
	}
	return c.Dismissed || edit.Key != "" && edit.Text == ""
}

// Find returns the lesson with that id, dismissed or not.
func (b *Book) Find(id string) (Lesson, error) {
	all, err := b.Of(b.query.Projects, Filter{Days: calendar.Always, Dismissed: true})
	if at := slices.IndexFunc(all, func(l Lesson) bool { return l.ID == id }); at >= 0 {
		return all[at], nil
	}
	return Lesson{}, cmp.Or(err, fmt.Errorf("no lesson has the id %q; `vaultsync lessons` lists them", id))
}

// Dismiss keeps a lesson out of all lists.
func (l Lesson) Dismiss(to *ledger.Ledger) error { return l.choose(to, choice{Dismissed: true}) }

func (l Lesson) choose(to *ledger.Ledger, c choice) error {
	return to.Write(func(tx *ledger.Tx) {
		for _, id := range l.ids {
			choices.Put(tx, id, c)
		}
	})
}

func (l Lesson) label() string {
	if l.Kind == Request {
		return "/" + l.Name + ": "
	}
	return ""
}

// Heading returns the lesson on one line, with code in backticks.
func (l Lesson) Heading() string { return l.label() + phrase.OneLine(l.Line) }

// Evidence says how often it happened and what it cost, and how it has gone since you accepted it.
func (l Lesson) Evidence() string {
	verb := map[Kind]string{Failure: "Failed", Request: "Typed", Correction: "Said"}[l.Kind]
	parts := []string{fmt.Sprintf("%s %s in %s, last on %s", verb, phrase.Count(l.Count, "time"), phrase.Count(len(l.Sessions), "session"), l.Last)}
	if l.Passed > 0 {
		spent, cost := phrase.Duration(int(math.Round(l.Minutes))), "about "+phrase.Dollars(l.Cost)
		if l.Minutes < 1 {
			spent = "under a minute"
		}
		if l.Unpriced {
			cost = "an unknown cost"
		} else if l.Cost < 0.005 {
			cost = "under $0.01"
		}
		parts = append(parts, fmt.Sprintf("%s and %s until %d of them passed", spent, cost, l.Passed))
	}
	if a := l.Accepted; a != nil && a.Count > 0 {
		parts = append(parts, fmt.Sprintf("accepted on %s, and seen %s since", a.Day, phrase.Count(a.Count, "time")))
	} else if a != nil {
		parts = append(parts, fmt.Sprintf("accepted on %s, and not seen in the %s since", a.Day, phrase.Count(a.Sessions, "session")))
	}
	return strings.Join(parts, " · ")
}
