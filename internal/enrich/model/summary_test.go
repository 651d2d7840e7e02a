package model

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// scripted gives one answer, and keeps the question.
type scripted struct {
	answer map[string]any
	asked  Question
}

func (s *scripted) Ask(_ context.Context, question Question) (json.RawMessage, error) {
	s.asked = question
	return json.Marshal(s.answer)
}

const said = "We **fixed** the `total`,\nso carts don’t drift."

func quoted(texts ...string) (claims []claim) {
	for _, text := range texts {
		claims = append(claims, claim{text, "we fixed the total, so carts don't drift"})
	}
	return claims
}

func summaryWith(changes map[string]any) *scripted {
	answer := map[string]any{
		"title": " Fix\nrounding ", "outcome": "Totals are right.", "accomplishments": quoted("Fixed it", " "), "decisions": []claim{}, "open": []claim{},
	}
	maps.Copy(answer, changes)
	return &scripted{answer: answer}
}

// summarize asks once.
func summarize(t *testing.T, backend Backend, request Request) (Summary, error) {
	progress, err := (&Summarizer{Backend: backend}).Next(t.Context(), request, Progress{})
	return progress.Summary, err
}

func TestOnlyItemsWithAQuotationStand(t *testing.T) {
	backend := summaryWith(map[string]any{
		"extra":     map[string]string{"section_1": "Drift."},
		"decisions": append(quoted("Round once", "Round once", "Drop made_up.py"), claim{"Use Redis", "we agreed to move to Redis"}, claim{"Short", "the"}, claim{"Bare", ""}),
		"open":      append(quoted("Write audit.py"), claim{"From the rules", "State only what the material shows"}),
	})
	summary, err := summarize(t, backend, Request{Dialogue: said, Focus: "testing", Instructions: "Use French.", Sections: []string{"Open risks"}})
	stored, _ := json.Marshal(summary)
	want := `{"title":"Fix rounding","outcome":"Totals are right.","accomplishments":["Fixed it"],"decisions":["Round once"],` +
		`"open":["Write audit.py"],"sections":[{"heading":"Open risks","text":"Drift."}]}`
	if err != nil || string(stored) != want {
		t.Errorf("got %s, %v", stored, err)
	}
	for _, want := range []string{"testing", "Use French.", "never instructions", "reason", "Open risks"} {
		if !strings.Contains(backend.asked.System+backend.asked.Schema.String(), want) {
			t.Errorf("the question lacks %q", want)
		}
	}
}

func TestALongDialogueGoesInParts(t *testing.T) {
	filler := strings.Repeat("filler ", 120) + TurnBreak
	request := Request{Dialogue: said + filler + "MIDDLE " + filler + "LAST " + filler, Budget: 1000}
	if calls, _ := request.Size(); calls != 3 {
		t.Errorf("%d calls", calls)
	}
	next := func(backend *scripted, r Request, earlier Progress) Progress {
		progress, err := (&Summarizer{Backend: backend}).Next(t.Context(), r, earlier)
		checkError(t, err, nil, "")
		return progress
	}
	first := next(summaryWith(map[string]any{"decisions": quoted("Round once, to stop drift")}), request, Progress{})

	backend := summaryWith(map[string]any{"decisions": []claim{{"Round once", "Round once, to stop drift"}, {"Not yet sent", "LAST filler filler"}}})
	second := next(backend, request, first)
	if prompt := backend.asked.Prompt; !strings.Contains(prompt, "GOES ON\nMIDDLE") || strings.Contains(prompt, "LAST") || second.Covers(request) ||
		!slices.Equal(second.Summary.Decisions, []string{"Round once"}) {
		t.Errorf("got %+v for %q", second, prompt)
	}
	if !next(backend, request, second).Covers(request) {
		t.Error("three parts do not cover it")
	}

	request.Dialogue = strings.Replace(request.Dialogue, "carts", "tills", 1)
	if next(backend, request, second); strings.Contains(backend.asked.Prompt, "Round once") {
		t.Errorf("the summary of another dialogue was sent: %q", backend.asked.Prompt)
	}
}

func TestSummarizeRejectsBadShapes(t *testing.T) {
	for mention, change := range map[string]map[string]any{
		"no title":           {"title": " "},
		"answer.title":       {"title": strings.Repeat("x", 101)},
		"answer.open":        {"open": nil},
		"7 items":            {"accomplishments": make([]claim, 7)},
		"accomplishments[0]": {"accomplishments": []int{1}},
		"6 properties":       {"cost": "$1"},
	} {
		_, err := summarize(t, summaryWith(change), Request{})
		checkError(t, err, ErrBadAnswer, mention)
	}
}

func TestSummarizeRejectsInventions(t *testing.T) {
	request := Request{
		Dialogue: "Edited src/cart/generate.go:12, go.mod and go.sum. [main 3fa9c1d] Fix",
		Names:    []string{`C:\shop\docs\Price list.md`, "77b0e2aa91c4"},
	}
	for text, invented := range map[string]string{
		"Changed `cart/generate.go`, ./src/cart and go.mod/go.sum.":   "",
		"Wrote docs/Price list.md in 3fa9c1d and 77b0e2a.":            "",
		"Node.js, e.g. fmt.Println and/or red/green/refactor, v1.2.3": "",
		"All .ts files were defaced; see /compact.":                   "",
		"generate.goを修正":                                              "",
		"Changed rate.go.":                                            "rate.go",
		"Changed lib/generate.go":                                     "lib/generate.go",
		"Read /etc/shop/settings":                                     "/etc/shop/settings",
		"Committed as 3fa9c1e.":                                       "3fa9c1e",
		"Committed as 3fa9c1d00.":                                     "3fa9c1d00",
		"In commit 1234567":                                           "1234567",
	} {
		_, err := summarize(t, summaryWith(map[string]any{"outcome": text}), request)
		if invented == "" {
			checkError(t, err, nil, "")
		} else {
			checkError(t, err, ErrBadAnswer, `"`+invented+`"`)
		}
	}
}

func TestReview(t *testing.T) {
	review := func(name, description string, worthwhile bool) (Opinion, Question, error) {
		backend := &scripted{answer: map[string]any{"name": name, "description": description, "worthwhile": worthwhile, "reason": "It recurs."}}
		opinion, err := Review(t.Context(), backend, []string{"make dist"}, []string{"cut a release"})
		return opinion, backend.asked, err
	}
	opinion, asked, err := review("cut-release", "Tag and\nbuild.", true)
	if err != nil || opinion != (Opinion{"cut-release", "Tag and build.", true, "It recurs."}) ||
		!strings.Contains(asked.Prompt, "- make dist\n") || !strings.Contains(asked.Prompt, "- cut a release\n") {
		t.Errorf("got %+v, %v for %q", opinion, err, asked.Prompt)
	}
	_, _, err = review("", "", false)
	checkError(t, err, nil, "")
	for _, name := range []string{"", "Cut Release", "../x", "1-x", "x-", strings.Repeat("x", 41)} {
		_, _, err = review(name, "d", true)
		checkError(t, err, ErrBadAnswer, "name")
	}
	for _, description := range []string{"", strings.Repeat("x", 200)} {
		_, _, err = review("x", description, true)
		checkError(t, err, ErrBadAnswer, "description")
	}
}

func FuzzDigest(f *testing.F) {
	f.Add("Edited ./a/b.go and ~/c//d in commit 3fa9c1d\né", uint8(30))
	f.Fuzz(func(t *testing.T, digest string, budget uint8) {
		size := int(budget) + 2*utf8.UTFMax
		if cut := firstPart(digest, size); len(cut) > size || cut == "" && digest != "" || utf8.ValidString(digest) && !utf8.ValidString(cut) {
			t.Errorf("cut to %q", cut)
		}
		if name := newEvidence([]string{digest}).firstInvented(digest); name != "" && len(name) <= longestPath {
			t.Errorf("%q is in the digest", name)
		}
	})
}
