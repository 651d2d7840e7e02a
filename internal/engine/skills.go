package engine

import (
	"context"
	"path/filepath"

	"vaultsync/internal/enrich"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/plan"
	"vaultsync/internal/project"
	"vaultsync/internal/skills"
)

// A Discovery is the outcome of mining.
type Discovery struct {
	Result
	Found skills.Report
}

// DiscoverSkills mines those days for procedures, and proposes them in the vault if one is known.
func (e *Engine) DiscoverSkills(ctx context.Context, days calendar.Range, anyProject bool) (d Discovery, err error) {
	if err := e.CheckSources(); err != nil {
		return d, err
	}
	v := e.knownVault(&d.Trouble)
	err = e.do(ctx, access{vault: v}, &d.Trouble, func(r *run) (err error) {
		d.Found, err = r.mine(ctx, days, anyProject)
		return err
	})
	if err != nil {
		return d, err
	}
	err = e.withModel(&d.Trouble, func(r *run, client *enrich.Client) error {
		return skills.AddOpinions(r.ledger, d.Found.Candidates, func(name string, steps, examples []string) (o skills.Opinion, err error) {
			o.Model = e.Model.Name
			o.Name, o.Text, err = client.Review(ctx, r.ledger, name, steps, examples)
			return o, err
		})
	})
	if err != nil || v == nil || len(d.Found.Candidates) == 0 {
		return d, err
	}
	err = e.do(ctx, access{vault: v}, &d.Trouble, func(r *run) error { return r.syncSkills(ctx, &d.Result) })
	return d, err
}

func (r *run) mine(ctx context.Context, days calendar.Range, anyProject bool) (skills.Report, error) {
	if err := r.refresh(ctx); err != nil {
		return skills.Report{}, err
	}
	return skills.Mine(r.ledger, r.Query, r.Config, days, anyProject, r.log)
}

func (r *run) syncSkills(ctx context.Context, result *Result) error {
	if err := r.importClaims(); err != nil {
		return err
	}
	if err := r.load(); err != nil {
		return err
	}
	return r.sync(ctx, Request{Command: "skills"}, plan.Skills(), result)
}

func (e *Engine) skillsAreDue() bool {
	if !e.WeeklySkills {
		return false
	}
	r, err := ledger.OpenReader(e.StateDir)
	if err != nil {
		return false
	}
	defer r.Close()
	due, err := skills.IsDue(r, e.System.Now())
	return due && err == nil
}

// withProposal runs do on the proposal of that name. It mines first if there is none.
func (e *Engine) withProposal(ctx context.Context, name string, log *Trouble, do func(*run, skills.Candidate) error) error {
	return e.do(ctx, access{vault: e.knownVault(log)}, log, func(r *run) error {
		if _, err := skills.Find(r.Ledger, name); err != nil && e.CheckSources() == nil {
			if _, err := r.mine(ctx, calendar.Always, false); err != nil {
				return err
			}
		}
		candidate, err := skills.Find(r.Ledger, name)
		if err != nil {
			return err
		}
		return do(r, candidate)
	})
}

// AcceptSkill writes a proposal as a skill under dir, or else in the current project, and returns
// the path of its SKILL.md.
func (e *Engine) AcceptSkill(ctx context.Context, name, dir string) (file string, log Trouble, err error) {
	if dir == "" {
		dir = filepath.Join(filepath.FromSlash(project.Locate(e.System.WorkDir, e.System.Home).Top), skills.ProjectFolder)
	}
	err = e.withProposal(ctx, name, &log, func(_ *run, c skills.Candidate) (err error) {
		file, err = skills.Accept(c, dir)
		return err
	})
	return file, log, err
}

// DismissSkill keeps a proposal from coming back, and takes our text out of its note.
func (e *Engine) DismissSkill(ctx context.Context, name string) (result Result, err error) {
	err = e.withProposal(ctx, name, &result.Trouble, func(r *run, c skills.Candidate) error {
		if err := skills.Dismiss(r.ledger, c); err != nil || r.Site == nil {
			return err
		}
		return r.syncSkills(ctx, &result)
	})
	return result, err
}
