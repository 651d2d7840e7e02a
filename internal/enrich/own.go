package enrich

import (
	"slices"
	"time"
	"unicode/utf8"

	"vaultsync/internal/config"
	"vaultsync/internal/digest"
	"vaultsync/internal/digest/estimate"
	"vaultsync/internal/enrich/model"
	"vaultsync/internal/history/calendar"
	"vaultsync/internal/ledger"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
)

// OwnSummaries holds, by session, what was handed over from within it.
const OwnSummaries = ledger.Facts[digest.Supplied](ledger.KindOwnSummary)

// An OwnSummary is what the model in a session hands over, with your estimate. Any part may be empty.
type OwnSummary struct {
	Title                 string
	Done, Decisions, Next []string
	Estimate              string
}

// Clean returns the summary redacted and without blank texts. Its error is a config.Error.
func (o OwnSummary) Clean(redactor *redact.Redactor) (OwnSummary, error) {
	title := []string{o.Title}
	for _, field := range []struct {
		flag         string
		texts        *[]string
		most, length int
	}{{"--title", &title, 1, 100}, {"--done", &o.Done, 6, 300}, {"--decision", &o.Decisions, 10, 400}, {"--next", &o.Next, 10, 240}} {
		var kept []string
		for _, text := range *field.texts {
			text = redactor.Line(text)
			if utf8.RuneCountInString(text) > field.length {
				return o, config.Errorf("%s %q is over %d characters, so nothing was saved; shorten it", field.flag, phrase.Shorten(text, 40), field.length)
			}
			if text != "" && !slices.Contains(kept, text) {
				kept = append(kept, text)
			}
		}
		if len(kept) > field.most {
			return o, config.Errorf("%s is given %d times, so nothing was saved; keep the %d that matter most", field.flag, len(kept), field.most)
		}
		*field.texts = kept
	}
	o.Title, o.Estimate = append(title, "")[0], phrase.OneLine(o.Estimate)
	if _, ok := estimate.ParseHours(o.Estimate); !ok && o.Estimate != "" {
		return o, config.Errorf("--estimate %q gives no figure, so nothing was saved; write it like 3h, 90 min or 2-3 hours", redactor.Text(o.Estimate))
	}
	return o, nil
}

// Check returns a config.Error if the summary names a file or commit that the evidence lacks. A next
// step may name a file that is yet to be made.
func (o OwnSummary) Check(evidence []string) error {
	if name := model.Invented(evidence, slices.Concat([]string{o.Title}, o.Done, o.Decisions)); name != "" {
		return config.Errorf("the session holds no file or commit %q, so nothing was saved; spell it as the session does, or leave it out", name)
	}
	return nil
}

// AddTo returns what is supplied with a clean summary of the work up to an instant added. That
// replaces the text of the same day, whose title stays if it has none.
func (o OwnSummary) AddTo(s digest.Supplied, through int64, zone *time.Location) digest.Supplied {
	if hours, given := estimate.ParseHours(o.Estimate); given {
		s.Estimates = append(s.Estimates, digest.GivenEstimate{Through: through, Hours: hours})
	}
	text := digest.ModelText{Through: through, Title: o.Title, Done: o.Done, Decisions: o.Decisions, Next: o.Next}
	if o.Title == "" && len(o.Done)+len(o.Decisions)+len(o.Next) == 0 {
		return s
	}
	if last := len(s.Texts) - 1; last >= 0 {
		if text.Title == "" {
			text.Title = s.Texts[last].Title
		}
		if calendar.At(s.Texts[last].Through, zone) == calendar.At(through, zone) {
			s.Texts = s.Texts[:last]
		}
	}
	s.Texts = append(s.Texts, text)
	return s
}
