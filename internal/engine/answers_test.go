package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
	"vaultsync/internal/forget"
	"vaultsync/internal/history"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/query"
	"vaultsync/internal/report/standup"
	"vaultsync/internal/report/timesheet"
)

const twoClients = "[clients.acme]\nprojects = 'shop*'\nrate = 120\ncurrency = 'EUR'\n[clients.globex]\nprojects = ['/work/garden']\n"

// ask returns the standup and the timesheet's rows.
func (d *desk) ask(clients ...string) (told, rows string) {
	d.Helper()
	_, err := d.engine().Ask(d.Context(), func(q *query.Query) error {
		work, err := q.Choose(query.Choice{Days: calendar.Range{First: calendar.Of(march(9, 0)), Last: calendar.Always.Last}, Clients: clients})
		d.must(err)
		lines, err := standup.Of(q, work)
		d.must(err)
		sheet, err := timesheet.Of(q, work)
		for _, r := range sheet.Rows {
			rows += fmt.Sprintln(r.Client, r.Project, r.Minutes, r.Corrected)
		}
		told = lines.Text(calendar.Of(d.now), false)
		return err
	})
	d.must(err)
	return told, rows
}

// works is a session that is active for about that many minutes, and commits.
func works(id, project string, start time.Time, minutes int) *sample.Session {
	s := sample.New(id, "/work/"+project, start).Prompt("Please repair the " + project + ".")
	for s.At.Before(start.Add(time.Duration(minutes-2) * time.Minute)) {
		s.Wait(time.Minute).Say("Working.")
	}
	s.Commit("Repair " + project + " " + id[:2]).At = start.Add(time.Duration(minutes) * time.Minute)
	return s.Close("Done.")
}

func TestNoMinuteIsBilledTwiceAndYourDurationWins(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = twoClients
	timed := works(firstID, "shop", march(10, 9), 60).Wait(time.Hour).Prompt(`<scheduled-task name="watch">Check the build</scheduled-task>`)
	d.save(timed.Wait(8*time.Minute).Close("Still green."), works(forkID, "shop", march(10, 9), 20), works(otherID, "garden", march(10, 9).Add(30*time.Minute), 60))
	d.sync()
	if _, rows := d.ask(); rows != "globex garden 45 false\nacme shop 45 false\n" {
		t.Errorf("got\n%s", rows)
	}
	d.replace(dayLog, "Session duration: 15 min", "Session duration: 50 min")
	for range 2 { // before a sync has seen it, and after
		if _, rows := d.ask("ACME"); rows != "acme shop 75 true\n" {
			t.Errorf("got\n%s", rows)
		}
		d.sync()
	}
	const sheet = folder + "clients/acme/2026-03 acme.md"
	d.wantIn(sheet, "| 2026-03-10 | shop | 75\\* | ", "Repair shop f3", "| 150.00 EUR |")
	for _, other := range []string{"garden", "globex", "[["} {
		d.wantCount(sheet, other, 0)
	}
	d.forget(forget.Target{Project: "garden"})
	d.wantNoTrace("garden 22")
	d.wantAbsent(folder + "clients/globex/2026-03 globex.md")
}

func TestAProjectOfTwoClientsIsBilledToNeither(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = twoClients + "[clients.other]\nprojects = 's*'"
	d.save(shopSession())
	clientOfShop := func() (client string, err error) {
		_, err = d.engine().Read(t.Context(), func(q *query.Query) (err error) {
			client, err = q.ClientOf(q.Project("shop"))
			return err
		})
		return client, err
	}
	if _, err := clientOfShop(); !config.IsError(err) {
		t.Errorf("got %v", err)
	}
	d.settings += "\n[clients.named]\nprojects = 'Shop'"
	if client, err := clientOfShop(); client != "named" {
		t.Errorf("got %q, %v", client, err)
	}
}

func TestAStandupTellsTheNotesAsYouLeftThem(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = twoClients
	d.save(turn(turn(shopSession(), "basket"), "tax").Prompt("Plan the launch").Todo("Write the [launch] mail", "Book the hall").Fail("pytest", "FAILED a.py::b\n1 failed").Close("Planned."),
		works(otherID, "garden", march(11, 9), 10))
	d.sync()
	d.replace(dayLog, d.line(dayLog, "- Repair basket"), "- Sorted out [[Baskets|the basket]]")
	d.replace(dayLog, d.line(dayLog, "- Repair tax")+"\n", "")
	d.replace(d.sessionNote(firstID), "[ ] Book", "[x] Book")
	want := "Work since Monday, March 9\n\nDone\nshop:\n- Repair discount\n- Sorted out the basket\n\nNext\nshop:\n- Write the [launch] mail\n\nBlocked\nshop:\n- Tests still failing: `pytest`\n"
	if told, _ := d.ask("acme"); told != want {
		t.Errorf("got\n%s", told)
	}
	d.sync()
	const review = folder + "reviews/2026-W11 review.md"
	d.wantIn(review, "`) ([[2026-03-10 Discount rounding f31e60d1|Mar 10]])", "## Next\n\n- shop: Write the", "## Blocked\n\n- shop: Tests still failing: `pytest` ([[")
	d.wantCount(review, "Book the hall", 0)
}

func TestFindingsNeedTheirEvidence(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), sample.New(firstID, "/work/shop", march(10, 9)).Prompt("Look at the basket")
	for i, r := range []struct {
		pause       time.Duration
		read, write int
		subagent    bool
	}{{0, 0, 100_000, false}, {time.Minute, 0, 100_000, false}, {time.Hour, 0, 110_000, false}, {time.Hour, 0, 20_000, false}, {0, 250_000, 0, true}} {
		s.Wait(r.pause).Line("assistant", sample.Object{"isSidechain": r.subagent, "message": sample.Object{"id": fmt.Sprint("m", i), "model": "claude-opus-4-6", "role": "assistant",
			"content": []any{}, "usage": sample.Object{"cache_read_input_tokens": r.read, "cache_creation_input_tokens": r.write}}})
	}
	d.save(s)
	d.sync()
	h, _, err := historyOf(t.Context(), d.engine())
	d.must(err)
	e := h.Over(calendar.Always).Explain()
	if got := fmt.Sprintf("%.3f %s %d %s %s", e.Findings[0].Cost, e.Findings[0].Key, e.Findings[0].Count, e.Findings[1].Key, e.Threads[1].Key); len(e.Findings) != 2 ||
		got != "0.575 "+history.CacheRebuilt+" 100000 "+history.LargeContext+" subagents" {
		t.Errorf("got %s of %+v", got, e)
	}
	for _, note := range []string{d.sessionNote(firstID), folder + "reviews/2026-03 review.md"} {
		if !strings.Contains(d.read(note), "writing the cache again after a pause") {
			t.Errorf("%s:\n%s", note, d.read(note))
		}
	}
}
