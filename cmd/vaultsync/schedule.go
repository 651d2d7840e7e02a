package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"vaultsync/internal/config"
	"vaultsync/internal/engine"
	"vaultsync/internal/runlog"
	"vaultsync/internal/setup/doctor"
	"vaultsync/internal/setup/schedule"
	"vaultsync/internal/text/phrase"
)

const withUsage = "the `scheduler`: launchd, systemd, cron or schtasks (default: the system's own)"

func (a *app) scheduleCommand() *cobra.Command {
	var with string
	var onlyPrint bool
	install := &cobra.Command{
		Use:     "install",
		Short:   "Install or update the scheduled job",
		Example: "  vaultsync schedule install\n  vaultsync schedule install --with cron --print",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			e, err := a.engine()
			if err != nil {
				return err
			}
			if onlyPrint {
				return a.printSchedule(cmd.Context(), e, with)
			}
			return a.installSchedule(cmd.Context(), e, with)
		},
	}
	install.Flags().StringVar(&with, "with", "", withUsage)
	install.Flags().BoolVar(&onlyPrint, "print", false, "show what would be installed, and change nothing")
	return commandGroup(&cobra.Command{
		Use:   "schedule",
		Short: "Have the system sync on a schedule",
		Long: `Have launchd, a systemd user timer, cron or Task Scheduler run "vaultsync now" at
the times of "schedule" in the config: every 15 minutes unless it says otherwise.
Each config has a job of its own, which --config selects.`,
	}, install, &cobra.Command{
		Use: "status", Short: "Show the scheduled job and its last run", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.scheduleStatus(cmd.Context()) },
	}, &cobra.Command{
		Use: "remove", Short: "Remove the scheduled job", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.removeSchedule(cmd.Context()) },
	})
}

func (a *app) scheduler() schedule.System {
	s := schedule.System{OS: a.system.OS, Home: a.system.Home, UID: os.Getuid(), Run: schedule.Exec}
	s.Config.Path, s.Config.IsUsual = config.File(a.flags, a.system)
	if s.OS == "linux" {
		s.ConfigHome = a.system.ConfigDir()
	}
	return s
}

// schedulerOrFirst stands for the first config's job where no config is named and there is no usual one.
func (a *app) schedulerOrFirst() schedule.System {
	s := a.scheduler()
	if _, err := os.Stat(s.Config.Path); err != nil && s.Config.IsUsual {
		s.Config = schedule.Config{}
	}
	return s
}

func (a *app) chooseScheduler(ctx context.Context, with string) (schedule.Backend, error) {
	backend, err := a.scheduler().Choose(ctx, with)
	if err != nil {
		return "", config.Errorf("--with: %w", err)
	}
	return backend, nil
}

func (l launch) job(e *engine.Engine) schedule.Job {
	when, _ := schedule.Parse(e.Schedule) // Loading the config has checked it.
	return schedule.Job{Binary: l.binary, Args: append([]string{"now", "--scheduled"}, l.flags...), When: when}
}

func (a *app) printSchedule(ctx context.Context, e *engine.Engine, with string) error {
	backend, err := a.chooseScheduler(ctx, with)
	if err != nil {
		return err
	}
	l, err := a.launch(e)
	if err != nil {
		return err
	}
	files, err := a.scheduler().ForConfig(ctx).Render(backend, l.job(e))
	for _, file := range files {
		if len(files) > 1 { // A single one stays fit for a pipe.
			file.Text = "# " + file.Path + "\n" + file.Text + "\n"
		}
		if _, err := a.stdout.Write([]byte(file.Text)); err != nil {
			return err
		}
	}
	return err
}

func (a *app) installSchedule(ctx context.Context, e *engine.Engine, with string) error {
	backend, err := a.chooseScheduler(ctx, with)
	if err != nil {
		return err
	}
	if _, err := e.FindVault(); err != nil {
		return err
	}
	l, err := a.launch(e)
	if err != nil {
		return err
	}
	job := l.job(e)
	changed, err := a.scheduler().Install(ctx, backend, job)
	if err != nil {
		return err
	}
	if !changed {
		a.say("Already scheduled with %s: %s.", backend, a.times(e, job))
		return nil
	}
	a.say("Scheduled with %s: %s.", backend, a.times(e, job))
	if len(l.lost) > 0 {
		a.say("A scheduled run lacks this terminal's environment: set %s to a full path in %s.", phrase.List(l.lost), e.Path)
	}
	return runlog.Append(e.StateDir, runlog.Run{Time: a.system.Now(), Source: runlog.Installed, Message: string(backend)})
}

func (a *app) times(e *engine.Engine, job schedule.Job) string {
	return describeSchedule(e.Schedule) + ", next at " + job.When.Next(a.system.Now()).In(e.Zone).Format("2006-01-02 15:04")
}

func describeSchedule(expression string) string {
	if expression == config.Defaults().Schedule {
		return "every 15 minutes"
	}
	return `on "` + strings.TrimSpace(expression) + `"`
}

func (a *app) scheduleStatus(ctx context.Context) error {
	e, err := a.engine()
	if err != nil {
		return err
	}
	l, err := a.launch(e)
	if err != nil {
		return err
	}
	entries, err := a.schedulerOrFirst().Status(ctx, l.job(e))
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		a.say("Not installed. `vaultsync schedule install` would sync %s.", describeSchedule(e.Schedule))
	}
	for _, entry := range entries {
		state := a.times(e, l.job(e))
		if !entry.Active {
			state = "switched off; run `vaultsync schedule install`"
		} else if !entry.Current {
			state = "for another binary, schedule or settings than these; run `vaultsync schedule install`"
		}
		a.say("Installed with %s (%s): %s.", entry.Backend, entry.Where, state)
	}
	runs, err := runlog.Read(e.StateDir)
	if last, ran := runs.Cleaned(e.Redactor.Text).Last(runlog.Schedule); ran {
		a.say("%s.", phrase.Capital(doctor.LastRun(last, e.Zone)))
	} else if len(entries) > 0 && err == nil {
		a.say("It has not run yet.")
	}
	return err
}

// removeSchedule needs no config, so that a broken one does not stand in the way.
func (a *app) removeSchedule(ctx context.Context) error {
	removed, err := a.schedulerOrFirst().Remove(ctx)
	for _, entry := range removed {
		a.say("Removed from %s (%s).", entry.Backend, entry.Where)
	}
	if len(removed) == 0 && err == nil {
		a.say("Not installed, so nothing was changed.")
	}
	return err
}
