package ingest

import (
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/ledger"
)

// present holds, under the empty key, the sorted hashes of the sessions whose transcripts exist.
const present = ledger.Facts[[]uint64](ledger.KindPresent)

// unusualHomes holds, under homesKey, the homes of those of them that are in no agent's usual one.
const (
	unusualHomes = ledger.Facts[map[uint64]string](ledger.KindPresent)
	homesKey     = "homes"
)

func noteHomes(l *ledger.Ledger, files []source) error {
	now := map[uint64]string{}
	for _, s := range files {
		key := xxhash.Sum64String(s.Session)
		if home, known := now[key]; !s.Subagent && (!known || home != "") {
			now[key] = s.home
		}
	}
	maps.DeleteFunc(now, func(_ uint64, home string) bool { return home == "" })
	before, _, err := unusualHomes.Get(l.Reader, homesKey)
	if err != nil || maps.Equal(before, now) {
		return err
	}
	return unusualHomes.Save(l, homesKey, now)
}

// HomeOf returns a function that gives the home of a session's transcript, or "" for its agent's usual one.
func HomeOf(r *ledger.Reader) (func(session string) string, error) {
	homes, _, err := unusualHomes.Get(r, homesKey)
	return func(session string) string { return homes[xxhash.Sum64String(session)] }, err
}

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
