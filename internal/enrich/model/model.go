// Package model asks a language model for the prose of a summary.
//
// A [Backend] is the person's claude command ([NewCLI]) or an OpenAI-compatible
// endpoint ([NewEndpoint]). A [Summarizer] and [Review] ask
// it. Text goes out as it is given and comes back as the model wrote it, so
// redact what goes in, and redact and escape what comes out, errors included.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Every error of a call matches exactly one of these.
var (
	// ErrUnavailable means that another question would fare no better for now:
	// a rate limit, no login, no connection, a timeout or a cancelled context.
	ErrUnavailable = errors.New("model unavailable")
	// ErrBadAnswer means that this question got no usable answer. Others may.
	ErrBadAnswer = errors.New("unusable answer from the model")
)

const (
	defaultTimeout = 2 * time.Minute
	// maxResponse bounds what is read from a back end, in bytes.
	maxResponse = 1 << 20
)

// A Backend answers a question with JSON that fits the question's schema.
type Backend interface {
	Ask(ctx context.Context, question Question) (json.RawMessage, error)
}

// A Question is one request to a model.
type Question struct {
	System string
	Prompt string
	Schema Schema
}

// ask validates the answer itself, so that it need not trust the Backend to.
func ask[Answer any](ctx context.Context, backend Backend, question Question) (answer Answer, err error) {
	data, err := backend.Ask(ctx, question)
	if err != nil {
		return answer, err
	}
	if err := question.Schema.validate(data); err != nil {
		return answer, badAnswer("%w", err)
	}
	if err := json.Unmarshal(data, &answer); err != nil {
		return answer, badAnswer("%w", err)
	}
	return answer, nil
}

func unavailable(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrUnavailable, fmt.Errorf(format, args...))
}

func badAnswer(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrBadAnswer, fmt.Errorf(format, args...))
}

// interrupted explains why ctx ended a call to the named back end.
func interrupted(ctx context.Context, name string) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return unavailable("%s: %w; raise the model's timeout if it is just slow", name, ctx.Err())
	}
	return unavailable("%s: %w", name, ctx.Err())
}

// excerpt fits a back end's own words into one line of an error. It cuts
// between words, since half a secret could no longer be redacted.
func excerpt(message string) string {
	var line string
	for word := range strings.FieldsFuncSeq(message, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		if len(line)+len(word) > 300 {
			return line + "…"
		}
		line += word + " "
	}
	return strings.TrimSpace(line)
}
