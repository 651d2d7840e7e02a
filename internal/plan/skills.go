package plan

import (
	"bytes"
	"strings"

	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/internal/notes/layout"
	"vaultsync/internal/publish"
	"vaultsync/internal/skills"
	"vaultsync/vault"
)

var skillNotes = &Kind{Prefix: noteid.Skill, Layout: layout.Skill, Shared: true, Targets: skillTargets, Fate: func(s *Scope, id string) fate {
	_, proposed, err := skills.Proposals.Get(s.Ledger, strings.TrimPrefix(id, noteid.Skill))
	return goneUnless(s, id, proposed || err != nil)
}}

func skillTargets(s *Scope) (targets []publish.Target, err error) {
	proposals, err := skills.Proposals.All(s.Ledger)
	for _, c := range sortedValues(proposals) {
		if id := noteid.Skill + c.Name; s.writes(s.Config.Notes.Skills, id) {
			targets = append(targets, publish.Target{ID: id, Path: s.path(layout.Skill, layout.Values{Title: c.Name}), Activity: uint64(len(c.Sessions)),
				Source: func() publish.Source { return newSkillSource(s, c) }})
		}
	}
	return targets, err
}

type skillSource struct{ Text string }

func newSkillSource(s *Scope, c skills.Candidate) skillSource {
	links := notes.Links(s.Index.Paths)
	return skillSource{c.Note(func(id string) string {
		if session := s.Query.ByID[id]; session != nil {
			return links.To(noteid.Session+id, session.Headline).Wiki()
		}
		return ""
	}, func(name string) string {
		if p := s.Query.Project(name); p != nil {
			return links.To(noteid.Project+p.Key, name).Wiki()
		}
		return ""
	})}
}

// Render leaves the draft out if you edited the one in the note. A merge knows a fence only by its
// text, and would put the new one beside yours.
func (s skillSource) Render(e *publish.Edit) error {
	const heading, fence = "\n## Draft\n", "```markdown"
	draft := vault.Draft{Text: s.Text, Computed: []string{"claude_sessions"}}
	if err := e.Merge(draft); err != nil {
		return err
	}
	if had := bytes.Count(e.Old, []byte(fence)); had == 0 || bytes.Count(e.Text, []byte(fence)) <= had {
		return nil
	}
	before, _, _ := strings.Cut(s.Text, heading)
	draft.Text = before + heading
	return e.Merge(draft)
}
