package engine_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"vaultsync/internal/demo/sample"
)

func TestIndexFollowsTheEntries(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	work := func(n int, project, title string) *sample.Session {
		return turn(sample.New(fmt.Sprint(n)+firstID[1:], "/work/"+project, march(10, 8+n)).Title(title), strings.ToLower(title))
	}
	last := work(3, "shop", "Tax")
	d.save(work(1, "shop", "Basket"), work(2, "garden", "Hose"), last)
	d.sync()
	d.wantCount(dayLog, "[[#", 0)
	d.write(dayLog, d.read(dayLog)+"\n### 16:00 - Call with [[Bo]]\n*Directory: `/work/garden`*\n")
	d.sync()
	d.wantIn(dayLog, `> - **shop** 09:00 [[#^vs-131e60d1|Basket]] · 30 min
> - **shop** 11:00 [[#^vs-331e60d1|Tax]] · 30 min
> - **garden** 10:00 [[#^vs-231e60d1|Hose]] · 30 min
> - **garden** 16:00 [[#16 00 - Call with Bo|Call with Bo]]

---
`)
	d.replace(dayLog, "garden · Hose", "garden · Watering")
	d.save(work(4, "shop", "Stock"))
	d.sync()
	d.wantIn(dayLog, "|Stock]] · 30 min\n> - **garden** 10:00 [[#^vs-231e60d1|Watering]] · 30 min\n")
	d.must(os.RemoveAll(d.state))
	d.save(turn(last, "refund"))
	d.sync()
	d.wantIn(dayLog, "|Tax]] · 1 hr\n")
	d.wantCount(dayLog, "[[#", 5)
	d.wantCount(dayLog, "You wrote", 0)
	d.replace(dayLog, "Session duration: 30 min", "Session duration: 45 min")
	d.sync()
	d.wantIn(dayLog, "|Basket]] · 45 min\n")
	d.settings = "exclude = ['shop']"
	d.sync()
	d.wantCount(dayLog, "Entries by project", 0)
	d.wantCount(dayLog, "Stock", 0)
}

func TestTimeSavedCanBeTurnedOffAndOn(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.now, d.settings = march(10, 23), "hourly_rate = 100\n"
	d.save(shopSession())
	d.sync()
	before := d.files()
	d.settings += "time_saved = false"
	if hours := d.sync().Today.Savings.Hours; hours[1] != 0 {
		t.Errorf("today saved %v", hours)
	}
	for name, text := range d.files() {
		for _, word := range []string{"saved", "saving", "estimated", "(est.)"} {
			if strings.Contains(strings.ToLower(text), word) {
				t.Errorf("%s says %q:\n%s", name, word, text)
			}
		}
	}
	d.wantIn(dayLog, "**Total session time:** 30 min")
	d.wantAsBuiltAtOnce()
	d.settings = "hourly_rate = 100\n"
	d.sync()
	d.wantFiles(before)
}
