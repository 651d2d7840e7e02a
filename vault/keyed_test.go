package vault_test

import (
	"strings"
	"testing"

	"vaultsync/vault"
)

func keyedDraft(lines string) vault.Draft {
	draft := vault.Draft{Text: "# T\n\n## List\n\n"}
	for line := range strings.SplitSeq(lines, "|") {
		draft.Text += "- " + line + "\n"
		draft.Keys = append(draft.Keys, vault.KeyedLine{Text: line, Key: strings.TrimPrefix(line, "[ ] ")[:1]})
	}
	return draft
}

func TestAnEditBelongsToTheKey(t *testing.T) {
	for name, c := range map[string]struct{ first, left, second, want, edits string }{
		"reworded":        {"A|B|C", "A|Mine|C", "A2|B2|N|C2", "A2|Mine|N|C2", "B=Mine"},
		"deleted":         {"A|B|C", "A|C", "A2|B2|C2", "A2|C2", "-B"},
		"added":           {"A|B", "A|Mine|B", "A2|B2", "A2|Mine|B2", "=Mine"},
		"ticked":          {"[ ] A|[ ] B", "[x] A|[ ] B", "[ ] A2|[ ] B2", "[x] A|[ ] B2", "A=[x] A"},
		"typed after":     {"A x|B y|C z", "Mine|C z, at last", "A2|B2|C2", "Mine|C z, at last", "A=Mine C=C z, at last -B"},
		"added elsewhere": {"A|B|C", "B|C|Mine", "A2|B2|C2", "B2|C2|Mine", "=Mine -A"},
		"no longer ours":  {"A|B", "A|Mine", "A2", "A2|Mine", "B=Mine"},
	} {
		first, err := vault.Merge(nil, keyedDraft(c.first), vault.Record{})
		if err != nil {
			t.Fatal(err)
		}
		note, record := []byte(keyedDraft(c.left).Text), first.Record.Confirmed()
		for run := range 3 {
			var found []string
			edits, err := vault.ReadEdits(note, nil, record)
			for _, line := range edits.Lines {
				if !line.Written {
					found = append(found, line.Key+"="+line.Text)
				}
			}
			for _, d := range edits.Deleted {
				found = append(found, "-"+d.Key)
			}
			if got := strings.Join(found, " "); got != c.edits || err != nil {
				t.Errorf("%s, run %d: edits are %q, %v; want %q", name, run, got, err, c.edits)
			}
			merged, err := vault.Merge(note, keyedDraft(c.second), record)
			if string(merged.Text) != keyedDraft(c.want).Text || err != nil {
				t.Fatalf("%s, run %d: %v\n%s", name, run, err, merged.Text)
			}
			data, _ := merged.Record.Confirmed().MarshalBinary()
			if err := record.UnmarshalBinary(data); err != nil {
				t.Fatal(err)
			}
			note = merged.Text
		}
	}
}

func TestLineEndsUnderAHeadingStay(t *testing.T) {
	const note = "# Day\n\n## Work\nMine one\r\nMine two\n\n## Later\r\n"
	merged, err := vault.Merge([]byte(note), vault.Draft{Under: "## Work", Text: "- Ours\n"}, vault.Record{})
	if err != nil || !strings.Contains(string(merged.Text), "Mine one\r\nMine two\n\n- Ours\n") {
		t.Errorf("%q, %v", merged.Text, err)
	}
}

func TestOurLinesGoBelowYoursAfterAKill(t *testing.T) {
	note, draft := []byte("## Work\n\n- Mine\n"), vault.Draft{Under: "## Work", Text: "- Ours\n"}
	unwritten, _ := vault.Merge(note, draft, vault.Record{})
	if merged, err := vault.Merge(note, draft, unwritten.Record); err != nil || string(merged.Text) != string(unwritten.Text) {
		t.Errorf("%q, %v; want %q", merged.Text, err, unwritten.Text)
	}
}

func TestANewLineMayHaveTheWordsOfOneThatWasReworded(t *testing.T) {
	for _, key := range "abcdefghijklmnop" { // Their hashes fall on both sides of the first key's.
		draft := keyedDraft("Same")
		merged, _ := vault.Merge(nil, draft, vault.Record{})
		note := []byte(keyedDraft("Same, and mine").Text)
		draft.Keys[0].Key = string(key)
		for run := range 3 {
			var err error
			merged, err = vault.Merge(note, draft, merged.Record.Confirmed())
			if note = merged.Text; err != nil || strings.Count(string(note), "- Same\n") != 1 || strings.Count(string(note), "and mine") != 1 {
				t.Fatalf("key %c, run %d: %v\n%s", key, run, err, note)
			}
		}
	}
}
