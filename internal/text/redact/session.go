package redact

import (
	"cmp"
	"path"
	"slices"
	"strings"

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
	".git-credentials", ".vault-token", ".vault_pass", "credentials", "credentials.json", ".credentials.json", "kubeconfig", "database.yml",
	"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"}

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

// SecretsInFile returns the secrets in part of a file that holds some: those that r finds, each line
// that is only a value, and the last field of a line of .pgpass.
func (r *Redactor) SecretsInFile(text string) []string {
	secrets := r.Secrets(text)
	for line := range strings.Lines(text) {
		if line = strings.Trim(line, " \t\r\n\"'"); !strings.ContainsAny(strings.TrimRight(line, "="), " =:") {
			secrets = append(secrets, line)
		} else if password := findInPgpass(line, 0); password.found() {
			secrets = append(secrets, line[password.start:password.end])
		}
	}
	return secrets
}

// PasswordsIn returns the secrets on those lines of a text that speak of a password or a secret. It is quick
// enough for output of any length.
func (r *Redactor) PasswordsIn(text string) (secrets []string) {
	// One search of the whole text is several times faster than one of each line.
	words := slices.DeleteFunc([]string{"assw", "PASS", "ecret", "SECRET"}, func(word string) bool { return !strings.Contains(text, word) })
	for line := range strings.Lines(text) {
		if len(line) <= maxJudged && phrase.Contains(line, words...) {
			secrets = append(secrets, r.Secrets(line)...)
		}
	}
	return secrets
}

var lineNumber = setOf(digitChars + " ")

// findCitedLine takes what an error or a search quotes from a file of secrets, as in ".env: line 3: text"
// and ".env:3:text". The trigger is in the file's name, or is the colon after it.
func findCitedLine(s string, at int) span {
	colon := dotted.skip(clip(s, at, maxNamePart), at)
	rest, _ := strings.CutPrefix(s[colon:], ": line")
	number := len(s) - len(strings.TrimPrefix(rest, ":"))
	end := lineNumber.skip(clip(s, number, maxNamePart), number)
	if number == colon || !digits.at(s, end-1) || !strings.HasPrefix(s[end:], ":") {
		return span{}
	}
	before := s[max(0, colon-maxJudged):colon]
	if !IsSecretFile(before[strings.LastIndexAny(before, " \t\n\"'`(")+1:]) {
		return span{}
	}
	text := strings.TrimPrefix(strings.TrimSpace(s[end+1:lineEnd(s, end)]), "command not found: ")
	start := end + 1 + strings.LastIndex(s[end+1:lineEnd(s, end)], text)
	return span{start, start + len(strings.TrimSuffix(strings.TrimSuffix(text, ": command not found"), ": not found"))}
}
