package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const (
	// answerTokens is the room that a shortened prompt leaves for the answer.
	answerTokens = 1024
	// bytesPerToken is a first guess. A prompt that is denser is shortened again.
	bytesPerToken = 3
	// shortestPart is the size in bytes below which a part of a session is not worth a call.
	shortestPart = 1000
	// smallestContext is less than any server's. A lower count is a short prompt, or made up.
	smallestContext = 1000
)

// An overflow says that a question and its answer did not fit the server's context.
type overflow struct {
	tokens int // The context's length, or zero if the server does not tell.
}

func (o overflow) Error() string {
	length := ""
	if o.tokens > 0 {
		length = fmt.Sprintf(" of %d tokens", o.tokens)
	}
	return "the prompt and its answer do not fit the server's context" + length +
		"; raise it to 20480, with OLLAMA_CONTEXT_LENGTH for Ollama or --ctx-size for llama.cpp"
}

// nextSize returns the size in bytes of the prompt to try after that of question.
func (o overflow) nextSize(question Question) int {
	if o.tokens == 0 {
		return len(question.Prompt) / 2
	}
	return min(len(question.Prompt)*2/3, (o.tokens-answerTokens)*bytesPerToken-len(systemText(question)))
}

// refusedAsTooLong recognises the servers that refuse a long prompt, as llama.cpp does.
func refusedAsTooLong(status int, body []byte) (overflow, bool) {
	message := strings.ToLower(errorMessage(body))
	mentions := func(words string) bool { return strings.Contains(message, words) }
	if status != http.StatusBadRequest || !slices.ContainsFunc([]string{"context size", "context length", "context window"}, mentions) {
		return overflow{}, false
	}
	var refusal struct {
		Error struct {
			Context int `json:"n_ctx"`
		}
	}
	_ = json.Unmarshal(body, &refusal) // Only llama.cpp gives the length.
	return overflow{refusal.Error.Context}, true
}

// checkFit returns an overflow if the server answered request without holding all of it.
//
// Ollama drops the start of the prompt, rules included, when the prompt or the growing answer
// fills its context, and says nothing. Its count of prompt tokens stops at the context's length.
// So the prompt is sent again, padded by the answer's length, to see whether the count keeps up.
func (e *endpoint) checkFit(ctx context.Context, request chat, got completion) error {
	used := got.Usage
	switch {
	case used.Prompt < smallestContext:
		return nil
	case got.cutOff() && used.Answer < answerTokens:
		return overflow{used.Prompt + used.Answer}
	case !mayBeCut(request, got):
		return nil
	}
	growth := min(max(used.Answer, 1), maxResponse)
	padded, err := e.complete(ctx, request.padded(growth+8)) // Tokens may merge at the join.
	if errors.Is(err, ErrUnavailable) {
		return err
	}
	// A server that refuses the padded prompt, or its max_tokens, has shown no cut.
	if count := padded.Usage.Prompt; count >= smallestContext && count < used.Prompt+growth {
		return overflow{max(count, used.Prompt)}
	}
	return nil
}

// mayBeCut spares other servers, which may bill for it, the second request. Behind a proxy that
// hides its name, Ollama still shows in a round count, or in too few tokens for the text.
func mayBeCut(request chat, got completion) bool {
	size := 0
	for _, m := range request.Messages {
		size += len(m.Content)
	}
	return got.Fingerprint == "fp_ollama" || got.Usage.Prompt%1024 == 0 || size/got.Usage.Prompt >= 2*bytesPerToken
}

// padded returns a request for one token, whose prompt is longer by at least that many.
func (c chat) padded(tokens int) chat {
	c.Messages, c.Format, c.MaxTokens = slices.Clone(c.Messages), nil, 1
	c.Messages[len(c.Messages)-1].Content += strings.Repeat(" word", tokens)
	return c
}
