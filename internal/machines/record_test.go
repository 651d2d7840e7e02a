package machines

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"vaultsync/internal/history/usage"
)

const noon = 1_797_768_000_000

func sessionLine(id, story string) Line {
	text, _ := json.Marshal(story)
	return Line{Story: text, Tally: &usage.Tally{Agent: usage.Claude, Session: id, Spans: []usage.Span{{noon, noon + 1000}},
		Slots: []usage.Slot{{Class: usage.Class{Start: noon}, Responses: 1, Tokens: usage.Tokens{Input: 7}}}}}
}

func write(t testing.TB, old string, lines ...Line) []byte {
	t.Helper()
	file, err := Write([]byte(old), "Record", lines)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTextInARecordStaysText(t *testing.T) {
	const story = "a:::b <% x %>\n```\n"
	file := write(t, "", sessionLine("a", story))
	if bytes.Contains(file, []byte("::")) || bytes.Contains(file, []byte("<%")) || bytes.Count(file, []byte("\n```")) != 2 {
		t.Errorf("a plugin would act on:\n%s", file)
	}
	lines, err := Read(file)
	var got string
	if err != nil || json.Unmarshal(lines[0].Story, &got) != nil || got != story {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestNoPartOfARecordPassesForTheWhole(t *testing.T) {
	file := write(t, "", sessionLine("a", "one"), sessionLine("b", "two"))
	for size := range bytes.LastIndexByte(file, '}') {
		if lines, err := Read(file[:size]); !errors.Is(err, errIncomplete) || lines != nil {
			t.Fatalf("%d bytes gave %d lines and %v", size, len(lines), err)
		}
	}
}

func TestWriteKeepsWhatAPersonAdded(t *testing.T) {
	whole := string(write(t, "", sessionLine("a", "one")))
	for name, old := range map[string]string{
		"around the block": "Above\n" + whole + "Mine\n",
		"with CRLF":        strings.ReplaceAll(whole+"Mine\n", "\n", "\r\n"),
		"with no block":    "Mine",
		"fence not closed": strings.TrimSuffix(whole, closing) + "Mine\n",
	} {
		file := write(t, old, sessionLine("b", "two"))
		lines, err := Read(file)
		if err != nil || lines[0].Tally.Session != "b" || !bytes.Contains(file, []byte("Mine")) || bytes.Count(file, []byte("\n```")) != 2 {
			t.Errorf("%s: %v in\n%s", name, err, file)
		}
		if strings.Contains(old, "\r") && bytes.Count(file, []byte("\n")) != bytes.Count(file, []byte("\r\n")) {
			t.Errorf("%s: mixed line ends in %q", name, file)
		}
	}
}

func TestOneSenselessSessionCostsNoOther(t *testing.T) {
	unsetClock, endless := sessionLine("b", ""), sessionLine("c", "")
	unsetClock.Tally.Slots[0].Start, endless.Tally.Spans[0][1] = 0, 3*noon
	lines, err := Read(write(t, "", unsetClock, sessionLine("a", ""), endless))
	if err != nil || len(lines) != 1 || lines[0].Tally.Session != "a" {
		t.Errorf("read %d lines, %v", len(lines), err)
	}
}

func TestIsRecord(t *testing.T) {
	for name, want := range map[string]bool{
		"2026-12.md": true, "2026-12-part2.md": true, "2026-12 2.md": false, "2026-12-part1.md": false, "2026-12": false,
		"2026-12.sync-conflict-20261220-101500-ABCDEFG.md": false, ClaimName: false,
	} {
		if IsRecord(name) != want {
			t.Errorf("IsRecord(%q) is %v", name, !want)
		}
	}
}

func TestLeader(t *testing.T) {
	for want, claims := range map[string]map[string]Claim{
		"": {"a": {}}, "b": {"a": {Lead: 1}, "b": {Lead: 2}}, "c": {"a": {}, "d": {Lead: 1}, "c": {Lead: 1}},
	} {
		if got := Leader(claims); got != want {
			t.Errorf("%q leads %v, want %q", got, claims, want)
		}
	}
}

// FuzzRead takes its input as a file, and as the content of a block with the right checksum.
func FuzzRead(f *testing.F) {
	f.Add(write(f, "", sessionLine("a", "one::two")))
	f.Add([]byte(`{"claim":{"lead":1,"forgotten":["x"]}}`))
	f.Add([]byte(`{"cache":[{"day":"2026-12-20","models":[{"model":"m","tokens":5}]}]}`))
	f.Add([]byte(`{"tally":{"session":"a","spans":[[1797768000000,1797768000001]]},"story":{"a":"::"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		lines, err := Read(data)
		if err != nil && lines != nil {
			t.Fatal("lines came with an error")
		}
		var line Line
		if json.Unmarshal(data, &line) == nil {
			lines = append(lines, line)
		}
		once, err := Read(write(t, string(data), lines...))
		if err != nil {
			t.Fatalf("what was written cannot be read: %v", err)
		}
		if twice, err := Read(write(t, "", once...)); err != nil || !reflect.DeepEqual(once, twice) {
			t.Fatalf("%v became %v, %v", once, twice, err)
		}
	})
}
