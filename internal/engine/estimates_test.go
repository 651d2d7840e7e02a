package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/history/calendar"
)

const estimateLine = "- Estimated manual equivalent: "

func (d *desk) correct(log, figure string) {
	d.Helper()
	d.replace(log, d.line(log, estimateLine), estimateLine+figure)
}

// workOn logs the same half hour on another day, and returns its estimate.
func (d *desk) workOn(day int) string {
	d.save(turn(sample.New(fmt.Sprintf("%08d-0000", day), "/work/shop", march(day, 9)), "discount"))
	d.sync()
	return strings.TrimPrefix(d.line(fmt.Sprintf("%s2026-03-%02d-claude-session.md", folder, day), estimateLine), estimateLine)
}

func TestCorrectionsUpdateTheTotals(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	for typed, total := range map[string]string{"3h": "3.0", "2–3 hours": "2.0 - 3.0", "90 min": "1.5", "4,5 hours": "4.5"} {
		d.correct(dayLog, typed)
		d.sync()
		d.wantIn(dayLog, estimateLine+typed+"\n", "**Estimated time saved:** "+total)
	}
	d.replace(dayLog, "- Session duration: 30 min", "- Session duration: 1,5 hours")
	d.sync()
	d.wantIn(dayLog, "**Total session time:** 1 hr 30 min")
	d.correct(dayLog, "ages")
	if warnings := d.sync().Warnings; len(warnings) != 1 || !strings.Contains(warnings[0], "ages") {
		t.Fatalf("warnings: %q", warnings)
	}
}

func TestCorrectionsTeachOnlyLaterEstimates(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	const usual, most = "0.5 - 1.0 hours", "1.0 - 1.5 hours"
	if got := d.workOn(9); got != usual {
		t.Fatalf("before: %s", got)
	}
	d.correct(dayLog, "400 hours")
	if got := d.workOn(11); got != most {
		t.Fatalf("after a wild correction: %s", got)
	}
	d.settings = "hourly_rate = 50" // Every note is planned again.
	if got := d.workOn(9); got != usual {
		t.Fatalf("a past entry moved to %s", got)
	}
	d.correct(dayLog, usual)
	if got := d.workOn(12); got != usual {
		t.Fatalf("after the correction was taken back: %s", got)
	}
	if got := d.workOn(11); got != most {
		t.Fatalf("a past entry moved to %s", got)
	}
}

func TestSkillLogsAreAdopted(t *testing.T) {
	t.Parallel()
	data, _ := filepath.Abs(filepath.Join("..", "..", "..", "shared", "data"))
	if _, err := os.Stat(data); err != nil {
		t.Skip("no captured data")
	}
	d := newDesk(t)
	d.must(os.CopyFS(d.vault, os.DirFS(filepath.Join(data, "skill-vault"))))
	d.claude, d.zone, d.settings = filepath.Join(data, "captured", "current"), "America/Los_Angeles", "annual_salary = 164103"
	d.now = d.now.AddDate(1, 0, 0)
	const saturday, sunday = folder + "2026-12-19-claude-session.md", folder + "2026-12-20-claude-session.md"
	before := d.files()
	d.sync()
	d.wantIn(saturday, before[saturday])
	entry, wiki, _ := strings.Cut(before[sunday][strings.Index(before[sunday], "### 09:01"):], "## For the wiki")
	d.wantIn(sunday, entry, wiki, "# my own properties\nmood: good\n", "> Felt like more than that.\n", "> [!INFO]- Daily Token Usage\n",
		"**Tokens:** 351,582", "**Value of time saved:** $79 - $158")
	d.wantCount(sunday, "^vs-f31e60d1", 0)
	d.wantCount(sunday, "Stats pending", 1)
}

func TestForceRestoresOnlyItsRange(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.workOn(11)
	const nextLog = folder + "2026-03-11-claude-session.md"
	original := d.read(dayLog)
	for _, log := range []string{dayLog, nextLog} {
		d.correct(log, "0.5 - 1.5 hrs")
		d.replace(log, d.line(log, "- Repair discount")+"\n", "")
		d.write(log, d.read(log)+"\nMine.\n")
	}
	d.sync()
	edited := d.read(nextLog)
	day := calendar.Of(march(10, 0))
	d.run(engine.Request{Backfill: &calendar.Range{First: day, Last: day}, Force: true})
	d.wantSame(map[string]string{dayLog: original + "\nMine.\n", nextLog: edited}, map[string]string{dayLog: d.read(dayLog), nextLog: d.read(nextLog)})
	d.wantIdle()
}
