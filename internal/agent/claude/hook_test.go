package claude

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

func TestReadPayload(t *testing.T) {
	for text, want := range map[string]Payload{
		`{"hook_event_name":"SessionEnd","session_id":"s","transcript_path":"/t","cwd":"/c","reason":"clear"} junk`: {
			Event: SessionEnd, SessionID: "s", TranscriptPath: "/t", Cwd: "/c",
		},
		`{"hook_event_name":"PreCompact","trigger":"auto","custom_instructions":null}`:    {Event: PreCompact},
		`{"hook_event_name":"PostCompact","compact_summary":"a\nb","new":[1]}`:            {Event: PostCompact, CompactSummary: "a\nb"},
		`{"cwd":{"new":"shape"},"hook_event_name":"SessionStart","source":"resume"}`:      {Event: SessionStart, Source: "resume"},
		`{"hook_event_name":"Stop","stop_hook_active":true,"last_assistant_message":"é"}`: {Event: Stop, StopHookActive: true},
	} {
		if got, err := ReadPayload(iotest.OneByteReader(strings.NewReader(text)), time.Hour); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}

func TestReadPayloadRefuses(t *testing.T) {
	for cause, text := range map[string]string{
		"empty":              " \n",
		"invalid character":  "hello",
		"unexpected EOF":     `{"hook_event_name":"Stop"`,
		"no hook_event_name": `[{"hook_event_name":"Stop"}]`,
		"larger than 16 MB":  `{"hook_event_name":"` + strings.Repeat("x", maxPayload) + `"}`,
	} {
		_, err := ReadPayload(strings.NewReader(text), time.Hour)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestStdinLeftOpen(t *testing.T) {
	for text, wait := range map[string]time.Duration{`{"hook_event_name":"Stop"}`: 0, `{"hook_`: time.Second, "": time.Second} {
		synctest.Test(t, func(t *testing.T) {
			open, w := io.Pipe()
			defer w.Close()
			start := time.Now()
			_, err := ReadPayload(io.MultiReader(strings.NewReader(text), open), time.Second)
			if time.Since(start) != wait || (err == nil) != (wait == 0) {
				t.Errorf("%q: got %v after %v", text, err, time.Since(start))
			}
		})
	}
}

func FuzzPayload(f *testing.F) {
	f.Add(`{"hook_event_name":"Stop","cwd":7}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := decodePayload(strings.NewReader(text))
		if (err == nil) == (got.Event == "") {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
