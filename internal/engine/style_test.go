package engine_test

import "testing"

const compactStyle = "\nlog.style = \"compact\"\n"

func TestSwitchingTheStyleKeepsEditsAndTotals(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.now = march(10, 23)
	d.save(turn(turn(shopSession(), "tax"), "refund"))
	d.sync()
	d.replace(dayLog, "- Repair tax", "- Mended the levy")
	d.replace(dayLog, d.line(dayLog, "- Repair refund")+"\n", "- Rang the bank\n")
	d.replace(dayLog, d.line(dayLog, "- Modified `tax")+"\n", "")
	d.replace(dayLog, "Session duration: 1 hr 30 min", "Session duration: 2 hr")
	d.sync()
	before, saved := d.files(), d.line(dayLog, "> **Estimated time saved")
	d.settings = compactStyle
	d.sync()
	d.wantIn(dayLog, "- Mended the levy", "- Rang the bank", "Session duration: 2 hr", "**Total session time:** 2 hr", saved)
	d.wantCount(dayLog, "Key Changes", 0)
	d.wantCount(dayLog, "manual equivalent", 0)
	d.wantCount(dayLog, "Repair refund", 0)
	d.settings = ""
	d.sync()
	d.wantFiles(before)
}
