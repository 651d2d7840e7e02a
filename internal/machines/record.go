// Package machines lets the machines that share a vault know of each other's work, through the files
// under data/<machine>/. Each machine writes only its own, and one of the [Group] leads.
//
// A file is a note with one fenced block of JSON lines: a header, the content, and a checksum that
// shows whether a sync has delivered all of it. It holds no time of writing, so the same history
// always gives the same bytes.
package machines

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/calendar"
	"vaultsync/internal/history/usage"
)

// Version is that of the format. Adding a field does not raise it.
const Version = 1

// ClaimName is the file, beside the months, that holds a machine's Claim.
const ClaimName = "machine.md"

// ErrNewer says that a later release wrote the file.
var ErrNewer = errors.New("it was written by a newer vaultsync; upgrade this one")

var errIncomplete = errors.New("it is incomplete or was edited; if no sync is under way, restore or delete it")

// A Line is one line of content. Exactly one of Claim, Tally and Cache is set.
type Line struct {
	Claim *Claim `json:"claim,omitempty"`

	Tally  *usage.Tally    `json:"tally,omitempty"`
	Story  json.RawMessage `json:"story,omitempty"`
	Title  string          `json:"title,omitempty"`  // set if the session earns a note
	Note   string          `json:"note,omitempty"`   // the vault path of that note
	Defers bool            `json:"defers,omitempty"` // another machine listed the session first

	Cache []usage.CacheDay `json:"cache,omitempty"` // the rows of one day
}

// A Claim is what a machine says of itself.
type Claim struct {
	// Lead is the machine's bid to write the shared notes. The highest leads, and 0 is none.
	Lead int `json:"lead"`
	// Forgotten holds the hashes of the sessions that it was told to forget.
	Forgotten []string `json:"forgotten,omitempty"`
	// ForgottenProjects gives, by fingerprint, the instant up to which it was told to forget a project.
	ForgottenProjects map[string]int64 `json:"forgotten_projects,omitempty"`
	// Omitted holds an instant in each day with forgotten work, in any time zone, so that the stats
	// cache does not bring that work back.
	Omitted []int64 `json:"omitted,omitempty"`
	// Projects holds the keys of the projects, as they were when it last led.
	Projects []string `json:"projects,omitempty"`
	// Linked holds the days whose daily note, the person's own, it gave a link to the log.
	Linked []calendar.Day `json:"linked,omitempty"`
	// Items are the work items whose notes it writes.
	Items []Item `json:"work_items,omitempty"`
	// Same gives, for a checkout of its own, another one of the same repository.
	Same map[string]string `json:"same,omitempty"`
	// Zones are the time zones in which it has written daily logs.
	Zones []string `json:"zones,omitempty"`
	// Former holds the names that it had before. Records under them are its own.
	Former []string `json:"former,omitempty"`
	// InUse says that this machine is at work, although another gives its name as a former one.
	InUse bool `json:"in_use,omitempty"`
}

// An Item is the note of a work item.
type Item struct {
	ID    string `json:"id"`
	Path  string `json:"path"`
	Key   string `json:"key"`
	Title string `json:"title,omitempty"`
}

// Leader returns the machine that leads, or "" if none has asked to. A tie goes by name.
func Leader(claims map[string]Claim) (leader string) {
	for name, claim := range claims {
		if best := claims[leader].Lead; claim.Lead > best || claim.Lead == best && best > 0 && name < leader {
			leader = name
		}
	}
	return leader
}

type header struct {
	Version int `json:"vaultsync_record"`
}

const (
	introduction = "vaultsync keeps this record for your other machines, and as a backup. Please leave the block below as it is."

	opening = "```json\n"
	closing = "```\n"
	start   = `{"vaultsync_record":`
)

// Write returns the file that holds those lines. What old has around its block stays.
func Write(old []byte, title string, lines []Line) ([]byte, error) {
	var block bytes.Buffer
	fmt.Fprintf(&block, "%s%d}\n", start, Version)
	for _, line := range lines {
		if line.Tally != nil && line.Tally.Agent == usage.Claude {
			line.Tally = new(*line.Tally)
			line.Tally.Agent = ""
		}
		// Marshal escapes "<", which keeps Templater out. "::" would be a Dataview field.
		data, err := json.Marshal(line)
		if err != nil {
			return nil, err
		}
		if bytes.Contains(data, []byte("::")) {
			data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("::"), []byte(`:\u003a`)), []byte(`\u003a:`), []byte(`\u003a\u003a`))
		}
		block.Write(data)
		block.WriteByte('\n')
	}
	block.Write(checksumLine(xxhash.Sum64(block.Bytes())))
	before, _, after, found := cut(old)
	if !found && len(old) == 0 {
		before = []byte("# " + title + "\n\n" + introduction + "\n\n")
	}
	text := block.Bytes()
	if !found && len(old) > 0 {
		before, text = old, slices.Concat([]byte("\n"+opening), text)
	} else if !found {
		text = slices.Concat([]byte(opening), text)
	}
	if !bytes.HasPrefix(after, []byte("```")) {
		text = append(text, closing...)
	}
	if bytes.Contains(old, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(before, text, after), nil
}

// Remove returns what a file has around its block and its introduction, or nil if that is nothing.
func Remove(file []byte) []byte {
	before, _, after, found := cut(file)
	if !found {
		return file
	}
	var kept []byte
	for line := range bytes.Lines(slices.Concat(bytes.TrimSuffix(bytes.TrimRight(before, "\r\n"), []byte("```json")), bytes.TrimPrefix(after, []byte("```")))) {
		if !bytes.HasPrefix(line, []byte("# Machine ")) && string(bytes.TrimSpace(line)) != introduction {
			kept = append(kept, line...)
		}
	}
	if len(bytes.TrimSpace(kept)) == 0 {
		return nil
	}
	return kept
}

func checksumLine(sum uint64) []byte { return fmt.Appendf(nil, "{\"checksum\":\"%016x\"}\n", sum) }

// cut finds the lines of the block. If its fence is not closed, it ends with the JSON.
func cut(file []byte) (before, inside, after []byte, found bool) {
	at := bytes.Index(file, []byte("\n"+start)) + 1
	if at == 0 {
		return nil, nil, nil, false
	}
	end := at + bytes.Index(file[at:], []byte("\n```")) + 1
	if end == at {
		for line := range bytes.Lines(file[at:]) {
			if line[0] != '{' {
				break
			}
			end += len(line)
		}
	}
	return file[:at], file[at:end], file[end:], true
}

// Read returns a file's lines, or none of them with the reason. A line that makes no sense as
// history, such as one from a clock that was never set, is left out.
func Read(file []byte) (lines []Line, err error) {
	_, inside, _, _ := cut(file)
	texts := bytes.Split(bytes.TrimSpace(inside), []byte("\n"))
	var h header
	if json.Unmarshal(texts[0], &h) != nil || len(texts) < 2 && h.Version <= Version {
		return nil, errIncomplete
	}
	if h.Version > Version {
		return nil, ErrNewer
	}
	sum := xxhash.New()
	for _, text := range texts[:len(texts)-1] {
		_, _ = sum.Write(append(slices.Clip(bytes.TrimSpace(text)), '\n'))
	}
	if !bytes.Equal(bytes.TrimSpace(texts[len(texts)-1]), bytes.TrimSpace(checksumLine(sum.Sum64()))) {
		return nil, errIncomplete
	}
	for _, text := range texts[1 : len(texts)-1] {
		var line Line
		if json.Unmarshal(text, &line) != nil {
			return nil, errIncomplete
		}
		if line.Tally != nil {
			line.Tally.Agent = cmp.Or(line.Tally.Agent, usage.Claude)
		}
		if line.isSound() {
			lines = append(lines, line)
		}
	}
	return lines, nil
}

func (l Line) isSound() bool {
	const (
		earliest, latest = 946_684_800_000, 7_289_654_400_000 // the years 2000 to 2200
		longest          = 366 * 24 * 60 * 60 * 1000
	)
	isWild := func(at int64) bool { return at < earliest || at > latest }
	if slices.ContainsFunc(l.Cache, func(c usage.CacheDay) bool { return isWild(c.Day.Time().UnixMilli()) || c.Total() < 0 }) {
		return false
	}
	return l.Tally == nil || l.Tally.Session != "" &&
		!slices.ContainsFunc(l.Tally.Slots, func(s usage.Slot) bool { return isWild(s.Start) || s.Total() < 0 }) &&
		!slices.ContainsFunc(slices.Concat(l.Tally.Spans, l.Tally.Withheld), func(s usage.Span) bool { return isWild(s[0]) || isWild(s[1]) || s[1] < s[0] || s[1]-s[0] > longest })
}
