// Package noteid names the notes that vaultsync writes, and tells from a file which one it is.
package noteid

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/history/calendar"
	"vaultsync/vault"
)

// A note's id is its kind, a colon and a key. Ids are stored in the ledger, and for the kinds that
// have no other identity in the claude_note property.
const (
	Day        = "day:"
	Session    = "session:"
	Transcript = "transcript:"
	Project    = "project:"
	Week       = "week:"
	Month      = "month:"
	Client     = "client:"
	WorkItem   = "work-item:"
	Skill      = "skill:"
	Chart      = "chart:"
	Base       = "base:"
	Record     = "record:"
	DailyLink  = "link:"
	Section    = "section:" // in a note of yours; the id of what it is about follows
	Dashboard  = "dashboard:"
)

// DailySuffix ends the name of a daily log.
const DailySuffix = "-claude-session.md"

// OfDay returns the id of a day's log.
func OfDay(day calendar.Day) string { return Day + day.String() }

// DayOf returns the day whose log has that id.
func DayOf(id string) (calendar.Day, bool) {
	date, isLog := strings.CutPrefix(id, Day)
	if !isLog {
		return 0, false
	}
	day, err := calendar.Parse(date)
	return day, err == nil
}

// OfConversation returns the id of one part of a session's conversation, counted from 1.
func OfConversation(session string, part int) string {
	return Transcript + session + "/" + strconv.Itoa(part)
}

// SessionOf returns the session that a session note or conversation is about, or "".
func SessionOf(id string) string {
	if !strings.HasPrefix(id, Session) && !strings.HasPrefix(id, Transcript) {
		return ""
	}
	session, _, _ := strings.Cut(id[strings.IndexByte(id, ':')+1:], "/")
	return session
}

// Identify returns the id of the note of ours that has that file name and properties, or "".
func Identify(name string, properties []byte) string {
	if bytes.Contains(properties, []byte("claude_")) {
		// Properties that are not valid YAML still tell, so the note is refused and not taken for deleted.
		property := func(name string) string {
			_, rest, _ := bytes.Cut(properties, []byte("\n"+name+":"))
			value, _, _ := bytes.Cut(rest, []byte("\n"))
			return strings.Trim(string(value), " \r\"'")
		}
		if note, err := vault.Parse(properties); err == nil {
			property = note.Property
		}
		if id := idOf(property); id != "" {
			return id
		}
	}
	date, isLog := strings.CutSuffix(name, DailySuffix)
	if !isLog {
		return ""
	}
	if day, err := calendar.Parse(date); err == nil {
		return OfDay(day)
	}
	return ""
}

func idOf(property func(name string) string) string {
	if id := property("claude_note"); id != "" {
		return id
	}
	if id := property("session_id"); id != "" && property("claude_start") != "" {
		return Session + id
	}
	date, _, _ := strings.Cut(property("date"), "T")
	day, err := calendar.Parse(date)
	if err == nil && (property("claude_sessions") != "" || property("claude_saved_low") != "") {
		return OfDay(day)
	}
	return ""
}

// BlockID takes eight characters of a session's id, and more while that is used in the note.
func BlockID(session string, used map[string]bool) string {
	id := IDLetters(session)
	for length := 8; length < len(id)+5; length += 5 {
		if candidate := "vs-" + strings.TrimRight(id[:min(length, len(id))], "-"); !used[candidate] && candidate != "vs-" {
			return candidate
		}
	}
	return "vs-" + id + "-" + fmt.Sprintf("%016x", xxhash.Sum64String(session))[:6]
}

// IDLetters returns a session's id in the characters that a block id may have.
func IDLetters(session string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, session)
}

// IsYours reports whether a note is one of your own, so that what becomes of it is none of our business.
func IsYours(id string) bool {
	return strings.HasPrefix(id, DailyLink) || strings.HasPrefix(id, Section)
}

// LessonPoint starts the key of a lesson's line, where that of a point would stand. The lesson's id follows.
const LessonPoint = "lesson "

// LineKey returns the key of a point's line in a note.
func LineKey(session, point string) string {
	return fmt.Sprintf("%016x %s", xxhash.Sum64String(session), point)
}

// PointOf undoes LineKey, if the line is about that session.
func PointOf(lineKey, session string) (point string, ok bool) {
	return strings.CutPrefix(lineKey, LineKey(session, ""))
}

// OfClient returns the id of a client's note for the month of a day.
func OfClient(name string, day calendar.Day) string { return Client + day.MonthName() + "/" + name }

// TaskBlock returns the block id of a point's checkbox in its session's note.
func TaskBlock(point string) string { return fmt.Sprintf("task-%06x", xxhash.Sum64String(point)>>40) }
