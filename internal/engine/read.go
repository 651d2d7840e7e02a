package engine

import (
	"context"
	"strings"

	"vaultsync/internal/config"
	"vaultsync/internal/ingest"
	"vaultsync/internal/query"
	"vaultsync/internal/summary"
	"vaultsync/vault"
)

// Import takes in new input.
func (e *Engine) Import(ctx context.Context) (log Trouble, err error) {
	if err := e.CheckSources(); err != nil {
		return log, err
	}
	err = e.do(ctx, access{vault: e.knownVault(&log)}, &log, func(r *run) error { return r.refresh(ctx) })
	return log, err
}

// read hands answer the history with new input taken in. If another run holds the lock for more
// than a moment, it is what that run has committed.
func (e *Engine) read(ctx context.Context, v *vault.Vault, log *Trouble, refresh func(*run, context.Context) error, answer func(View) error) error {
	if err := e.CheckSources(); err != nil {
		return err
	}
	busy, err := e.doUnlessBusy(ctx, v, log, func(r *run) error {
		if err := refresh(r, ctx); err != nil {
			return err
		}
		return r.Ledger.Snapshot(func() error { return answer(r.View) })
	})
	if !busy || err != nil {
		return err
	}
	return e.Inspect(v, log, func(view View) error {
		if err := e.warnIfBehind(view, log); err != nil {
			return err
		}
		return answer(view)
	})
}

func (e *Engine) warnIfBehind(view View, log *Trouble) error {
	behind, err := ingest.IsBehind(view.Ledger, e.Config)
	if behind {
		log.Warn("another run is at work and the import is unfinished, so the latest work may be missing; run this again when it is done")
	}
	return err
}

// Read hands answer all history, with the other machines' if a vault is known.
func (e *Engine) Read(ctx context.Context, answer func(*query.Query) error) (log Trouble, err error) {
	err = e.read(ctx, e.knownVault(&log), &log, (*run).refresh, func(view View) error { return answer(view.Query) })
	return log, err
}

// Ask is Read with the notes as you left them.
func (e *Engine) Ask(ctx context.Context, answer func(*query.Query) error) (log Trouble, err error) {
	err = e.read(ctx, e.knownVault(&log), &log, (*run).refreshWithEdits, func(view View) error {
		return answer(view.Query)
	})
	return log, err
}

// Summarize returns a session's note as text to hand on, without links. It needs no vault.
func (e *Engine) Summarize(ctx context.Context, prefix string, part query.Part) (text string, log Trouble, err error) {
	err = e.read(ctx, nil, &log, (*run).refreshWithGit, func(v View) error {
		q := v.Query
		session, err := q.FindLocal(prefix)
		if err != nil {
			return err
		}
		var texts []string
		for _, s := range q.Parts(session.SessionID()) {
			if s.Local == nil {
				continue
			}
			view, partErr := summary.View(q, s, part, nil)
			if partErr == nil {
				texts = append(texts, view.Text())
			} else if err = partErr; !config.IsError(err) {
				return err
			}
		}
		if text = strings.Join(texts, "\n"); text == "" {
			return err // No part has work on that side.
		}
		return nil
	})
	return text, log, err
}
