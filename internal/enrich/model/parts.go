package model

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"unicode/utf8"
)

// A Request asks for the summary of one session.
type Request struct {
	// Dialogue is the session as redacted text, with TurnBreak between its turns.
	Dialogue string
	// Names are texts with the session's paths and hashes. They are not sent:
	// the answer may name those, besides the ones that Dialogue spells out.
	Names []string
	// Focus and Instructions are the person's own wishes, from the config.
	Focus, Instructions string
	// Sections are the headings of extra sections to write.
	Sections []string
	// Budget is the most bytes of Dialogue to send in one call. Zero means 48,000.
	Budget int
}

// TurnBreak is where a dialogue is best divided.
const TurnBreak = "\n\n=====\n\n"

// Progress is the summary of a dialogue's start. It is stored as JSON. The zero value covers nothing.
type Progress struct {
	Summary Summary `json:"summary"`
	Bytes   int     `json:"bytes"`
	// Fingerprint is a hash of those bytes, which shows whether a later dialogue starts with them.
	Fingerprint string `json:"fingerprint"`
}

// Covers reports whether the summary is of the request's whole dialogue.
func (p Progress) Covers(r Request) bool { return p.Bytes == len(r.Dialogue) }

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// A Summarizer asks a Backend about sessions, and learns how much fits its context.
type Summarizer struct {
	Backend Backend
	// promptSize is the most bytes of prompt worth sending, or zero until one has overflowed.
	promptSize int
}

// Next sends the part of the dialogue that follows earlier, with the summary so far, and returns the
// summary up to that part's end. It starts afresh if the dialogue no longer starts as it did.
func (s *Summarizer) Next(ctx context.Context, r Request, earlier Progress) (Progress, error) {
	if earlier.Bytes >= len(r.Dialogue) || earlier.Fingerprint != fingerprint(r.Dialogue[:earlier.Bytes]) {
		earlier = Progress{}
	}
	recap, rest, size := earlier.recap(), r.Dialogue[earlier.Bytes:], r.partSize()
	for {
		if s.promptSize > 0 {
			size = min(size, max(s.promptSize-len(enclose(recap)), shortestPart))
		}
		part := firstPart(rest, size)
		question := r.question(recap, part)
		answer, err := ask[summaryAnswer](ctx, s.Backend, question)
		if tooLong, ok := errors.AsType[overflow](err); ok && tooLong.nextSize(question) >= len(enclose(recap))+shortestPart {
			s.promptSize = tooLong.nextSize(question)
			continue
		}
		if err != nil {
			return Progress{}, err
		}
		summary, err := answer.check(recap+part, r)
		end := earlier.Bytes + len(part)
		return Progress{Summary: summary, Bytes: end, Fingerprint: fingerprint(r.Dialogue[:end])}, err
	}
}

func (r Request) partSize() int { return max(cmp.Or(r.Budget, defaultBudget), shortestPart) }

// Size returns how many calls the request takes, and about how many bytes they send in all.
func (r Request) Size() (calls, bytes int) {
	for rest := r.Dialogue; rest != ""; calls++ {
		part := firstPart(rest, r.partSize())
		question := r.question("", part)
		bytes += len(systemText(question)) + len(question.Prompt)
		rest = rest[len(part):]
	}
	return calls, bytes
}

func (r Request) question(recap, part string) Question {
	system := summaryRules
	if recap != "" {
		system += laterPartRule
	}
	if r.Focus != "" {
		system += "\n\nThe person wants the summary to focus on: " + r.Focus
	}
	if r.Instructions != "" {
		system += "\n\nThe person's instructions, to follow within the rules above: " + r.Instructions
	}
	return Question{System: system, Prompt: enclose(recap + part), Schema: summarySchema(r.Sections)}
}

// recap returns the summary so far as the start of the next part's material.
func (p Progress) recap() string {
	if p.Bytes == 0 {
		return ""
	}
	s := p.Summary
	text := "SUMMARY OF THE EARLIER PARTS\nTitle: " + s.Title + "\nOutcome: " + s.Outcome +
		"\nAccomplishments:\n" + bullets(s.Accomplishments) + "Decisions:\n" + bullets(s.Decisions) + "Open:\n" + bullets(s.Open)
	var sections strings.Builder
	for _, section := range s.Sections {
		sections.WriteString(section.Heading + ": " + section.Text + "\n")
	}
	return text + sections.String() + "\nTHE SESSION GOES ON\n"
}

// firstPart returns at most size bytes from the start of text. It ends with a turn, or else a line or a
// word, where that leaves it at least half full.
func firstPart(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for _, end := range []string{TurnBreak, "\n", " "} {
		if i := strings.LastIndex(text[:size], end); i >= size/2 {
			return text[:i+len(end)]
		}
	}
	for least := size - utf8.UTFMax; size > least && !utf8.RuneStart(text[size]); {
		size--
	}
	return text[:size]
}
