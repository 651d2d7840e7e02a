package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/forget"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/query"
	"vaultsync/internal/report/timesheet"
	"vaultsync/internal/search"
)

const (
	cacheNote    = folder + "sessions/2026-03/2026-03-10 Cache f31e60d1.md"
	cacheProject = folder + "projects/shop.md"
	choice       = "Chose Redis or *files*? → Redis"
	untouched    = "Cache | done: Add the cache | decided: " + choice + " | open: Warm it; Size it"
)

func cacheSession() *sample.Session {
	return sample.New(firstID, "/work/shop", march(10, 9)).Title("Cache").Prompt("Add a cache.").Todo("Warm it", "Size it").
		Edit("cache.py", "a", "b").Commit("Add the cache").Choose("Chose Redis or *files*?", "Redis").Close("Added the cache.")
}

// asLeft returns the first session on one line, with a plus before each item that is yours.
func (d *desk) asLeft() (line string) {
	d.Helper()
	d.recall(func(s *search.Searcher) error {
		session := s.Query.ByID[firstID]
		story, err := s.Query.Story(session)
		d.must(err)
		left := s.Query.Results(session, story)
		line = left.Title
		for i, items := range [][]query.Result{left.Done, left.Decisions, left.Open, left.Remarks} {
			for n, item := range items {
				line += map[bool]string{true: " | " + []string{"done", "decided", "open", "remarks"}[i] + ": ", false: "; "}[n == 0]
				line += map[bool]string{true: "+"}[item.Yours] + item.Text
			}
		}
		return nil
	})
	return line
}

func (d *desk) wantLeft(old, text string) {
	d.Helper()
	if got, want := d.asLeft(), strings.Replace(untouched, old, text, 1); got != want {
		d.Errorf("left as\n%s\nwant\n%s", got, want)
	}
}

func (d *desk) replaceLine(note, start, text string) {
	d.Helper()
	d.replace(note, d.line(note, start)+"\n", text)
}

var sessionEdits = map[string]struct {
	note, start, text string // the line that starts so is replaced
	old, left         string // what that changes in untouched
}{
	"ticked":                  {cacheNote, "- [ ] Warm it", "- [x] Warm it\n", "Warm it; ", ""},
	"task deleted":            {cacheNote, "- [ ] Warm it", "", "Warm it; ", ""},
	"task deleted in the log": {dayLog, "- Still open: Size it", "", "; Size it", ""},
	"task reworded":           {cacheNote, "- [ ] Size it", "- [ ] Size it for **Monday**\n", "Size it", "+Size it for Monday"},
	"restyled":                {cacheNote, "- [ ] Size it", "* [ ] Size it  \n", "", ""},
	"decision deleted":        {cacheNote, "- Chose", "", " | decided: " + choice, ""},
	"decision struck out":     {dayLog, "- Decision:", "- Decision: ~~Redis~~ Valkey\n", choice, "+Valkey"},
	"result reworded":         {dayLog, "- Add the cache", "- Began a [[Caches|cache]]\n", "Add the cache", "+Began a cache"},
	"result deleted":          {cacheNote, "> Add the cache", "", " | done: Add the cache", ""},
	"title":                   {cacheNote, "# Cache", "# Faster carts\n", "Cache", "Faster carts"},
	"remark":                  {dayLog, "**Notes:**", "Ask Ines, password=hunter2hunter2\n\n**Notes:**\n", "Size it", "Size it | remarks: +Ask Ines, password=[redacted]"},
}

func TestSessionAsYouLeftIt(t *testing.T) {
	t.Parallel()
	for name, c := range sessionEdits {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.save(cacheSession())
			d.sync()
			d.replaceLine(c.note, c.start, c.text)
			d.wantLeft(c.old, c.left)
			d.sync()
			d.wantLeft(c.old, c.left)
		})
	}
}

// The same edits count on a machine that has only the vault, and no record of writing the notes.
func TestAnotherMachinesSessionAsYouLeftIt(t *testing.T) {
	t.Parallel()
	for name, c := range sessionEdits {
		t.Run(name, func(t *testing.T) {
			d, laptop := newDesk(t), newDesk(t)
			d.save(cacheSession())
			d.sync()
			d.replaceLine(c.note, c.start, c.text)
			laptop.vault = d.vault
			got, want := laptop.asLeft(), strings.Replace(untouched, c.old, c.left, 1)
			if strings.ReplaceAll(got, "+", "") != strings.ReplaceAll(want, "+", "") {
				t.Errorf("left as\n%s\nwant\n%s", got, want)
			}
			laptop.wantFound("carts cache", firstID)
			laptop.wantResults(search.Request{File: "cache.py"}, firstID)
		})
	}
}

func TestEditsOutlastGrowthAndMoves(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), cacheSession()
	d.save(s)
	d.wantLeft("", "")
	d.sync()
	d.wantLeft("", "")
	d.replace(cacheNote, "[ ] Warm", "[x] Warm")
	d.move(cacheNote, "Mine/Caching.md")
	d.wantLeft("Warm it; ", "")
	d.save(s.Prompt("Go on.").Todo("Warm it", "x Size it", "Watch it").Close("Sized."))
	if got := d.asLeft(); !strings.HasSuffix(got, "| open: Watch it") {
		t.Errorf("with work that no sync has seen: %s", got)
	}
}

func TestDecisionEditedInTheProjectsNote(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(cacheSession())
	d.sync()
	decisions := func(word string, want ...string) {
		t.Helper()
		d.wantResults(search.Request{Words: []string{word}, Kind: "decision"}, want...)
	}
	decisions("redis", firstID)
	d.replace(cacheProject, "Chose Redis or \\*files\\*? → Redis", "Chose Valkey")
	d.wantLeft(choice, "+Chose Valkey")
	decisions("redis")
	decisions("valkey", firstID)
	d.replaceLine(cacheProject, "- 2026-03-10 · Chose", "")
	d.wantLeft(" | decided: "+choice, "")
	decisions("valkey")
}

func TestYourWordsAreFound(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.save(cacheSession())
	d.sync()
	d.wantFound("quince")
	d.write(cacheNote, d.read(cacheNote)+"\n## Mine\nThe quince was ripe.\n")
	d.replace(dayLog, "**Notes:**\n", "**Notes:**\n- A medlar\n")
	d.write(dayLog, d.read(dayLog)+"\n## Evening\nA persimmon.\n\n### 22:00 - secret\n*Directory: /work/secret*\n- A lychee\n")
	d.write(cacheProject, "\ufeff"+strings.ReplaceAll(d.read(cacheProject)+"\nA tamarind.\n", "\n", "\r\n"))
	for word, want := range map[string][]string{"quince": {firstID, cacheNote}, "medlar": {firstID, cacheNote}, "persimmon": {"", dayLog}, "tamarind": {"", cacheProject}} {
		got := d.search(search.Request{Words: []string{word}, Kind: "note"})
		if len(got) != 1 || !slices.Equal([]string{got[0].Session, got[0].Note}, []string{want[0], d.path(want[1])}) || !strings.Contains(got[0].Snippet, word) {
			t.Errorf("%s finds %+v, want %q", word, got, want)
		}
	}
	d.wantFound("lychee")
	d.wantResults(search.Request{Words: []string{"tokens", "duration", "totals"}, Kind: "note"})
	d.replace(cacheNote, "quince", "pear")
	d.must(os.Remove(d.path(cacheProject)))
	d.wantFound("quince tamarind")

	d.write(cacheNote, "\x00")
	log, err := d.engine().Recall(d.Context(), func(s *search.Searcher) error {
		_, err := s.Search(d.Context(), search.Request{})
		return err
	})
	if err != nil || len(log.Warnings) != 1 || !strings.Contains(log.Warnings[0], filepath.Base(cacheNote)) {
		t.Errorf("a note that cannot be read gives %q, %v", log.Warnings, err)
	}
}

const (
	cacheWeek  = folder + "reviews/2026-W11 review.md"
	cacheMonth = folder + "reviews/2026-03 review.md"
)

func TestAnEditReachesEveryNoteAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	d, s := newDesk(t), cacheSession()
	d.save(s)
	d.sync()
	ours := d.line(dayLog, "- Add the cache")
	d.replace(dayLog, ours, "- Began a cache")
	d.replace(cacheNote, "[ ] Warm", "[x] Warm")
	d.save(s.Prompt("Go on.").Run("git commit --amend --no-edit", "[main 1234567] Add the cache").Run("git push", "").Close("Pushed."))
	d.sync()
	d.wantIdle()
	for _, note := range []string{dayLog, cacheNote, cacheWeek, cacheMonth} {
		if text := d.read(note); strings.Count(text, "Began a cache") != 1 || strings.Contains(text, "Add the cache (") || strings.Contains(text, "open: Warm") {
			t.Errorf("%s does not follow:\n%s", note, text)
		}
	}
	d.replace(dayLog, "- Began a cache", ours)
	d.sync()
	d.wantIn(dayLog, "- Add the cache (`1234567`), pushed")
	d.wantNoTraceInVault("Began a cache")
}

func (d *desk) wantNoTraceInVault(text string) {
	d.Helper()
	for name, content := range d.files() {
		if strings.Contains(content, text) {
			d.Errorf("%q is in %s", text, name)
		}
	}
}

func TestACorrectionBelongsToItsSession(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*desk){
		"time zone": func(d *desk) { d.zone = "Pacific/Honolulu" },
		"excluded for a while": func(d *desk) {
			d.settings = `exclude = ["shop"]`
			d.sync()
			d.settings = ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.save(cacheSession())
			d.sync()
			d.replaceLine(dayLog, "- Session duration", "- Session duration: 47 min\n")
			d.replaceLine(dayLog, "- Add the cache", "")
			d.sync()
			change(d)
			d.sync()
			d.wantIdle()
			if left := d.asLeft(); strings.Contains(left, "Add the cache") {
				t.Errorf("a deleted result is back: %s", left)
			}
			_, err := d.engine().Ask(d.Context(), func(q *query.Query) error {
				sheet, err := timesheet.Of(q, q.Over(calendar.Always))
				if sheet.Total.Minutes != 47 {
					t.Errorf("billed %+v", sheet.Rows)
				}
				return err
			})
			d.must(err)
		})
	}
}

func TestOurLinesInYourNoteAreFoundAgain(t *testing.T) {
	t.Parallel()
	const daily = "2026-03-10.md"
	for name, c := range map[string]struct {
		tidy  func(*desk)
		named string
	}{
		"heading renamed": {tidy: func(d *desk) { d.replace(daily, "## Work", "## Done") }},
		"heading deleted": {tidy: func(d *desk) { d.replace(daily, "# Tuesday\n\n## Work\n", "") }},
		"divided":         {tidy: func(d *desk) { d.replace(daily, "\n**Total", "\n## 14:00 Lunch\n\n---\n\n**Total") }},
		"note renamed":    {tidy: func(d *desk) { d.move(daily, "Old/Launch day.md") }},
		"in the trash":    {tidy: func(d *desk) { d.move(daily, ".trash/"+daily) }},
		"copied":          {func(d *desk) { d.write("Copy.md", d.read(daily)) }, "Copy.md"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.settings = "[daily_note]\nheading = \"## Work\""
			d.write(daily, "# Tuesday\n\n## Work\n")
			d.save(cacheSession())
			d.sync()
			c.tidy(d)
			d.sync()
			result, err := d.engine().Forget(d.Context(), forget.Target{Project: "shop"})
			d.must(err)
			for note, text := range d.files() {
				if strings.Contains(text, "Add the cache") != (note == c.named) || strings.Contains(text, "**Total") != (note == c.named) {
					t.Errorf("%s has:\n%s", note, text)
				}
			}
			if !strings.Contains(strings.Join(result.Warnings, "\n"), c.named) {
				t.Errorf("warnings: %q", result.Warnings)
			}
		})
	}
}

func TestADeletedResultStaysOutWhenItIsWithdrawnAndThenStandsAgain(t *testing.T) {
	t.Parallel()
	const result = "- Added a cache to the loader"
	d := newDesk(t)
	s := sample.New(firstID, "/work/shop", march(10, 9)).Title("Speed").Prompt("Speed up the loader.").Edit("loader.py", "a", "b").Close("Added a cache to the loader.")
	d.save(s)
	d.sync()
	d.replaceLine(dayLog, result, "")
	for _, reply := range []string{"Go on", "It still does not work", "Ah yes, it works now"} {
		d.save(s.Prompt(reply).Close("Good."))
		d.sync()
		d.wantCount(dayLog, result, 0)
	}
}
