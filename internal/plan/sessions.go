package plan

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/internal/summary"
)

var sessionNotes = &Kind{Prefix: noteid.Session, Layout: layout.Session, Late: true, Targets: sessionTargets, Fate: sessionFate}

// sessionFate takes an excluded session's note away only if the ledger can write it again.
func sessionFate(s *Scope, id string) fate {
	part := noteid.SessionOf(id)
	if shown := s.Query.ByID[part]; shown != nil {
		if shown.Local != nil && len(shown.Local.Gaps) > 0 && shown.Local.Headline == "" && !query.IsStale(shown) {
			return obsolete // None of its turns is left.
		}
		return current
	}
	session, _ := usage.SplitID(part)
	switch {
	case s.Query.Omissions[ledger.HashID(session)].Forgotten, s.Purge.Touched(id):
		return forgotten
	case s.Query.IsCountedHere(session):
		return obsolete
	}
	return current
}

func sessionTargets(s *Scope) (targets []publish.Target, _ error) {
	for _, session := range s.batch {
		id := noteid.Session + session.ID()
		selected := s.Session == session.SessionID() || s.Session == "" && s.writes(s.Config.Notes.Sessions, id) && slices.ContainsFunc(session.Days, s.Days.Holds)
		if !selected || !s.Query.OwnsNote(session) {
			continue
		}
		t := publish.Target{ID: id, Activity: activity(s, s.Query.Of(session)), Renew: s.Renew,
			Source: func() publish.Source { return newSessionSource(s, session) }}
		if n := s.Index.Notes[id]; n == nil || n.Deleted {
			t.Path = newSessionPath(s, session)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func pathValues(session *history.Session, title string) layout.Values {
	return layout.Values{Date: session.Days[0].Time(), Project: session.Project.Name, Title: title, ID: session.ShortID()}
}

// newSessionPath also adopts a note that was written under another state folder since the vault
// was last searched. One that cannot be read gets no twin: its path is returned, to be reported.
func newSessionPath(s *Scope, session *history.Session) string {
	x, file := s.Index, s.path(layout.Session, pathValues(session, session.Local.Headline))
	folder := path.Dir(file)
	if s.listings[folder] == nil {
		s.listings[folder] = map[string][]string{}
		entries, _ := fs.ReadDir(x.FS(), folder)
		for _, entry := range entries {
			name := strings.TrimSuffix(strings.TrimPrefix(entry.Name(), "."), ".icloud")
			ending := name[max(0, strings.LastIndexByte(name, ' ')):]
			s.listings[folder][ending] = append(s.listings[folder][ending], path.Join(folder, name))
		}
	}
	for _, other := range s.listings[folder][" "+session.ShortID()+".md"] {
		if id := x.IDOf(other); id != "" {
			x.Adopt(id, other)
		} else if _, err := x.Read(other); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return other
		}
	}
	return file
}

type sessionSource struct {
	Session *history.Session
	Parent  string // its headline
	Links   notes.Links
	Missing []string // notes of yours that it links to
	scope   *Scope
}

func newSessionSource(s *Scope, session *history.Session) sessionSource {
	ids := []string{noteid.Project + session.Project.Key, noteid.Session + session.Parent}
	for _, day := range session.Days {
		ids = append(ids, noteid.OfDay(day))
	}
	for part := range notes.Links(s.Index.Paths).Conversation(session.ID()) {
		ids = append(ids, noteid.OfConversation(session.ID(), part+1))
	}
	source := sessionSource{Session: session, Links: s.links(ids...), scope: s}
	source.Missing = s.missing(strings.Split(string(s.Index.Notes[noteid.Session+session.ID()].Memo), "\n"))
	if parent := s.Query.ByID[session.Parent]; parent != nil {
		source.Parent = parent.Headline
	}
	return source
}

func (s sessionSource) Render(e *publish.Edit) error {
	view, err := summary.View(s.scope.Query, s.Session, query.Part{}, s.Links)
	if err != nil {
		return err
	}
	l := linker{scope: s.scope, old: e.Old}
	view.FileLinks = notes.FileLinks{}
	for _, file := range view.Files {
		l.add(view.FileLinks, s.Session, file.Path)
	}
	for _, file := range view.Given {
		l.add(view.FileLinks, s.Session, file)
	}
	e.Memo = []byte(strings.Join(l.linked, "\n"))
	draft, err := view.Draft(s.scope.Templates)
	if err != nil {
		return publish.Refuse(err)
	}
	draft.Earlier = func() []string { return s.earlier(e.Old) }
	return e.Merge(draft)
}
