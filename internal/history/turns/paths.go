package turns

import (
	"iter"
	"slices"
	"strings"

	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
)

// Paths returns the paths in a text, made absolute from dir. Text does not say where a path with spaces
// ends, so each comes in several readings, the shortest first. A plain "a/b" is left out, since prose and
// code have other uses for it.
func Paths(text, dir, home string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for at := 0; at < len(text); {
			slash := strings.IndexAny(text[at:], `/\`)
			if slash < 0 {
				return
			}
			start := at + strings.LastIndexAny(text[at:at+slash], " "+delimiters) + 1
			word := until(text[start:], " "+delimiters)
			at = start + len(word)
			for ; word != ""; word = word[min(len(word), firstColon(word)+1):] { // as in src:/lib and file:../lib
				if strings.HasPrefix(word, "///") { // as in sqlite:////data
					word = "/" + strings.TrimLeft(word, "/")
				}
				if len(word) > 2 && word[0] == '-' { // as in -I/lib
					word = word[2:]
				}
				if isAnchored(word) && !yield(readings(text[at-len(word):], dir, home)) {
					return
				}
			}
		}
	}
}

const delimiters = "\t\r\n\"'`()[]<>=,;|&@“”‘’"

func until(text, stops string) string {
	if end := strings.IndexAny(text, stops); end >= 0 {
		return text[:end]
	}
	return text
}

// firstColon returns the index of the first that is not a drive's, or else the word's length.
func firstColon(word string) int {
	drive := min(len(word), 2)
	if strings.HasPrefix(word, `\\?\`) {
		drive = min(len(word), 6)
	}
	return drive + len(until(word[drive:], ":"))
}

func isAnchored(word string) bool {
	return len(word) > 2 && (word[0] == '/' && word[1] != '/' && word[1] != '*' || phrase.HasPrefix(word, "../", `..\`, "./", `\\?\`) ||
		word[1:3] == `:\` || word[1:3] == ":/" || project.Expand(word, "/") != word)
}

// readings returns the paths that text may start with.
func readings(text, dir, home string) (all []string) {
	const mostWords, longest = 6, 1024
	words := strings.Split(strings.ReplaceAll(until(text[:min(len(text), longest)], "\t\r\n\"`<>;|“”"), `\ `, " "), " ")
	add := func(name string) {
		name = strings.TrimRight(name, ":?!*'),")
		if !strings.HasSuffix(name, "..") {
			name = strings.TrimSuffix(name, ".")
		}
		if file := project.Join(dir, name, home); !slices.Contains(all, file) {
			all = append(all, file)
		}
	}
	first := until(words[0], delimiters)
	add(first[:firstColon(first)])
	add(first)
	for count := 1; count <= min(len(words), mostWords) && (count == 1 || !isAnchored(words[count-1])); count++ {
		add(strings.Join(words[:count], " "))
	}
	return all
}
