package engine_test

import (
	"errors"
	"slices"
	"testing"

	"vaultsync/internal/engine"
)

const newLayout = "folder = 'AI'\n[paths]\ndaily = 'Log/{{date}} log'\nsession = 'Sessions/{{project}}/{{title}}'\n"

func (d *desk) relocate() engine.Relocation {
	d.Helper()
	plan, err := d.engine().PlanRelocation(d.Context())
	d.must(err)
	_, result, err := d.engine().Relocate(d.Context(), plan.Moves)
	d.must(errors.Join(append(result.Problems, err)...))
	return plan
}

func TestRelocationGivesTheVaultOfTheNewLayout(t *testing.T) {
	t.Parallel()
	for _, between := range []string{"nothing", "a run", "a kill"} {
		d := newDesk(t)
		d.settings = "transcripts = true\n"
		d.save(shopSession())
		d.sync()
		d.settings += newLayout
		switch between {
		case "a run":
			d.wantWarnings(d.sync(), "vaultsync relocate", "vaultsync relocate")
		case "a kill":
			e := d.engine()
			plan, err := e.PlanRelocation(t.Context())
			d.must(err)
			e.BeforeWrite = func() error {
				if _, moved := d.files()["AI/Dashboard.md"]; moved {
					return errors.New("killed")
				}
				return nil
			}
			if _, _, err := e.Relocate(t.Context(), plan.Moves); err == nil {
				t.Fatal("it was not cut short")
			}
			d.sync()
		}
		if plan := d.relocate(); len(plan.Broken) > 0 {
			t.Errorf("after %s: links break in %q", between, plan.Broken)
		}
		d.wantIdle()
		d.wantAsBuiltAtOnce()
		if plan := d.relocate(); len(plan.Moves) > 0 {
			t.Errorf("after %s: still to move %v", between, plan.Moves)
		}
	}
}

func TestRelocationKeepsWhatIsYoursAndIsUndone(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const section = "[daily_note]\nheading = '## Work'\n"
	d.settings = section
	d.write(myDay, "Mine.\n")
	d.write("Breaks.md", "See [[2026-03-10-claude-session#^x|that day]].\n")
	d.write("Holds.md", "See [[Dashboard]].\n")
	d.write("Log/2026-03-10 log.md", "In the way.\n")
	d.save(shopSession())
	d.sync()
	d.move(shopNote, folder+"projects/My shop.md")
	d.write(dayLog, d.read(dayLog)+"\nMy remark.\n")
	d.sync()
	before := d.files()
	d.settings = newLayout + section
	if plan := d.relocate(); !slices.Equal(plan.Broken, []string{"Breaks.md"}) {
		t.Errorf("links break in %q", plan.Broken)
	}
	d.wantIn("Log/2026-03-10 log (2).md", "My remark.", "[[Sessions/shop/Discount rounding|")
	d.wantIn("Log/2026-03-10 log.md", "In the way.")
	d.wantIn(folder+"projects/My shop.md", "[[Sessions/shop/Discount rounding")
	d.wantIn(myDay, "[[Sessions/shop/Discount rounding|", "[[Log/2026-03-10 log (2)|")
	d.wantCount(myDay, "09:00", 1)
	_, err := d.engine().Undo(t.Context())
	d.must(err)
	d.wantFiles(before)
	d.settings = section
	d.sync()
	d.wantFiles(before)
}
