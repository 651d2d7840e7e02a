package redact

import (
	"strings"

	"github.com/cosmos/go-bip39"
)

// A seedPhrase follows a run of words that might be a wallet's.
type seedPhrase struct {
	span
	words int
}

const shortestPhrase = 12

func (p *seedPhrase) add(s string, word span, secrets []span) []span {
	text := s[word.start:word.end]
	if len(text) <= 2 && digits.all(text) { // The words may be numbered.
		return secrets
	}
	isWord := len(text) >= 3 && len(text) <= 8 && lowers.all(text)
	if !isWord || word.start-p.span.end > len(",\r\n  12. ") {
		secrets = p.end(s, secrets)
	}
	if isWord && p.words == 0 {
		p.start = word.start
	}
	if isWord {
		p.span.end, p.words = word.end, p.words+1
	}
	return secrets
}

// end adds each stretch of the run whose words are all on the list that wallets use.
func (p *seedPhrase) end(s string, secrets []span) []span {
	if p.words >= shortestPhrase {
		var listed span
		count := 0
		for at := p.start; at < p.span.end; at++ {
			end := lowers.skip(s, at)
			if _, isListed := bip39.ReverseWordMap[s[at:end]]; isListed && (count == 0 || !strings.HasSuffix(s[:listed.end], s[at:end])) {
				if count == 0 {
					listed.start = at
				}
				listed.end, count = end, count+1
			} else if end > at {
				count = 0
			}
			if count >= shortestPhrase && end > at {
				secrets = append(secrets, listed)
			}
			at = end
		}
	}
	p.words = 0
	return secrets
}
