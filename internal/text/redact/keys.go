package redact

import (
	"slices"
	"strings"
)

// A keyShape describes keys that a prefix gives away.
type keyShape struct {
	prefixes string // separated by spaces
	body     *charset
	minBody  int
}

var (
	upperAlnums = setOf(upperChars + digitChars)
	hexDigits   = setOf(digitChars + "abcdefABCDEF")
	encoded     = setOf(alnumChars + "-_+/=")
)

// A body of these shapes is a key's whatever it looks like.
var keyShapes = []keyShape{
	{"sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", base64URL, 12}, // Anthropic, OpenAI, OpenRouter
	{"sk-", alnums, 20},                      // OpenAI and its imitators
	{"ghp_ gho_ ghu_ ghs_ ghr_", alnums, 20}, // GitHub
	{"github_pat_ GR1348941", base64URL, 20}, // GitHub, GitLab
	{"glpat- glrt- gldt- glcbt- glffct- glft- glimt- glagent- gloas- glptt- glsoat-", dotted, 20}, // GitLab
	{"AKIA ASIA ABIA ACCA A3T", upperAlnums, 16},                                                  // AWS
	{"AIza GOCSPX-", base64URL, 24},                                                               // Google
	{"ya29.", dotted, 20},                                                                         // Google OAuth
	{"xoxa- xoxb- xoxc- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", base64URL, 8},                       // Slack
	{"sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", alnums, 10},                  // Stripe
	{"npm_ hf_ api_org_ gsk_ xai- pplx- r8_ lin_api_ sbp_ ntn_ pnu_ rdme_ rubygems_ pul- ico- p8e- clojars_ CLOJARS_", alnums, 30},
	{"dop_v1_ doo_v1_ dor_v1_ shpat_ shpca_ shppa_ shpss_ shippo_live_ shippo_test_ sntryu_ squ_ sqp_ sqa_", alnums, 30},
	{"pypi-AgE dckr_pat_ AGE-SECRET-KEY-", base64URL, 24},                           // PyPI, Docker, age
	{"sm_aat_ sm_pat_ sm_sat_ FLWSECK_TEST- FLWSECK- FLWPUBK_TEST-", base64URL, 12}, // SettleMint, Flutterwave
	{"dapi key- pubkey-", hexDigits, 32},                                            // Databricks, Mailgun
	{"API-", upperAlnums, 26},                                                       // Octopus
	{"A3-", setOf(upperChars + digitChars + "-"), 36},                               // 1Password
	{"bedrock-api-key- _gitlab_session=", encoded, 24},
}

func keyRules() []rule {
	rules := slices.Concat(rulesFor("eyj", findJWT), rulesFor("private key", findPrivateKey))
	for _, shape := range keyShapes {
		for prefix := range strings.FieldsSeq(shape.prefixes) {
			rules = append(rules, rule{trigger: strings.ToLower(prefix), find: shape.finder(prefix)})
		}
	}
	return rules
}

func (shape keyShape) finder(prefix string) func(string, int) span {
	// Such a prefix is no chance part of a word or of base64, if a random body follows.
	distinct := len(prefix) > 3 && !alnums.all(prefix)
	return func(s string, at int) span {
		if !strings.HasPrefix(s[at:], prefix) {
			return span{}
		}
		body := at + len(prefix)
		start := s[body:shape.body.skip(clip(s, body, maxJudged), body)]
		// Letters alone also follow the + or / of base64.
		inWord := !startsWord(s, at) || alnums.all(prefix) && isInBase64(s, at)
		if len(start) < shape.minBody || inWord && !distinct || inWord && !looksRandom(start) {
			return span{}
		}
		return span{at, body + len(strings.TrimRight(s[body:shape.body.skip(s, body)], "."))}
	}
}

func isInBase64(s string, at int) bool {
	const stretch = 64
	return at >= stretch && s[at-1] != '=' && base64Std.all(s[at-stretch:at])
}

// findJWT also takes a token whose signature is missing or cut off.
func findJWT(s string, at int) span {
	const minPart, maxHeader = 8, 1024
	if !strings.HasPrefix(s[at:], "eyJ") || !startsWord(s, at) {
		return span{}
	}
	dot := base64URL.skip(clip(s, at, maxHeader), at)
	if dot-at < minPart || !strings.HasPrefix(s[dot:], ".") {
		return span{}
	}
	end := dotted.skip(s, dot)
	end = dot + len(strings.TrimRight(s[dot:end], "."))
	if end-dot < minPart {
		return span{}
	}
	return span{at, end}
}

var armorLabel = setOf(upperChars + digitChars + " ")

// findPrivateKey takes a PEM or PGP block. The body is followed by its looks
// and not to the END line, which may be missing or belong to another block.
func findPrivateKey(s string, at int) span {
	const begin, maxLabel = "-----BEGIN ", 40
	from := max(0, at-maxLabel)
	offset := strings.LastIndex(s[from:at], begin)
	if offset < 0 {
		return span{}
	}
	start := from + offset
	body := armorLabel.skip(s, start+len(begin))
	if body < at || !strings.HasPrefix(s[body:], "-----") {
		return span{}
	}
	body += len("-----")
	if end := keyBodyEnd(s, body); end > body {
		return span{start, end}
	}
	return span{}
}

// keyBodyEnd returns the end of the key material after i, with its END line if
// there is one. Short stretches of anything else may come between its lines:
// escapes, quotes, line numbers, diff marks, and headers before the first.
func keyBodyEnd(s string, i int) int {
	const minLine, maxHeaders, maxGap, footer = 16, 200, 64, "-----END "
	body, end := i, i
	for gap := maxHeaders; i < len(s) && i-end <= gap; {
		next := base64Std.skip(s, i)
		switch {
		case strings.HasPrefix(s[i:], footer) && (end > body || alnums.count(s[body:i]) > 2):
			label := armorLabel.skip(s, i+len(footer))
			return label + len(s[label:]) - len(strings.TrimLeft(s[label:], "-"))
		case strings.HasPrefix(s[i:], "-----BEGIN "):
			return end
		case next-i >= minLine && uppers.count(s[i:next]) >= minLine/4:
			end, gap = next, maxGap
		case end == body && hasPrefixFold(s[i:], "mii"): // a first line cut short
			end = next
		}
		i = max(next, i+1)
	}
	return end
}
