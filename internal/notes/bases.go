package notes

import (
	"slices"
	"strconv"
	"strings"
)

// A BaseFile is a sortable view for Obsidian's Bases.
type BaseFile struct {
	Name    string
	filters []string // select the notes by their properties, wherever they are
	columns []string
	sortBy  string
	groupBy string
	sums    []string
}

// monthFormula groups days by month.
const monthFormula = "month"

// Bases lists them all.
var Bases = []BaseFile{
	{"Sessions", []string{"session_id", "claude_start"},
		[]string{"claude_project", "claude_start", "claude_active_minutes", "claude_tokens", "claude_cost", "claude_files", "claude_commits"},
		"claude_start", "claude_project", []string{"claude_active_minutes", "claude_tokens", "claude_cost", "claude_commits"}},
	{"Days", []string{"date", "claude_sessions"},
		[]string{"date", "claude_sessions", "claude_active_minutes", "claude_tokens", "claude_cost", "claude_saved_low", "claude_saved_high"},
		"date", monthFormula, []string{"claude_active_minutes", "claude_tokens", "claude_cost", "claude_saved_low", "claude_saved_high"}},
	{"Work items", []string{"claude_key", "claude_events"},
		[]string{"claude_title", "claude_project", "claude_status", "claude_end", "claude_feedback", "claude_debug_triggers", "claude_revisions"},
		"claude_end", "claude_status", []string{"claude_feedback", "claude_debug_triggers", "claude_revisions"}},
}

// WithoutSaved returns the view without the columns of time saved.
func (b BaseFile) WithoutSaved() BaseFile {
	isSaved := func(name string) bool { return slices.Contains(savingsNames, name) }
	b.columns, b.sums = slices.DeleteFunc(slices.Clone(b.columns), isSaved), slices.DeleteFunc(slices.Clone(b.sums), isSaved)
	return b
}

// Text returns the file's YAML.
func (b BaseFile) Text() []byte {
	var out strings.Builder
	write := func(lines ...string) { out.WriteString(strings.Join(lines, "\n") + "\n") }
	write("filters:", "  and:")
	for _, name := range b.filters {
		write("    - file.hasProperty(" + strconv.Quote(name) + ")")
	}
	group, direction := "note."+b.groupBy, "ASC"
	if b.groupBy == monthFormula {
		group, direction = "formula."+monthFormula, "DESC"
		write("formulas:", "  "+monthFormula+`: note.date.format("YYYY-MM")`)
	}
	write("properties:")
	for _, name := range b.columns {
		write("  note."+name+":", "    displayName: "+displayName(name))
	}
	write("views:")
	view := func(name string, grouped bool) {
		write("  - type: table", "    name: "+name)
		if grouped {
			write("    groupBy:", "      property: "+group, "      direction: "+direction)
		}
		write("    order:", "      - file.name", "      - note."+strings.Join(b.columns, "\n      - note."))
		write("    sort:", "      - property: note."+b.sortBy, "        direction: DESC")
		write("    summaries:", "      note."+strings.Join(b.sums, ": Sum\n      note.")+": Sum")
	}
	view("Latest first", false)
	view("By "+strings.ToLower(displayName(b.groupBy)), true)
	return []byte(out.String())
}

func displayName(property string) string {
	switch property {
	case "claude_cost":
		return "Cost (USD)"
	case "claude_saved_low", "claude_saved_high":
		return "Hours saved (" + strings.TrimPrefix(property, "claude_saved_") + ")"
	}
	words := strings.ReplaceAll(strings.TrimPrefix(property, "claude_"), "_", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}
