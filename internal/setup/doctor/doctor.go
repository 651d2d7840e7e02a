// Package doctor examines a setup with a list of named checks. It changes nothing.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/engine"
	"vaultsync/internal/publish/tree"
	"vaultsync/internal/runlog"
	"vaultsync/internal/setup/hooks"
	"vaultsync/internal/setup/schedule"
	"vaultsync/internal/text/phrase"
	"vaultsync/vault"
)

// A Status is a check's verdict.
type Status string

// Only Broken makes doctor fail.
const (
	OK      Status = "ok"
	Warning Status = "warning"
	Broken  Status = "broken"
	Skipped Status = "skipped" // it depends on a check that did not pass
)

// A Finding is the outcome of one check. Its JSON is that of `doctor --json`.
type Finding struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy"` // empty only if there is nothing to do
}

func ok(format string, args ...any) Finding {
	return Finding{Status: OK, Detail: fmt.Sprintf(format, args...)}
}

func warning(detail, remedy string) Finding {
	return Finding{Status: Warning, Detail: detail, Remedy: remedy}
}

func broken(detail, remedy string) Finding {
	return Finding{Status: Broken, Detail: detail, Remedy: remedy}
}

func needs(check string) Finding {
	return Finding{Status: Skipped, Detail: "see the " + check + " check"}
}

// failure splits an error into its cause and the advice that it ends with, if it has any.
func failure(err error, otherwise string) Finding {
	text := err.Error()
	if at := strings.LastIndex(text, "; "); at >= 0 {
		return broken(text[:at], text[at+2:])
	}
	return broken(text, otherwise)
}

// A Setup is what is examined.
type Setup struct {
	Engine    *engine.Engine
	Scheduler schedule.System
	Job       schedule.Job // as it would be installed now
	Hooks     hooks.Setup  // likewise
}

// An exam holds what earlier checks found out for later ones.
type exam struct {
	Setup
	ctx     context.Context
	now     time.Time
	runs    runlog.Runs
	runsErr error
	vault   *vault.Vault // nil if there is none
	tree    tree.Tree    // the vault, with our folder in it
	nextRun time.Time    // zero without a working schedule
	health  *health      // nil if the ledger cannot be read
}

// Examine runs every check.
func Examine(ctx context.Context, setup Setup) (findings []Finding) {
	x := &exam{Setup: setup, ctx: ctx, now: setup.Engine.System.Now()}
	x.runs, x.runsErr = runlog.Read(setup.Engine.StateDir)
	x.runs = x.runs.Cleaned(setup.Engine.Redactor.Text)
	for _, check := range []struct {
		name string
		run  func() Finding
	}{
		{"config", x.checkConfig}, {"vault", x.checkVault}, {"sources", x.checkSources}, {"hook-logs", x.checkHookLogs},
		{"schedule", x.checkSchedule}, {"hooks", x.checkHooks}, {"ledger", x.checkLedger},
		{"prices", x.withLedger(x.checkPrices)}, {"pending-days", x.withLedger(x.checkPendingDays)},
		{"conflicts", x.checkConflicts}, {"retention", x.withLedger(x.checkRetention)}, {"multipliers", x.withLedger(x.checkMultipliers)},
		{"projects", x.withLedger(x.checkProjects)}, {"git", x.withLedger(x.checkGit)}, {"mcp", x.checkMCP},
		{"templates", x.checkTemplates}, {"paths", x.withLedger(x.checkPaths)}, {"your-notes", x.withLedger(x.checkOwnNotes)},
		{"model", x.withLedger(x.checkModel)},
	} {
		finding := check.run()
		finding.Name = check.name
		findings = append(findings, finding)
	}
	return findings
}

// ExamineUnloadable returns what can be said when the config is refused.
func ExamineUnloadable(err error, stateDir string, zone *time.Location) []Finding {
	config := failure(err, "correct the config file, or the flag or variable")
	config.Name = "config"
	runs, _ := runlog.Read(stateDir)
	if last, ran := runs.Last(runlog.Schedule); ran && last.Exit != 0 {
		return []Finding{config, {"schedule", Broken, LastRun(last, zone), "correct the config, and the next run carries on"}}
	}
	return []Finding{config}
}

// AnyBroken reports whether something needs mending.
func AnyBroken(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Status == Broken })
}

func (x *exam) withLedger(check func() Finding) func() Finding {
	return func() Finding {
		if x.health == nil {
			return needs("ledger")
		}
		return check()
	}
}

// some lists the first few items.
func some[T any](items []T) string {
	const most = 5
	var texts []string
	for _, item := range items[:min(most, len(items))] {
		texts = append(texts, fmt.Sprint(item))
	}
	if len(items) > most {
		texts = append(texts, phrase.Number(len(items)-most)+" more")
	}
	return phrase.List(texts)
}
