package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/plan"
	"vaultsync/internal/query"
)

func (d *desk) wantWarnings(result engine.Result, texts ...string) {
	d.Helper()
	if len(result.Warnings) != len(texts) {
		d.Fatalf("warned %q, want %q", result.Warnings, texts)
	}
	for i, text := range texts {
		if !strings.Contains(result.Warnings[i], text) {
			d.Fatalf("warned %q, want %q", result.Warnings[i], text)
		}
	}
}

func TestMovedFolderIsFollowed(t *testing.T) {
	t.Parallel()
	d, s := synced(t)
	from := strings.TrimSuffix(folder, "/")
	for _, to := range []string{"Claude", "Work/AI notes"} {
		d.move(from, to)
		_, _, err := historyOf(t.Context(), d.engine()) // A report may be the first to notice.
		d.must(err)
		d.save(turn(s, "invoice of "+to[:4]), turn(sample.New(otherID, "/work/blog", march(11, 9)), "feed"))
		result := d.sync()
		d.wantWarnings(result, `set folder = "`+to+`"`)
		d.wantWarnings(d.sync())
		if d.wantGone(from); result.Deleted > 0 {
			t.Errorf("%d notes count as deleted", result.Deleted)
		}
		other := d.twin()
		other.settings = `folder = "` + to + `"`
		other.sync()
		d.wantFiles(other.files())
		from = to
	}
	d.settings = `folder = "Work/AI notes"`
	d.wantWarnings(d.sync())
}

func TestForgetReachesAMovedFolder(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.move(strings.TrimSuffix(folder, "/"), "Claude")
	_, err := d.engine().Forget(t.Context(), forget.Target{Session: firstID})
	d.must(err)
	d.wantNoTrace("discount")
}

func TestForgetNamesTheRecordOfAFormerFolder(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.settings = `folder = "Claude"`
	d.wantWarnings(d.sync(), d.path(folder+"data"))
	result, err := d.engine().Forget(t.Context(), forget.Target{Session: firstID})
	d.must(err)
	d.wantWarnings(result, d.path(folder+"data/desk/2026-03.md"))
}

func TestDeletedNotesAreCountedOnce(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.write("Mine/Dashboard.md", d.read(folder + "Dashboard.md")[:3])
	want := 0
	for name := range d.files() {
		if strings.HasPrefix(name, folder) && !strings.Contains(name, "/data/") && !strings.Contains(name, "/charts/") {
			want++
		}
	}
	d.must(os.RemoveAll(d.path(folder)))
	first := d.sync()
	if again := d.sync(); first.Deleted != want || again.Deleted != 0 {
		t.Errorf("counted %d and then %d, want %d and 0", first.Deleted, again.Deleted, want)
	}
	d.wantWarnings(first)
	d.run(engine.Request{Backfill: &calendar.Always})
	d.must(os.Remove(d.path(dayLog)))
	if result := d.run(engine.Request{Backfill: &calendar.Always}); result.Deleted != 0 {
		t.Errorf("counted %d that were recreated", result.Deleted)
	}
}

func TestStateFolderInTheVaultIsWarnedOfOnce(t *testing.T) {
	t.Parallel()
	for state, want := range map[string][]string{"vault/st": {"inside the vault"}, "vault/a/.b/st": nil, "vault-state": nil} {
		d := newDesk(t)
		d.state = filepath.Join(d.root, filepath.FromSlash(state))
		d.save(shopSession())
		d.wantWarnings(d.run(engine.Request{}), want...)
		d.wantWarnings(d.run(engine.Request{}))
	}
}

func TestEditedEntryLeftByItsWorkCountsOnce(t *testing.T) {
	t.Parallel()
	for _, dayKeepsWork := range []bool{false, true} {
		d := newDesk(t)
		d.now = march(10, 23)
		d.save(turn(sample.New(firstID, "/work/shop", march(10, 1).Add(time.Minute)), "discount"))
		var want float64
		if dayKeepsWork {
			d.save(turn(sample.New(otherID, "/work/blog", march(10, 18)), "feed"))
			want = 30
		}
		d.sync()
		d.replace(dayLog, "Session duration: 30 min", "Session duration: 45 min")
		d.sync()
		d.zone = "America/New_York"
		for _, remark := range []string{"One remark.", "Another."} {
			if got := d.sync().Today.Savings.Minutes; got != want {
				t.Fatalf("the day counts %v minutes, want %v:\n%s", got, want, d.read(dayLog))
			}
			d.wantIn(dayLog, "Session duration: 45 min")
			d.wantCount(dayLog, "Stats pending", 0)
			d.write(dayLog, d.read(dayLog)+"\n"+remark+"\n")
		}
		v, err := d.engine().FindVault()
		d.must(err)
		d.must(d.engine().Inspect(v, new(engine.Trouble), func(view engine.View) error {
			waiting, _, err := plan.PendingDays(view.Ledger, view.Site.ID, view.Query.History)
			if len(waiting) > 0 {
				t.Errorf("%v wait for stats", waiting)
			}
			return err
		}))
	}
}

func TestEntryOfAnUnknownSessionCounts(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.now = march(10, 23)
	d.write(dayLog, d.read(dayLog)+"\n### 20:00 · blog · Feed\n\n**Directory:** `/work/blog` ^vs-0badf00d\n\n**Time Investment:**\n- Session duration: 45 min\n")
	if got := d.sync().Today.Savings.Minutes; got != 75 {
		t.Errorf("the day counts %v minutes, want 75", got)
	}
}

func TestSummaryOfOwnSessionWithoutItsTranscript(t *testing.T) {
	t.Parallel()
	d, _ := synced(t)
	d.must(os.RemoveAll(d.state))
	d.must(os.RemoveAll(filepath.Join(d.claude, "projects")))
	d.sync()
	var whole query.Part
	if _, _, err := d.engine().Summarize(t.Context(), firstID, whole); err == nil || !strings.Contains(err.Error(), "restore the transcript") {
		t.Errorf("got %v", err)
	}
}
