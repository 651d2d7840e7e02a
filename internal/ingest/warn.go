package ingest

import (
	"maps"
	"slices"

	"vaultsync/internal/ledger"
	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

// unreadable holds the files and homes in a format that is not known, by the error that names its release.
type unreadable map[string][]string

func (u unreadable) add(cause error, path string) {
	if !slices.Contains(u[cause.Error()], path) {
		u[cause.Error()] = append(u[cause.Error()], path)
	}
}

// warned holds what the last run knew, and so needs no second warning.
const (
	warned       = ledger.Facts[[]string](ledger.KindWarned)
	knownFormats = "unreadable formats" // the errors
	knownPlaces  = "places seen"        // the hashes of their paths
)

// warnOnce tells of a format that cannot be read, and of a place without transcripts, when they are new. A
// place that had some before has only lost them to the agent's retention. One that is missing is told of each time.
func (in *importer) warnOnce() error {
	causes := slices.Sorted(maps.Keys(in.unreadable))
	before, err := in.swap(knownFormats, causes)
	for _, cause := range causes {
		if !slices.Contains(before, cause) {
			in.trouble.Warn("%s, so the figures of %s are incomplete; upgrade vaultsync", inert.Terminal(cause), some(in.unreadable[cause]))
		}
	}
	if err != nil {
		return err
	}
	var places []string
	for _, place := range in.places {
		if place.exists {
			places = append(places, ledger.HashID(place.path))
		}
	}
	before, err = in.swap(knownPlaces, places)
	for _, place := range in.places {
		if place.empty && (!place.exists || !slices.Contains(before, ledger.HashID(place.path))) {
			in.trouble.Warn("there are no %s transcripts in %s; check the path, if you expected some", place.agent, place.path)
		}
	}
	return err
}

func some(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	return phrase.Count(len(paths), "session") + ", such as " + slices.Min(paths) + ","
}

// swap stores a list, and returns the one before.
func (in *importer) swap(key string, now []string) ([]string, error) {
	before, _, err := warned.Get(in.ledger.Reader, key)
	if err == nil && !slices.Equal(before, now) {
		err = warned.Save(in.ledger, key, now)
	}
	return before, err
}

// UnreadableFormats returns the errors for what the last run could not read.
func UnreadableFormats(r *ledger.Reader) ([]string, error) {
	causes, _, err := warned.Get(r, knownFormats)
	return causes, err
}
