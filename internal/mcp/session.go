package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/noteid"
	"vaultsync/internal/query"
	"vaultsync/internal/text/phrase"
)

type sessionInput struct {
	Session string `json:"session" jsonschema:"its id, or at least eight characters of it"`
	Around  string `json:"around,omitempty" jsonschema:"read the conversation at this time, as search gave it"`
	Page    int    `json:"page,omitempty" jsonschema:"read this page of the conversation, from 1"`
}

func (c *call) session(_ context.Context, in sessionInput) error {
	parts, err := c.findSession(in.Session)
	if err != nil {
		return err
	}
	var conversation []paragraph
	for _, s := range parts {
		detail, err := c.Query.Detail(s)
		if err != nil {
			return err
		}
		left := c.Query.Results(s, detail.Story)
		c.line("# %s · %s", s.Project.Name, left.Title)
		c.line("Session %s, from %s to %s", s.SessionID(), c.instant(s.Start()), c.instant(s.End()))
		if in.Around == "" && in.Page == 0 {
			c.summary(detail, left)
		} else {
			conversation = append(conversation, c.conversation(s, detail.Digest)...)
		}
	}
	if in.Around == "" && in.Page == 0 {
		return nil
	}
	slices.SortStableFunc(conversation, func(a, b paragraph) int { return cmp.Compare(a.at, b.at) })
	return c.page(conversation, in)
}

// findSession returns the parts of a session that the call may know of. Its error tells of no other project.
func (c *call) findSession(prefix string) ([]*history.Session, error) {
	projects, err := c.projects("")
	if err != nil {
		return nil, err
	}
	found := slices.DeleteFunc(c.sessions(projects), func(s *history.Session) bool { return !s.IsCalled(prefix) })
	if len(found) == 0 || slices.ContainsFunc(found, func(s *history.Session) bool { return s.SessionID() != found[0].SessionID() }) {
		return nil, fmt.Errorf("%s to be read here with that id; give one as search gave it", phrase.Count(len(found), "session"))
	}
	return found, nil
}

func (c *call) summary(detail query.Detail, left query.Results) {
	if detail.Resume != "" {
		c.line("The user can take it up with: %s", c.Config.Redactor.Text(detail.Resume))
	}
	c.list("The user's notes", itemLines(left.Remarks, ""), 15)
	c.list("Done", itemLines(left.Done, ""), 15)
	c.list("Decisions", itemLines(left.Decisions, ""), 15)
	c.list("Open", itemLines(left.Open, ""), 15)
	var files []string
	for _, file := range digest.MostChanged([]*digest.Story{detail.Story}, len(detail.Story.Changes)) {
		files = append(files, c.Config.Redactor.Text(file.Path))
	}
	c.list("Files changed", files, 20)
}

// A paragraph is one line of a conversation.
type paragraph struct {
	at   int64
	text string
}

// A page holds at least a few paragraphs, and a long message goes on in the next paragraph.
const (
	pageBytes      = 10_000
	paragraphBytes = 2500
)

// conversation returns what was said and done. Of another machine's session there is only its note.
func (c *call) conversation(s *history.Session, d *digest.Digest) (all []paragraph) {
	add := func(at int64, speaker, text string) {
		label := time.UnixMilli(at).In(c.Query.Zone).Format("[2006-01-02 15:04] ") + speaker
		for text = c.Config.Redactor.Text(text); text != ""; label = speaker + ", continued" {
			end := min(len(text), paragraphBytes)
			for end < len(text) && end < paragraphBytes+utf8.UTFMax && !utf8.RuneStart(text[end]) {
				end++
			}
			all, text = append(all, paragraph{at, label + ": " + text[:end]}), text[end:]
		}
	}
	if d == nil {
		lines, _ := c.Notes.Remarks(noteid.Session + s.ID()) // Its summary has reported a damaged ledger.
		add(s.Start(), "Its note, since the conversation is on "+s.Owner, cmp.Or(strings.Join(lines, " / "), "none is here"))
		return all
	}
	for _, m := range d.Conversation() {
		if m.ByAgent {
			add(m.At, "Agent", m.Text)
		} else {
			add(m.At, "User", m.Text)
		}
		for _, step := range m.Steps {
			add(step.At, step.Tool, c.stepText(step))
		}
	}
	return all
}

func (c *call) stepText(step *digest.Step) string {
	short := func(text string) string { return phrase.Shorten(c.Config.Redactor.Text(text), 300) }
	text := short(cmp.Or(step.Path, step.Text))
	if step.IsShell() {
		text = short(step.Code)
	} else if step.Kind == event.ProposePlan {
		text = step.Text
	}
	if step.Failed {
		text += " → failed: " + short(step.Output)
	}
	return text
}

func (c *call) page(paragraphs []paragraph, in sessionInput) error {
	pages, size := [][]paragraph{nil}, 0
	for _, p := range paragraphs {
		size += len(p.text)
		if size > pageBytes {
			pages, size = append(pages, nil), len(p.text)
		}
		pages[len(pages)-1] = append(pages[len(pages)-1], p)
	}
	number := in.Page
	if number == 0 {
		around, err := time.Parse(time.RFC3339, in.Around)
		if err != nil {
			return fmt.Errorf("around is no time like %s", c.instant(0))
		}
		number = 1 + slices.IndexFunc(pages, func(page []paragraph) bool { return len(page) > 0 && page[len(page)-1].at >= around.UnixMilli() })
		number = cmp.Or(number, len(pages))
	}
	if number < 1 || number > len(pages) {
		return fmt.Errorf("there is no page %d; the conversation has %s", number, phrase.Count(len(pages), "page"))
	}
	c.line("Page %d of %d, as it was said; the summary has the user's later corrections.", number, len(pages))
	for _, p := range pages[number-1] {
		c.line("%s", p.text)
	}
	return nil
}
