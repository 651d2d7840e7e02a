package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"vaultsync/internal/engine"
	"vaultsync/internal/history"
	"vaultsync/internal/notes"
	"vaultsync/internal/plan"
	"vaultsync/internal/publish"
	"vaultsync/internal/report"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

func inVault(result engine.Result, note string) string {
	return filepath.Join(result.Vault, filepath.FromSlash(note))
}

func (a *app) printNow(e *engine.Engine, result engine.Result) {
	latest := result.Latest
	if result.Today.Path != "" {
		a.say("%s", inVault(result, result.Today.Path))
	} else if latest != nil && latest.Path != "" {
		a.say("%s", inVault(result, latest.Path))
	}
	if latest != nil {
		a.say("Latest: %s · %s (%s)", latest.Project, latest.Session.Text, timeText(latest.Entry))
		if latest.Accomplishment != "" {
			a.say("        %s", latest.Accomplishment)
		}
	}
	a.printToday(e, result)
}

// timeText gives an entry's duration and estimate.
func timeText(e notes.Entry) string {
	if e.HidesSaved {
		return phrase.Duration(e.Minutes)
	}
	return phrase.Duration(e.Minutes) + "; by hand " + e.Hours.HoursText()
}

func (a *app) printToday(e *engine.Engine, result engine.Result) {
	today := todayText(result.Today)
	if hours := result.Today.Savings.Hours; e.Rate() > 0 && hours[1] > 0 {
		today += " (" + notes.Value(hours, e.Rate()) + ")"
	}
	a.say("Today:  %s", today)
	a.printChanges(result)
}

func todayText(today plan.Today) string {
	f := today.Figures
	if f.Sessions == 0 && f.Tokens == 0 {
		return "no sessions yet"
	}
	parts := []string{phrase.Count(f.Sessions, "session"), phrase.Duration(f.ActiveMinutes), phrase.Count(f.Tokens, "token"), costText(f)}
	if today.Savings.Hours[1] > 0 {
		parts = append(parts, "saved "+today.Savings.Hours.HoursText())
	}
	return strings.Join(parts, " · ")
}

// costText is a cost in a line that has no label for it.
func costText(f history.Figures) string {
	if len(f.Unpriced) > 0 && f.Cost == 0 {
		return "cost unknown (no price for " + inert.Terminal(phrase.List(f.Unpriced)) + ")"
	}
	return notes.Cost(f)
}

func deletedText(count int) string {
	if count == 1 {
		return "1 note that you deleted stays deleted; `vaultsync backfill` recreates it"
	}
	return phrase.Count(count, "note") + " that you deleted stay deleted; `vaultsync backfill` recreates them"
}

func (a *app) printChanges(result engine.Result) {
	const mostNew = 7
	created := len(slices.DeleteFunc(slices.Clone(result.Backfilled), func(b plan.Backfilled) bool { return b.WasLogged }))
	if created > mostNew {
		a.say("Backfilled %d earlier days, among them:", created)
	}
	for _, b := range result.Backfilled {
		if !b.WasLogged {
			created--
			if created >= mostNew {
				continue
			}
		}
		rough := ""
		if b.IsRough() {
			rough = " (rough, from the stats cache)"
		}
		a.say("Backfilled %s: %s, %s%s", b.Key, phrase.Count(b.Tokens, "token"), costText(b.Figures), rough)
	}
	for _, note := range result.Deferred {
		a.say("Left for the next run, since it is being edited: %s", note)
	}
	if result.Deleted > 0 {
		a.say("%s.", deletedText(result.Deleted))
	}
	if result.Leader != nil {
		a.say("%s", leaderText(result.Leader))
	}
	a.say("%s", phrase.Capital(writesText(result, false))+".")
}

func leaderText(leader *plan.Leader) string {
	if leader.LastWork.IsZero() {
		return leader.Name + " leads and writes the shared notes; its records hold no work yet."
	}
	return leader.Name + " leads and writes the shared notes; its records reach " + leader.LastWork.Format("2006-01-02 15:04") + "."
}

func writesText(result engine.Result, dryRun bool) string {
	switch {
	case len(result.Writes) == 0 && len(result.Problems)+len(result.Deferred) > 0:
		return "wrote nothing"
	case len(result.Writes) == 0:
		return "nothing new"
	case dryRun:
		return "would write " + phrase.Count(len(result.Writes), "file")
	}
	return "wrote " + phrase.Count(len(result.Writes), "file")
}

// notice is the result in one line. It carries the warnings, since Obsidian shows whatever is on
// stderr as an error.
func notice(result engine.Result, dryRun bool) string {
	line := "Today: " + todayText(result.Today) + " · " + writesText(result, dryRun)
	if result.Leader != nil {
		line += " · " + result.Leader.Name + " leads"
	}
	if result.Deleted > 0 {
		line += " · " + deletedText(result.Deleted)
	}
	if len(result.Warnings) > 0 {
		line += " · warning: " + inert.Terminal(result.Warnings[0])
	}
	if len(result.Warnings) > 1 {
		line += " (and " + phrase.Number(len(result.Warnings)-1) + " more)"
	}
	return line
}

func (a *app) printDiff(result engine.Result) error {
	a.bar.clear()
	for _, w := range result.Writes {
		if _, err := io.WriteString(a.stdout, w.Diff); err != nil {
			return err
		}
	}
	if len(result.Writes) == 0 && isTerminal(a.stdout) {
		a.say("Nothing would change.")
	}
	return nil
}

// resultJSON is what `now --json` and `backfill --json` print.
type resultJSON struct {
	Vault      string            `json:"vault"`
	DryRun     bool              `json:"dry_run"`
	Written    []writeJSON       `json:"written"`
	Deferred   []string          `json:"deferred"`
	Backfilled []history.Figures `json:"backfilled"`
	Today      todayJSON         `json:"today"`
	Latest     *latestJSON       `json:"latest"`
	Leader     string            `json:"leader,omitempty"`
	Warnings   []string          `json:"warnings"`
	Problems   []string          `json:"problems"`
}

type writeJSON struct {
	Path   string `json:"path"`
	Change string `json:"change"`
	Diff   string `json:"diff,omitempty"`
}

type todayJSON struct {
	history.Figures
	Note      string  `json:"note"`
	SavedLow  float64 `json:"saved_low"`
	SavedHigh float64 `json:"saved_high"`
}

type latestJSON struct {
	Session        string  `json:"session"`
	Day            string  `json:"day"`
	Project        string  `json:"project"`
	Title          string  `json:"title"`
	Minutes        int     `json:"minutes"`
	ManualLow      float64 `json:"manual_low"`
	ManualHigh     float64 `json:"manual_high"`
	Accomplishment string  `json:"accomplishment"`
}

func change(w publish.Write) string {
	switch {
	case w.Created:
		return "created"
	case w.Removed:
		return "removed"
	}
	return "updated"
}

func (a *app) printResultJSON(result engine.Result, dryRun bool) error {
	today := result.Today
	today.Figures.Key = today.Day.String()
	out := resultJSON{
		Vault: result.Vault, DryRun: dryRun, Written: []writeJSON{}, Deferred: append([]string{}, result.Deferred...),
		Backfilled: []history.Figures{}, Today: todayJSON{today.Figures, today.Path, today.Savings.Hours[0], today.Savings.Hours[1]},
		Warnings: append([]string{}, result.Warnings...), Problems: []string{},
	}
	for _, w := range result.Writes {
		out.Written = append(out.Written, writeJSON{w.Path, change(w), w.Diff})
	}
	for _, b := range result.Backfilled {
		out.Backfilled = append(out.Backfilled, b.Figures)
	}
	for _, problem := range result.Problems {
		out.Problems = append(out.Problems, problem.Error())
	}
	if l := result.Latest; l != nil {
		out.Latest = &latestJSON{l.SessionID, l.Day.String(), l.Project, l.Session.Text, l.Minutes, l.Hours[0], l.Hours[1], l.Accomplishment}
	}
	if result.Leader != nil {
		out.Leader = result.Leader.Name
	}
	return report.WriteJSON(a.stdout, out)
}
