package backfill_test

import (
	"fmt"
	"testing"

	"vaultsync/backfill"
)

func Example() {
	// The log says that its stats are pending, and only the stats cache knows the day.
	day := backfill.Day{HasLog: true, Logged: -1, Transcripts: -1, StatsCache: 184_010}
	fmt.Println(backfill.Assess(day, false) == backfill.Pending)
	// Output: true
}

func TestAssess(t *testing.T) {
	for name, test := range map[string]struct {
		day   backfill.Day
		force bool
		state backfill.State
	}{
		"nothing at all":               {backfill.Day{Logged: -1, Transcripts: -1, StatsCache: -1}, false, backfill.Current},
		"transcripts beat the cache":   {backfill.Day{HasLog: true, Logged: 5, Transcripts: 5, StatsCache: 9}, false, backfill.Current},
		"no log":                       {backfill.Day{Logged: -1, Transcripts: 5}, false, backfill.Missing},
		"no source yet":                {backfill.Day{HasLog: true, Logged: -1, Transcripts: -1, StatsCache: -1}, false, backfill.Waiting},
		"up to date":                   {backfill.Day{HasLog: true, Logged: 5, Transcripts: 5}, false, backfill.Current},
		"another's figure rises":       {backfill.Day{HasLog: true, Logged: 4, Transcripts: 5}, false, backfill.Stale},
		"another's figure never sinks": {backfill.Day{HasLog: true, Logged: 9, Transcripts: 5}, false, backfill.Held},
		"unless forced":                {backfill.Day{HasLog: true, Logged: 9, Transcripts: 5}, true, backfill.Stale},
		"but not to nothing":           {backfill.Day{HasLog: true, Logged: 9, Transcripts: -1, StatsCache: -1}, true, backfill.Held},
		"our own figure may sink":      {backfill.Day{HasLog: true, Logged: 9, Recorded: true, Transcripts: 5}, false, backfill.Stale},
	} {
		if state := backfill.Assess(test.day, test.force); state != test.state {
			t.Errorf("%s: got state %d", name, state)
		}
	}
}
