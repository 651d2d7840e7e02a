package turns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// strayKey names a Worked or Branch event among the Strays of a part, which tells of those just where it does not tell of their turn.
func strayKey(e *event.Event) uint64 { return cmp.Or(e.ID, e.Line) ^ xxhash.Sum64String(e.Path) }

// Told returns those of a session's events that a part tells of. It is the one filter between what is
// stored and all that is written or answered.
func Told(events []event.Event, part *usage.Tally) []event.Event {
	if len(part.Gaps)+len(part.Strays) == 0 {
		return slices.DeleteFunc(events, func(e event.Event) bool { return !e.IsTold() })
	}
	isOwn := func(e *event.Event) bool { return part.InGap(e.At) == slices.Contains(part.Strays, strayKey(e)) }
	shares := map[uint64]share{} // by call
	for _, e := range events {
		if call := cmp.Or(e.ID, e.Line); e.Kind == event.Worked {
			shares[call] = share{append(shares[call].messages, e.Text), append(shares[call].isOwn, isOwn(&e))}
		}
	}
	told := events[:0]
	for _, e := range events {
		tells := e.IsTold() && !part.InGap(e.At)
		switch work, hasWork := shares[cmp.Or(e.ID, e.Line)]; {
		case e.Kind == event.Branch:
			tells = isOwn(&e)
		case e.Kind == event.Compaction, e.Kind == event.Status:
			tells = part.KnowsOnlyThis(e.At)
		case hasWork && (e.Kind == event.Call || e.Kind == event.Result):
			if tells = slices.Contains(work.isOwn, true); tells && slices.Contains(work.isOwn, false) {
				work.narrow(&e)
			}
		}
		if tells {
			told = append(told, e)
		}
	}
	return told
}

// A share says which of a call's commits are one part's.
type share struct {
	messages []string
	isOwn    []bool
}

// narrow leaves only the part's own commits in a call that commits in several projects, or in its result.
func (s share) narrow(e *event.Event) {
	var commands, output []string
	lines := commitLines(e.Text)
	for i, message := range s.messages {
		if !s.isOwn[i] {
			continue
		}
		commands = append(commands, "git commit -m "+shell.Quote(message))
		subject, _, _ := strings.Cut(message, "\n")
		for j, line := range lines {
			if isInOrder := len(lines) == len(s.messages); isInOrder && i == j || !isInOrder && strings.HasSuffix(line, "] "+subject) {
				output = append(output, line)
			}
		}
	}
	if e.Kind == event.Call {
		e.Text, e.Code = "", strings.Join(commands, " && ")
		return
	}
	// Where git names some commits, one that it does not name was not made.
	e.Failed = len(output) == 0 && (e.Failed || len(lines) > 0)
	e.Name, e.Text, e.Code = "", strings.Join(output, "\n"), ""
}

// commitLines returns the lines of some output in which git names a new commit.
func commitLines(output string) []string {
	return slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		_, _, ok := phrase.CommitLine(line)
		return !ok
	})
}
