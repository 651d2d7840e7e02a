package ingest

import (
	"slices"
	"strings"
	"testing"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/ledger"
	"vaultsync/internal/project"
)

func TestATurnThatFormat2TookOutReturnsOnlyIfNothingWasForgotten(t *testing.T) {
	for _, hasForgotten := range []bool{true, false} {
		in := importer{resolver: project.NewResolver(project.Rules{}, project.Memory{}), hasForgotten: hasForgotten}
		held := []*event.Event{{Kind: event.Withheld, Line: 1, At: 10}}
		for range 2 { // The second reading meets what the first one left.
			added := []*event.Event{{Kind: event.Prompt, Line: 1, At: 10, Text: "Price the okapi."}, {Kind: event.Worked, Line: 2, At: 20, Path: "/work/okapi"}}
			marks := &usage.Marks{Dir: "/work/shop", Places: []project.Place{project.Plain("/work/shop"), {Dir: "/work/okapi", Top: "/work/okapi", Root: "/work/okapi", InCheckout: true}}}
			in.withhold(ledger.Stored{Marks: []*usage.Marks{marks}, Events: slices.Concat(held, added), Added: added}, false)
			if got := strings.Contains(added[0].Text+added[1].Path+string(marks.Pack()), "okapi"); got == hasForgotten {
				t.Errorf("with something forgotten %v, it returns: %v", hasForgotten, got)
			}
			held = added
		}
	}
}
