package plan

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/history"
	"vaultsync/internal/ledger"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/project"
	"vaultsync/internal/text/inert"
	"vaultsync/vault"
)

// firstSessions holds a session of each project that there has been, by the project's key. The
// project that has that session now is its successor.
const firstSessions = ledger.Facts[string](ledger.KindProjectSession)

// A carriedText is what you wrote in the note of a project that has become part of another.
type carriedText struct{ From, Name, Text string }

// followProjects gives the notes of a renamed or merged project to its successor.
func followProjects(s *Scope) error {
	first, err := firstSessions.All(s.Ledger.Reader)
	if err != nil {
		return err
	}
	successorOf := func(id string) *history.Project {
		key, _, _ := strings.Cut(id[strings.IndexByte(id, ':')+1:], "/")
		if hasProject(s, noteid.Project+key) {
			return nil
		}
		at := slices.IndexFunc(s.Query.Sessions, func(session *history.Session) bool {
			return session.ID() == first[key] || first[key] == "" && project.KeyOf(session.Root) == key
		})
		if at < 0 {
			return nil
		}
		return s.Query.Sessions[at].Project
	}
	s.carried = map[string][]carriedText{}
	ids := slices.Concat(s.idsOf(noteid.Project), s.idsOf(noteid.WorkItem))
	// Of several notes, the one with the shortest path stays, since the others' names may have a number.
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(len(s.Index.Notes[a].Path), len(s.Index.Notes[b].Path)) })
	for _, id := range ids {
		if successor := successorOf(id); successor != nil && s.Index.Has(id) && s.selects(kindOf(id)) && err == nil {
			err = moveToSuccessor(s, id, successor)
		}
	}
	if err != nil || !slices.ContainsFunc(s.Query.Projects, func(p *history.Project) bool { return first[p.Key] != p.Sessions[0].ID() }) {
		return err
	}
	return s.Ledger.Write(func(tx *ledger.Tx) {
		for _, p := range s.Query.Projects {
			firstSessions.PutAbout(tx, p.Sessions[0].ID(), p.Key, p.Sessions[0].ID())
		}
	})
}

func moveToSuccessor(s *Scope, id string, successor *history.Project) error {
	x, file, successorID := s.Index, s.Index.Notes[id].Path, noteid.Project+successor.Key
	if _, item, isItem := strings.Cut(id, "/"); isItem {
		successorID = noteid.WorkItem + successor.Key + "/" + item
		if x.Has(successorID) {
			return nil
		}
		return x.Rename(id, successorID, file)
	}
	old := x.Parse(id)
	if _, isMapped := s.projectNotes[successor]; isMapped || old == nil || old.Property("claude_note") == "" && !x.Notes[id].Ours {
		return nil
	}
	name := cmp.Or(old.Property("claude_project"), strings.TrimSuffix(path.Base(file), ".md"))
	if x.Has(successorID) {
		text, err := x.WithoutOurs(id, notes.Retired())
		if err == nil && text != nil {
			s.carried[successorID] = append(s.carried[successorID], carriedText{id, name, string(text)})
		}
		return nil //nolint:nilerr // The note is reported when it is retired.
	}
	// A note that you named or moved stays where it is.
	to := projectPath(s, successor)
	if usual := s.path(layout.Project, layout.Values{Project: name}); file != usual || s.Ledger.DryRun || x.Move(file, to) != nil {
		to = file
	}
	if to != file {
		x.RemoveEmptyFolders(file)
		s.Trouble.Warn("the project %s is now %s, and its note, with all that you wrote in it, is %s; links of your own to it need mending", name, successor.Name, x.Absolute(to))
	} else if name != successor.Name {
		s.Trouble.Warn("the project %s is now %s, and %s stays its note", name, successor.Name, x.Absolute(to))
	}
	return x.Rename(id, successorID, to)
}

// addTo returns a note with the text at its end. A property that the note has with another value
// is given there too.
func (b carriedText) addTo(note []byte) ([]byte, error) {
	return vault.Absorb(note, []byte(b.Text), "From "+inert.Line(b.Name))
}

// isIn reports whether the successor's note holds all of the text.
func (b carriedText) isIn(successor []byte) bool {
	with, err := b.addTo(successor)
	return err == nil && bytes.Equal(with, successor)
}
