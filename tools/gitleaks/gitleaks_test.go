// Package gitleaks_test checks the redactor against the rules of gitleaks. It is a module of its own, to keep
// that program's dependencies out of ours.
package gitleaks_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/BurntSushi/toml"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"vaultsync/internal/text/redact"
)

// notShapes are the rules of gitleaks that no key is invented from, with the reason.
var notShapes = map[string]string{
	"generic-api-key":          "any name and value; the redactor's own tests have it",
	"curl-auth-header":         "a place; the redactor's own tests have it",
	"curl-auth-user":           "a place; the redactor's own tests have it",
	"kubernetes-secret-yaml":   "a place; the redactor's own tests have it",
	"private-key":              "its body is any text; the redactor's own tests have it",
	"jwt":                      "it takes any two parts that start with ey, where JSON gives eyJ; the redactor's own tests have it",
	"jwt-base64":               "it allows backslashes, which base64 has none of; the redactor's own tests have it",
	"freemius-secret-key":      "a place; the redactor's own tests have it",
	"nuget-config-password":    "a place; the redactor's own tests have it",
	"sourcegraph-access-token": "it takes any git sha too; the redactor's own tests have it",
	"facebook-access-token":    "it has no prefix, and is known after access_token=; the redactor's own tests have it",
	"pkcs12-file":              "a file name",
}

func isAlnum(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// invent appends a random text that re matches. It prefers letters and digits, as vendors do.
func invent(out *strings.Builder, re *syntax.Regexp, source string, random *rand.Rand) {
	switch re.Op {
	case syntax.OpLiteral:
		text := string(re.Rune)
		if at := strings.Index(strings.ToLower(source), strings.ToLower(text)); at >= 0 && re.Flags&syntax.FoldCase != 0 {
			text = source[at : at+len(text)] // Parsing has lost the case.
		}
		out.WriteString(text)
	case syntax.OpCharClass:
		var choices []rune
		for c := ' '; c <= '~'; c++ {
			for pair := range slices.Chunk(re.Rune, 2) {
				if pair[0] <= c && c <= pair[1] && (isAlnum(c) || len(choices) == 0 || random.IntN(4) == 0) {
					choices = append(choices, c)
				}
			}
		}
		if len(choices) > 1 && !isAlnum(choices[0]) && random.IntN(4) > 0 {
			choices = choices[1:]
		}
		out.WriteRune(choices[random.IntN(len(choices))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte('.')
	case syntax.OpAlternate:
		invent(out, re.Sub[random.IntN(len(re.Sub))], source, random)
	case syntax.OpRepeat, syntax.OpPlus, syntax.OpStar, syntax.OpQuest:
		count := map[syntax.Op]int{syntax.OpRepeat: max(re.Min, min(re.Max, 40)), syntax.OpPlus: 40, syntax.OpQuest: 1}[re.Op]
		for range count {
			invent(out, re.Sub[0], source, random)
		}
	default:
		for _, sub := range re.Sub {
			invent(out, sub, source, random)
		}
	}
}

func lastCapture(re *syntax.Regexp) (last *syntax.Regexp) {
	if re.Op == syntax.OpCapture {
		return re
	}
	for _, sub := range re.Sub {
		if found := lastCapture(sub); found != nil {
			last = found
		}
	}
	return last
}

// TestShapesThatGitleaksKnows invents keys from each of its rules. Where a rule knows a key only by
// the vendor's name beside it, the key is given to the names that people use.
func TestShapesThatGitleaksKnows(t *testing.T) {
	var config struct{ Rules []struct{ ID, Regex string } }
	if _, err := toml.Decode(gitleaks.DefaultConfig, &config); err != nil || len(config.Rules) < 200 {
		t.Fatalf("%d rules, %v", len(config.Rules), err)
	}
	r, random := &redact.Redactor{}, rand.New(rand.NewPCG(1, 2))
	for _, rule := range config.Rules {
		if notShapes[rule.ID] != "" {
			continue
		}
		re, err := syntax.Parse(rule.Regex, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		forms, pattern := []string{"%s"}, regexp.MustCompile(rule.Regex)
		if vendor, _, _ := strings.Cut(rule.ID, "-"); strings.Contains(rule.Regex, "|=>|") {
			re, forms = lastCapture(re), []string{strings.ToUpper(vendor) + "_KEY=%s", vendor + `_token = "%s"`, vendor + "ApiKey: '%s'"}
		}
		for i := range 21 {
			var out strings.Builder
			invent(&out, re, rule.Regex, random)
			key := strings.Trim(out.String(), `"=`)
			text := fmt.Sprintf(forms[i%len(forms)], key)
			if len(forms) == 1 {
				text = out.String()
			}
			if got := r.Text("see " + text); !strings.Contains(got, redact.Marker) || len(forms) == 1 && pattern.MatchString(got) {
				t.Errorf("%s: %q became %q", rule.ID, text, got)
				break
			}
		}
	}
}
