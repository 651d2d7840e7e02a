package search

import (
	"slices"
	"strings"
	"unicode"

	"vaultsync/internal/text/inert"
	"vaultsync/internal/text/phrase"
)

// snippet returns one line of a passage, around the place where most of the terms are.
func snippet(text string, terms []term) string {
	const width, lead = 180, 40
	runes := []rune(inert.Terminal(strings.ReplaceAll(text, "**", "")))
	if len(runes) <= width {
		return string(runes)
	}
	places := placesOf(terms, runes)
	start, most := 0, 0
	for _, at := range slices.Sorted(slices.Values(slices.Concat(places...))) {
		count := 0
		for _, own := range places {
			if slices.ContainsFunc(own, func(other int) bool { return at <= other && other < at+width-2*lead }) {
				count++
			}
		}
		if count > most {
			start, most = max(0, min(at-lead, len(runes)-width)), count
		}
	}
	shown := string(runes[start : start+width])
	if start > 0 {
		if at := strings.IndexByte(shown, ' '); at >= 0 && at < lead/2 {
			shown = shown[at+1:]
		}
		shown = phrase.Ellipsis + shown
	}
	if start+width < len(runes) {
		if at := strings.LastIndexByte(shown, ' '); at > len(shown)-lead/2 {
			shown = shown[:at]
		}
		shown += phrase.Ellipsis
	}
	return shown
}

// placesOf returns where each term starts in a text. It looks at letters and digits alone, and
// leaves out a term's last few, which an inflection may have changed.
func placesOf(terms []term, text []rune) (places [][]int) {
	var letters []rune
	var offsets []int
	for i, r := range text {
		if r == '+' || r == '#' {
			for _, letter := range map[rune]string{'+': "plus", '#': "sharp"}[r] {
				letters, offsets = append(letters, letter), append(offsets, i)
			}
		} else if isWordRune(r) {
			letters, offsets = append(letters, unicode.ToLower(r)), append(offsets, i)
		}
	}
	for _, t := range terms {
		stem := []rune(strings.ToLower(strings.ReplaceAll(t.whole, " ", "")))
		stem = stem[:min(len(stem), max(4, len(stem)-3))]
		var own []int
		for i := 0; i+len(stem) <= len(letters); i++ {
			if slices.Equal(letters[i:i+len(stem)], stem) {
				own = append(own, offsets[i])
			}
		}
		places = append(places, own)
	}
	return places
}
