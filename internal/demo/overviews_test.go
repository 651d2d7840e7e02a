package demo

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/report"
)

// row returns the cells after the first, of the table row with that name.
func (f fixture) row(note, name string) []string {
	f.Helper()
	for line := range strings.Lines(f.read(note)) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if line[0] == '|' && (cells[0] == name || strings.HasSuffix(cells[0], `\|`+name+"]]")) {
			return cells[1:]
		}
	}
	f.Fatalf("%s has no row %q:\n%s", note, name, f.read(note))
	return nil
}

func (f fixture) number(text string) float64 {
	f.Helper()
	n, err := strconv.ParseFloat(strings.NewReplacer("≈", "", "$", "", ",", "", "M", "e6").Replace(text), 64)
	f.must(err)
	return n
}

// checkFigures allows only for the rounding that the cells show.
func (f fixture) checkTimeAndCost(what, active, cost string, want history.Figures) {
	f.Helper()
	minutes, err := time.ParseDuration(strings.NewReplacer(" ", "", "\u00a0", "", "hr", "h", "min", "m").Replace(active))
	f.must(err)
	if int64(minutes.Minutes()) != want.ActiveMinutes || math.Abs(f.number(cost)-want.Cost) > 0.00501 {
		f.Errorf("%s shows %s and %s; the report has %+v", what, active, cost, want)
	}
}

func (f fixture) checkFigures(what, active, cost, tokens string, want history.Figures) {
	f.Helper()
	f.checkTimeAndCost(what, active, cost, want)
	tolerance := 0.0
	if strings.HasSuffix(tokens, "M") {
		tolerance = 50_000
	}
	if math.Abs(f.number(tokens)-float64(want.Tokens)) > tolerance {
		f.Errorf("%s shows %s tokens; the report has %+v", what, tokens, want)
	}
}

func (f fixture) checkSaved(what, cell string, days calendar.Range) {
	f.Helper()
	var want [2]float64
	for _, log := range f.files("*-claude-session.md") {
		if day, _ := calendar.Parse(log[:10]); days.Holds(day) && f.property(log, "claude_saved_low") != "" {
			want[0] += f.number(f.property(log, "claude_saved_low"))
			want[1] += f.number(f.property(log, "claude_saved_high"))
		}
	}
	if low, high, _ := strings.Cut(strings.TrimSuffix(cell, "h"), "–"); want != [2]float64{f.number(low), f.number(high)} {
		f.Errorf("%s saved %s; the daily logs sum to %v", what, cell, want)
	}
}

func (f fixture) report(by string, days calendar.Range) report.Report {
	h, _, err := historyOf(f.Context(), f.Engine)
	f.must(err)
	return report.Of(h.Over(days), by)
}

func TestOverviewsAgreeWithTheReportAndTheDailyLogs(t *testing.T) {
	f, today := create(t), calendar.Of(thursday)
	// A corrected estimate counts as it stands in the log.
	log := f.read("2026-12-16-claude-session.md")
	_, estimate, _ := strings.Cut(log, "equivalent: ")
	f.replace("2026-12-16-claude-session.md", "equivalent: "+estimate[:strings.IndexByte(estimate, '\n')], "equivalent: 20 - 30 hours")
	f.sync()
	for name, days := range map[string]calendar.Range{
		"Today": {First: today, Last: today}, "Yesterday": {First: today - 1, Last: today - 1}, "This week": today.Week(),
		"Last week": (today - 7).Week(), "This month": today.Month(), "Last month": (today - 30).Month(), "All time": calendar.Always,
	} {
		cells := f.row("Dashboard.md", name)
		f.checkTimeAndCost(name, cells[0], cells[1], f.report("day", days).Total)
		f.checkSaved(name, cells[2], days)
	}
	for by, pattern := range map[string]string{"project": "projects/KEY.md", "week": "reviews/KEY review.md", "month": "reviews/KEY review.md"} {
		for _, want := range f.report(by, calendar.Always).Rows {
			note := strings.Replace(pattern, "KEY", want.Key, 1)
			f.checkFigures(note, f.row(note, "Active time")[0], f.row(note, "Cost")[0], f.row(note, "Tokens")[0], want.Figures)
			f.checkFigures(note, f.property(note, "claude_active_minutes")+"m", f.property(note, "claude_cost"), f.property(note, "claude_tokens"), want.Figures)
		}
	}
	for note, days := range map[string][2]calendar.Range{
		"reviews/2026-W51 review.md": {today.Week(), (today - 7).Week()}, "reviews/2026-12 review.md": {today.Month(), (today - 30).Month()},
	} {
		for column := range days {
			f.checkSaved(note, f.row(note, "Time saved (est.)")[column], days[column])
		}
	}
	cost := f.report("month", today.Month()).Total.Cost
	if plan := f.row("reviews/2026-12 review.md", "$"+strconv.FormatFloat(cost, 'f', 2, 64)); plan[0] != "$20.00" ||
		math.Abs(f.number(strings.TrimSuffix(plan[1], "×"))-cost/20) > 0.05 {
		t.Errorf("$%.2f against the subscription gives %q", cost, plan)
	}
}

func TestATickedTaskLeavesTheOverviews(t *testing.T) {
	const task = "Audit tax rounding in invoices"
	f := create(t)
	overviews := []string{"Dashboard.md", "projects/shop-api.md"}
	for _, note := range overviews {
		f.row(note, task)
	}
	f.replace(f.files("sessions/*/*Fix discount rounding*")[0], "- [ ] "+task, "- [x] "+task)
	if written := f.sync(); !slices.Equal(written, slices.Concat([]string{"2026-12-17-claude-session.md"}, overviews, []string{"reviews/2026-12 review.md", "reviews/2026-W51 review.md"})) {
		t.Errorf("wrote %q", written)
	}
	for _, note := range overviews {
		if f.row(note, "Refund the 212 orders that were overcharged"); strings.Contains(f.read(note), task) {
			t.Errorf("%s still lists the task", note)
		}
	}
}

func TestTimePassingReplacesTablesAndKeepsThePersonsText(t *testing.T) {
	f := create(t)
	f.replace("Dashboard.md", "## Open tasks\n", "## Open tasks\n\nAsk finance first.\n")
	before := f.read("Dashboard.md")
	f.Engine.System.Now = func() time.Time { return thursday.AddDate(0, 0, 11) }
	for _, name := range f.sync() {
		if name != "Dashboard.md" && (!strings.HasPrefix(name, "charts/") || strings.HasPrefix(name, "charts/project-")) {
			t.Errorf("a new date rewrote %s", name)
		}
	}
	after := f.read("Dashboard.md")
	f.row("Dashboard.md", "Refund the 212 orders that were overcharged") // 13 days old
	inView, folded, _ := strings.Cut(after, "> [!todo]- ")
	if strings.Contains(inView, "Translate the countdown") || !strings.Contains(folded, "Translate the countdown") || strings.Contains(after, "Today") {
		t.Errorf("the dashboard is stale:\n%s", after)
	}
	if !strings.Contains(after, "Ask finance first.") || strings.Count(after, "\n| ---") != strings.Count(before, "\n| ---") {
		t.Errorf("text was lost or a table doubled:\n%s", after)
	}
}

func TestABaseIsWrittenOnce(t *testing.T) {
	f := create(t)
	f.replace("Days.base", "Latest first", "Mine")
	mine := f.read("Days.base")
	f.must(os.Remove(f.path("Sessions.base")))
	f.Engine.HourlyRate++ // has every note planned again
	f.sync()
	if got := f.files("*.base"); f.read("Days.base") != mine || len(got) != 2 {
		t.Errorf("bases are %q, and Days.base is\n%s", got, f.read("Days.base"))
	}
	f.checkLinks()
}

// addSession saves a short session in a project, an hour ago.
func (f fixture) addSession(project string, act func(*sample.Session)) {
	s := sample.New("0badcafe-0000-4000-8000-000000000000", filepath.Join(f.Engine.System.Home, "code", project), thursday.Add(-time.Hour))
	s.Pace = time.Minute
	act(s.Title("Tidy up").Prompt("Tidy the index."))
	f.must(os.WriteFile(filepath.Join(f.Engine.ClaudeDirs[0], "projects", "handbook", s.ID+".jsonl"), s.Bytes(), 0o600))
}

func TestASmallChangeRewritesOnlyWhatItAffects(t *testing.T) {
	f := create(t)
	f.addSession("handbook", func(s *sample.Session) { s.Edit("index.md", "a", "b").Close("Sorted the index by topic.") })
	// The heatmap stays, since the day keeps its shade.
	written := slices.DeleteFunc(f.sync(), func(name string) bool { return strings.HasPrefix(name, "data/") })
	_, project, _ := strings.Cut(f.property("projects/handbook.md", "claude_note"), ":")
	want := []string{"2026-12-17-claude-session.md", "Dashboard.md", "charts/cost-by-model.svg",
		"charts/project-" + project + ".svg", "charts/time-by-project.svg", "projects/handbook.md", "reviews/2026-12 review.md",
		"reviews/2026-W51 review.md", "sessions/2026-12/2026-12-17 Tidy up 0badcafe.md"}
	if !slices.Equal(written, want) {
		t.Errorf("wrote %q\nwant  %q", written, want)
	}
}

func TestAReviewListsResultsAndCountsTheSmallOnes(t *testing.T) {
	f := create(t)
	f.addSession("Totals", func(s *sample.Session) {
		s.Model = "claude-unheard-of"
		s.Edit("index.md", "a", "b").Close("Drafted a first version of the index.").Prompt("Finish it.")
		for i := range 17 {
			s.Commit("feat: add page " + strconv.Itoa(i))
		}
	})
	f.sync()
	week := f.read("reviews/2026-W51 review.md")
	for _, want := range []string{"\n### Totals project\n", "\n- Add page 11 (", "\n- 3 smaller things: Add page", "for want of a price for `claude-unheard-of`"} {
		if !strings.Contains(week, want) {
			t.Errorf("no %q in\n%s", want, week)
		}
	}
	if strings.Contains(week, "Drafted") || f.row("reviews/2026-W51 review.md", "unheard-of")[1] != "unknown" {
		t.Errorf("a step counts as a result, or an unknown price as a cost:\n%s", week)
	}
	if !strings.Contains(f.read("reviews/2026-12 review.md"), "×+ |") || !strings.Contains(f.read("charts/cost-by-model.svg"), "(incomplete)") {
		t.Error("the ratio or the chart is not marked as incomplete")
	}
}
