package ingest

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/ledger"
)

// present holds, under the empty key, the sorted hashes of the sessions whose transcripts exist.
const present = ledger.Facts[[]uint64](ledger.KindPresent)

func notePresent(l *ledger.Ledger, files []source) error {
	var now []uint64
	for _, s := range files {
		if !s.Subagent {
			now = append(now, xxhash.Sum64String(s.Session))
		}
	}
	slices.Sort(now)
	before, found, err := present.Get(l.Reader, "")
	if err != nil || found && slices.Equal(before, now) {
		return err
	}
	return present.Save(l, "", now)
}

// Gone returns a test of whether a session's transcript was missing when the last run looked.
func Gone(r *ledger.Reader) (func(session string) bool, error) {
	hashes, looked, err := present.Get(r, "")
	return func(session string) bool {
		_, found := slices.BinarySearch(hashes, xxhash.Sum64String(session))
		return looked && !found
	}, err
}
