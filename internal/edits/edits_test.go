package edits

import (
	"slices"
	"testing"

	"vaultsync/internal/digest"
	"vaultsync/vault"
)

func TestALineIsReadByItsPlaceAndLabel(t *testing.T) {
	for line, want := range map[vault.Line]string{
		{Text: "Sped up the **report**", Label: "Accomplishments"}: "gist: Sped up the report",
		{Text: "Use ~~Redis~~ [[Valkey]]", Label: "Decisions"}:     "decision: Use Valkey",
		{Text: "Still open: Tell `finance`", Label: "Notes"}:       "open: Tell `finance`",
		{Text: "[/] Codex asked: Which one?"}:                      "question: Which one?",
		{Text: "[x] Done it"}:                                      "remark: [x] Done it",
		{Text: "**Mood:** good", Callout: "[!abstract] Outcome"}:   "remark: Mood: good",
	} {
		if kind, text := readPoint(line); kind+": "+text != want {
			t.Errorf("%q: got %s: %s, want %s", line.Text, kind, text, want)
		}
	}
}

func TestOnlyACorrectionOutlastsItsNote(t *testing.T) {
	all := digest.Edits{
		{Key: "commit 1 0", Text: "Mine", Note: "a"}, {Key: "open 1 0", Note: "a"}, {Kind: digest.KindDuration, Minutes: 5, Note: "a"},
		{Kind: digest.KindGist, Text: "Added", Note: "a"}, {Key: "open 2 0", Inferred: true, Note: "a"}, {Key: "open 3 0", Note: "a"}, {Kind: digest.KindRemark, Text: "Stays", Note: "b"},
	}
	got := detach(all, func(e digest.Edit) bool { return e.Note == "a" }, func(e digest.Edit) bool { return e.Key == "open 3 0" })
	want := digest.Edits{{Key: "commit 1 0", Text: "Mine"}, {Key: "open 1 0"}, {Kind: digest.KindDuration, Minutes: 5}, all[6]}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestWhatANewEditReplaces(t *testing.T) {
	duration := func(from, to int64) digest.Edit { return digest.Edit{Kind: digest.KindDuration, At: from, Until: to} }
	for i, c := range []struct {
		now, old digest.Edit
		want     bool
	}{
		{duration(5, 20), duration(0, 10), true},
		{duration(10, 20), duration(0, 10), false},
		{digest.Edit{Key: "k", Note: "a"}, digest.Edit{Key: "k"}, true},
		{digest.Edit{Key: "k", Note: "a"}, digest.Edit{Key: "k", Note: "b"}, false},
		{digest.Edit{Key: "k", Note: "a", Inferred: true}, digest.Edit{Key: "k"}, false},
	} {
		if got := replaces(c.now, c.old); got != c.want {
			t.Errorf("case %d: got %t", i, got)
		}
	}
}
