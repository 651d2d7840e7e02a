package digest_test

import (
	"encoding/json"
	"slices"
	"testing"

	"vaultsync/internal/digest"
	"vaultsync/internal/machines"
)

func TestTextFromOutsideNeedsAPartThatHoldsAllItCovers(t *testing.T) {
	const work = `"requests":[10,20],"outcomes":[{"kind":"gist","at":11,"text":"Plain"},{"kind":"commit","at":21,"text":"Commit"}]`
	for format, text := range map[string]string{
		"1": `"modelled":[{"kind":"gist","at":30,"text":"Model","model":true}]`,
		"2": `"supplied":{"texts":[{"through":30,"at":21,"outside":true,"done":["Model"]}]}`,
	} {
		var story digest.Story
		if err := json.Unmarshal(machines.UpgradeStory([]byte("{"+work+","+text+"}")), &story); err != nil {
			t.Fatal(err)
		}
		for span, want := range map[[2]int64][]string{{0, 40}: {"Commit", "Model"}, {0, 15}: {"Plain"}, {15, 40}: {"Commit"}} {
			part, _ := story.Part(nil, span[0], span[1])
			var got []string
			for _, p := range part.Outcomes {
				got = append(got, p.Text)
			}
			if !slices.Equal(got, want) {
				t.Errorf("format %s, %v: got %q, want %q", format, span, got, want)
			}
		}
	}
}
