package edited

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/agent/registry"
	"vaultsync/internal/digest"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/noteid"
	"vaultsync/internal/notes"
	"vaultsync/vault"
)

// A Session is a session's story with your edits. All its text is plain and redacted.
type Session struct {
	Title                 string
	Done, Decisions, Open []Item
	Remarks               []Item // whatever else you wrote in its note and entries
	// Unsorted is the rest of a note that another machine writes, where your lines cannot be told from its own.
	Unsorted []string
}

// An Item is a point of the story, or a line of yours, of which only Kind and Text are known.
type Item struct {
	digest.Point
	Day   calendar.Day
	Yours bool
}

// Session applies your edits to a session's story, which is best [query.Query.CurrentStory]. An edit
// counts whether you made it in the session's note, in a daily log or in the project's note.
func (r *Reader) Session(s *history.Session, story *digest.Story) (Session, error) {
	m := merger{Reader: r, session: s, story: story, removed: map[string]bool{}, title: cmp.Or(story.Title, s.Title)}
	m.points = slices.Concat(story.Outcomes, story.Modelled, story.Notes)
	for _, day := range s.Days {
		if err := m.readEntry(day); err != nil {
			return Session{}, err
		}
	}
	if err := m.readNote(); err != nil {
		return Session{}, err
	}
	if err := m.readProject(); err != nil {
		return Session{}, err
	}
	return m.result(), nil
}

// A merger gathers the edits to one session.
type merger struct {
	*Reader
	session  *history.Session
	story    *digest.Story
	points   []digest.Point
	title    string
	removed  map[string]bool // by the text of the point
	added    []Item
	unsorted []string
}

func (m *merger) readEntry(day calendar.Day) error {
	p, err := m.page(noteid.OfDay(day))
	if err != nil || len(p.Lines) == 0 {
		return err
	}
	id, err := m.entryID(day, m.session, func(id string) bool {
		return slices.ContainsFunc(p.Lines, func(l vault.Line) bool { return l.EntryID == id })
	})
	if err != nil || id == "" {
		return err
	}
	p.Lines = slices.DeleteFunc(slices.Clone(p.Lines), func(l vault.Line) bool { return l.EntryID != id })
	from, to := m.query.Bounds(day.Alone())
	part, _ := m.story.Part(m.session.Spans, from, to)
	var listed []digest.Point
	if !p.recorded && slices.ContainsFunc(p.Lines, func(l vault.Line) bool { return notes.GivesDuration(l, part.Active) }) {
		listed = slices.Concat(part.Accomplishments(), part.Entry().Notes)
	}
	for _, line := range m.compare(p, listed, true) {
		switch {
		case line.Text == p.Lines[0].Text && line.Text == line.Heading:
			if p.recorded {
				m.title = cmp.Or(strings.TrimSuffix(notes.ReadTitle(line.Text, true), " ("+registry.Label(m.session.Agent)+")"), m.title)
			}
		case p.recorded || !notes.IsEntryFrame(line):
			m.add(line, day, p.recorded || listed != nil)
		}
	}
	return nil
}

func (m *merger) readNote() error {
	p, err := m.page(noteid.Session + m.session.ID())
	if err != nil || len(p.Lines) == 0 {
		return err
	}
	var listed []digest.Point
	if !p.recorded && p.note.Property("claude_tokens") == strconv.FormatInt(m.query.Of(m.session).Total().Tokens, 10) {
		listed = notes.ListedInSession(m.story, p.Lines)
	}
	for _, line := range m.compare(p, listed, false) {
		switch kind, text := notes.ReadPoint(line); {
		case line.Text == p.Lines[0].Text && line.Text == line.Heading:
			m.title = cmp.Or(notes.ReadTitle(line.Text, false), m.title)
		case p.recorded || kind != "" && !strings.HasSuffix(text, " more decisions"):
			m.add(line, m.session.Days[len(m.session.Days)-1], p.recorded)
		default:
			m.unsorted = append(m.unsorted, m.redactor.Text(text))
		}
	}
	return nil
}

// compare notes the points that you took out of an entry or a note, and returns the lines that are
// not ours. Without a record, a point was taken out if it is among those that must have been listed.
func (m *merger) compare(p page, listed []digest.Point, isEntry bool) (others []vault.Line) {
	present, ours := map[string]bool{}, map[string]bool{}
	for _, line := range p.Lines {
		present[notes.Plain(line.Text)] = true
	}
	for _, point := range m.points {
		found := false
		for _, form := range notes.PointLines(point, registry.Label(m.session.Agent)) {
			plain := notes.Plain(form)
			ticked := strings.Replace(plain, "[ ] ", "[x] ", 1)
			ours[plain], ours[ticked] = true, true
			// The bare words of an open item also stand as the next step.
			found = found || present[plain] && (isEntry || ticked != plain || !slices.Contains(m.story.Notes, point) || !point.IsOpen())
			// A log's record covers all its entries, and another may have lost the same line.
			if p.Removed(form) && (!isEntry || !present[plain]) || ticked != plain && present[ticked] {
				m.removed[point.Text] = true
			}
		}
		if !found && slices.ContainsFunc(listed, func(l digest.Point) bool { return l.Text == point.Text }) {
			m.removed[point.Text] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.Lines), func(l vault.Line) bool { return l.Written || ours[notes.Plain(l.Text)] })
}

func (m *merger) readProject() error {
	p, err := m.projectPage(m.session)
	f := m.files[noteid.Session+m.session.ID()]
	if err != nil || len(p.Lines) == 0 {
		return err
	}
	links := notes.Links{}
	if f != nil {
		links[f.ID] = f.Path
	}
	for _, point := range m.story.Notes {
		decision := notes.Decision{Day: calendar.At(point.At, m.query.Zone), Text: point.Text, ByModel: point.ByModel,
			Session: links.To(noteid.Session+m.session.ID(), m.session.Headline)}
		if point.Kind == digest.KindDecision && p.Removed(decision.Line()) {
			m.removed[point.Text] = true
		}
	}
	for _, line := range p.Lines {
		if line.Written || f == nil {
			continue
		}
		if day, text, link, ok := notes.ReadDecision(line.Text); ok && strings.Contains(link, m.noteName(m.session)) {
			m.added = append(m.added, Item{digest.Point{Kind: digest.KindDecision, Text: text}, day, true})
		}
	}
	return nil
}

func (m *merger) add(line vault.Line, day calendar.Day, yours bool) {
	kind, text := notes.ReadPoint(line)
	m.added = append(m.added, Item{digest.Point{Kind: kind, Text: text}, day, yours})
}

func (m *merger) result() Session {
	result := Session{Title: m.redactor.Text(m.title), Unsorted: m.unsorted}
	seen := map[[2]string]bool{}
	put := func(list *[]Item, item Item) {
		item.Text, item.Detail = m.redactor.Text(item.Text), m.redactor.Text(item.Detail)
		if key := [2]string{item.Kind, item.Text}; item.Text != "" && !seen[key] {
			seen[key], *list = true, append(*list, item)
		}
	}
	keep := func(list *[]Item, p digest.Point) {
		if !m.removed[p.Text] {
			put(list, Item{Point: p, Day: calendar.At(p.At, m.query.Zone)})
		}
	}
	// Each day is ranked by itself, as its entry is.
	for _, day := range m.session.Days {
		from, to := m.query.Bounds(day.Alone())
		part, _ := m.story.Part(m.session.Spans, from, to)
		for _, p := range digest.Ranked(part.Outcomes) {
			keep(&result.Done, p)
		}
	}
	for _, p := range m.story.Notes {
		if p.Kind == digest.KindDecision {
			keep(&result.Decisions, p)
		} else if p.IsOpen() {
			keep(&result.Open, p)
		}
	}
	lists := map[string]*[]Item{"": &result.Remarks, digest.KindGist: &result.Done, digest.KindDecision: &result.Decisions}
	for _, item := range m.added {
		put(cmp.Or(lists[item.Kind], &result.Open), item)
	}
	return result
}
