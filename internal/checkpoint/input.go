package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vaultsync/internal/config"
	"vaultsync/internal/text/redact"
)

// Input is what takes judgement. Blank texts are ignored. Its JSON form is documented.
type Input struct {
	Note       string     `json:"note"`
	Goal       string     `json:"goal"`
	Decisions  []Decision `json:"decisions"`
	Issues     []Issue    `json:"issues"`
	Resolve    []string   `json:"resolve"`
	Context    []string   `json:"context"`
	Invalidate []string   `json:"invalidate"`
	Task       string     `json:"task"`
	Next       []string   `json:"next"` // empty but not nil clears them
	ByModel    bool       `json:"-"`
}

// A Decision is a choice with its rationale and what was turned down.
type Decision struct {
	Decision  string `json:"decision"`
	Why       string `json:"why"`
	InsteadOf string `json:"instead_of"`
}

// An Issue is an open problem. With no severity it is a warning.
type Issue struct {
	Issue    string `json:"issue"`
	Severity string `json:"severity"`
}

const (
	critical = "critical"
	warning  = "warning"
	info     = "info"
)

const maxInput = 1 << 20

// ReadInput reads one JSON object. Its error is a config.Error.
func ReadInput(r io.Reader) (Input, error) {
	in, err := decodeInput(r)
	if err != nil {
		return Input{}, config.Errorf("read the checkpoint's JSON: %w; `vaultsync checkpoint --help` shows its form", err)
	}
	return in, nil
}

func decodeInput(r io.Reader) (in Input, err error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxInput+1))
	switch {
	case err != nil:
		return in, err
	case len(data) > maxInput:
		return in, fmt.Errorf("it is larger than %d MB", maxInput>>20)
	case !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")):
		return in, errors.New("it is not an object")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&in)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return in, fmt.Errorf("%q cannot be this %s", wrong.Field, wrong.Value)
	}
	if err == nil && len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		err = errors.New("more follows the object")
	}
	return in, err
}

// Check returns a config.Error for input that cannot be recorded.
func (in Input) Check() error {
	for _, issue := range in.Issues {
		if !slices.Contains([]string{"", critical, warning, info}, issue.Severity) {
			return config.Errorf("%q is not a severity; use %s, %s or %s", issue.Severity, critical, warning, info)
		}
	}
	for _, d := range in.Decisions {
		if strings.TrimSpace(d.Decision) == "" && strings.TrimSpace(d.Why+d.InsteadOf) != "" {
			return config.Errorf("a reason or an alternative has no decision; say what was decided")
		}
	}
	return nil
}

// cleaned returns the texts that are not blank, each redacted and on one line.
func cleaned(redactor *redact.Redactor, texts ...string) (lines []string) {
	for _, text := range texts {
		text = redactor.Line(text)
		if text != "" {
			lines = append(lines, text)
		}
	}
	return lines
}

func (d Decision) text(redactor *redact.Redactor) (text string) {
	for _, part := range [][2]string{{"", d.Decision}, {" — Why: ", d.Why}, {" — Instead of: ", d.InsteadOf}} {
		for _, words := range cleaned(redactor, part[1]) {
			text += part[0] + words
		}
	}
	return text
}

// add records all of the input but what it resolves and invalidates.
func (s *state) add(in Input, stamp string, redactor *redact.Redactor) {
	for _, text := range cleaned(redactor, in.Goal) {
		s.replace(goal, []entry{{Stamp: stamp, Text: text}})
	}
	var made []string
	for _, d := range in.Decisions {
		if text := d.text(redactor); text != "" {
			made = append(made, text)
		}
	}
	s.extend(decisions, made, entry{Stamp: stamp, At: s.Through, ByModel: in.ByModel})
	s.extend(userNotes, cleaned(redactor, in.Note), entry{Stamp: stamp})
	for _, issue := range in.Issues {
		for _, text := range cleaned(redactor, issue.Issue) {
			s.open(issues, entry{Stamp: stamp, Text: text, Severity: cmp.Or(issue.Severity, warning)})
		}
	}
	for _, text := range cleaned(redactor, in.Context...) {
		s.open(keyContext, entry{Stamp: stamp, Text: text})
	}
	if task := cleaned(redactor, in.Task); task != nil {
		s.SuppliedTask = timedLines{max(s.Through, s.SummaryTask.At), task}
	}
	if steps := cleaned(redactor, in.Next...); steps != nil || in.Next != nil && len(in.Next) == 0 {
		s.SuppliedNext = timedLines{max(s.Through, s.SummaryNext.At), steps}
	}
}

// extend appends entries like the one given for texts, except those at their start that repeat the
// latest supplied entries. A repeat of an older one is new: it goes back on what came between.
func (s *state) extend(sec section, texts []string, like entry) {
	var supplied []string
	for _, e := range s.Entries[sec] {
		if e.Key == "" && !e.ByHand {
			supplied = append(supplied, e.Text)
		}
	}
	repeated := min(len(texts), len(supplied))
	for !slices.Equal(texts[:repeated], supplied[len(supplied)-repeated:]) {
		repeated--
	}
	for _, text := range texts[repeated:] {
		like.Text = text
		s.Entries[sec] = append(s.Entries[sec], like)
	}
}

// open appends an entry unless one like it still stands.
func (s *state) open(sec section, e entry) {
	if !slices.ContainsFunc(s.Entries[sec], func(o entry) bool { return !o.Closed && o.Text == e.Text && o.Severity == e.Severity }) {
		s.Entries[sec] = append(s.Entries[sec], e)
	}
}

// replace sets a section's entries. One that was there already keeps its stamp.
func (s *state) replace(sec section, entries []entry) {
	for i, e := range entries {
		if at := slices.IndexFunc(s.Entries[sec], func(old entry) bool { return old.Text == e.Text }); at >= 0 {
			entries[i].Stamp = s.Entries[sec][at].Stamp
		}
	}
	s.Entries[sec] = entries
}
