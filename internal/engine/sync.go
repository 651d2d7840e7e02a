package engine

import (
	"cmp"
	"context"
	"strconv"

	"vaultsync/internal/config"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/edits"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/lessons"
	"vaultsync/internal/notes"
	"vaultsync/internal/plan"
	"vaultsync/internal/publish"
	"vaultsync/internal/upgrade"
)

// A Request says what a sync is to do. The zero value is `vaultsync now`.
type Request struct {
	Command string // as `undo --list` shows it
	DryRun  bool
	// Backfill, if set, limits the run to those days. Their notes are drawn anew, and recreated if
	// they were deleted. With Force, our parts in them are restored.
	Backfill *calendar.Range
	Force    bool
	Lead     bool // this machine is to take over the shared notes
	// FindAgents asks for the result's NewAgents, each of which is given only once.
	FindAgents bool

	reportOn string // the session whose entry is wanted as the Latest
	run      int64  // of the relocation that this sync completes
}

// A Result says what a sync did.
type Result struct {
	Trouble
	publish.Outcome
	plan.Report
	Vault     string
	NewAgents []string // they have sessions here, and are turned off
}

// Sync brings the vault up to date. An error means that the run could not go on; what only kept
// some notes from being written is among the result's Problems.
func (e *Engine) Sync(ctx context.Context, request Request) (result Result, err error) {
	v, err := e.FindVault()
	if err == nil {
		err = e.CheckSources()
	}
	if err != nil {
		return result, err
	}
	selection := plan.All()
	if request.Backfill != nil {
		selection = plan.Backfill(*request.Backfill, request.Force)
	}
	err = e.do(ctx, access{vault: v, dryRun: request.DryRun}, &result.Trouble, func(r *run) error {
		if err := r.refresh(ctx); err != nil {
			return err
		}
		if err := r.sync(ctx, request, selection, &result); err != nil || !request.FindAgents {
			return err
		}
		result.NewAgents, err = r.newAgents()
		return err
	})
	return result, err
}

// sync writes the selected notes.
func (r *run) sync(ctx context.Context, request Request, selection plan.Selection, result *Result) error {
	result.Vault = r.Site.Root
	templates, err := notes.LoadTemplates(r.Templates)
	if err != nil {
		return config.Errorf("%w", err)
	}
	if err := r.askGit(ctx); err != nil {
		return err
	}
	r.Machines.SettleLead(request.Lead)
	if err := r.Site.RememberLayout(r.ledger, r.Paths, r.log); err != nil {
		return err
	}
	if err := r.Site.WarnOnce(r.ledger, r.StateDir, r.log); err != nil {
		return err
	}
	purge, err := forget.Begin(r.ledger, r.Site.ID, r.Query)
	if err != nil {
		return err
	}
	traces, err := forget.LoadTraces(r.Ledger, r.Redactor)
	if err != nil {
		return err
	}
	if err := forget.ClearReturned(r.ledger, r.Site, func(id string) bool { return r.Machines.Leads() || !plan.IsShared(id) }, r.log); err != nil {
		return err
	}
	survey := surveyOptions
	survey.Role, survey.Search, survey.MayBeEmpty = strconv.FormatBool(r.Machines.Leads()), request.Backfill != nil || purge.All, request.Backfill != nil
	index, err := publish.Survey(r.ledger, r.Site, survey)
	if err != nil {
		return err
	}
	restores := func(id string) bool {
		return selection.Restores(r.Query.History, id) && (r.Machines.Leads() || !plan.IsShared(id))
	}
	if err := r.takeInEdits(index, edits.Options{FiguresOnly: true, Restores: restores}); err != nil {
		return err
	}
	copies, err := purge.FindCopies(index)
	if err != nil {
		return err
	}
	book, err := lessons.Open(r.Query)
	if err != nil {
		return err
	}
	settings := plan.SettingsHash(r.Config, templates, index.Folder, r.Machines.Name)
	sums, err := plan.UpdateSums(r.ledger, index.ID, r.Query.History, settings)
	if err != nil {
		return err
	}
	scope := &plan.Scope{Templates: templates, Selection: selection, Config: r.Config, Ledger: r.Ledger, Query: r.Query, Machines: r.Machines, Index: index,
		Sums: sums, Lessons: book, Purge: purge.Purge, Trouble: r.log, Today: calendar.Of(r.System.Now().In(r.Zone))}
	writer := &publish.Writer{Index: index, Run: request.run, Command: cmp.Or(request.Command, "now"), Settings: settings,
		FirstRecord: upgrade.FirstRecord, Style: r.Style, System: r.System, Trouble: r.log, Progress: r.progress("Writing notes"), IsPrivate: traces.AreRemovedBy, LeavesTombstones: purge.IsPending() || len(r.Query.Hidden) > 0}
	defer func() {
		result.Outcome, result.Report = writer.Outcome, scope.Report
		if !r.TimeSaved { // Entries of other tools may still give estimates.
			result.Today.Savings.Hours = estimate.Range{}
		}
		for i, w := range result.Writes { // A diff shows the lines that lose a secret.
			result.Writes[i].Diff = r.Redactor.Text(w.Diff)
		}
	}()
	err = r.publish(ctx, scope, writer)
	if err == nil && request.reportOn != "" {
		err = scope.ReportOn(request.reportOn)
	}
	if err != nil {
		return err
	}
	if err := writer.Finish(); err != nil || !selection.IsAll() {
		return err
	}
	purged := false
	if purge.IsPending() {
		purged, err = purge.Finish(r.ledger, r.Config, writer, scope.Remnants(), traces)
	}
	if err == nil {
		err = forget.ScrubIfPending(r.ledger, r.Config, r.log)
	}
	if err == nil {
		err = traces.WarnOfLeftovers(r.ledger, writer, purged)
	}
	if !purged {
		return err
	}
	copies.Warn(writer)
	r.Machines.WarnOfStrays(r.Query.Omissions, r.log)
	for _, left := range writer.Left {
		if request.Command != forgetCommand { // That lists the text itself.
			r.log.Warn("what was forgotten or redacted is now out of %s; text that vaultsync has no record of writing stays there", index.Absolute(left.Path))
		}
	}
	return err
}

// Runs returns the runs that can be undone, newest first.
func (e *Engine) Runs() (runs []ledger.Run, log Trouble, err error) {
	v, err := e.FindVault()
	if err != nil {
		return nil, log, err
	}
	err = e.Inspect(v, &log, func(view View) (err error) {
		runs, err = view.Ledger.Runs(view.Site.ID)
		return err
	})
	return runs, log, err
}

// Undone says what Undo did.
type Undone struct {
	Trouble
	Run    ledger.Run // zero if there was none
	Writes []publish.Write
}

// Undo takes back the last run that wrote.
func (e *Engine) Undo(ctx context.Context) (u Undone, err error) {
	v, err := e.FindVault()
	if err != nil {
		return u, err
	}
	err = e.do(ctx, access{vault: v}, &u.Trouble, func(r *run) (err error) {
		if err := r.Site.Save(r.ledger); err != nil {
			return err
		}
		u.Run, u.Writes, err = r.Site.Undo(r.ledger, r.log)
		return err
	})
	return u, err
}
