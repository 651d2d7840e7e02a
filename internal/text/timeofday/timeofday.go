// Package timeofday reads times of day as people type them.
package timeofday

import (
	"strconv"
	"strings"

	"vaultsync/internal/text/lazy"
)

// In minutes.
const noon, longest, minutesPerDay = 12 * 60, 16 * 60, 24 * 60

const one = `(\d\d?)(?::([0-5]\d))? ?([ap]m\b)?`

var times = lazy.Regexp(`(?i)^` + one + `(?: ?(?:[-–—]|to) ?` + one + `)?`)

// CutHeading is Cut for a heading, whose times may stand in brackets or in bold. It drops what sets them off from the rest.
func CutHeading(heading string) (start, length int, rest string, ok bool) {
	if start, length, rest, ok = Cut(unadorned(heading)); !ok {
		return 0, 0, heading, false
	}
	return start, length, strings.TrimLeft(rest, `])*\:-–—· `), true
}

// StartOf returns the minute of the day that a heading starts with, or -1. An end that makes no sense does not hide it.
func StartOf(heading string) int {
	text := unadorned(heading)
	if start, _, rest, _ := Cut(text); rest != text {
		return start
	}
	return -1
}

func unadorned(heading string) string { return strings.TrimLeft(heading, `[(*\`) }

// Cut reads the time of day that a text starts with, as a minute of the day, and the minutes up to a second one, if
// there is one: "16:00", "16:00-16:30", "2-3:30 pm", "23:30-0:15".
func Cut(text string) (start, length int, rest string, ok bool) {
	m := times().FindStringSubmatch(text)
	if m != nil && m[5]+m[6] == "" { // The number after "16:00 - " is no time.
		m = times().FindStringSubmatch(strings.TrimSuffix(strings.TrimSpace(m[0]), m[4]))
	}
	if m == nil || m[2]+m[3]+m[6] == "" || number(m[1]) > 23 || number(m[4]) > 24 {
		return 0, 0, text, false
	}
	minuteOf := func(hour, minute, half string) int {
		at := number(hour)*60 + number(minute)
		switch strings.ToLower(half) {
		case "am":
			return at % noon
		case "pm":
			return at%noon + noon
		}
		return at
	}
	start, end := minuteOf(m[1], m[2], m[3]), minuteOf(m[4], m[5], m[6])
	switch {
	case m[4] == "":
		return start, 0, text[len(m[0]):], true
	case m[3] == "" && m[6] != "" && start < noon+60: // "2-3:30 pm"
		length = (end - start + minutesPerDay) % noon
		start = (end - length + minutesPerDay) % minutesPerDay
	case m[6] == "" && end < start && (start < noon+60 || m[3] != "") && m[4][0] != '0': // "11:00-1:00"
		length = (end - start + minutesPerDay) % noon
	default:
		length = (end - start + minutesPerDay) % minutesPerDay
	}
	return start, length, text[len(m[0]):], length > 0 && length <= longest
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // No digits are 0.
	return n
}
