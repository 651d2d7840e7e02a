package checkpoint

import (
	"errors"
	"maps"
	"slices"

	"vaultsync/internal/config"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
	"vaultsync/internal/text/redact"
	"vaultsync/sources/transcript"
	"vaultsync/vault"
)

var errExcluded = errors.New("the project is excluded, so it has no checkpoints; change exclude or include in the config to have them")

// resolver knows what the ledger does of projects, if that can be read. The patterns hold without it.
func resolver(c *config.Config) *project.Resolver {
	var memory project.Memory
	if c.ProjectRules().Filters() {
		if r, err := ledger.OpenReader(c.StateDir); err == nil {
			defer r.Close()
			memory, _ = r.Memory()
		}
	}
	return project.NewResolver(c.ProjectRules(), memory)
}

// isExcluded reports whether a session began in a project that stays out, or is at work in one.
func isExcluded(c *config.Config, s Session) bool {
	return c.ProjectRules().Filters() && hidesAny(c, s.Dir, firstDir(transcript.UnitAt(s.Transcript)))
}

func hidesAny(c *config.Config, dirs ...string) bool {
	r := resolver(c)
	return r.Filters() && slices.ContainsFunc(dirs, func(dir string) bool { return dir != "" && r.Hides(r.Locate(dir, project.Recorded{}), 0) })
}

// redactEntries applies rules that are newer than the entries, and reports whether they found anything.
func (s *state) redactEntries(redactor *redact.Redactor) (changed bool) {
	clean := func(text *string) {
		before := *text
		*text = redactor.Text(before)
		changed = changed || *text != before
	}
	for _, entries := range s.Entries {
		for i := range entries {
			clean(&entries[i].Text)
		}
	}
	for _, timed := range []timedLines{s.SuppliedTask, s.SuppliedNext, s.SummaryTask, s.SummaryNext} {
		for i := range timed.Lines {
			clean(&timed.Lines[i])
		}
	}
	return changed
}

// Redact applies the rules in force to each state in the ledger, and to our lines in its file. It
// reports whether they found anything.
func Redact(c *config.Config, l *ledger.Ledger, warn func(error)) (found bool, err error) {
	all, err := states.All(l.Reader)
	st := &store{Config: c, ledger: l}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		if s := all[id]; s.redactEntries(c.Redactor) || c.Redactor.Text(s.Text) != s.Text {
			found = true
			if err := st.redact(s.Top, id); st.ledgerErr != nil {
				return found, st.ledgerErr
			} else if err != nil {
				warn(err)
			}
		}
	}
	return found, err
}

func (st *store) redact(top, session string) error {
	unlock, err := lock(st.Config, top, lockTimeout)
	if err != nil {
		return err
	}
	defer unlock()
	s := st.load(top, session)
	f, _ := st.readFile(top, s) // A file that is not ours shows no session.
	base := s.withHandEdits(f)
	s.redactEntries(st.Redactor)
	s.Text = "" // Or its lines would be taken for redacted.
	revised, mergeErr := s.applyRevision(base, s.Updated, st.Config)
	if mergeErr != nil {
		s.Text = st.Redactor.Text(base)
	}
	shown := f.session == session
	if shown && revised.text != string(f.content) {
		s.supersede(f)
	}
	_, st.ledgerErr = st.put(s)
	if st.ledgerErr != nil || !shown || revised.text == string(f.content) {
		return mergeErr
	}
	return f.write(revised.text)
}

// Forget removes the file that shows a session, and returns its path instead if you have written in
// it, or it cannot be removed. Call it while the ledger still has the session.
func Forget(c *config.Config, l *ledger.Ledger, session string) (stays string, err error) {
	s, found, err := states.Get(l.Reader, session)
	if !found || err != nil {
		return "", err
	}
	f, _ := (&store{Config: c, ledger: l}).readFile(s.Top, &s) // A file that is not ours shows no session.
	if f.session != session {
		return "", nil
	}
	if !s.isUnedited(f.content) || (vault.Vault{Root: s.Top}).Apply([]vault.Change{{Path: FilePath, Old: f.content}})[0] != nil {
		return f.path(), nil //nolint:nilerr // It stays, and the caller names it.
	}
	return "", nil
}
