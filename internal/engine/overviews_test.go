package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
)

func numberedSession(n int, start time.Time) *sample.Session {
	return sample.New(fmt.Sprintf("%08x-0000-4000-8000-000000000000", n), "/work/shop", start)
}

func TestTheDashboardListsOnlyTheLatestOpenWork(t *testing.T) {
	t.Parallel()
	const dashboard, more = folder + "Dashboard.md", "Only the latest are listed here."
	d := newDesk(t)
	plan := func(n, count int) {
		var tasks []string
		for i := range count {
			tasks = append(tasks, fmt.Sprintf("Audit shelf s%dn%d", n, i))
		}
		d.save(numberedSession(n, march(10, n)).Prompt("Plan the audit.").Todo(tasks...).Close("Planned."))
	}
	plan(1, 1)
	plan(2, 99)
	d.sync()
	d.wantCount(dashboard, "Audit shelf", 100)
	d.wantCount(dashboard, more, 0)
	plan(3, 1)
	d.sync()
	d.wantCount(dashboard, "Audit shelf", 100)
	d.wantCount(dashboard, "s1n0", 0)
	d.wantIn(dashboard, "s3n0", more)
	d.wantCount(folder+"projects/shop.md", "Audit shelf", 101)
}

func TestAReviewFollowsALessonsEarlierSessionsAndYourWords(t *testing.T) {
	t.Parallel()
	const review, project = folder + "reviews/2026-W11 review.md", folder + "projects/shop.md"
	d := newDesk(t)
	correct := func(n int, start time.Time) {
		d.save(numberedSession(n, start).Prompt("Add a test.").Write("a.py", "pass\n").Close("Added.").Prompt("No, always use pytest fixtures for the database.").Close("Right."))
		d.sync()
	}
	correct(1, march(10, 9))
	d.wantCount(review, "in 2 sessions", 0)
	correct(2, march(10, 9).AddDate(0, -2, 0))
	d.wantIn(review, "in 2 sessions")
	d.wantAsBuiltAtOnce()
	line := d.line(project, "- `")
	d.replace(project, line, strings.Replace(line, "always use pytest fixtures", "prefer fixtures", 1))
	d.sync()
	d.wantIn(review, "prefer fixtures")
}

func TestStoredSumsFollowWorkPricesZonesAndExclusions(t *testing.T) {
	t.Parallel()
	d, late := newDesk(t), turn(sample.New(otherID, "/work/blog", march(11, 23).Add(45*time.Minute)), "feed")
	d.save(shopSession(), late)
	figures := func(d *desk) (texts []string) {
		for _, note := range []string{"Dashboard.md", "reviews/2026-W11 review.md", "reviews/2026-03 review.md", "charts/cost-by-model.svg", "charts/activity.svg"} {
			texts = append(texts, strings.ReplaceAll(d.read(folder+note), "2026-03-11 Repair", "2026-03-12 Repair")) // A note keeps its name.
		}
		return texts
	}
	d.sync()
	for i, change := range []func(){
		func() { d.save(turn(late, "sitemap")) },
		func() { d.settings = "[[prices]]\nmodels = [\"claude-opus-5-6\"]\noutput = 1800\n" },
		func() { d.zone = "Asia/Tokyo" },
		func() { d.settings = "exclude = [\"blog\"]\n" + d.settings },
	} {
		before := figures(d)
		change()
		d.sync()
		fresh := d.twin()
		fresh.sync()
		if got, want := figures(d), figures(fresh); !slices.Equal(got, want) || got[0] == before[0] {
			t.Fatalf("after change %d: got\n%s\nwant, unlike before:\n%s", i, got, want)
		}
	}
	if facts := d.rows()["facts"]; strings.Count(facts, "day-sums") != 1 {
		t.Errorf("want the sums of the one day that is left, in:\n%s", facts)
	}
}
