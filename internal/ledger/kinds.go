package ledger

// A Kind names a kind of fact. The names are stored. The package that owns a kind gives it a type, as [Facts].
type Kind string

// The kinds of fact.
const (
	KindCacheDay       Kind = "cache-day"
	KindCheckpoint     Kind = "checkpoint"
	KindClaim          Kind = "claim"
	KindCorrections    Kind = "corrections"
	KindDaySums        Kind = "day-sums"
	KindDefers         Kind = "defers"
	KindDismissedSkill Kind = "dismissed-skill"
	KindEdits          Kind = "edits"
	KindEstimates      Kind = "estimates"
	KindFolder         Kind = "folder"
	KindForgottenMark  Kind = "forgotten-mark"
	KindHooked         Kind = "hooked"
	KindInvoice        Kind = "invoice"
	KindLayouts        Kind = "layouts"
	KindLessonChoice   Kind = "lesson-choice"
	KindListedCacheDay Kind = "listed-cache-day"
	KindMatters        Kind = "matters"
	KindMined          Kind = "mined"
	KindModelQuota     Kind = "model-quota"
	KindNoteRead       Kind = "note-read"
	KindOmission       Kind = "omission"
	KindOwnEntries     Kind = "own-entries"
	KindOwnSummary     Kind = "own-summary"
	KindPresent        Kind = "present"
	KindWarned         Kind = "warned"
	KindProjectSession Kind = "project-session"
	KindProse          Kind = "prose"
	KindPurge          Kind = "purge"
	KindRecordParts    Kind = "record-parts"
	KindRecordRead     Kind = "record-read"
	KindRepoSession    Kind = "repo-session"
	KindRepoVisit      Kind = "repo-visit"
	KindRepositories   Kind = "repositories"
	KindSetting        Kind = "setting"
	KindSightings      Kind = "sightings"
	KindSkill          Kind = "skill"
	KindTombstone      Kind = "tombstone"
	KindUndoing        Kind = "undoing"
)

// A content says what facts of a kind can tell, and so how redaction and forgetting reach them.
type content int

const (
	// noText is figures, hashes and our own words.
	noText content = iota + 1
	// sessionText is redacted in every field but the structural ones. It must be stored about a session,
	// and goes when that is forgotten.
	sessionText
	// sharedText is redacted likewise. It is made from several sessions, so its owner takes one out.
	sharedText
	// copiedText is a copy of what a file or another table holds. Its owner cleans both.
	copiedText
)

// contents declares every kind. A fact of another kind cannot be stored.
var contents = map[Kind]content{
	KindCacheDay:       noText,
	KindCheckpoint:     copiedText,
	KindClaim:          copiedText,
	KindCorrections:    noText,
	KindDaySums:        noText,
	KindDefers:         noText,
	KindDismissedSkill: sharedText,
	KindEdits:          sessionText,
	KindEstimates:      noText,
	KindFolder:         noText,
	KindForgottenMark:  noText,
	KindHooked:         sessionText,
	KindInvoice:        noText,
	KindLayouts:        noText,
	KindLessonChoice:   noText,
	KindListedCacheDay: noText,
	KindMatters:        noText,
	KindMined:          noText,
	KindModelQuota:     noText,
	KindNoteRead:       sharedText,
	KindOmission:       noText,
	KindOwnEntries:     sharedText,
	KindOwnSummary:     sessionText,
	KindPresent:        noText,
	KindWarned:         noText,
	KindProjectSession: noText,
	KindProse:          sessionText,
	KindPurge:          noText,
	KindRecordParts:    noText,
	KindRecordRead:     noText,
	KindRepoSession:    sessionText,
	KindRepoVisit:      noText,
	KindRepositories:   copiedText,
	KindSetting:        noText,
	KindSightings:      sessionText,
	KindSkill:          sharedText,
	KindTombstone:      noText,
	KindUndoing:        noText,
}

// structural are the JSON fields whose values refer to something, and are no text.
var structural = []string{"at", "fingerprint", "kind", "line_key", "name", "next_try", "note_id", "sessions", "transcripts", "type"}
