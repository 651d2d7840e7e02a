package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/runlog"
	"vaultsync/internal/setup/hooks"
	"vaultsync/internal/text/phrase"
)

const (
	clockLayout = "2006-01-02 15:04"
	// lateness is how long after its time a run may still be starting or going on.
	lateness = 10 * time.Minute
	// hookMemory is how long a hook's trouble is reported for.
	hookMemory = 3 * 24 * time.Hour
)

// LastRun says when an unattended run ended, and how.
func LastRun(run runlog.Run, zone *time.Location) string {
	at := run.Time.In(zone).Format(clockLayout)
	if run.Exit != 0 {
		return fmt.Sprintf("the last run, at %s, failed with exit %d: %s", at, run.Exit, run.Message)
	}
	return fmt.Sprintf("the last run, at %s, succeeded", at)
}

func (x *exam) checkSchedule() Finding {
	entries, err := x.Scheduler.Status(x.ctx, x.Job)
	switch {
	case x.runsErr != nil:
		return failure(x.runsErr, "check its permissions")
	case err != nil:
		unknown := failure(err, "check that you may use the scheduler")
		return warning(unknown.Detail, unknown.Remedy)
	case len(entries) == 0:
		return x.checkUnscheduled()
	}
	entry, outcome := entries[0], "no run yet"
	last, ran := x.runs.Last(runlog.Schedule)
	if ran {
		outcome = LastRun(last, x.Engine.Zone)
	}
	detail := fmt.Sprintf("installed with %s; %s", entry.Backend, outcome)
	switch due := x.dueAfter(last); {
	case !entry.Active:
		return broken(detail+"; it is switched off", "run `vaultsync schedule install`")
	case last.Exit != 0:
		return broken(detail, x.remedyFor(last))
	case !entry.Current || len(entries) > 1:
		return warning(detail+"; it is for another binary, schedule or settings than these", "run `vaultsync schedule install`")
	case !due.IsZero() && x.now.Sub(due) > lateness:
		return warning(detail+"; the run due at "+due.In(x.Engine.Zone).Format(clockLayout)+" has not come",
			fmt.Sprintf("unless the machine was asleep, check that %s is running", entry.Backend))
	}
	x.nextRun = x.Job.When.Next(x.now)
	return ok("%s; the next is at %s", detail, x.nextRun.In(x.Engine.Zone).Format(clockLayout))
}

// dueAfter returns the first firing since the last run or the install, or zero if neither is known.
func (x *exam) dueAfter(last runlog.Run) time.Time {
	if installed, _ := x.runs.Last(runlog.Installed); installed.Time.After(last.Time) {
		last = installed
	}
	if last.Time.IsZero() {
		return last.Time
	}
	return x.Job.When.Next(last.Time.In(x.now.Location()))
}

// checkUnscheduled accepts a watch that keeps to the schedule in its place.
func (x *exam) checkUnscheduled() Finding {
	last, ran := x.runs.Last(runlog.Watch)
	if !ran || x.now.Sub(x.Job.When.Next(last.Time.In(x.now.Location()))) > lateness {
		return warning("not installed", "run `vaultsync schedule install`, or keep `vaultsync watch` running")
	}
	detail := "not installed, but watch has synced lately; " + LastRun(last, x.Engine.Zone)
	if last.Exit != 0 {
		return broken(detail, x.remedyFor(last))
	}
	return ok("%s", detail)
}

// remedyFor knows that macOS lets a terminal into folders that it keeps a scheduled job out of.
func (x *exam) remedyFor(failed runlog.Run) string {
	if x.Engine.System.OS == "darwin" && strings.Contains(failed.Message, "operation not permitted") {
		return privacyRemedy
	}
	return "mend that, and try it with `vaultsync now`; earlier runs are in " + runlog.Path(x.Engine.StateDir)
}

func (x *exam) checkHooks() Finding {
	var names []string
	for _, home := range x.Engine.ClaudeDirs {
		report, err := hooks.Inspect(home, x.Hooks)
		if err != nil {
			return failure(err, "correct the file")
		}
		if finding, found := hookFault(report); found {
			return finding
		}
		for _, item := range report.Items {
			if item.State == hooks.Current && !slices.Contains(names, item.Name) {
				names = append(names, item.Name)
			}
		}
	}
	trouble := slices.DeleteFunc(x.runs.Trouble(x.now.Add(-hookMemory)), func(run runlog.Run) bool {
		return run.Source == runlog.Schedule || run.Source == runlog.Watch
	})
	if len(trouble) > 0 {
		last := trouble[len(trouble)-1]
		return warning(fmt.Sprintf("%s in the last 3 days, the latest at %s: %s", phrase.Count(len(trouble), "failure"),
			last.Time.In(x.Engine.Zone).Format(clockLayout), last.Message), "mend that; all are in "+runlog.Path(x.Engine.StateDir))
	}
	if len(names) == 0 {
		return Finding{Status: OK, Detail: "not installed", Remedy: "to sync as each session ends, run `vaultsync hooks install`"}
	}
	return ok("%s", phrase.List(names))
}

func hookFault(report hooks.Report) (Finding, bool) {
	const reinstall = "run `vaultsync hooks install`"
	for _, item := range report.Items {
		if _, err := exec.LookPath(item.Binary); item.Binary != "" && err != nil {
			return broken(fmt.Sprintf("%s in %s runs %s, which is gone", item.Name, item.Path, item.Binary), reinstall), true
		}
		if item.Binary != "" && item.Needs != "" {
			return broken(fmt.Sprintf("%s needs Claude Code %s, so your %s ignores all of %s", item.Name, item.Needs, report.Release, item.Path), reinstall), true
		}
	}
	for _, item := range report.Items {
		switch {
		case item.State == hooks.Outdated:
			return warning(fmt.Sprintf("%s in %s is for another binary or settings than these, or from another release", item.Name, item.Path), reinstall), true
		case item.Binary != "" && report.Disabled:
			return warning(item.Path+" has disableAllHooks, so none runs", "remove that setting"), true
		case item.Binary != "" && len(report.Blocked) > 0:
			return warning("Claude Code's sandbox keeps the slash commands out of "+phrase.List(report.Blocked),
				"run `vaultsync hooks install --sandbox`, which adds to "+hooks.SandboxSetting), true
		}
	}
	return Finding{}, false
}

func (x *exam) checkMCP() Finding {
	var files []string
	for _, home := range x.Engine.ClaudeDirs {
		server, err := hooks.InspectMCP(home, x.Hooks)
		if err != nil {
			return warning(err.Error(), "")
		}
		if finding, found := hookFault(hooks.Report{Items: []hooks.Item{server}}); found {
			return finding
		}
		if server.State == hooks.Current {
			files = append(files, server.Path)
		}
	}
	if len(files) == 0 {
		return Finding{Status: OK, Detail: "not registered", Remedy: "to let Claude search your history, run `vaultsync hooks install`"}
	}
	return ok("registered in %s", phrase.List(files))
}
