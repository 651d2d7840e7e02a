package redact

import (
	"strings"

	"vaultsync/internal/text/phrase"
)

// This file holds the rule that needs no name and no place: a random-looking token is a secret, unless it is
// of a kind that is known to be harmless.

const (
	shortestToken = 12 // letters and digits
	// enoughBits is the randomness from which a token is no name.
	enoughBits = 11
)

var (
	wordChars = setOf(alnumChars + "-_+/!#$&*@^~")
	// joiners stand inside a key, and the other signs of a word also between a key and what is not its own.
	joiners = setOf(alnumChars + "-_+")
)

// findRandom adds the random-looking tokens and the seed phrases in s.
func findRandom(s string, secrets []span) []span {
	var seed seedPhrase
	for at := 0; at < len(s); {
		if !wordChars[s[at]] {
			at++
			continue
		}
		word := span{at, wordEnd(s, at)}
		at = word.end
		if word.end-word.start >= shortestToken && mayBeRandom(s[word.start:word.end]) {
			secrets = randomIn(s, word, secrets)
		}
		secrets = seed.add(s, word, secrets)
	}
	return seed.end(s, secrets)
}

// wordEnd stops before the next parameter of an address. It takes in a percent sign, unless that starts
// an escape or a verb of a format.
func wordEnd(s string, at int) int {
	for at++; at < len(s); at++ {
		isPassword := s[at] == '%' && alnums.skip(s, at+1)-at > 5
		if !wordChars[s[at]] && !isPassword || s[at] == '&' && startsNextPair(s, at) {
			break
		}
	}
	return at
}

// mayBeRandom spares most words the full test: without a digit or several capitals, only a long run can be a token.
func mayBeRandom(word string) bool {
	capitals, run := 0, 0
	for i := range len(word) {
		run++
		switch c := word[i]; {
		case uppers[c]:
			capitals++
		case !alnums[c]:
			run = 0
		}
		if digits[word[i]] || capitals > 2 || run >= 16 {
			return true
		}
	}
	return false
}

func isRandom(s string) bool { return len(findRandom(s, nil)) > 0 }

// randomIn adds each stretch of a word's runs that is random enough in sum.
func randomIn(s string, word span, secrets []span) []span {
	if isGenerated(s[word.start:word.end]) {
		return append(secrets, word)
	}
	var best span
	var sum, most float64
	from, length := word.start, 0
	flush := func() {
		if best.found() && !isHarmless(s, word, best) {
			secrets = append(secrets, widen(s, word, best))
		}
		best, sum, most, length = span{}, 0, 0, 0
	}
	for at := word.start; at < word.end; at++ {
		run := span{at, alnums.skip(s, at)}
		if !run.found() {
			continue
		}
		if at > 0 && s[at-1] == '\\' && strings.IndexByte("nrt", s[at]) >= 0 && run.end > at+1 { // an escape
			run.start++
		}
		at = run.end
		text := s[run.start:run.end]
		if isHex(text) {
			if isHexSecret(s, word, run) {
				secrets = append(secrets, widen(s, word, run))
			}
			continue
		}
		if sum <= 0 {
			flush()
			from = run.start
		}
		bits := randomness(text)
		// Abbreviations look random too, as in TLS_KRB5_CBC.
		if isPart := run.start > 0 && s[run.start-1] == '_' || run.end < len(s) && s[run.end] == '_'; len(text) < 4 || isPart && len(text) < 8 && lowers.count(text) == 0 {
			bits = min(0, bits)
		}
		sum, length = sum+bits, length+len(text)
		if sum > most && sum >= needed(s[from:run.end]) && length >= shortestToken {
			best, most = span{from, run.end}, sum
		}
	}
	flush()
	return secrets
}

var signs = setOf("!#$%&*@^")

// isGenerated reports whether a word is like a password manager's, which has signs between its runs.
func isGenerated(word string) bool {
	if _, lines, ok := strings.Cut(word, "#L"); ok && strings.Trim(lines, digitChars+"-LC") == "" { // a link to lines of a file
		return false
	}
	count := signs.count(word[1 : len(word)-1])
	if count == 0 || count+alnums.count(word) < len(word)-2 || strings.Contains(word, "/") || lowers.count(word) < 2 || uppers.count(word) < 2 {
		return false
	}
	bits := 3 * float64(count)
	for at := 0; at < len(word); at++ {
		if end := alnums.skip(word, at); end > at {
			bits, at = bits+randomness(word[at:end]), end
		}
	}
	return bits >= enoughBits+10*float64(1-min(1, digits.count(word)))
}

// needed returns the randomness that makes a text a token. Names have abbreviations in one case, or mix
// cases without digits, far more often than they do all at once.
func needed(text string) float64 {
	bits := float64(enoughBits)
	if lowers.count(text) == 0 || uppers.count(text) == 0 {
		bits += 4
	}
	if digits.count(text) == 0 {
		bits += 10
	}
	return bits + 3*float64(min(4, len(text)-alnums.count(text)))
}

func isHex(run string) bool {
	if len(run) >= 34 && hexDigits.all(run[2:]) { // after "0x", or a vendor's letters
		return true
	}
	run = strings.TrimPrefix(run, "0x")
	return hexDigits.all(run) && (lowers.count(run) == 0 || uppers.count(run) == 0)
}

// isHexSecret spares what is as long as a git hash or a short id, and what is called a checksum.
func isHexSecret(s string, word, run span) bool {
	const shortest, gitHash = 32, 40
	text := strings.TrimPrefix(s[run.start:run.end], "0x")
	isMixed := len(text) >= shortest && digits.count(text) > 3 && letters.count(text) > 3 && strings.Count(text, text[1:2]) < len(text)/3
	isListed := strings.HasPrefix(s[run.end:], "  ") && (run.start == 0 || s[run.start-1] == '\n') // by sha256sum
	line := s[lineStart(s, run.start):run.start]
	isLocked := phrase.Contains(line, "{:hex, ", `"hexpm", "`) // in Elixir's lock file
	isPrefixed := run.start > word.start && run.start-word.start <= len("abcd_") && s[run.start-1] == '_'
	isCommit := len(text) < gitHash && containsFold(line, "git ") || len(text) == gitHash && !isPrefixed
	return isMixed && !isLocked && !isListed && !isCommit && !isHarmless(s, word, run)
}

// widen takes in the rest of a key, such as its prefix and padding. Outside an address, that includes the
// neighbouring runs which are no words.
func widen(s string, word, token span) span {
	isAddress := word.start > 0 && (s[word.start-1] == '.' || s[word.start-1] == ':' && s[word.start] == '/')
	isPart := func(run string) bool { return !isAddress && (len(run) < 4 || randomness(run) > -2) }
	for {
		for token.start > word.start && joiners[s[token.start-1]] && (token.start < 2 || s[token.start-2] != '\\') {
			token.start--
		}
		from := token.start - 1
		for from > word.start && alnums[s[from-1]] {
			from--
		}
		if from < word.start || from == token.start-1 && from == word.start || !isPart(s[from:token.start-1]) {
			break
		}
		token.start = from
	}
	for token.end = joiners.skip(s, token.end); token.end+1 < word.end && isPart(s[token.end+1:alnums.skip(s, token.end+1)]); {
		token.end = joiners.skip(s, token.end+1)
	}
	if padding := len(s) - len(strings.TrimLeft(s[token.end:], "=")); padding-token.end <= 2 && !alnums.at(s, padding) {
		token.end = padding
	}
	return token
}
