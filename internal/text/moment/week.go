package moment

import (
	"strings"
	"time"
)

// A Week is a way to number weeks, as moment's locales give it. Week 1 holds January 7 + Start - Doy.
type Week struct {
	Start time.Weekday
	Doy   int
}

// American is the week of moment's English, and British that of ISO 8601 and most of Europe.
var (
	American = Week{time.Sunday, 6}
	British  = Week{time.Monday, 4}
)

func (w Week) day(t time.Time) int { return (weekday(t) - int(w.Start) + 7) % 7 }

func (w Week) yearAndNumber(t time.Time) (year, number int) {
	date := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	for year = t.Year() + 1; ; year-- {
		held := time.Date(year, 1, 7+int(w.Start)-w.Doy, 0, 0, 0, 0, time.UTC)
		if first := held.AddDate(0, 0, -w.day(held)); !date.Before(first) {
			return year, int(date.Sub(first).Hours())/(7*24) + 1
		}
	}
}

// Text returns what a token of the locale's week gives, or "" for any other token.
func (w Week) Text(token string, t time.Time) string {
	year := func(t time.Time) int { year, _ := w.yearAndNumber(t); return year }
	number := func(t time.Time) int { _, number := w.yearAndNumber(t); return number }
	switch token {
	case "w", "ww":
		return padded(len(token), number)(t)
	case "wo":
		return ordinal(number)(t)
	case "gg":
		return padded(4, year)(t)[2:]
	case "gggg", "ggggg":
		return padded(len(token), year)(t)
	case "e":
		return padded(1, w.day)(t)
	}
	return ""
}

// withWeeks adds the tokens of weeks. ISO's are the locale's in capitals.
func withWeeks(fields map[string]field) map[string]field {
	for _, token := range []string{"w", "ww", "wo", "gg", "gggg", "ggggg"} {
		fields[token] = func(t time.Time) string { return American.Text(token, t) }
		fields[strings.NewReplacer("w", "W", "g", "G").Replace(token)] = func(t time.Time) string { return British.Text(token, t) }
	}
	fields["e"] = fields["d"]
	return fields
}
