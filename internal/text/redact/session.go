package redact

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/text/phrase"
)

// A Print lets a secret be recognised without being kept: its length, its first byte and 32 bits of its hash.
type Print uint64

func printOf(s string) Print {
	return Print(uint64(len(s))<<40 | uint64(s[0])<<32 | xxhash.Sum64String(s)>>32)
}

func (p Print) length() int { return int(p >> 40) }
func (p Print) first() byte { return byte(p >> 32) }

// AddPrints adds the prints of those secrets that could be nothing else wherever they stand. A password such
// as "postgres" is a word too.
func AddPrints(prints []Print, secrets ...string) []Print {
	const longest, most = 512, 200
	for _, s := range secrets {
		if len(s) <= longest && len(prints) < most && isDistinctive(s) && !slices.Contains(prints, printOf(s)) {
			prints = append(prints, printOf(s))
		}
	}
	return prints
}

func isDistinctive(s string) bool {
	const shortest, long = 6, 16
	if len(s) < shortest || strings.Contains(s, Marker) || strings.ContainsAny(s, "\n(){}") || isPlaceholder(s) || isPath(s) {
		return false
	}
	isName := dotted.all(s) && strings.ContainsAny(s, "_.") || letters.all(s) && uppers.count(s) > 0
	return isRandom(s) || isStrong(s) || !isName && !namesSecret(s) && (len(s) >= long || hasLettersAndDigits(s) && !hexID.all(s))
}

// Remove returns s with each secret that has one of the prints replaced.
func Remove(s string, prints []Print) string {
	var secrets []span
	for _, p := range prints {
		for at := 0; ; at++ {
			next := strings.IndexByte(s[at:], p.first())
			if at += next; next < 0 || at+p.length() > len(s) {
				break
			}
			if printOf(s[at:at+p.length()]) == p {
				secrets = append(secrets, span{at, at + p.length()})
			}
		}
	}
	if len(secrets) == 0 {
		return s
	}
	return replace(s, secrets)
}

var secretFileNames = []string{".env", ".envrc", ".dev.vars", ".pgpass", "pgpass.conf", ".netrc", "_netrc", ".npmrc", ".pypirc", ".my.cnf", ".htpasswd", "htpasswd",
	".git-credentials", ".vault-token", ".vault_pass", "credentials", "credentials.json", ".credentials.json", "kubeconfig", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}

// IsSecretFile reports whether a file's name or folder says that it holds secrets. Examples, public keys and
// the code that handles secrets do not.
func IsSecretFile(file string) bool {
	name := strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
	extension, is := path.Ext(name), strings.HasPrefix(name, ".env.") || slices.Contains(secretFileNames, name)
	switch extension {
	case ".env", ".key", ".pem", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".tfvars", ".secret", ".secrets", ".token":
		is = true
	case ".pub", ".dist":
		return false
	case ".txt", ".json", ".yaml", ".yml", ".toml", ".ini", ".conf", ".properties", ".xml", name:
		is = is || isSecretStem(strings.Trim(cmp.Or(strings.TrimSuffix(name, extension), name), "."))
		fallthrough
	case "":
		is = is || len(name) < len(file) && phrase.Contains("/"+strings.ReplaceAll(file, `\`, "/"), "/secrets/", "/.secrets/", "/.kube/config", "/.docker/config.json")
	}
	return is && !phrase.Contains(name, "example", "sample", "template")
}

func isSecretStem(stem string) bool {
	last := stem[strings.LastIndexAny(stem, "._-")+1:]
	return slices.Contains([]string{"secret", "secrets", "password", "passwords", "passwd", "credentials"}, last) || phrase.HasPrefix(stem, "client_secret", "service-account")
}

// SecretsInFile returns the secrets in part of a file that holds some: those that r finds, and each line
// that is only a value.
func (r *Redactor) SecretsInFile(text string) []string {
	secrets := r.Secrets(text)
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, " \t\r\n\"'"); !strings.ContainsAny(strings.TrimRight(line, "="), " =:") {
			secrets = append(secrets, line)
		}
	}
	return secrets
}

var asksForSecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(what('s| is| are| was)|enter|provide|paste|give me|share|send me|tell me|need|supply|type)\b[^.?!\n]{0,50}` +
		`\b(pass(word|phrase|code)|secret|token|(api|access|private|secret|license|licence)[ _-]key|credential|pin|seed phrase|mnemonic)s?` +
		`([\s*]*([?:.(]|$)| (for|of|to|you|that|so|here|below|and)\b)`)
})

// SecretsInAnswer returns what is a secret in the answer to a question. If the question asks for one, that is
// all of a bare answer. If it only speaks of one, it is each word that looks like a password.
func SecretsInAnswer(question, answer string) (secrets []string) {
	if !speaksOfSecret(question) {
		return nil
	}
	words := strings.Fields(answer)
	if asksForSecret().MatchString(question) && len(words) == 1 && !isCommonWord(strings.Trim(answer, ".!")) {
		return words
	}
	for _, word := range words {
		if word = strings.Trim(word, "\"'`,."); isStrong(word) && !hexID.all(word) {
			secrets = append(secrets, word)
		}
	}
	return secrets
}

// AsksForSecret reports whether a question asks for a password, a key or the like.
func AsksForSecret(question string) bool {
	return speaksOfSecret(question) && asksForSecret().MatchString(question)
}
