package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"vaultsync/internal/history"
	"vaultsync/internal/query"
	"vaultsync/internal/report"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/report/timesheet"
)

// answer hands give the chosen work, and the notes as you left them.
func (a *app) answer(ctx context.Context, flags choiceFlags, give func(*query.Query, history.Scope) error) error {
	e, err := a.engine()
	if err != nil {
		return err
	}
	choice, err := flags.parse(e.Config)
	if err != nil {
		return err
	}
	return a.conclude(e.Ask(ctx, func(q *query.Query) error {
		a.bar.clear()
		work, err := q.Choose(choice)
		if err != nil {
			return err
		}
		return give(q, work)
	}))
}

func (a *app) standupCommand() *cobra.Command {
	var flags choiceFlags
	var full bool
	cmd := &cobra.Command{
		Use:   "standup",
		Short: "Print what is done, next and blocked, ready to paste",
		Long: `Print Done, Next and Blocked by project, since the last working day. It tells the
notes as you left them: with your rewordings, and without what you deleted or ticked.`,
		Example: "  vaultsync standup\n  vaultsync standup --client acme --since monday",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.answer(cmd.Context(), flags, func(q *query.Query, work history.Scope) error {
				now := today(q.Config())
				if days := work.Days; flags.days.since == "" {
					days.First = standup.LastWorkingDay(work, min(now, days.Last))
					work = work.Within(days)
				}
				told, err := standup.Of(q, work)
				if err == nil {
					_, err = io.WriteString(a.stdout, told.Text(now, full))
				}
				return err
			})
		},
	}
	flags.add(cmd.Flags())
	cmd.Flags().BoolVar(&full, "full", false, "list every result and open item, however long that gets")
	return cmd
}

func (a *app) timesheetCommand() *cobra.Command {
	var flags choiceFlags
	var asJSON, asCSV, withCost bool
	cmd := &cobra.Command{
		Use:   "timesheet",
		Short: "Print billable time by day and project",
		Long: `Print a row for each day and project, with its minutes, what was done, and the
amount at the client's rate. The daily log decides: entries that you add count, those
that you delete do not, and a duration that you correct wins. No minute is billed
twice, and time in which only a timer or a program worked is left out.`,
		Example: "  vaultsync timesheet --client acme --since last-month --until last-month --csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.answer(cmd.Context(), flags, func(q *query.Query, work history.Scope) error {
				sheet, err := timesheet.Of(q, work)
				for _, warning := range sheet.Warnings {
					a.complain("warning: %s", warning)
				}
				if len(flags.clients) > 0 && !withCost && !asJSON {
					sheet = sheet.ForClient()
				}
				switch {
				case err != nil:
					return err
				case asJSON:
					return report.WriteJSON(a.stdout, sheet)
				case asCSV:
					return sheet.WriteCSV(a.stdout)
				default:
					return sheet.WriteTable(a.stdout)
				}
			})
		},
	}
	flags.add(cmd.Flags())
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	cmd.Flags().BoolVar(&withCost, "cost", false, "show API cost with --client too")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
	return cmd
}
