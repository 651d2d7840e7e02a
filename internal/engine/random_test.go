package engine_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/engine"
)

var (
	seeds     = flag.Int("seeds", 6, "how many random histories each random test plays")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first of them")
	follow    = flag.String("follow", "", "the path of a note whose changes a failed history shows")
)

// A play is one seeded history of work, edits and mishaps.
type play struct {
	*desk
	*rand.Rand
	sessions  []*sample.Session
	serial    int
	typed     []string                   // the person's texts, each unlike any other
	origins   map[string]string          // the ids of the notes in which they typed bullets, which other notes may repeat
	subjects  map[*sample.Session]string // of the last commits
	lostState bool                       // at some time, notes were written that the ledger has no record of
	gone      []struck                   // what must not come back
	unsettled bool                       // by a mishap or a failed write since the last whole sync, after which deleted text may come back
	deleted   []deletedEntry             // all that the person ever deleted
	zones     []string                   // all that the notes have been written in
	altered   map[string]bool            // the logs whose savings they changed by deleting, by id
	history   []map[string]string        // the vault after each sync
	backup    string                     // a copy of the state folder
}

// struck is text of ours that the person deleted or reworded.
type struck struct {
	note, text string
	kept       int // how often it is still there, at the start of their words
}

type deletedEntry struct{ log, block string }

const ownTemplate = `# {{.Title}}

{{.Outcome}}

{{with .Pending}}## To do

{{.}}{{end}}

## What changed in {{.Project}}

{{.Files}}

## Asked

{{.Messages}}
`

func eachSeed(t *testing.T, do func(p *play), also ...int) {
	for n := range *seeds {
		also = append(also, *firstSeed+n)
	}
	for _, seed := range also {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := &play{desk: newDesk(t), Rand: rand.New(rand.NewPCG(uint64(seed), 1)), origins: map[string]string{}, subjects: map[*sample.Session]string{},
				altered: map[string]bool{}}
			p.settings, p.now = "transcripts = true\nhourly_rate = 80", march(14, 12)
			if seed%3 == 0 {
				p.settings = "hourly_rate = 80\n" + ownLayout
				p.template(ownTemplate)
			}
			if seed%4 == 1 {
				p.settings = compactStyle + p.settings
			}
			do(p)
		})
	}
}

func pick[T any](p *play, choices ...T) T { return choices[p.IntN(len(choices))] }

func (p *play) word() string {
	p.serial++
	return fmt.Sprintf("w%dx", p.serial)
}

func (p *play) grow() {
	if len(p.sessions) == 0 || p.IntN(4) == 0 {
		id := fmt.Sprintf("%08x-0000-4000-8000-000000000000", p.Uint32())
		s := sample.New(id, "/work/"+[]string{"shop", "garden"}[p.IntN(2)], march(7+p.IntN(4), p.IntN(24)))
		p.sessions = append(p.sessions, s.Rename("Work on "+p.word()))
	}
	s := p.sessions[p.IntN(len(p.sessions))]
	s.Wait([]time.Duration{time.Minute, time.Hour, 20 * time.Hour}[p.IntN(3)])
	switch p.IntN(5) {
	case 0:
		s.Prompt("Plan the "+p.word()).Todo("Check "+p.word(), "Ship "+p.word()).Close("Planned.")
	case 1:
		s.Prompt("Add a module for "+p.word()).Wait(8*time.Minute).Write(p.word()+".py", "pass\n")
	case 2:
		s.Prompt("Why is " + p.word() + " slow?").Wait(5 * time.Minute).Close("The root cause is a missing index.")
	default:
		p.subjects[s] = p.word()
		turn(s, p.subjects[s])
	}
	p.save(s)
}

// revise changes our words for a commit, by pushing or amending it.
func (p *play) revise() {
	s := pick(p, p.sessions...)
	if p.subjects[s] == "" {
		return
	}
	if s.Wait(time.Minute).Prompt("Go on."); p.IntN(2) == 0 {
		s.Run("git push", "")
	} else {
		s.Run("git commit --amend --no-edit", fmt.Sprintf("[main %07x] Repair %s", p.Uint32()>>4, p.subjects[s]))
	}
	p.Log("revised ", p.subjects[s])
	p.save(s.Close("Done."))
}

// stumble runs a sync in which one step of every write fails. The last comes after the rename.
func (p *play) stumble() {
	failing := []string{"write", "rename", "flush folder"}[p.IntN(3)]
	p.beforeStep = func(step, _ string) error {
		if step == failing {
			return fullDisk
		}
		return nil
	}
	p.Log("failing at ", failing)
	p.checked(func() { p.try(engine.Request{}) })
	p.unsettled = true
	p.beforeStep = nil
}

// catchUp syncs, and now and then checks that a repeat writes nothing.
func (p *play) catchUp() {
	p.checked(func() { p.Log("warnings: ", p.run(engine.Request{}).Warnings) })
	p.unsettled = false
	if p.IntN(6) == 0 {
		p.wantIdle()
	}
}

// saveStale has a phone save one typed line over an earlier copy of a note.
func (p *play) saveStale() {
	note := p.pickNote()
	if old := p.history[p.IntN(len(p.history))][note]; old != "" {
		p.Log("stale save of ", note)
		p.write(note, old+"\n"+p.keep("From the phone: "+p.word())+"\n")
		p.unsettled = true
	}
}

// keepOtherSide settles a conflict for a machine that led too, and had only some of the sessions.
func (p *play) keepOtherSide() {
	other := newDesk(p.T)
	other.settings, other.zone, other.now = p.settings, p.zone, p.now
	p.shareTemplates(other)
	for _, s := range p.sessions {
		if p.IntN(2) == 0 {
			other.save(s)
		}
	}
	other.run(engine.Request{})
	theirs := byID(other.files())
	for _, note := range p.notes() {
		if text := theirs[idOf(note, p.read(note))]; strings.Contains(text, "/daily\n") || text != "" && p.IntN(3) == 0 {
			p.Log("other side of ", note)
			p.write(note, text)
		}
	}
	p.unsettled, p.lostState = true, true
}

func (p *play) copyOf(folder string) string {
	copied := filepath.Join(p.root, p.word())
	p.must(os.CopyFS(copied, os.DirFS(folder)))
	return copied
}

// restoreState goes back to the backup if there is one, and else makes it or loses the state folder.
func (p *play) restoreState() {
	if p.backup == "" && p.IntN(3) > 0 {
		p.Log("state backed up")
		p.backup = p.copyOf(p.state)
		return
	}
	p.Logf("state restored from %q", p.backup)
	p.must(os.RemoveAll(p.state))
	p.must(os.Mkdir(p.state, 0o700))
	if p.backup != "" {
		p.must(os.CopyFS(p.state, os.DirFS(p.backup)))
	}
	p.backup, p.unsettled, p.lostState = "", true, true
}

func (p *play) mishap() {
	switch p.IntN(8) {
	case 0, 1:
		p.saveStale()
	case 2:
		p.keepOtherSide()
	case 3:
		p.Log("vault copied")
		p.vault, p.unsettled = p.copyOf(p.vault), true
	case 4:
		p.zones = append(p.zones, p.zone)
		p.zone, p.unsettled = pick(p, "UTC", "America/New_York", "Asia/Kolkata", "Pacific/Auckland"), true
		p.Log("zone ", p.zone)
	default:
		p.restoreState()
	}
}

func TestRandomEditsAreKept(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(p *play) {
		p.grow()
		p.grow()
		p.catchUp()
		for range 4 {
			for range 2 + p.IntN(6) {
				pick(p, p.grow, p.grow, p.revise, p.edit, p.edit, p.edit, p.mishap, p.mishap)()
			}
			if p.IntN(8) == 0 {
				p.stumble()
			} else {
				p.catchUp()
			}
		}
		p.catchUp()
		p.wantAsCleanRun()
	}, 726, 1652, 2305, 3347, 3609, 3979, 4442, 5760, 5845, 5968, 6182, 6304, 9268) // Each of these shows a fault that the first do not.
}

func TestRandomEditsSurviveARelocation(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(p *play) {
		p.settings = "transcripts = true\n"
		for range 3 {
			p.grow()
			p.grow()
			p.catchUp()
			p.edit()
			p.edit()
		}
		p.catchUp()
		before := p.files()
		p.settings += newLayout
		p.relocate()
		p.wantIdle()
		count := func(files map[string]string, text string) (n int) {
			for _, content := range files {
				n += strings.Count(content, text)
			}
			return n
		}
		after := p.files()
		for _, text := range p.typed {
			if got, want := count(after, text), count(before, text); got != want {
				p.Errorf("%q is there %d times, want %d", text, got, want)
			}
		}
		_, err := p.engine().Undo(p.Context())
		p.must(err)
		p.wantFiles(before)
	})
}

func TestManyRunsBuildWhatOneDoes(t *testing.T) {
	t.Parallel()
	eachSeed(t, func(p *play) {
		for range 14 {
			if p.grow(); p.IntN(2) == 0 {
				p.run(engine.Request{})
			}
		}
		p.sync()
		p.wantAsBuiltAtOnce()
	})
}
