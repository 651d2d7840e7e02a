package ingest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"vaultsync/internal/agent"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/project"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
)

// Shortened holds how many turns are withheld, of the sessions that have any. Whatever was written of one as a whole,
// such as its title, may tell of those turns.
const Shortened ledger.Facts[int] = "shortened"

// Visible returns a session's events without the turns that touch a project which stays out.
func Visible(events []event.Event, filter project.Filter, own project.Place) []event.Event {
	Withhold(events, filter, own)
	return slices.DeleteFunc(events, func(e event.Event) bool { return e.Kind == event.Moved || e.Kind == event.Withheld })
}

// Withhold blanks, in place, each turn that works in a project which stays out, gives a path into
// one, or is a program's and names one. Later summaries go too. It returns how many turns it found.
func Withhold(events []event.Event, filter project.Filter, own project.Place) (turns int) {
	if !filter.IsSet() && !slices.ContainsFunc(events, func(e event.Event) bool { return e.Kind == event.Withheld }) {
		return 0
	}
	inOrder := make([]*event.Event, len(events)) // Subagents' events are stored apart.
	for i := range events {
		inOrder[i] = &events[i]
	}
	slices.SortStableFunc(inOrder, func(a, b *event.Event) int { return cmp.Compare(a.At, b.At) })
	w := watcher{filter: filter, own: own, dir: project.Expand(own.Top, filter.Home), hidden: map[string]bool{}}
	start, private := 0, false
	for i, e := range inOrder {
		if turns > 0 && (e.Kind == event.Compaction || e.Kind == event.Status) {
			e.Text = ""
		}
		private = w.isPrivate(e) || private
		if i+1 < len(inOrder) && !startsTurn(inOrder[i+1]) {
			continue
		}
		if private {
			turns++
			w.blank(inOrder[start : i+1])
		}
		start, private = i+1, false
	}
	return turns
}

func startsTurn(e *event.Event) bool {
	return !e.Sidechain && (e.Kind == event.Prompt && !e.MidTurn || e.Kind == event.Command || e.Kind == event.Shell || e.Kind == event.Withheld && !e.Continues)
}

// A watcher follows a session from directory to directory.
type watcher struct {
	filter project.Filter
	own    project.Place
	dir    string
	hidden map[string]bool // by path
}

func (w *watcher) blank(turn []*event.Event) {
	for _, e := range turn {
		if e.Kind != event.Moved || w.hides(e.Path) {
			*e = event.Event{Kind: event.Withheld, Line: e.Line, At: e.At, Sidechain: e.Sidechain, Continues: !startsTurn(e)}
		}
	}
}

func (w *watcher) hides(dir string) bool {
	dir = project.Clean(project.Expand(dir, w.filter.Home))
	if !path.IsAbs(dir) && !strings.Contains(dir, ":/") {
		dir = path.Join(w.dir, dir)
	}
	hidden, known := w.hidden[dir]
	if !known {
		hidden = w.filter.HidesPath(dir, w.own)
		w.hidden[dir] = hidden
	}
	return hidden
}

func (w *watcher) isPrivate(e *event.Event) bool {
	switch {
	case e.Kind == event.Withheld:
		return true
	case !w.filter.IsSet(), e.Kind == event.Compaction, e.Kind == event.Branch:
		return false
	case e.Kind == event.Moved:
		if !e.Sidechain {
			w.dir = e.Path
		}
		return w.hides(e.Path)
	case !startsTurn(e) && w.hides("."), e.Path != "" && w.hides(folderOf(e.Path)): // A prompt's Moved follows it.
		return true
	case e.Kind == event.Prompt && (e.Headless || e.Automatic) && w.filter.IsNamedIn(e.Text):
		return true
	}
	return w.givesPath(e.Text, e.Kind == event.Shell) || w.givesPath(e.Code, e.Kind == event.Call && e.Path == "")
}

// folderOf drops what looks like a file's name, which a pattern for folders is not about.
func folderOf(file string) string {
	if path.Ext(file) != "" && !strings.HasSuffix(file, "..") {
		return path.Dir(file)
	}
	return file
}

// givesPath takes a plain "a/b" for a path only in a command. Prose and code have other uses for it.
func (w *watcher) givesPath(text string, isCommand bool) bool {
	previous := ""
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`()[]<>=,;|&@", r) }) {
		word = strings.TrimRight(word, ":?!")
		if !strings.HasSuffix(word, "..") {
			word = strings.TrimSuffix(word, ".")
		}
		isAnchored := len(word) > 2 && (word[0] == '/' && word[1] != '/' || word[:2] == "~/" || word[:3] == "../" || word[1:3] == `:\` || word[1:3] == ":/")
		isArgument := isCommand && word != "" && (strings.Contains(word, "/") || previous == "cd" || previous == "pushd" || previous == "-C")
		if (isAnchored || isArgument) && w.hides(folderOf(project.Clean(word))) {
			return true
		}
		previous = word
	}
	return false
}

func (c *condenser) noteMove(r *agent.Record, e event.Event) {
	if r.Dir != c.lastDir && r.Dir != "" {
		c.lastDir, e.Path = r.Dir, c.text(project.Clean(r.Dir), maxPath)
		c.emit(e, event.Moved, "", "")
	}
}

// withhold keeps the excluded turns of a stretch out of the ledger, and reports whether it had any.
// What only the whole session shows to be private is left to Visible.
func (c *condenser) withhold(filter project.Filter, isStart bool) bool {
	if len(filter.Exclude) == 0 {
		return false
	}
	events, _ := event.Decode(nil, c.events) // They were encoded just now.
	if Withhold(events, filter, project.Place{}) == 0 {
		return false
	}
	c.events = nil
	for i := range events {
		event.Append(&c.events, &events[i])
	}
	DropTitles(&c.marks)
	if !isStart && filter.Covers(filter.Exclude, c.marks.Dir) {
		c.rawDir, c.marks.Dir = "", ""
	}
	return true
}

// DropTitles drops the titles that an agent made up from the whole session.
func DropTitles(m *usage.Marks) {
	m.Titles = slices.DeleteFunc(m.Titles, func(t usage.Title) bool { return !t.Custom })
}

// withheldTurns returns how many of a session's turns are withheld, and drops its title if any are.
func (c *recounter) withheldTurns(tally *usage.Tally) (int, error) {
	if !c.config.Filter().IsSet() && c.shortened[tally.Session] == 0 {
		return 0, nil
	}
	log, err := c.ledger.Log(tally.Session)
	turns := Withhold(log.Events, c.config.Filter(), project.Place{Top: tally.Top, Root: tally.Root})
	if c.config.Filter().Hides(tally.Dir, tally.Root) {
		return 0, err // It stays out whole.
	}
	if turns > 0 && !tally.Custom {
		tally.Title = ""
	}
	return turns, err
}

func putShortened(tx *ledger.Tx, counts []ledger.Count, before map[string]int) {
	for _, c := range counts {
		if c.Withheld > 0 {
			Shortened.PutAbout(tx, c.Session, c.Session, c.Withheld)
		} else if before[c.Session] > 0 {
			Shortened.Delete(tx, c.Session)
		}
	}
}
