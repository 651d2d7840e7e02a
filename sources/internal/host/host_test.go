package host

import (
	"slices"
	"testing"
)

func TestOnlyTheHostsBlocksGo(t *testing.T) {
	for prompt, want := range map[string]string{
		"Compare them\n\n<linked_content path=\"a > b.md\" />":                                             "Compare them",
		"<current_note>\na.md\n</current_note>\n\n<query>\nCompare them\n</query>":                         "Compare them",
		"Why?\n\n<editor_selection path=\"a\">\n<![CDATA[x\n</editor_selection>]]>\n</editor_selection>\n": "Why?",
		"What does <linked_content /> mean?":                                                               "What does <linked_content /> mean?",
		"<current_note> is never closed":                                                                   "<current_note> is never closed",
		"<query>select 1</query>":                                                                          "<query>select 1</query>",
	} {
		if got, hosted := Typed(prompt); got != want || hosted != (want != prompt) {
			t.Errorf("%q: got %q, %v", prompt, got, hosted)
		}
	}
}

func TestGivenNotesAreThoseOfTheHostsBlocks(t *testing.T) {
	got := Given("See <linked_content path=\"typed.md\" />\n<linked_content path=\"R&amp;D/a b.md\" />\n<current_note>\nc.md\n</current_note>\n<linked_content path=\"Folder\" />")
	if want := []string{"R&D/a b.md", "c.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
