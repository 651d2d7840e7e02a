package runlog

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const maxText = 1000 // bytes in one field

// Sources that doctor tells apart. Any other is taken for a hook's.
const (
	Schedule  = "schedule"
	Installed = "schedule-install" // no run, but the time from which runs are due
	Watch     = "watch"
)

// A Run is the outcome of one unattended run.
type Run struct {
	Time   time.Time // kept in UTC, to the second
	Source string    // one of a few fixed words, such as "schedule" or "hook"
	// Exit is 0 for success. A hook, which always exits 0, gives the code that
	// its work would have ended with.
	Exit int
	// Message is folded into one line and cut short. The caller redacts it.
	Message string
}

func (r Run) line() string {
	return fmt.Sprintf("%s\t%s\t%d\t%s\n", r.Time.UTC().Format(time.RFC3339), oneLine(r.Source), r.Exit, oneLine(r.Message))
}

// oneLine makes text safe for a field and for a terminal.
func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "?"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	})
	text = strings.Join(words, " ")
	if len(text) > maxText {
		const ellipsis = "…"
		return strings.ToValidUTF8(text[:maxText-len(ellipsis)], "") + ellipsis
	}
	return text
}

func parse(log string) Runs {
	var runs Runs
	for line := range strings.Lines(log) {
		if run, ok := parseLine(line); ok {
			runs = append(runs, run)
		}
	}
	return runs
}

func parseLine(line string) (Run, bool) {
	fields := strings.Split(line, "\t")
	if len(fields) != 4 {
		return Run{}, false
	}
	at, timeErr := time.Parse(time.RFC3339, fields[0])
	exit, exitErr := strconv.Atoi(fields[2])
	return Run{at, oneLine(fields[1]), exit, oneLine(fields[3])}, timeErr == nil && exitErr == nil
}
