package digest

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// Key says what a point is about, within its session: "commit 1773133200000 0". It stays when the point's words
// change, so that your edit to its line stays too. Keys are stored in merge records, and hold no text.
func (p Point) Key() string {
	switch {
	case p.key != "":
		return p.key
	case p.ByModel || p.Added:
		return "words " + strconv.FormatUint(xxhash.Sum64String(p.Text), 16)
	}
	return p.subject() + " " + strconv.FormatInt(cmp.Or(p.Since, p.At), 10) + " " + strconv.Itoa(p.Number)
}

// WithText returns the point in other words, with its key.
func (p Point) WithText(text string) Point {
	p.key, p.Text = p.Key(), text
	return p
}

// subject is the same for all that a turn's closing message may be taken for.
func (p Point) subject() string {
	if slices.Contains([]string{KindGist, KindTask, KindFinding, KindAnswer}, p.Kind) {
		return "turn"
	}
	return p.Kind
}

func (p Point) isOutcome() bool {
	return p.subject() == "turn" || p.isRecorded() || p.Kind == KindPlan || p.Kind == KindFiled
}

// Numbered tells apart, in their order, the points that would share a key.
func Numbered(points []Point) []Point {
	seen := make(map[string]bool, len(points))
	for i := range points {
		for !points[i].ByModel && seen[points[i].Key()] {
			points[i].Number++
		}
		seen[points[i].Key()] = true
	}
	return points
}
