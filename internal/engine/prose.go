package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"vaultsync/internal/enrich"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/machines"
	"vaultsync/internal/plan"
	"vaultsync/internal/publish"
	"vaultsync/internal/query"
	"vaultsync/internal/summary"
)

// withModel runs work with the model and the ledger, and without the lock.
func (e *Engine) withModel(log *Trouble, work func(*run, *enrich.Client) error) error {
	return enrich.WithModel(e.Config, log, func(client *enrich.Client) error {
		return e.withLedger(access{}, log, func(r *run) error { return work(r, client) })
	})
}

// writeProse has the model summarise sessions, or only the one given, and returns how many it did.
func (e *Engine) writeProse(ctx context.Context, only string, log *Trouble) (count int, err error) {
	err = e.withModel(log, func(r *run, client *enrich.Client) error {
		q, err := query.Load(r.Ledger, r.Config, r.Machines)
		if err != nil {
			return err
		}
		deferred, err := machines.Deferred(r.Ledger)
		if err != nil {
			return err
		}
		sessions := slices.DeleteFunc(slices.Clone(q.Sessions), func(s *history.Session) bool {
			return only != "" && only != s.SessionID() || deferred[s.ID()] || !isForModel(s)
		})
		count, err = client.Summarize(ctx, r.ledger, sessions, func(s *history.Session) (model.Request, error) { return summary.ModelRequest(q, s) })
		return err
	})
	return count, err
}

// isForModel reports whether a session has a note, and events here that its story is up to date with.
func isForModel(s *history.Session) bool {
	return s.Local != nil && s.Local.Headline != "" && !query.IsStale(s)
}

// ForecastModel estimates what a model would use, from the latest days with work. It sends nothing.
func (e *Engine) ForecastModel() (forecast enrich.Forecast, err error) {
	const mostDays = 14
	err = e.Inspect(nil, new(Trouble), func(v View) error {
		sessions := slices.DeleteFunc(slices.Clone(v.Query.Sessions), func(s *history.Session) bool { return !isForModel(s) })
		slices.SortFunc(sessions, func(a, b *history.Session) int { return cmp.Compare(b.End(), a.End()) })
		days := map[calendar.Day]bool{}
		var requests []model.Request
		for _, s := range sessions {
			day := calendar.At(s.End(), e.Zone)
			if len(days) == mostDays && !days[day] {
				break
			}
			request, err := summary.ModelRequest(v.Query, s)
			if err != nil {
				return err
			}
			days[day], requests = true, append(requests, request)
		}
		forecast = enrich.ForecastOf(e.Config, requests, len(days))
		return nil
	})
	return forecast, err
}

// AddProse follows a sync, so that figures never wait for a model. It asks the model about quiet
// sessions, syncs again if it answered, and returns how often it did.
func (e *Engine) AddProse(ctx context.Context, request Request, result *Result) (int, error) {
	if request.DryRun {
		return 0, nil
	}
	written, err := e.writeProse(ctx, "", &result.Trouble)
	if written == 0 || err != nil {
		return 0, err
	}
	again, err := e.Sync(ctx, request)
	for _, w := range again.Writes {
		if !slices.ContainsFunc(result.Writes, func(earlier publish.Write) bool { return earlier.Path == w.Path }) {
			result.Writes = append(result.Writes, w)
		}
	}
	result.Latest, result.Problems, result.Deferred = again.Latest, again.Problems, again.Deferred
	return written, err
}

// SyncUnattended is Sync and AddProse. With mayMine, it also refreshes the skill proposals if that
// is due.
func (e *Engine) SyncUnattended(ctx context.Context, command string, mayMine bool) (Result, error) {
	request := Request{Command: command}
	result, err := e.Sync(ctx, request)
	if err == nil {
		_, err = e.AddProse(ctx, request, &result)
	}
	if err == nil && mayMine && e.skillsAreDue() {
		_, err = e.DiscoverSkills(ctx, calendar.Always, false)
	}
	return result, err
}

// RefreshNote brings one session's note up to date, with the model's prose if one is set.
func (e *Engine) RefreshNote(ctx context.Context, prefix string, force bool) (result Result, err error) {
	if err := e.CheckSources(); err != nil {
		return result, err
	}
	v, noVault := e.FindVault() // A mistyped name is the likelier fault, so it is reported first.
	var id string
	write := func(r *run) error {
		if err := r.refresh(ctx); err != nil {
			return err
		}
		s, err := r.Query.FindLocal(prefix)
		switch {
		case err != nil:
			return err
		case noVault != nil:
			return fmt.Errorf("%w; or print the summary with --stdout", noVault)
		case s.Local.Headline == "":
			return fmt.Errorf("session %s gets no note: it is a headless run that changed nothing, or has no finished turn; --stdout prints its summary", s.ID())
		case !r.Query.OwnsNote(s):
			return fmt.Errorf("the note of session %s is written from a fuller transcript on %s; --stdout prints this one's summary", s.ID(), s.Owner)
		}
		id = s.SessionID()
		return r.sync(ctx, Request{Command: "summarize"}, plan.OneSession(id, force), &result)
	}
	if err := e.do(ctx, access{vault: v}, &result.Trouble, write); err != nil {
		return result, err
	}
	if written, err := e.writeProse(ctx, id, &result.Trouble); written == 0 || err != nil {
		return result, err
	}
	result.Problems = nil
	err = e.do(ctx, access{vault: v}, &result.Trouble, write)
	return result, err
}
