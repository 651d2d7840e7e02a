package notes

import (
	"math"
	"slices"
	"strings"

	"vaultsync/callouts"
	"vaultsync/internal/dailylog"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/text/markdown"
	"vaultsync/internal/text/phrase"
	"vaultsync/vault"
)

// The properties and callout labels of a daily log that are computed.
var (
	usageNames = []string{"claude_sessions", "claude_active_minutes", "claude_tokens", "claude_cost",
		"Sessions", "Tokens", "Input", "Unpriced models", "Rough figures", "Stats pending"}
	savingsNames = []string{"claude_saved_low", "claude_saved_high",
		"Total session time", "Wall-clock time", dailylog.SavedLabel, dailylog.ValueLabel}
)

// A DayView is a day's log.
type DayView struct {
	Day        calendar.Day
	Usage      *history.Figures // nil while there are none
	Held       bool             // the usage figures in the note stay as they are
	Entries    []Entry
	Index      []IndexLine
	HidesSaved bool
	Savings    dailylog.Savings
	Rate       float64
	Valued     string // the time saved that the note already gives a value for, or ""
}

// Draft returns the log.
func (d DayView) Draft() vault.Draft {
	var p page
	d.properties(&p)
	p.Add("# Claude Code Session Log: "+d.Day.String(), "**Date**: "+d.Day.Time().Format("Monday, January 2, 2006"))
	if d.Savings.Entries > 0 && d.HidesSaved {
		p.Add(markdown.Callout("tip", callouts.Fixed, "Daily Time", d.timeLines()...))
	} else if d.Savings.Entries > 0 {
		p.Add(markdown.Callout("tip", callouts.Fixed, dailylog.SavingsTitle, d.savingsLines()...))
	}
	p.Add(markdown.Callout("info", callouts.Fixed, dailylog.UsageTitle, usageLines(d.Usage)...))
	index, indexLabels := d.index()
	p.Add(index)
	if d.Savings.Entries+len(d.Entries) > 0 {
		p.Add("---")
	}
	for _, entry := range d.Entries {
		entry.write(&p)
	}
	draft := p.draft()
	draft.Computed = slices.Concat(usageNames, savingsNames, indexLabels)
	// With no rate, another tool's value cannot be worked out again. It stays while it is still true.
	if hours, ok := estimate.ParseHours(d.Valued); ok && d.Rate == 0 && !d.HidesSaved && hours == d.Savings.Hours {
		draft.Computed = slices.DeleteFunc(draft.Computed, func(name string) bool { return name == dailylog.ValueLabel })
	}
	if d.Held {
		draft.Kept = usageNames
	}
	return draft
}

func (d DayView) properties(p *page) {
	p.front.Add("date", d.Day.String())
	if d.Usage != nil {
		p.number("claude_sessions", float64(d.Usage.Sessions))
		p.usageProperties(*d.Usage)
	}
	if d.Savings.Entries > 0 && !d.HidesSaved {
		p.number("claude_saved_low", d.Savings.Hours[0])
		p.number("claude_saved_high", d.Savings.Hours[1])
	}
	p.front.AddTag("daily")
}

func (d DayView) timeLines() []string {
	lines := []string{"**Total session time:** " + phrase.Duration(int(math.Round(d.Savings.Minutes)))}
	if d.overlaps() {
		lines = append(lines, "**Wall-clock time:** "+phrase.Duration(d.Usage.ActiveMinutes)+" (sessions ran in parallel)")
	}
	return lines
}

func (d DayView) savingsLines() []string {
	lines := append(d.timeLines(), "**"+dailylog.SavedLabel+":** "+d.Savings.Hours.HoursText())
	if d.Rate > 0 {
		lines = append(lines, "**"+dailylog.ValueLabel+":** "+Value(d.Savings.Hours, d.Rate))
	}
	return lines
}

// overlaps reports whether parallel sessions add a quarter hour, and a tenth, to the day's time.
func (d DayView) overlaps() bool {
	var sum int64
	for _, entry := range d.Entries {
		sum += entry.Active
	}
	return d.Usage != nil && sum/60_000-d.Usage.ActiveMinutes >= max(15, d.Usage.ActiveMinutes/10)
}

// Value is like "$434 - $710".
func Value(hours estimate.Range, rate float64) string {
	dollars := func(hours float64) string { return "$" + phrase.Number(int64(math.Round(hours*rate))) }
	if hours[0] == hours[1] {
		return dollars(hours[0])
	}
	return dollars(hours[0]) + " - " + dollars(hours[1])
}

func usageLines(f *history.Figures) []string {
	if f == nil {
		return []string{"**Stats pending** — will update when cache refreshes"}
	}
	figures := func(pairs ...string) string {
		var parts []string
		for i := 0; i < len(pairs); i += 2 {
			parts = append(parts, "**"+pairs[i]+":** "+pairs[i+1])
		}
		return strings.Join(parts, " · ")
	}
	n := phrase.Number[int64]
	lines := []string{
		figures("Sessions", n(f.Sessions), "Messages", n(f.Prompts+f.Responses+f.CacheMessages), "Tool calls", n(f.ToolCalls)),
		figures("Tokens", n(f.Tokens), "Cost", Cost(*f)),
	}
	if f.Source != history.StatsCache {
		lines = append(lines, figures("Input", n(f.Input), "Output", n(f.Output), "Cache write", n(f.CacheWrite), "Cache read", n(f.CacheRead)))
	}
	if len(f.Unpriced) > 0 {
		lines = append(lines, figures("Unpriced models", markdown.CodeList(f.Unpriced)))
	}
	switch f.Source {
	case history.StatsCache:
		lines = append(lines, figures("Rough figures", "from the stats cache; there are no transcripts of this day"))
	case history.Mixed:
		lines = append(lines, figures("Rough figures", "in part from the stats cache"))
	}
	return lines
}
