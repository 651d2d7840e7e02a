package usage

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Claude is the name of the agent Claude Code.
const Claude = "claude"

const shortLength = 8

// ShortID returns the part of the session's id that file names and tables show. For other agents than Claude
// it is the end, since most begin their ids with the time.
func (t *Tally) ShortID() string {
	id := t.SessionID()
	if t.Agent == Claude {
		return id[:min(shortLength, len(id))]
	}
	return id[max(0, len(id)-shortLength):]
}

// IndexOfID returns where a file name has a space, a session's short id and then ending, or -1.
func IndexOfID(name, session, ending string) int {
	session, _ = SplitID(session)
	short := min(shortLength, len(session))
	return max(strings.LastIndex(name, " "+session[:short]+ending), strings.LastIndex(name, " "+session[len(session)-short:]+ending))
}

// LongID is unique, and differs from others in its first characters. For a session's first part, those are ShortID.
func (t *Tally) LongID() string {
	if t.Session != t.SessionID() {
		return fmt.Sprintf("%016x", xxhash.Sum64String(t.Session))
	}
	return t.ShortID() + strings.TrimPrefix(t.Session, t.ShortID())
}

// IsCalled reports whether what someone typed is the session's id, eight or more characters from
// its start, or its short id.
func (t *Tally) IsCalled(typed string) bool {
	return typed == t.SessionID() || len(typed) >= shortLength &&
		(strings.HasPrefix(strings.ToLower(t.Session), strings.ToLower(typed)) || typed == t.ShortID())
}
