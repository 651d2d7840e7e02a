package engine_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
)

func TestADayWithoutCommitsIsDescribedWithoutItsPrompt(t *testing.T) {
	t.Parallel()
	const list = "Changes:\n\n- Added a `Rate` type in `a.go`\n- Updated the loader in `b.go` to keep rates\n- Removed the old lookup from `c.go`"
	for _, c := range []struct{ prompt, closing, invoice, standup string }{
		{"plz fix the taxs", "Fixed the tax rounding in `a.go`.", "Fixed the tax rounding in a.go", "- Fixed the tax rounding in `a.go`\n"},
		{"plz fix the taxs", "Progress: [██████░░░░] 60%", "Changes to a.go, b.go and c.go", "- Worked on: `a.go`, `b.go` and `c.go`\n"},
		{"plz fix the taxs", "Progress: ██████████ 100% (3/3 plans complete)", "Changes to a.go, b.go and c.go", ""},
		{"Implement this plan:\n\n# Cache the tax rates\n\nKeep them for a day.", list, "Cache the tax rates", "- Cache the tax rates — 3 steps\n"},
	} {
		d := newDesk(t)
		d.save(sample.New(firstID, "/work/shop", march(10, 9)).Prompt(c.prompt).Write("a.go", "a").Write("b.go", "b").Write("c.go", "c").Wait(5 * time.Minute).Close(c.closing))
		d.sync()
		if got := d.sheet().Rows[0].Description; got != c.invoice {
			t.Errorf("%q is billed as %q", c.closing, got)
		}
		if told, _ := d.ask(); !strings.Contains(told, c.standup) {
			t.Errorf("%q is told as\n%s", c.closing, told)
		}
	}
}

func TestAColumnThatIsNoLongerWantedLeavesAnEditedTable(t *testing.T) {
	t.Parallel()
	const dashboard = folder + "Dashboard.md"
	for _, stateIsLost := range []bool{false, true} {
		d := newDesk(t)
		d.save(shopSession())
		d.sync()
		row := d.line(dashboard, "| All")
		d.replace(dashboard, row, strings.TrimSuffix(row, " |")+" too high |\n| Last year | 9 hr | $5 | ages |")
		if stateIsLost {
			d.must(os.RemoveAll(d.state))
		}
		d.settings = "time_saved = false"
		d.sync()
		d.wantIn(dashboard, "| Period | Active | Cost |\n", "| Last year | 9 hr | $5 |\n", "): ages\n", "): too high\n")
		d.wantCount(dashboard, "You wrote", 2)
	}
}

func TestVersion2sColumnsLeaveANoteOnlyWhenItIsFirstMet(t *testing.T) {
	t.Parallel()
	const dashboard = folder + "Dashboard.md"
	for _, isKnown := range []bool{false, true} {
		d := newDesk(t)
		d.save(shopSession())
		addColumn := func() {
			header := d.line(dashboard, "| Period")
			_, below, _ := strings.Cut(d.read(dashboard), header+"\n")
			rule, _, _ := strings.Cut(below, "\n")
			d.replace(dashboard, header+"\n"+rule, header+" Tokens |\n"+rule+" --- |")
			row := d.line(dashboard, "| All")
			d.replace(dashboard, row, row+" 12.3k |")
		}
		d.sync()
		if addColumn(); !isKnown {
			d.must(os.RemoveAll(d.state))
			d.sync()
			d.wantCount(dashboard, "12.3k", 0)
			addColumn()
		}
		d.sync()
		d.wantIn(dashboard, "| Saved (est.) | Tokens |\n", " | 12.3k |\n")
	}
}

func TestTheIndexReadsAnEntryOfYoursAsTheTimesheetDoes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(works(firstID, "shop", march(10, 9), 60))
	d.sync()
	d.write(dayLog, d.read(dayLog)+"\n### 16:00-16:30 shop · Roadmap call\n\n### 5-6pm shop · Demo\n\n### 20:00 - 20:15 - shop · Mail\n")
	d.sync()
	d.wantIn(dayLog, "**shop** 16:00 [[", "**shop** 17:00 [[", "**shop** 20:00 [[", "|Demo]] · 1 hr")
}

func TestADeletedEntryStaysUnbilledWhenTheStateIsLost(t *testing.T) {
	t.Parallel()
	for _, asksFirst := range []bool{false, true} {
		d := newDesk(t)
		d.settings = twoClients
		d.save(works(firstID, "shop", march(10, 9), 60))
		d.save(works(otherID, "shop", march(10, 14), 30))
		d.sync()
		entry := d.entryOf(otherID)
		d.replace(dayLog, entry, "")
		d.sync()
		d.must(os.RemoveAll(d.state))
		if asksFirst {
			d.sheet("acme")
		} else {
			d.wantAmong(d.sync().Warnings, "so its time counts as deleted")
		}
		d.wantNoWarning()
		d.wantCount(dayLog, "### ", 1)
		d.wantIn(acmeMarch, "| 60 | 120.00 EUR |")

		d.write(dayLog, d.read(dayLog)+entry)
		d.sync()
		d.wantIn(acmeMarch, "| 90 | 180.00 EUR |")
	}
}

func TestAnAmountOfOursIsNotTakenForYoursWhenTheStateIsLost(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = twoClients
	d.save(works(firstID, "shop", march(10, 9), 60))
	d.sync()
	d.must(os.RemoveAll(d.state))
	d.save(works(otherID, "shop", march(10, 14), 30))
	d.sync()
	d.wantIn(acmeMarch, "| 90 | 180.00 EUR |")
	d.wantCount(acmeMarch, "You wrote", 0)
}
