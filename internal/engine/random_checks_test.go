package engine_test

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/engine"
	"vaultsync/internal/noteid"
	"vaultsync/internal/text/hidden"
)

func idOf(note, text string) string {
	return noteid.Identify(path.Base(note), []byte(text[:hidden.FindFrontmatter([]byte(text)).Body]))
}

// byID returns the notes of ours by their ids, with LF line ends.
func byID(files map[string]string) map[string]string {
	all := map[string]string{}
	for _, note := range notesIn(files) {
		all[idOf(note, files[note])] = strings.ReplaceAll(files[note], "\r\n", "\n")
	}
	delete(all, "")
	return all
}

// checked runs a sync, which must keep all that the person typed, and neither double nor bring
// back anything.
func (p *play) checked(sync func()) {
	if p.unsettled {
		p.gone = nil
	}
	before := p.files()
	sync()
	after := p.files()
	if was, is := before[*follow], after[*follow]; was != is {
		p.Logf("--- before\n%s\n--- after\n%s", was, is)
	}
	p.history = append(p.history, after)
	ids := map[string]string{}
	for _, note := range notesIn(before) {
		id := idOf(note, before[note])
		for _, text := range p.typed {
			origin, isBullet := p.origins[text]
			was, is := strings.Count(before[note], text), strings.Count(after[note], text)
			switch {
			case was == is, isBullet && origin != id: // A correction also shows in the session's other notes.
			case isBullet && p.unsettled && was == 0 && is == 1: // It comes back to a note that a mishap took it out of.
			default:
				p.Fatalf("%q was in %s %d times, and is %d times\n--- before\n%s\n--- after\n%s", text, note, was, is, before[note], after[note])
			}
		}
	}
	for _, note := range notesIn(after) {
		text, id, seen := strings.ReplaceAll(after[note], "\r\n", "\n"), idOf(note, after[note]), map[string]bool{}
		if other := ids[id]; other != "" && id != "" {
			p.Fatalf("%s and %s are the same note", other, note)
		}
		ids[id] = note
		for line := range strings.Lines(text) {
			single := strings.HasPrefix(line, "## ") || strings.Contains(line, " ^vs-") || strings.HasPrefix(line, "> [!")
			if single && seen[line] {
				p.Fatalf("%s holds %q twice\n--- before\n%s\n--- after\n%s", note, line, before[note], text)
			}
			seen[line] = true
		}
		for _, s := range p.gone {
			if s.note == note && strings.Count(text, s.text) > s.kept {
				p.Fatalf("%q came back to %s\n--- before\n%s\n--- after\n%s", s.text, note, before[note], text)
			}
		}
	}
}

var (
	figureLinePattern = regexp.MustCompile(`^> \*\*(Total session time|Wall-clock time|Estimated time saved|Value of time saved|Sessions|Tokens|Input|In all):`)
	propertyPattern   = regexp.MustCompile(`^claude_\w+: [\d.T:-]+$`)
	savingsPattern    = regexp.MustCompile(`(?i)saved|session time|Wall-clock|^\S+ - (Session duration|Estimated manual)`)
	remarkPattern     = regexp.MustCompile(` mine-w\d+x`)
)

func isFigureLine(line string) bool { return figureLinePattern.MatchString(line) }

// figuresOf returns a note's figures, each with its place and without the person's remarks.
func (p *play) figuresOf(text string, clean []string) (figures []string) {
	var entry string
	var header []string
	for line := range strings.SplitSeq(remarkPattern.ReplaceAllString(text, ""), "\n") {
		cells := strings.Split(strings.Trim(linkPattern.ReplaceAllString(line, "$3"), "| "), " | ")
		if !strings.HasPrefix(line, "|") {
			header = nil
		}
		switch _, block, _ := strings.Cut(line, " ^"); {
		case strings.HasPrefix(block, "vs-"):
			entry = block
		case isEntryFigure(line):
			figures = append(figures, entry+" "+line)
		case isFigureLine(line) || propertyPattern.MatchString(line):
			figures = append(figures, line)
		case !strings.HasPrefix(line, "|") || strings.HasPrefix(line, "| ---") || strings.HasPrefix(line, "| Row "):
		case header == nil:
			header = cells
		case header[0] != "Task": // Ticking a task takes it off.
			for i := 1; i < min(len(cells), len(header)); i++ {
				figure := header[0] + " " + cells[0] + ", " + header[i] + ": " + cells[i]
				// Without a record, a row whose name was typed over may be the person's own.
				mayBeTheirs := p.lostState && clean != nil && strings.Contains(line, " | | ") && !slices.Contains(clean, figure)
				if !strings.HasPrefix(header[i], "Client") && header[i] != "Session" && !mayBeTheirs {
					figures = append(figures, figure)
				}
			}
		}
	}
	slices.Sort(figures)
	return figures
}

// wasDeleted reports whether the person deleted an entry in a log, or in one that had some of its hours in another time zone.
func (p *play) wasDeleted(log, block string) bool {
	day, isLog := noteid.DayOf(log)
	zone := func(name string) *time.Location {
		z, err := time.LoadLocation(name)
		p.must(err)
		return z
	}
	return isLog && slices.ContainsFunc(p.deleted, func(d deletedEntry) bool {
		then, _ := noteid.DayOf(d.log)
		return d.block == block && (then == day || slices.ContainsFunc(p.zones, func(name string) bool {
			return then.Start(zone(name)) < (day+1).Start(zone(p.zone)) && day.Start(zone(p.zone)) < (then+1).Start(zone(name))
		}))
	})
}

// wantAsCleanRun compares the entries and figures with those of one run into an empty vault.
func (p *play) wantAsCleanRun() {
	other := p.twin()
	other.run(engine.Request{})
	clean, ours := byID(other.files()), byID(p.files())
	for _, id := range slices.Sorted(maps.Keys(ours)) {
		if strings.HasPrefix(id, noteid.Day) && clean[id] == "" {
			clean[id] = "" // A log that its work has left must give no figures.
		}
	}
	for _, id := range slices.Sorted(maps.Keys(clean)) {
		for _, block := range regexp.MustCompile(`vs-\w+`).FindAllString(clean[id], -1) {
			if p.wasDeleted(id, block) {
				p.altered[id] = true
			} else if !strings.Contains(ours[id], block) {
				p.Fatalf("%s lacks the entry %s:\n%s", id, block, ours[id])
			}
		}
		// Savings sum the entries as they stand, and an entry that the person wrote in stays when
		// its work has left the day.
		isTheirs := func(figure string) bool {
			block, _, _ := strings.Cut(figure, " - ")
			return savingsPattern.MatchString(figure) && (p.altered[id] || len(p.altered) > 0 && !strings.HasPrefix(id, noteid.Day)) ||
				strings.HasPrefix(block, "vs-") && !strings.Contains(clean[id], block)
		}
		want := slices.DeleteFunc(p.figuresOf(clean[id], nil), isTheirs)
		got := slices.DeleteFunc(p.figuresOf(ours[id], append([]string{""}, want...)), isTheirs)
		if !slices.Equal(got, want) {
			only := func(a, b []string) []string {
				return slices.DeleteFunc(slices.Clone(a), func(figure string) bool { return slices.Contains(b, figure) })
			}
			p.Errorf("%s has %q, where a clean run has %q:\n%s", id, only(got, want), only(want, got), ours[id])
		}
	}
}
