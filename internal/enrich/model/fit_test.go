package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// A localServer treats its context as llama.cpp b9222 and Ollama 0.24.0 were seen to.
type localServer struct {
	context, tokenBytes int
	fingerprint         string
	refusal             string // The body for a long prompt, which is cut silently if there is none.

	mutex    sync.Mutex
	requests int
	prompts  []string // Those that were answered in full.
}

const (
	llamaRefusal = `{"error":{"code":400,"message":"request (15797 tokens) exceeds the available context size (4096 tokens), try increasing it",` +
		`"type":"exceed_context_size_error","n_prompt_tokens":15797,"n_ctx":4096}}`
	localAnswerTokens = 300
)

var hugeLength = regexp.MustCompile(`"maxLength":([2-9]\d{3}|\d{5,})`)

func (s *localServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.requests++
	var request struct {
		Messages  []message
		Format    json.RawMessage `json:"response_format"`
		MaxTokens int             `json:"max_tokens"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		panic(err)
	}
	system, prompt := request.Messages[0].Content, request.Messages[1].Content
	in, out := (len(system)+len(strings.ReplaceAll(prompt, " word", "")))/s.tokenBytes+strings.Count(prompt, " word"), localAnswerTokens
	answer, finish := summaryWith(map[string]any{"title": "Whole"}).answer, "stop"
	switch {
	case in > s.context && s.refusal != "":
		http.Error(w, s.refusal, http.StatusBadRequest)
		return
	case request.MaxTokens > 0:
		answer, out, finish = nil, request.MaxTokens, "length"
	case in+out > s.context && s.refusal != "":
		answer, out, finish = nil, s.context-in, "length"
	case in+out > s.context:
		answer["title"] = "Written without the rules"
	case !strings.Contains(string(request.Format), "json_schema") || hugeLength.Match(request.Format):
		answer = nil
	default:
		s.prompts = append(s.prompts, prompt)
	}
	text, _ := json.Marshal(answer)
	fmt.Fprintf(w, `{"system_fingerprint":%q,"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
		s.fingerprint, text, finish, min(in, s.context), out)
}

func digestOf(size int) string { return "FIRST\n" + strings.Repeat("some text\n", size/10) + "LAST" }

func TestPartsShrinkToFitTheContext(t *testing.T) {
	const ollama = "fp_ollama"
	for name, test := range map[string]struct {
		server  *localServer
		size    int
		inParts bool
		perPart int // Requests, once the size that fits is known.
	}{
		"Ollama, short":                 {&localServer{context: 4096, tokenBytes: 4, fingerprint: ollama}, 500, false, 1},
		"Ollama, fits":                  {&localServer{context: 4096, tokenBytes: 4, fingerprint: ollama}, 11_000, false, 2},
		"Ollama, the answer overflows":  {&localServer{context: 4096, tokenBytes: 4, fingerprint: ollama}, 13_000, true, 2},
		"Ollama, long":                  {&localServer{context: 4096, tokenBytes: 4, fingerprint: ollama}, 48_000, true, 2},
		"Ollama, dense text":            {&localServer{context: 4096, tokenBytes: 2, fingerprint: ollama}, 48_000, true, 2},
		"Ollama, an odd context":        {&localServer{context: 10_000, tokenBytes: 4, fingerprint: ollama}, 40_000, true, 2},
		"Ollama, the advised context":   {&localServer{context: 20480, tokenBytes: 3, fingerprint: ollama}, 47_000, false, 2},
		"a proxy, a round count":        {&localServer{context: 4096, tokenBytes: 4}, 16_000, true, 1},
		"a proxy, too few tokens":       {&localServer{context: 5000, tokenBytes: 4}, 48_000, true, 1},
		"few tokens, but nothing cut":   {&localServer{context: 100_000, tokenBytes: 8}, 47_000, false, 2},
		"a large context":               {&localServer{context: 100_000, tokenBytes: 4}, 47_000, false, 1},
		"llama.cpp, long":               {&localServer{context: 4096, tokenBytes: 4, refusal: llamaRefusal}, 48_000, true, 1},
		"llama.cpp, the answer is cut":  {&localServer{context: 4096, tokenBytes: 4, refusal: llamaRefusal}, 13_000, true, 1},
		"a refusal that gives no limit": {&localServer{context: 4096, tokenBytes: 4, refusal: "Over the maximum context length"}, 48_000, true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			server, request := test.server, Request{Dialogue: digestOf(test.size)}
			summarizer := &Summarizer{Backend: connect(t, EndpointOptions{BaseURL: serve(t, server.ServeHTTP)})}
			for range 2 {
				server.requests, server.prompts = 0, nil
				for progress := (Progress{}); !progress.Covers(request); {
					var err error
					if progress, err = summarizer.Next(t.Context(), request, progress); err != nil || progress.Summary.Title != "Whole" {
						t.Fatalf("got %+v, %v", progress, err)
					}
				}
				if lines := strings.Count(strings.Join(server.prompts, ""), "some text\n"); lines != test.size/10 {
					t.Errorf("%d of %d lines were read", lines, test.size/10)
				}
			}
			if parts := len(server.prompts); parts > 1 != test.inParts || server.requests > parts*test.perPart {
				t.Errorf("%d requests for %d parts", server.requests, parts)
			}
		})
	}
}

func TestAContextTooSmallNamesTheSetting(t *testing.T) {
	server := &localServer{context: 1024, tokenBytes: 4, fingerprint: "fp_ollama"}
	_, err := summarize(t, connect(t, EndpointOptions{BaseURL: serve(t, server.ServeHTTP)}), Request{Dialogue: digestOf(9000)})
	checkError(t, err, ErrBadAnswer, "context of 1024 tokens; raise it to 20480, with OLLAMA_CONTEXT_LENGTH")
}

func TestWhenTheCheckForACutFails(t *testing.T) {
	for status, want := range map[int]error{http.StatusBadRequest: nil, http.StatusServiceUnavailable: ErrUnavailable} {
		server := &localServer{context: 100_000, tokenBytes: 8}
		_, err := summarize(t, connect(t, EndpointOptions{BaseURL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			if server.requests > 0 {
				w.WriteHeader(status)
				return
			}
			server.ServeHTTP(w, r)
		})}), Request{Dialogue: digestOf(20_000)})
		checkError(t, err, want, "")
	}
}
