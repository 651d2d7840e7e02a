package engine

import (
	"context"
	"errors"
	"time"

	"vaultsync/internal/checkpoint"
	"vaultsync/internal/forget"
	"vaultsync/internal/ingest"
	"vaultsync/internal/ledger"
	"vaultsync/internal/lessons"
	"vaultsync/internal/runlog"
	"vaultsync/internal/search"
	"vaultsync/internal/skills"
	"vaultsync/vault"
)

// redactStored applies new redaction rules to what was stored under older ones. The notes follow
// with the next sync.
func (r *run) redactStored() error {
	changed, err := forget.RulesChanged(r.Ledger, r.Redactor)
	if !changed || err != nil {
		return err
	}
	found := false
	if !r.ledger.DryRun {
		if err := runlog.Clean(r.StateDir, r.Redactor.Text); err != nil {
			r.log.Warn("the run log may still hold a secret: %v", err)
		}
		found, err = checkpoint.Redact(r.Config, r.ledger, func(err error) { r.log.Warn("a checkpoint file may still hold a secret: %v", err) })
		if err != nil {
			return err
		}
	}
	err = r.ledger.UpdateDurably(func(tx *ledger.Tx) error {
		proposals, err := skills.Proposals.All(tx.Reader)
		if err != nil {
			return err
		}
		for name := range proposals {
			if r.Redactor.Text(name) != name {
				skills.Proposals.Delete(tx, name)
			}
		}
		if found = forget.Secrets(tx, r.Redactor, found); found {
			lessons.Forget(tx, func(string) bool { return true }) // One may hold the secret cut short, past recognition.
		}
		return nil
	})
	if !found || err != nil {
		return err
	}
	if err := ingest.Count(r.ledger, r.Config); err != nil {
		return err
	}
	return r.ledger.Compact()
}

// dropDerived drops the search index, the skills and the sightings that were made from work which now stays out.
func (r *run) dropDerived() error {
	if !r.ledger.DryRun {
		if err := search.DropOutdated(r.Config, r.Query); err != nil {
			r.log.Warn("%v", err)
		}
	}
	return forget.DropDerived(r.ledger, r.Query, func(tx *ledger.Tx, sessions map[string]bool) error {
		lessons.Forget(tx, func(id string) bool { return sessions[id] })
		_, err := skills.Forget(tx, sessions)
		return err
	})
}

// doUnlessBusy runs work under the lock. If another run holds that for more than a moment it reports busy, for the
// caller to answer from what is committed, unless that is still to be cleaned by the patterns in force.
func (e *Engine) doUnlessBusy(ctx context.Context, v *vault.Vault, log *Trouble, work func(*run) error) (busy bool, err error) {
	err = e.do(ctx, access{vault: v, wait: time.Second}, log, work)
	if !errors.Is(err, errLocked) {
		return false, err
	}
	if clean, err := e.isClean(); clean || err != nil {
		return true, err
	}
	return false, e.do(ctx, access{vault: v}, log, work)
}

func (e *Engine) isClean() (bool, error) {
	r, err := ledger.OpenReader(e.StateDir)
	if err != nil {
		return false, err
	}
	defer r.Close()
	redactionChanged, err := forget.RulesChanged(r, e.Redactor)
	if err != nil {
		return false, err
	}
	filterChanged, err := ingest.RulesChanged(r, e.Config)
	sessions, _ := r.Ranks() // An error would be the answer's too.
	return len(sessions) == 0 || !redactionChanged && !filterChanged, err
}
