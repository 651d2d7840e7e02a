// Package backfill decides, for one day, whether its log needs usage figures.
// Transcripts come first. The stats cache only stands in for them.
package backfill

// A Day is what is known of one date.
type Day struct {
	HasLog bool
	// Logged is the token figure in the log, or -1 if it gives none.
	Logged int64
	// Recorded says that we have a record of writing that figure.
	Recorded bool
	// Transcripts and StatsCache are the tokens that each source has, or -1 if it has nothing.
	Transcripts, StatsCache int64
}

// A State says how a log stands.
type State int

const (
	// Current means that the log gives the source's figure, or that there is neither.
	Current State = iota
	// Missing means that there are figures and no log.
	Missing
	// Pending means that the log has no figures, and a source now has them.
	Pending
	// Stale means that the log's figure is to be replaced.
	Stale
	// Waiting means that the log is to say that its figures are pending: no source has any.
	Waiting
	// Held means that the log's figure stays although it is higher than ours. Someone else wrote
	// it, perhaps from transcripts that are gone.
	Held
)

// Assess returns how the day's log stands. With force, a figure that we have no record of writing is
// replaced by a lower one, though never by none.
func Assess(day Day, force bool) State {
	tokens := day.Transcripts
	if tokens < 0 {
		tokens = day.StatsCache
	}
	switch {
	case !day.HasLog && tokens < 0:
		return Current
	case !day.HasLog:
		return Missing
	case day.Logged > tokens && !day.Recorded && (!force || tokens < 0):
		return Held
	case tokens < 0:
		return Waiting
	case day.Logged < 0:
		return Pending
	case day.Logged != tokens:
		return Stale
	}
	return Current
}
