// Package checkpoint keeps a session's decisions and open work in .claude/session-state.md, and
// hands them back after a compaction.
//
// Each session has a state: its entries, and its own version of the file with the hand edits made
// while the file showed it. [Take] adds to the entries and merges them into that version, by the
// rules for notes. What [HandBack] and the vault show is read from the result. The state is stored
// before the file is written, so a crash between the two loses nothing.
package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
)

// A Request is for one checkpoint.
type Request struct {
	Session
	Input
	Summary string // of a compaction that has just ended, not redacted
	// TypedNote takes a missing note from the transcript's last /checkpoint. On a command line, some
	// notes would make Claude Code ask for permission.
	TypedNote bool
}

// A Result says what a checkpoint did.
type Result struct {
	Path     string
	Written  bool
	Added    []Group // the entries that are new or changed
	Warnings []string
}

// A checkpointRun is one checkpoint under way, with its checkout locked.
type checkpointRun struct {
	*store
	Result
	state *state
	top   string
	stamp string
}

// Take adds what is new to a session's state, and has the file show that session. After a
// config.Error nothing has changed. If only the file cannot be written, the state is kept all the
// same, and the error says so.
func Take(c *config.Config, request Request) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	if isExcluded(c, request.Session) {
		return Result{}, errExcluded
	}
	d, top, readErr := readSession(c, request.Session)
	if request.TypedNote {
		request.Note = cmp.Or(request.Note, d.typedNote)
	}
	unlock, err := lock(c, top, lockTimeout)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	run := checkpointRun{store: openStore(c), top: top, stamp: c.System.Now().In(c.Zone).Format(stampLayout)}
	defer run.close()
	run.state = run.load(top, ingest.SessionID(request.ID))
	if readErr != nil {
		run.warn("%v", readErr)
	}
	err = run.take(request, d)
	if run.ledgerErr != nil && !ledger.IsBusy(run.ledgerErr) {
		run.warn("the state waits in %s until the ledger can be used: %v", folder(c, "spool"), run.ledgerErr)
	}
	return run.Result, err
}

func (run *checkpointRun) warn(format string, args ...any) {
	run.Warnings = append(run.Warnings, fmt.Sprintf(format, args...))
}

func (run *checkpointRun) take(request Request, d sessionDigest) error {
	s := run.state
	run.leaveEarlierCheckout()
	f, fileErr := run.readFile(run.top, s)
	run.Path = f.path()
	base := s.withHandEdits(f)
	s.redactEntries(run.Redactor)
	s.Text = s.redacted(base, run.Redactor)
	before := s.groups()
	base, err := run.update(request, d, base)
	if err != nil {
		return err
	}
	if s.Text == "" && !slices.ContainsFunc(s.Entries[:], func(e []entry) bool { return len(e) > 0 }) {
		return nil
	}
	if err := keepOutOfGit(run.top); err != nil {
		run.warn("the checkpoint files hold prompts, and git may pick them up: %v; add %s to .gitignore", err, gitPattern)
	}
	revised, mergeErr := s.applyRevision(base, run.stamp, run.Config)
	run.Added = added(before, s.groups())
	if fileErr == nil {
		fileErr = run.preserveFile(f, revised.text)
	}
	if err := run.save(s, run.top, d.dir); err != nil {
		return errors.Join(err, fileErr)
	}
	if fileErr == nil && revised.text != string(f.content) {
		fileErr = run.write(f, revised, d)
	}
	if fileErr == nil && mergeErr != nil {
		fileErr = fmt.Errorf("%s cannot be edited: %w", f.path(), mergeErr)
	}
	if fileErr != nil {
		return fmt.Errorf("%w (the checkpoint is kept all the same, and handed back after a compaction)", fileErr)
	}
	return nil
}

func (run *checkpointRun) write(f file, revised revision, d sessionDigest) error {
	if err := run.mark(run.top, run.state.Session); err != nil {
		return err
	}
	if err := f.write(revised.text); err != nil {
		return err
	}
	run.Written = true
	if run.state.Unmerged {
		return nil
	}
	run.state.Record, _ = revised.record.Confirmed().MarshalBinary()
	return run.save(run.state, run.top, d.dir)
}

// update brings the entries up to date, and returns base with any line of the person's closed.
func (run *checkpointRun) update(request Request, d sessionDigest, base string) (string, error) {
	s := run.state
	s.Updated = cmp.Or(s.Updated, parsePage(base).field(updatedLabel), run.stamp)
	s.extract(d)
	if request.Summary != "" {
		// It is later than anything that was supplied so far.
		s.applySummary(digest.ParseCompaction(max(s.Through, s.SuppliedTask.At, s.SuppliedNext.At)+1, run.Redactor.Text(request.Summary)))
	}
	s.add(request.Input, run.stamp, run.Redactor)
	s.refresh(d, run.stamp)
	if len(request.Resolve)+len(request.Invalidate) == 0 {
		return base, nil
	}
	shown := parsePage(s.draft(true))
	if preview, err := s.revise(base, run.stamp, run.Redactor); err == nil {
		shown = parsePage(preview.text)
	}
	for sec, all := range [...][]string{issues: request.Resolve, keyContext: request.Invalidate} {
		for _, words := range cleaned(run.Redactor, all...) {
			var err error
			if base, err = s.closeItem(section(sec), words, shown, base); err != nil {
				return "", err
			}
		}
	}
	return base, nil
}

// applyRevision makes the revision of base the state's own. A base that cannot be edited is returned as
// it is, for the person to mend.
func (s *state) applyRevision(base, stamp string, c *config.Config) (revision, error) {
	revised, err := s.revise(base, stamp, c.Redactor)
	s.Unmerged = err != nil
	if err != nil {
		return revision{text: base}, err
	}
	s.Entries[userNotes], s.Updated = append(s.Entries[userNotes], revised.moved...), revised.stamp
	s.Text = s.redacted(revised.text, c.Redactor)
	if revised.text != base {
		s.Record, err = revised.record.MarshalBinary()
	}
	return revised, err
}

// leaveEarlierCheckout reads in the hand edits of a session that has moved to another checkout.
func (run *checkpointRun) leaveEarlierCheckout() {
	s := run.state
	if s.Top == "" || resolved(s.Top) == resolved(run.top) {
		return
	}
	if f, err := run.readFile(s.Top, s); err == nil && f.session == s.Session {
		s.Text = s.redacted(s.withHandEdits(f), run.Redactor)
		s.supersede(f)
	}
}

// preserveFile keeps what the file holds before text replaces it: in the state of the session that it
// shows, and else in a copy.
func (run *checkpointRun) preserveFile(f file, text string) error {
	switch {
	case f.isEmpty() || text == string(f.content):
		return nil
	case f.session == run.state.Session:
		run.state.supersede(f)
		return nil
	case f.session != "":
		other := run.load(run.top, f.session)
		if other.supersedes(f) || other.Text == string(f.content) {
			return nil
		}
		if other.Top == "" || resolved(other.Top) == resolved(run.top) {
			other.Text = other.redacted(string(f.content), run.Redactor)
			return run.save(other, run.top)
		}
	}
	path, err := f.backUp()
	if err == nil {
		run.warn("%s held a state that was not written here; it is now %s", f.path(), path)
	}
	return err
}

func added(before, after []Group) (all []Group) {
	had := map[[2]string]int{}
	for _, group := range before {
		for _, text := range group.Lines {
			had[[2]string{group.Title, text}]++
		}
	}
	for _, group := range after {
		group.Lines = slices.DeleteFunc(group.Lines, func(text string) bool {
			had[[2]string{group.Title, text}]--
			return had[[2]string{group.Title, text}] >= 0
		})
		if len(group.Lines) > 0 {
			all = append(all, group)
		}
	}
	return all
}
