package repo

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/digest"
	"vaultsync/internal/ledger"
	"vaultsync/internal/system/parallel"
	"vaultsync/internal/text/lazy"
	"vaultsync/internal/text/phrase"
)

// A look is one at a repository, for all its sessions.
type look struct {
	git      git
	gitDir   string
	stashes  uint64 // changes when they do
	sessions []Session
	records  map[string]Record
	last     visit
	redact   func(string) string
	updates  map[string]Record
}

// run returns an error only if the ledger failed or the run was stopped.
func (k *look) run(now time.Time) (visit, error) {
	refsStamp := refsStamp(k.gitDir)
	k.stashes = stamp(k.gitDir, "logs/refs/stash")
	moved := refsStamp != k.last.Refs
	if !moved && (now.Sub(time.UnixMilli(k.last.Failed)) < retryAfter || k.last.Failed == 0 && !slices.ContainsFunc(k.sessions, k.hasChanged)) {
		return k.last, nil
	}
	next := visit{Refs: refsStamp}
	for _, s := range k.sessions {
		next.Sessions = append(next.Sessions, ledger.HashID(s.ID))
	}
	slices.Sort(next.Sessions)
	r, err := k.ask(moved || k.last.Failed != 0)
	next.tips = r.tips()
	switch {
	case err == nil || k.git.ctx.Err() != nil:
		return next, k.git.ctx.Err()
	case errors.Is(err, ErrSlow), errors.Is(err, ErrNoGit): // That says nothing of the repository, so what was known stands.
		clear(k.updates)
		next = k.last
		next.Refs = refsStamp
	case errors.Is(err, ErrShallow), errors.Is(err, ErrForeign), errors.Is(err, ErrDamaged):
		k.withdraw()
		next = visit{Refs: refsStamp}
	default:
		return next, err
	}
	if next.Failed = now.UnixMilli(); errors.Is(err, ErrNoGit) {
		next.Failed = 1 // To try again costs no process, and a run by hand may have another PATH.
	}
	return next, nil
}

// withdraw keeps what happened, and takes back what was said to be open, which can no longer be known.
func (k *look) withdraw() {
	clear(k.updates)
	for _, s := range k.sessions {
		if r, found := k.records[s.ID]; found {
			r.Repo = r.Past()
			k.updates[s.ID] = r
		}
	}
}

// ask updates the records of the sessions that are due, and returns the repository's refs.
func (k *look) ask(moved bool) (r refs, err error) {
	if err := k.git.checkDepth(); err != nil {
		return r, err
	}
	r, err = k.git.refs(k.gitDir)
	if err != nil {
		return r, err
	}
	news, err := k.newCommits(r.tips(), moved)
	if err != nil {
		return r, err
	}
	works, err := parallel.Map(slices.DeleteFunc(slices.Clone(k.sessions), func(s Session) bool {
		record := k.records[s.ID]
		return !k.hasChanged(s) && !record.lacksBranch(r) && !slices.ContainsFunc(news, record.isTouchedBy)
	}), k.workOf)
	if err != nil {
		return r, err
	}
	affected, err := k.affected(works, r, news)
	if err != nil {
		return r, err
	}
	if err := k.match(affected, r, news); err != nil {
		return r, err
	}
	return r, k.findUncommitted(works)
}

// match finds the commits of some work anew.
func (k *look) match(works []*work, r refs, news []*commit) (err error) {
	m := matcher{look: k, isNew: map[string]bool{}}
	for _, c := range news {
		m.isNew[c.hash] = true
	}
	for _, w := range works {
		for _, l := range w.lines {
			m.paths = append(m.paths, l.file)
		}
	}
	if m.graph, err = k.graphFor(r, works); err != nil {
		return err
	}
	for _, step := range []func([]*work) error{m.findMade, m.findSquashes, m.findHolders, m.findSquashes} {
		if err := step(works); err != nil {
			return err
		}
	}
	m.record(works)
	return nil
}

// graphFor reads the history since the oldest of some work, with the commits that it is known by.
func (k *look) graphFor(r refs, works []*work) (*graph, error) {
	const day = 24 * 60 * 60_000 // for clocks that differ
	since, others := int64(digest.Forever), slices.Clone(k.last.All)
	for _, w := range works {
		since, others = min(since, w.start), append(others, slices.Concat(w.before.Hashes...)...)
		for _, c := range w.made {
			others = append(others, c.SHA)
		}
	}
	if since == digest.Forever {
		return new(graph), nil
	}
	if slices.ContainsFunc(works, func(w *work) bool { return len(w.lines) > 0 && w.isOrphaned() && k.hasChanged(w.Session) }) {
		strays, err := k.git.strays(k.gitDir, since-day)
		if err != nil {
			return nil, err
		}
		others = append(others, strays...)
	}
	return k.git.graph(r, since-day, slices.DeleteFunc(others, func(hash string) bool { return !isHash().MatchString(hash) }))
}

var isHash = lazy.Regexp(`^[0-9a-f]{7,64}$`)

func (k *look) workOf(s Session) (*work, error) {
	d, err := s.Digest()
	if err != nil {
		return nil, err
	}
	w := &work{Session: s, before: k.records[s.ID], fresh: k.isFresh(s), start: digest.Forever}
	for _, b := range d.Branches { // Copies let go of the session's text.
		w.branches = append(w.branches, digest.Branch{At: b.At, Name: strings.Clone(b.Name)})
	}
	for _, c := range d.Commits {
		w.made, w.start = append(w.made, digest.Commit{At: c.At, SHA: strings.Clone(c.SHA), Subject: strings.Clone(c.Subject)}), min(w.start, c.At)
	}
	for _, file := range d.Files {
		if isTrackable(file.Path) {
			w.lines, w.start = append(w.lines, linesOf(&digest.File{Path: strings.Clone(file.Path), Edits: file.Edits})...), min(w.start, file.Edits[0].At)
		}
	}
	for _, step := range d.Steps {
		if step.IsShell() && step.Done && !step.Rejected && phrase.Contains(step.Code, ">", "tee ", "sed ", "perl ", "write") {
			for _, l := range shellLines(step, s.Top) {
				l.file = strings.Clone(l.file)
				w.lines, w.start = append(w.lines, l), min(w.start, l.at)
			}
		}
	}
	for i := range w.lines {
		w.lines[i].number = i
	}
	w.markDiscarded(w.before.Discarded)
	return w, nil
}

func isTrackable(file string) bool {
	return filepath.IsLocal(file) && !phrase.HasPrefix(file, "~", ".git/")
}
