package forget

import (
	"strings"
	"testing"

	"vaultsync/internal/ledger"
	"vaultsync/internal/publish"
	"vaultsync/internal/publish/tree"
	"vaultsync/internal/system/trouble"
	"vaultsync/vault"
)

func TestReferencesToWhatWasForgottenAreFound(t *testing.T) {
	traces := Traces{marks: map[string]bool{ledger.HashID("zebra corp"): true, ledger.HashID("aaaa1111"): true}}
	for note, want := range map[string]int{
		"[[log/projects/zebra corp|it]]": 1, "*Directory* ^vs-aaaa1111": 1, "[[2026-03-10 Tax aaaa1111|Tax]]": 1,
		"[[log/projects/shop|shop]] bbbb2222": 0, "a zebra corp": 0,
	} {
		if got := traces.forgotten([]byte(note)); len(got) != want {
			t.Errorf("%q: found %q", note, got)
		}
	}
}

func TestAFileNameMayHoldTheStartOfASecret(t *testing.T) {
	for name, want := range map[string]bool{"2026-03-10 Use hunt aaaa1111.md": true, "2026-03-10 Use h-u-n-t.md": true, "2026-03-10 Sort the list.md": false} {
		if got := holdsAny(name, []string{"hunt3r!2024"}); got != want {
			t.Errorf("%q: got %t", name, got)
		}
	}
}

func TestOnlyCopiesOfAChangedSectionAreNamed(t *testing.T) {
	site := &publish.Site{Tree: tree.Tree{Vault: &vault.Vault{Root: "v"}}}
	w := &publish.Writer{Index: &publish.Index{Site: site}, Trouble: new(trouble.Log), Outcome: publish.Outcome{Writes: []publish.Write{{Path: "monday.md"}}}}
	Copies{"a.md": {"monday.md"}, "b.md": {"tuesday.md"}, "c.md": {""}}.Warn(w)
	if got := w.Trouble.Warnings; len(got) != 2 || !strings.Contains(got[0], "a.md") || !strings.Contains(got[1], "c.md") {
		t.Errorf("warnings: %q", got)
	}
}
