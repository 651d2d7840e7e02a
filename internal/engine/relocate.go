package engine

import (
	"context"
	"strconv"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/plan"
	"vaultsync/internal/publish"
)

// A Relocation is what it takes to bring our files to where the config now puts them.
type Relocation struct {
	Trouble
	Moves  []publish.Relocation
	Broken []string // the notes with links of yours that the moves break
}

// PlanRelocation changes nothing.
func (e *Engine) PlanRelocation(ctx context.Context) (p Relocation, _ error) {
	v, err := e.FindVault()
	if err != nil {
		return p, err
	}
	err = e.do(ctx, access{vault: v, dryRun: true}, &p.Trouble, func(r *run) error {
		if err := r.Site.Save(r.ledger); err != nil {
			return err
		}
		if err := r.refresh(ctx); err != nil {
			return err
		}
		r.Machines.SettleLead(false)
		survey := surveyOptions
		survey.Role = strconv.FormatBool(r.Machines.Leads())
		index, err := publish.Survey(r.ledger, r.Site, survey)
		if err != nil {
			return err
		}
		scope := &plan.Scope{Selection: plan.All(), Config: r.Config, Ledger: r.Ledger, Query: r.Query, Machines: r.Machines, Index: index,
			Trouble: new(Trouble), Today: calendar.Of(r.System.Now().In(r.Zone))}
		if p.Moves, err = scope.Relocations(); err != nil || len(p.Moves) == 0 {
			return err
		}
		p.Broken, err = scope.BrokenBy(p.Moves)
		return err
	})
	return p, err
}

// Relocate makes the moves, and then a sync that mends our links. One undo takes back both.
func (e *Engine) Relocate(ctx context.Context, moves []publish.Relocation) (done []publish.Relocation, result Result, _ error) {
	v, err := e.FindVault()
	if err == nil {
		err = e.CheckSources()
	}
	if err != nil {
		return nil, result, err
	}
	err = e.do(ctx, access{vault: v}, &result.Trouble, func(r *run) (err error) {
		if err := r.Site.RememberLayout(r.ledger, r.Paths, new(Trouble)); err != nil { // Its advice is being followed.
			return err
		}
		request := Request{Command: publish.RelocateCommand}
		if request.run, done, err = r.Site.Relocate(r.ledger, moves, r.System.Now(), r.log); err != nil {
			return err
		}
		if r.View, err = r.locate(r.Ledger, v, r.log); err != nil { // The machines' records may have moved.
			return err
		}
		if err := r.refresh(ctx); err != nil {
			return err
		}
		return r.sync(ctx, request, plan.All(), &result)
	})
	return done, result, err
}
