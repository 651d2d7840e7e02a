// Package search finds sessions by their words, their commits and the files that they changed.
//
// Its index is an SQLite file beside the ledger. It is derived from the ledger and the notes, and
// each search first brings it up to date, so no other command pays for it and it can be deleted at will.
package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vaultsync/internal/config"
	"vaultsync/internal/edits"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/query"
	"vaultsync/internal/text/inert"
)

// A Searcher searches the history of one moment. Only one may use a state folder at a time.
type Searcher struct {
	Config   *config.Config
	Query    *query.Query // its sessions are all that can be found
	Notes    *edits.Vault
	Progress func(done, total int64) // of indexing
}

// A Request says what to look for.
type Request struct {
	Words    []string // as typed
	File     string
	Kind     string             // one of Kinds, or "" for all
	Projects []*history.Project // nil means all
	Agents   []string           // likewise
	Days     calendar.Range
	Limit    int
}

// A Result is a session that matches. For your words in a note that is about no single session,
// Session and Resume are empty.
type Result struct {
	Session string `json:"session"`
	Title   string `json:"title"`
	Project string `json:"project"`
	Day     string `json:"day"`
	Snippet string `json:"snippet"`
	Note    string `json:"note"`
	Resume  string `json:"resume"`

	Part    *history.Session `json:"-"` // of the session, which matches
	Kind    string           `json:"-"` // of the snippet
	At      int64            `json:"-"` // when that was said
	Machine string           `json:"-"` // that it ran on, if it is known only from a record
}

// Heading returns the result's day, project and title.
func (r Result) Heading() string {
	return strings.Join(slices.DeleteFunc([]string{r.Day, r.Project, r.Title}, func(s string) bool { return s == "" }), " · ")
}

// Search returns the best results first, or the latest if there are no words.
func (s *Searcher) Search(ctx context.Context, request Request) ([]Result, error) {
	if request.Kind != "" && !slices.Contains(Kinds, request.Kind) {
		return nil, config.Errorf("there is no kind %q; choose %s", request.Kind, strings.Join(Kinds, ", "))
	}
	documents := s.documents()
	results, err := s.try(ctx, documents, request)
	if err == nil || ctx.Err() != nil {
		return results, err
	}
	// Whatever is wrong with the index, a new one is the remedy.
	if err := deleteFiles(s.Config.StateDir, func(string) bool { return true }); err != nil {
		return nil, err
	}
	if results, err = s.try(ctx, documents, request); err != nil {
		return nil, fmt.Errorf("build the search index in %s: %w", s.Config.StateDir, err)
	}
	return results, nil
}

func (s *Searcher) try(ctx context.Context, documents []*document, request Request) ([]Result, error) {
	x, err := openIndex(filepath.Join(s.Config.StateDir, fileName(s.Config, s.Query)))
	if err != nil {
		return nil, err
	}
	defer x.db.Close()
	if err := s.update(ctx, x, documents); err != nil {
		return nil, err
	}
	r := &ranker{index: x, kind: request.Kind, allowed: map[int64]*document{}}
	for _, d := range documents {
		byAgent := request.Agents == nil || d.session != nil && slices.Contains(request.Agents, d.session.Agent)
		if d.length > 0 && byAgent && slices.ContainsFunc(d.days, request.Days.Holds) && (request.Projects == nil || slices.Contains(request.Projects, d.project)) {
			r.allowed[d.number] = d
		}
	}
	found, err := s.find(r, request)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(found, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.end(), a.end()), strings.Compare(a.id, b.id))
	})
	results := []Result{}
	for _, c := range found[:min(len(found), request.Limit)] {
		content, err := x.content(c.number)
		if err != nil {
			return nil, err
		}
		results = append(results, s.result(c, content, r.found, request.Days))
	}
	return results, nil
}

func (d *document) end() int64 {
	if d.session == nil {
		return 0
	}
	return d.session.End()
}

func (s *Searcher) find(r *ranker, request Request) (found []*candidate, err error) {
	terms := parse(request.Words)
	if request.File == "" && request.Kind != "" && len(terms) == 0 {
		return s.latest(r, request)
	} else if request.File == "" {
		return r.rank(terms)
	}
	changes, err := s.changesTo(r.index, request.File, r.allowed)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(r.allowed, func(number int64, _ *document) bool { return changes[number] == nil })
	if len(terms) > 0 {
		return r.rank(terms)
	}
	for number, c := range changes {
		found = append(found, &candidate{document: r.allowed[number], change: c})
	}
	return found, nil
}

func (s *Searcher) result(c *candidate, content content, terms []term, days calendar.Range) Result {
	shown := content.passages[c.best.place()]
	if c.change != nil {
		shown = passage{file, c.change.at, c.change.path}
	} else if c.latest != nil {
		shown = *c.latest
	} else if other := c.bestBesidesTitle(); shown.kind == title && other != 0 {
		shown = content.passages[other.place()]
	}
	day := calendar.At(shown.at, s.Query.Zone)
	if !days.Holds(day) || !slices.Contains(c.days, day) {
		day = c.days[slices.IndexFunc(c.days, days.Holds)]
	}
	result := Result{Title: inert.Terminal(content.title), Day: day.String(), Snippet: snippet(shown.text, terms), Resume: content.resume,
		Note: s.Config.Redactor.Text(cmp.Or(s.Notes.Path(c.id), s.Notes.Path(noteid.OfDay(day)))), Kind: kinds[shown.kind].name, At: shown.at}
	if c.project != nil {
		result.Project = c.project.Name
	}
	if c.session != nil {
		result.Session, result.Part = c.session.SessionID(), c.session
		if c.session.Local == nil {
			result.Machine = c.session.Owner
		}
	}
	return result
}

// bestBesidesTitle returns the passage to show, since a result gives its title anyway, or 0.
func (c *candidate) bestBesidesTitle() address {
	var best hit
	for _, h := range c.passages {
		if h.kind() != title && h.worth > best.worth {
			best = h
		}
	}
	return best.address
}
