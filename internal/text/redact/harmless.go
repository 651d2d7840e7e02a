package redact

import (
	"slices"
	"strings"
	"unicode"

	"vaultsync/internal/text/phrase"
)

// This file holds the kinds of random-looking token that are no secrets.

var checksumLabels = strings.Fields("sha md5 hash digest checksum integrity etag fingerprint blake2b blake2s blake3 h1 trace_id traceid node_id request_id request-id requestid")

// idPrefixes start ids that open nothing: those of models' APIs, of agents and of Stripe's objects. What
// goes on for longer than such an id does is something else.
var idPrefixes = []struct {
	prefix  string
	longest int
}{
	{"toolu_", 40}, {"srvtoolu_", 40}, {"msg_", 50}, {"resp_", 50}, {"req_", 32}, {"call_", 32}, {"chatcmpl-", 36}, {"ses_", 26}, {"prt_", 26},
	{"session_01", 22}, {"cus_", 14}, {"prod_", 14}, {"acct_", 16}, {"sub_", 24}, {"evt_", 24}, {"price_", 24},
}

func isKnownID(text string) bool {
	for _, id := range idPrefixes {
		if rest, ok := strings.CutPrefix(text, id.prefix); ok {
			return len(rest) <= id.longest && !containsFold(rest, "secret")
		}
	}
	return false
}

// isHarmless reports whether a token in a word is a checksum, a known kind of id, or part of a file's path.
func isHarmless(s string, word, token span) bool {
	if text := s[token.start:token.end]; drawing.all(text) || phrase.Contains(s[word.start:word.end], "_kwDO", "_lADO", "_kgDO") { // GitHub's ids
		return true
	}
	if strings.HasPrefix(s[word.start:], "sha256~") { // OpenShift's tokens
		return false
	}
	if isChecksum(s, word, token) {
		return true
	}
	first := token.start
	for first > word.start && joiners[s[first-1]] {
		first--
	}
	if isKnownID(s[first:token.end]) || isPublicKey(s[first:]) || isPublicKey(s[word.start:]) {
		return true
	}
	from := max(0, word.start-maxLookahead)
	whole := s[from+strings.LastIndexAny(s[from:word.start], " \t\n\"'`(=,")+1:]
	extension := joiners.skip(s, token.end) + 1
	isFile := extension < len(s) && s[extension-1] == '.' && slices.Contains(fileExtensions, s[extension:alnums.skip(s, extension)])
	return isLocalPath(whole) || isFile && !strings.HasPrefix(whole, "http")
}

func isPublicKey(s string) bool { return phrase.HasPrefix(s, "AAAAB3Nza", "AAAAC3Nza", "AAAAE2Vj") }

// drawing holds the characters of a path in SVG.
var drawing = setOf(digitChars + "-MLHVCSQTAZmlhvcsqtaz")

var fileExtensions = strings.Fields("js mjs css map json jsonl md txt log html png jpg jpeg gif webp svg pdf woff2 wasm zip gz py rb go rs ts sql tmp")

// isChecksum reports whether a token is called a checksum: by the word before it or, if it is hexadecimal,
// by one of the last three. What is given to a hash function or an HMAC is none.
func isChecksum(s string, word, token span) bool {
	const near = 32
	line := s[max(lineStart(s, token.start), token.start-maxJudged):token.start]
	if containsFold(line, "hmac") {
		return false
	}
	before := line[max(0, len(line)-near):]
	if isHex(s[token.start:token.end]) {
		return hasLabel(before, 3)
	}
	isArgument := strings.ContainsAny(before[strings.LastIndexFunc(before, unicode.IsLetter)+1:], ",(")
	return !isArgument && hasLabel(before, 1) || hasLabel(s[max(0, word.start-len("SHA256:")):word.start], 1) && s[word.start-1] == ':' ||
		hasLabel(s[word.start:min(token.start, word.start+len("sha512-"))], 1)
}

// hasLabel reports whether one of the last few words of a text names a checksum.
func hasLabel(text string, words int) bool {
	for end := len(text); words > 0 && end > 0; words-- {
		for end > 0 && !letters[text[end-1]] {
			end--
		}
		from := end
		for from > 0 && base64URL[text[from-1]] {
			from--
		}
		word := text[from:alnums.skip(text, end)]
		if namesSecret(word) {
			return false
		}
		if slices.ContainsFunc(checksumLabels, func(label string) bool { return hasPart(word, label) }) {
			return true
		}
		end = from
	}
	return false
}

// hasPart reports whether a name has a word as one of its parts. "commitSha" and "SHA256SUMS" have "sha",
// while "Marshall" and "shared" do not.
func hasPart(name, word string) bool {
	isBoundary := func(i int) bool {
		return !letters.at(name, i-1) || !letters.at(name, i) || lowers[name[i-1]] && uppers[name[i]]
	}
	for i := range len(name) {
		if !hasPrefixFold(name[i:], word) || !isBoundary(i) {
			continue
		}
		for _, ending := range [...]string{"", "s", "es", "sum"} {
			if hasPrefixFold(name[i+len(word):], ending) && isBoundary(i+len(word)+len(ending)) {
				return true
			}
		}
	}
	return false
}

func isLocalPath(s string) bool {
	return phrase.HasPrefix(s, "./", "../", "~/", "/run/", "/etc/", "/var/", "/home/", "/Users/", "/tmp/", "/private/", "/nix/", "/mnt/", "/opt/", "/usr/",
		"/srv/", "/root/", "/Volumes/") || len(s) > 2 && letters[s[0]] && s[1] == ':' && (s[2] == '\\' || s[2] == '/' && !strings.HasPrefix(s[2:], "//"))
}
