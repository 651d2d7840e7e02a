package checkpoint

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"strings"

	"vaultsync/internal/agent/claude"
	"vaultsync/internal/config"
	"vaultsync/sources/transcript"
)

// OnHook takes, hands back or suggests a checkpoint as a hook's payload calls for, and writes the
// hook's output. It does nothing within a subagent, whose compactions are not the session's.
func OnHook(c *config.Config, p claude.Payload, out io.Writer) error {
	handsBack := p.Event == claude.SessionStart && (p.Source == "compact" || p.Source == "resume")
	suggests := p.Event == claude.Stop && !p.StopHookActive
	if p.AgentID != "" || !handsBack && !suggests && p.Event != claude.PreCompact && p.Event != claude.PostCompact {
		return nil
	}
	session := Session{ID: p.SessionID, Transcript: c.System.Absolute(p.TranscriptPath, c.System.WorkDir), Dir: c.System.Absolute(p.Cwd, c.System.WorkDir)}
	if strings.HasSuffix(p.TranscriptPath, ".jsonl") {
		session.ID = cmp.Or(session.ID, transcript.UnitAt(p.TranscriptPath).Session)
	}
	switch {
	case session.ID == "":
		return errors.New("the payload names no session")
	case isExcluded(c, session):
		return nil
	case handsBack:
		_, err := io.WriteString(out, HandBack(c, session))
		return err
	case suggests:
		suggestion, err := Suggest(c, session)
		if suggestion != "" { // A systemMessage is shown to you, and blocks nothing.
			return json.NewEncoder(out).Encode(map[string]string{"systemMessage": suggestion})
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil // A session that is not saved has no transcript.
		}
		return err
	}
	request := Request{Session: session, Summary: p.CompactSummary}
	if strings.TrimSpace(p.CustomInstructions) != "" {
		request.Note = "Given to /compact: " + p.CustomInstructions
	}
	result, err := Take(c, request)
	for _, warning := range result.Warnings {
		err = errors.Join(err, errors.New(warning))
	}
	return err
}
