package notes

import (
	"strings"
	"time"

	"vaultsync/internal/history"
	"vaultsync/internal/text/fill"
	"vaultsync/internal/text/phrase"
)

// This file holds what templates are given. The manual lists each field, and they keep working.

// FigureFields are the totals of a session, day, project or period, in words.
type FigureFields struct{ SessionCount, Active, Tokens, Cost string }

func figureFields(f history.Figures) FigureFields {
	return FigureFields{phrase.Count(f.Sessions, "session"), phrase.Duration(f.ActiveMinutes), phrase.Number(f.Tokens), Cost(f)}
}

// A Block is text under a heading.
type Block struct {
	Heading string
	Body    fill.Markdown
}

// SessionFields are for session.tmpl.
type SessionFields struct {
	FigureFields
	ID, Title, Project, Dir, Branch string
	Start, End                      time.Time
	ProjectLink, Result             fill.Markdown
	Outcome, Facts                  fill.Markdown

	Intent, Concepts, Files, Errors, Solving, Messages, Pending, Current, Next, Completed, Context fill.Markdown

	IsHandOff     bool // it is for `summarize --stdout`
	ModelSections []Block
	Checkpoint    fill.Markdown
}

// ProjectFields are for project.tmpl.
type ProjectFields struct {
	FigureFields
	Name, Dir string

	Totals, Caveats, Chart, Files, Tasks, Landed, Lessons, Decisions, WorkItems, Sessions, Earlier fill.Markdown
}

// ReviewFields are for review.tmpl.
type ReviewFields struct {
	FigureFields
	Title, Unit  string
	Accomplished []Block

	Totals, Caveats, Landed, Next, Blocked, Lessons, Projects, Models, Spending, Subscription, Days fill.Markdown
}

// DashboardFields are for dashboard.tmpl. The figures are of all time.
type DashboardFields struct {
	FigureFields

	Tasks, Periods, Caveats, Landed, ActivityChart, CostChart, TimeChart, Projects, Agents, Sessions, Bases fill.Markdown
}

// EntryFields are for entry.tmpl.
type EntryFields struct {
	Title, Project, Dir string
	Start               time.Time

	Accomplishments, Given, Changes, Notes, SessionNote fill.Markdown
}

// A SessionLine is a session in one of the two sections.
type SessionLine struct {
	Start                      time.Time
	Title, Project, Active     string
	Link, ProjectLink, Outcome fill.Markdown
}

// DailySectionFields are for daily-section.tmpl.
type DailySectionFields struct {
	FigureFields
	Date     time.Time
	Log      fill.Markdown
	Sessions []SessionLine
}

// ProjectSectionFields are for project-section.tmpl.
type ProjectSectionFields struct {
	FigureFields
	Name             string
	Sessions         []SessionLine
	Decisions, Tasks []fill.Markdown
	Lessons          fill.Markdown
}

func block(text string) fill.Markdown { return fill.Markdown(strings.TrimSuffix(text, "\n")) }
