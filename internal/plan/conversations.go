package plan

import (
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/history"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/system/parallel"
)

var conversations = &Kind{Prefix: noteid.Transcript, Layout: layout.Conversation, Late: true, Targets: conversationTargets, Fate: func(s *Scope, id string) fate {
	if session := noteid.SessionOf(id); s.placed[noteid.OfConversation(session, 1)] && s.Index.Has(id) && len(s.Query.ByID[session].Local.Gaps) > 0 {
		return obsolete // The conversation has fewer parts now.
	}
	return sessionFate(s, id)
}}

func conversationTargets(s *Scope) ([]publish.Target, error) {
	if !s.Config.Transcripts && !s.Purge.IsPending() {
		return nil, nil
	}
	sessions := slices.DeleteFunc(slices.Clone(s.batch), func(session *history.Session) bool {
		first := noteid.OfConversation(session.ID(), 1)
		mayTell := s.Purge.Covers(first) && s.Index.Has(first) && s.Query.OwnsNote(session) && s.Index.Notes[noteid.Session+session.ID()] != nil
		return !mayTell && (!s.Config.Transcripts || !s.placed[noteid.Session+session.ID()])
	})
	targets, err := parallel.Map(sessions, func(session *history.Session) ([]publish.Target, error) { return conversationParts(s, session) })
	return slices.Concat(targets...), err
}

// conversationParts sets a conversation to learn how many notes it takes, unless its first note
// remembers that.
func conversationParts(s *Scope, session *history.Session) (targets []publish.Target, err error) {
	noteID := noteid.Session + session.ID()
	split := func() ([][]string, error) {
		outline, err := s.Query.Outline(session)
		return notes.SplitConversation(outline.Conversation(), registry.Label(session.Agent), s.Config.Zone), err
	}
	var memo conversationMemo
	if first := s.Index.Notes[noteid.OfConversation(session.ID(), 1)]; first == nil || json.Unmarshal(first.Memo, &memo) != nil || memo.Of != session.Fingerprint() {
		split = sync.OnceValues(split)
		parts, err := split()
		if err != nil {
			return nil, err
		}
		memo = conversationMemo{session.Fingerprint(), len(parts)}
	}
	for part := 1; part <= memo.Parts; part++ {
		name := strings.TrimSuffix(conversationPath(s, session, s.Index.Paths[noteID]), ".md")
		if part > 1 {
			name += " part " + strconv.Itoa(part)
		}
		targets = append(targets, publish.Target{
			ID: noteid.OfConversation(session.ID(), part), Path: name + ".md",
			Activity: s.Index.Notes[noteID].Activity, Renew: s.Renew,
			Source: func() publish.Source {
				return conversationSource{memo, part, s.links(noteID).To(noteID, session.Local.Headline), split, session, s}
			}})
	}
	return targets, nil
}

// conversationPath has the name of the session's note for a title.
func conversationPath(s *Scope, session *history.Session, note string) string {
	return s.path(layout.Conversation, pathValues(session, strings.TrimSuffix(path.Base(note), ".md")))
}

type conversationMemo struct {
	Of    uint64 `json:"of"` // the session's fingerprint
	Parts int    `json:"parts"`
}

type conversationSource struct {
	Memo    conversationMemo
	Part    int
	Session notes.Link
	split   func() ([][]string, error)
	session *history.Session
	scope   *Scope
}

func (c conversationSource) Render(e *publish.Edit) error {
	parts, err := c.split()
	if err != nil || c.Part > len(parts) {
		return err
	}
	e.Memo, _ = json.Marshal(c.Memo) // It holds only numbers.
	draft := notes.ConversationView{ID: e.ID, Session: c.Session, Blocks: parts[c.Part-1]}.Draft()
	draft.Earlier = func() []string { return c.earlier(e.Old) }
	return e.Merge(draft)
}
