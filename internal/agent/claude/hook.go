package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"
)

// The events that we install hooks for.
const (
	SessionEnd   = "SessionEnd"
	PreCompact   = "PreCompact"
	PostCompact  = "PostCompact"
	SessionStart = "SessionStart"
	Stop         = "Stop"
)

const maxPayload = 16 << 20

// A Payload is what Claude Code writes to a hook's stdin. Only Event is sure to
// be set, the transcript may not exist, and no text is redacted.
type Payload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	Cwd            string `json:"cwd"`
	AgentID        string `json:"agent_id"` // within a subagent

	Source             string `json:"source"`              // SessionStart: startup, resume, fork, clear or compact
	CustomInstructions string `json:"custom_instructions"` // PreCompact
	CompactSummary     string `json:"compact_summary"`     // PostCompact, with its tags
	StopHookActive     bool   `json:"stop_hook_active"`    // Stop
}

// ReadPayload returns as soon as one JSON value has arrived, even if r stays
// open, and gives up after wait. A goroutine is then left reading r until that
// ends, which suits a process that is about to exit.
func ReadPayload(r io.Reader, wait time.Duration) (Payload, error) {
	type result struct {
		payload Payload
		err     error
	}
	done := make(chan result, 1)
	go func() {
		payload, err := decodePayload(r)
		done <- result{payload, err}
	}()
	var got result
	select {
	case got = <-done:
	case <-time.After(wait):
		got.err = fmt.Errorf("not complete after %v", wait)
	}
	if got.err != nil {
		return Payload{}, fmt.Errorf(`read the hook payload: %w; "hook" is for Claude Code to run, with a JSON object on stdin`, got.err)
	}
	return got.payload, nil
}

func decodePayload(r io.Reader) (Payload, error) {
	var payload Payload
	limited := &io.LimitedReader{R: r, N: maxPayload}
	err := json.NewDecoder(limited).Decode(&payload)
	// A field whose type changes in a later release is only left empty.
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil || mistyped:
		if payload.Event == "" {
			return Payload{}, errors.New("it has no hook_event_name")
		}
		return payload, nil
	case limited.N == 0:
		return Payload{}, fmt.Errorf("it is larger than %d MB", maxPayload>>20)
	case errors.Is(err, io.EOF):
		return Payload{}, errors.New("it is empty")
	}
	return Payload{}, err
}
