// Package turns gives each turn of a session to the project that it works in, and says which turns are
// private. A turn is one request with all that followed it.
package turns

import (
	"cmp"
	"slices"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/project"
)

// A Turn is a request and the events up to the next.
type Turn struct {
	usage.Span // from its start to the next one's
	// Place is where most of its edits and commits are, and without any where most of its calls ran.
	Place project.Place
	// Private says that it works in a private project, or has a path into one.
	Private bool
	Events  []*event.Event

	request  *event.Event // nil for work that no request precedes
	work     []work
	branches []work                         // each Branch event, with the place whose branch it gives
	places   map[*event.Event]project.Place // where each event with a folder led
	touches  map[*event.Event]bool          // those of them whose own paths are private
}

// work is one edit or commit.
type work struct {
	*event.Event
	place project.Place
}

const forever = 1 << 62

// A Session is what is stored of one, or is about to be.
type Session struct {
	Marks  []*usage.Marks
	Events []*event.Event
	// Forgotten makes every turn and place private.
	Forgotten bool
	*project.Resolver
}

// Turns returns the session's turns in order.
func (s Session) Turns() []*Turn {
	events := slices.Clone(s.Events) // Subagents' events are stored apart.
	slices.SortStableFunc(events, func(a, b *event.Event) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(rank(a), rank(b))) })
	all := []*Turn{{Span: usage.Span{0, forever}}}
	for _, e := range events {
		last := all[len(all)-1]
		if startsTurn(e) && len(last.Events) == 0 {
			last.request = e
		} else if startsTurn(e) && (last.request == nil || last.request.At < e.At) {
			last.Span[1], last = e.At, &Turn{Span: usage.Span{e.At, forever}, request: e}
			all = append(all, last)
		}
		last.Events = append(last.Events, e)
	}
	w := walk{Session: s, pins: s.pins()}
	w.watch.Resolver, w.watch.Dir = s.Resolver, usage.FirstDir(s.Marks)
	w.watch.Place = s.Start()
	for _, turn := range all {
		w.follow(turn)
	}
	return all
}

// rank puts a request first among the events of its instant, so that they are its turn's.
func rank(e *event.Event) int {
	switch {
	case startsTurn(e):
		return 0
	case e.Kind == event.Moved:
		return 1
	}
	return 2
}

func startsTurn(e *event.Event) bool {
	return !e.Sidechain && (e.Kind == event.Prompt && !e.MidTurn || e.Kind == event.Command || e.Kind == event.Shell || e.Kind == event.Withheld && !e.Continues)
}

func (s Session) pins() (all []project.Place) {
	for _, m := range s.Marks {
		all = append(all, m.Places...)
	}
	return all
}

// Start returns the place in which the session began.
func (s Session) Start() project.Place {
	dir := usage.FirstDir(s.Marks)
	remembered := s.Remembered(dir)
	for _, m := range s.Marks {
		for _, p := range m.Places {
			// One that was private when it was first read may have been read again.
			if p.Dir == dir || project.IsAnonymous(dir) && dir == project.Anonymous(s.Fingerprint(p)) {
				return s.Current(p)
			}
		}
		// An earlier format saw this worktree, whose folder may be another repository's by now.
		if m.Dir == dir && remembered.Top != remembered.Root {
			break
		}
	}
	return remembered
}

// hides reports whether work in a place is private.
func (s Session) hides(p project.Place, at int64) bool { return s.Forgotten || s.Hides(p, at) }

// key is the same for the places of one part.
func (s Session) key(p project.Place) string {
	if project.IsAnonymous(p.Root) || s.Hides(p, 0) {
		return project.Anonymous(s.Fingerprint(p))
	}
	return s.Fingerprint(p)
}

// A walk follows a session from directory to directory.
type walk struct {
	Session
	pins  []project.Place
	watch Watch // at the session's directory
}

// pinned returns the place that a folder had when it was read.
func (w *walk) pinned(dir string) (project.Place, bool) {
	if project.IsAnonymous(dir) {
		return project.Plain(dir), true
	}
	var best project.Place
	for _, pin := range w.pins {
		if pin.Dir == dir {
			return w.Current(pin), true
		}
		if pin.InCheckout && project.Holds(pin.Top, dir) && len(pin.Top) > len(best.Top) {
			best = pin
		}
	}
	if best.Top == "" {
		return project.Place{Dir: dir, Top: dir, Root: dir}, false
	}
	best.Dir = dir
	return w.Current(best), true
}

func (w *walk) follow(turn *Turn) {
	turn.places, turn.touches = map[*event.Event]project.Place{}, map[*event.Event]bool{}
	var ran []project.Place
	failed := map[uint64]bool{}
	for i, e := range turn.Events {
		w.watch.At = e.At
		w.move(turn, e)
		if e.Failed && e.ID != 0 && len(commitLines(e.Text)) == 0 {
			failed[e.ID] = true
		}
		if e.Kind == event.Branch {
			turn.branches = append(turn.branches, work{e, w.watch.Place})
		}
		// A request comes before the event that gives its directory.
		if i > 0 || len(turn.Events) == 1 {
			ran = append(ran, w.watch.Place)
			turn.Private = turn.Private || w.isPrivate(e) || i <= 1 && (w.isInPrivate(e) || w.isPrivate(turn.Events[0]))
		}
	}
	turn.work = slices.DeleteFunc(turn.work, func(each work) bool { return failed[each.ID] })
	var worked []project.Place
	for _, each := range turn.work {
		worked = append(worked, each.place)
	}
	turn.Place = w.commonest(worked, w.whereCallsRan(turn, w.commonest(ran, w.watch.Place)))
	turn.Private = turn.Private || w.hides(turn.Place, w.watch.At)
}

// whereCallsRan returns the place in which most of a turn's calls ran. Those that go nowhere else run in usual.
func (w *walk) whereCallsRan(turn *Turn, usual project.Place) project.Place {
	var places []project.Place
	seen := map[uint64]bool{}
	for _, e := range turn.Events {
		switch {
		case seen[e.ID]:
			continue
		case e.Kind == event.Ran:
			places = append(places, turn.places[e])
		case e.Kind == event.Call, e.Kind == event.Withheld && e.Continues && e.ID != 0:
			places = append(places, usual)
		default:
			continue
		}
		seen[e.ID] = true
	}
	return w.commonest(places, usual)
}

func (w *walk) move(turn *Turn, e *event.Event) {
	if !e.HasFolder() {
		return
	}
	found, isPinned := w.pinned(e.Path)
	place, entered := w.watch.Place, e.Kind == event.Moved
	if !entered || isPinned && !e.Sidechain {
		place = w.Follow(place, found, entered)
	}
	turn.places[e] = place
	turn.touches[e] = project.IsAnonymous(e.Path) || w.hides(place, e.At) || w.KeepsOut() && w.watch.Path(e.Path)
	turn.Private = turn.Private || turn.touches[e]
	if e.Kind == event.Worked {
		turn.work = append(turn.work, work{e, place})
	} else if entered && !e.Sidechain {
		w.watch.Dir, w.watch.Place = e.Path, place
	}
}

func (w *walk) isPrivate(e *event.Event) bool {
	switch e.Kind {
	case event.Withheld:
		return true
	case event.Touched:
		return e.Name == w.Key()
	}
	return w.KeepsOut() && w.watch.Event(e)
}

// isInPrivate reports whether the session's directory is private. A move within a turn is judged as it is made.
func (w *walk) isInPrivate(e *event.Event) bool {
	return w.hides(w.watch.Place, e.At) || w.KeepsOut() && w.watch.Path(w.watch.Dir)
}

// commonest returns the first place of the project that has most of them. A tie goes to preferred.
func (w *walk) commonest(places []project.Place, preferred project.Place) project.Place {
	counts, keys := map[string]int{}, map[project.Place]string{preferred: w.key(preferred)}
	for _, p := range places {
		if keys[p] == "" {
			keys[p] = w.key(p)
		}
		counts[keys[p]]++
	}
	best := preferred
	for _, p := range places {
		if counts[keys[p]] > counts[keys[best]] {
			best = p
		}
	}
	return best
}
