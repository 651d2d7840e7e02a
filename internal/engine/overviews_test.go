package engine_test

import (
	"fmt"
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
