package engine_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vaultsync/internal/config"
	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
	"vaultsync/internal/forget"
)

const (
	myDay    = "2026-03-10.md"
	shopNote = folder + "projects/shop.md"
)

func (d *desk) template(text string) {
	d.must(os.MkdirAll(filepath.Join(d.root, "templates"), 0o700))
	d.must(os.WriteFile(filepath.Join(d.root, "templates", "session.tmpl"), []byte(text), 0o600))
}

func (d *desk) wantAbsent(notes ...string) {
	d.Helper()
	for _, note := range notes {
		if text, found := d.files()[note]; found {
			d.Errorf("%s exists:\n%s", note, text)
		}
	}
}

func TestYourDailyNoteGetsASectionAndNothingElse(t *testing.T) {
	t.Parallel()
	const above, below = "---\r\nmood: good\r\n---\r\n## Work\r\n* call Bo\r\n", "---\r\nfooter"
	d, s := newDesk(t), shopSession()
	d.settings = "[daily_note]\nheading = '## Work'"
	d.write(myDay, above+below)
	d.save(s, turn(sample.New(forkID, "/work/shop", march(11, 9)), "tax"))
	d.sync()
	d.wantAbsent("2026-03-11.md")
	d.wantIn(myDay, above+"\r\n* 09:00 shop · [[2026-03-10 Discount rounding f31e60d1|Discount rounding]] (30 min): Repair discount\r\n\r\n**Total:** 29 min", "|log]]\r\n\r\n"+below)

	d.replace(myDay, "Repair discount", "my own words")
	d.replace(myDay, "|log]]", "|log]] billable")
	d.save(turn(s, "basket"), turn(sample.New(otherID, "/work/garden", march(10, 15)).Title("Beds"), "hose"))
	d.sync()
	d.wantIn(myDay, above, ": my own words\r\n* 15:00 garden · ", "**Total:** 1 hr 26 min", "|log]] billable\r\n\r\n"+below)
	d.wantCount(myDay, "Discount rounding]]", 1)

	d.write(myDay, above+below)
	d.sync()
	d.wantCount(myDay, "Total", 1) // It is a figure.
	d.write(myDay, "Only mine.\n")
	d.sync()
	d.wantCount(myDay, "Work", 0)
}

func TestForgettingTakesOurSectionOutOfYourNotes(t *testing.T) {
	t.Parallel()
	d, mine := newDesk(t), map[string]string{myDay: "Mine.\n", "Shop.md": "# Shop\n\n### Goals\nSell.\n"}
	d.settings = "[daily_note]\nheading = '## Work'\n[project_notes]\nshop = 'Shop'"
	for note, text := range mine {
		d.write(note, text)
	}
	d.save(shopSession())
	d.sync()
	d.wantIn(myDay, "Mine.\n\n## Work\n\n- 09:00")
	d.wantIn("Shop.md", "Sell.\n\n### Claude Code\n\n**Total:** 1 session")
	d.settings = ""
	d.move(myDay, "Old/"+myDay)
	d.forget(forget.Target{Project: "shop"})
	if d.read("Old/"+myDay) != mine[myDay] || d.read("Shop.md") != mine["Shop.md"] {
		t.Errorf("left:\n%s\n%s", d.read("Old/"+myDay), d.read("Shop.md"))
	}
	d.wantNoTrace("Discount rounding")
}

func TestYourProjectNoteStandsInForOurs(t *testing.T) {
	t.Parallel()
	const mine, moved = "1 Projects/Shop relaunch.md", "4 Archive/Shop relaunch.md"
	d, s := newDesk(t), shopSession()
	d.save(s)
	d.sync()
	d.settings = "[project_notes]\nShop = '[[1 Projects/Shop relaunch]]'"
	d.wantWarning(d.sync(), "you have no such note")
	d.wantIn(shopNote, "## Totals")

	d.write(mine, "Goals.\n")
	d.save(s.Prompt("Plan the launch").Todo("Write the launch mail").Close("Planned."))
	d.sync()
	d.wantAbsent(shopNote)
	d.wantIn(mine, "Goals.\n\n## Claude Code\n", "**Recent sessions:**\n- 2026-03-10 · [[", "**Open tasks:**\n- Write the launch mail")
	for _, note := range []string{d.sessionNote(firstID), folder + "Dashboard.md"} {
		d.wantIn(note, "[[1 Projects/Shop relaunch")
	}

	d.move(mine, moved)
	d.save(turn(sample.New(otherID, "/work/shop", march(11, 9)), "tax"))
	d.sync()
	d.wantIn(moved, "**Total:** 2 sessions")
	d.wantIn(d.sessionNote(firstID), "[[4 Archive/Shop relaunch|shop]]")

	d.settings = ""
	d.sync()
	if d.wantIn(shopNote, "## Totals"); d.read(moved) != "Goals.\n" {
		t.Errorf("left %q", d.read(moved))
	}
}

const ownLayout = `tag_prefix = "ai"
transcripts = true
[paths]
daily = "Journal/AI/{{date:YYYY/MM}}/{{date}} log"
session = "Projects/{{project}}/Sessions/{{date}} {{title}}"
conversation = "Projects/{{project}}/Talks/{{title}} talk"
week = "Journal/{{date:GGGG-[W]WW}}"
[properties.session]
categories = ["[[Sessions]]"]
tags = "#work"
rated = false
`

func TestPathsAndPropertiesAreYours(t *testing.T) {
	t.Parallel()
	const note = "Projects/shop/Sessions/2026-03-11 Customs"
	d, s := newDesk(t), shopSession()
	d.save(s)
	d.sync()
	old := d.sessionNote(firstID)
	d.settings = ownLayout
	d.save(turn(s, "basket"), turn(sample.New(otherID, "/work/shop", march(11, 9)).Rename("Customs"), "tax"), turn(sample.New(forkID, "/work/shop", march(11, 15)).Rename("Customs"), "vat"))
	d.sync()
	d.wantIn(old, "Repair basket", "categories:\n  - \"[[Sessions]]\"\n", "rated: false\n", "tags:\n  - ai/session\n  - \"work\"\n")
	d.wantIn(dayLog, "Repair basket", "ai/daily")
	d.wantIn("Journal/AI/2026/03/2026-03-11 log.md", "[["+note+"|Customs]]", "[["+note+" (2)|Customs]]")
	d.wantIn(note+".md", "[[Projects/shop/Talks/2026-03-11 Customs talk|part 1]]")

	before := d.files()
	d.must(os.RemoveAll(d.state))
	d.sync()
	if now := d.files(); !slices.Equal(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(before))) {
		d.wantFiles(before)
	}
	d.write(note+".md", d.read(note+".md")+"\nMine.\n")
	d.forget(forget.Target{Project: "shop"})
	d.wantNoTrace("Customs")
}

func TestOurLogIsNeverYourDailyNote(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = "[paths]\ndaily = '{{date}}'"
	d.save(shopSession())
	if _, err := d.engine().Sync(t.Context(), engine.Request{}); !config.IsError(err) || len(d.files()) > 0 {
		t.Errorf("got %v and %d files", err, len(d.files()))
	}
}

func TestATemplateChangesOurPartsAlone(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(shopSession().Prompt("Plan it").Todo("Write the launch mail").Close("Planned."))
	d.sync()
	note := d.sessionNote(firstID)
	d.replace(note, "## 4. Errors", "My remark.\n\n## 4. Errors")
	d.sync()
	before := d.files()
	d.template("# {{.Title}}\n\n{{.Nope}}\n")
	if _, err := d.engine().Sync(t.Context(), engine.Request{}); !config.IsError(err) || !strings.Contains(err.Error(), "session.tmpl:3:") {
		t.Errorf("got %v", err)
	}
	d.wantFiles(before)
	d.template("\ufeff# {{.Title}}\r\n\r\n{{.Result}} in {{.Active}}\r\n")
	d.sync()
	d.wantIn(note, "Repair discount", "My remark.")
	d.wantCount(note, "Errors and Fixes", 0)
	d.wantIn(folder+"Dashboard.md", "Write the launch mail")
}

func TestARenamedOrMergedProjectTakesYourTextAlong(t *testing.T) {
	t.Parallel()
	const globex = folder + "projects/Globex.md"
	d := newDesk(t)
	d.save(shopSession(), turn(sample.New(otherID, "/work/garden", march(11, 9)), "hose"))
	d.sync()
	for _, name := range []string{"shop", "garden"} {
		note := folder + "projects/" + name + ".md"
		d.write(note, strings.Replace(d.read(note), "---\n", "---\nowner: "+name+"\n"+name+": true\n", 1)+"\nMy plan for the "+name+".\n")
	}
	d.settings = "[projects]\nshop = 'Globex'"
	d.wantWarning(d.sync(), "the project shop is now Globex")
	d.wantIn(globex, "# Globex", "owner: shop", "My plan for the shop.", "claude_sessions: 1")

	d.settings += "\ngarden = 'Globex'"
	d.wantWarning(d.sync(), "garden.md is now part of")
	d.wantIn(globex, "owner: shop", "garden: true\n---", "My plan for the shop.", "## From garden\n\n```yaml\nowner: garden\n```\n", "My plan for the garden.", "claude_sessions: 2")
	d.wantAbsent(shopNote, folder+"projects/garden.md")
}

func TestATitleThatYouGiveANoteIsTheSessions(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), shopSession()
	d.save(s)
	d.sync()
	note := d.sessionNote(firstID)
	for _, edit := range [][3]string{{"# Discount rounding", "# Cents, at last", "Cents, at last"}, {d.line(note, "claude_title")[:13], "claude_title: Pennies\nwas:", "Pennies"}} {
		d.replace(note, edit[0], edit[1])
		d.save(turn(s, "basket"))
		d.sync()
		d.wantIn(note, "# "+edit[2]+"\n")
		for _, other := range []string{dayLog, shopNote, folder + "Dashboard.md"} {
			d.wantIn(other, "|"+edit[2]+"]]")
		}
	}
	d.must(os.RemoveAll(d.state))
	d.sync()
	d.wantIn(dayLog, "shop · Pennies")
}

func TestNewPartsFollowTheNotesStyle(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(shopSession())
	d.sync()
	d.write(dayLog, strings.NewReplacer("\n### ", "\n## ", "\n- ", "\n* ").Replace(d.read(dayLog)))
	d.save(turn(sample.New(otherID, "/work/garden", march(10, 15)), "hose"))
	d.sync()
	d.wantIn(dayLog, "\n## 15:00 - garden", "\n* Repair hose")
	d.wantAbsent(folder + "Work items.base")
	d.wantCount(folder+"Dashboard.md", "Open tasks", 0)
}

func TestARepositoryIsOneProject(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	root := func(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }
	for i, c := range []struct{ dir, remote string }{{"a/shop", "git@example.com:me/shop.git"}, {"b/shop-2", "https://example.com/me/shop"},
		{"c/api", "git@example.com:me/api"}, {"d/api", "git@example.com:you/api"}, {"old/blog", ""}, {"new/blog", ""}} {
		if c.dir == "new/blog" {
			d.must(os.Rename(root("old"), root("new")))
		}
		d.must(os.MkdirAll(root(c.dir+"/.git"), 0o700))
		if c.remote != "" {
			d.must(os.WriteFile(root(c.dir+"/.git/config"), []byte("[remote \"origin\"]\n\turl = "+c.remote+"\n"), 0o600))
		}
		d.save(turn(sample.New(string(rune('1'+i))+firstID[1:], root(c.dir), march(10, i)), "thing"))
		d.sync()
	}
	d.save(turn(sample.New(otherID, root("conductor/workspaces/shop/lisbon"), march(11, 9)), "gone"))
	d.sync()
	got := map[string]string{}
	for note := range d.files() {
		if name, isProject := strings.CutPrefix(note, folder+"projects/"); isProject {
			got[name] = strings.TrimSpace(strings.TrimPrefix(d.line(note, "claude_sessions"), "claude_sessions:"))
		}
	}
	if len(got) != 4 || got["shop.md"] != "3" || got["blog.md"] != "2" {
		t.Errorf("got %v", got)
	}
}
