package redact

import (
	"slices"
	"strings"

	"vaultsync/internal/text/phrase"
)

// passwordWords are the words for "password" in other languages than English.
var passwordWords = []string{"passwort", "kennwort", "mot de passe", "contraseña", "contrasena", "senha", "wachtwoord", "hasło", "haslo", "heslo", "jelszó",
	"lösenord", "passord", "adgangskode", "salasana", "şifre", "Şifre", "parola", "пароль", "Пароль", "密码", "密碼", "口令", "密钥", "パスワード", "비밀번호", "암호",
	"mật khẩu", "kata sandi", "كلمة المرور", "كلمة السر", "סיסמה", "पासवर्ड", "รหัสผ่าน", "κωδικός", "Κωδικός"}

// nearRules find a password by a word that stands shortly before it, whatever lies between.
func nearRules() (rules []rule) {
	for _, word := range passwordWords {
		rules = append(rules, rule{trigger: word, findAll: func(s string, at int) []span { return findAfterWord(s, at+len(word)) }})
	}
	for _, word := range []string{"password", "passwd", "passphrase", "login(", "auth=", "auth(", "authenticate(", "connect(", "connection(", "credential(", "credentials(", ".sign("} {
		rules = append(rules, rule{trigger: word, findAll: func(s string, at int) []span { return findLiterals(s, at+len(word), word[0] != 'p') }})
	}
	return slices.Concat(rules, rulesFor(":5432:,:*:*:", findInPgpass), rulesFor(".env,: line", findCitedLine))
}

func speaksOfSecret(text string) bool {
	lower := strings.ToLower(text)
	return phrase.Contains(lower, passwordWords...) || phrase.Contains(lower, " pin", "phrase", "mnemonic") || namesSecret(text)
}

var (
	asciiWord = setOf(alnumChars + "!#$%&*+-./?@^_~")
	assigners = setOf(" \t\"'`*:=")
)

// findAfterWord takes the value that is given to a word for "password", or else a password among the next few words.
func findAfterWord(s string, i int) []span {
	const reach = 60
	if lowers.at(s, i) {
		return nil
	}
	line := s[:lineEnd(clip(s, i, reach), i)]
	rest, isWide := strings.CutPrefix(line[i:], "：")
	given := assigners.skip(line, len(line)-len(rest))
	for at := given; at < len(line); at++ {
		end := at + len(strings.TrimRight(s[at:asciiWord.skip(clip(s, at, maxJudged), at)], ".?"))
		text := s[at:end]
		isAssigned := at == given && (isWide || strings.ContainsAny(line[i:at], ":=")) && len(text) >= 6 && !isPlaceholder(text) &&
			(end == len(s) || s[end] == '\n' || s[end] == '\r') && !isMadeOfWordsOnly(text)
		if isAssigned || isStrong(text) {
			return []span{{at, end}}
		}
		at = max(at, end)
	}
	return findAlone(s, len(line))
}

func isMadeOfWordsOnly(text string) bool {
	return identifier.all(text) && digits.count(text) == 0 && !lowers.all(text)
}

// findAlone takes a password that has the next line to itself, after a line that ends at i with a colon.
func findAlone(s string, i int) []span {
	if before := strings.TrimRight(s[:i], " \r*"); !strings.HasSuffix(before, ":") && !strings.HasSuffix(before, "：") {
		return nil
	}
	at := fence.skip(clip(s, i, maxNamePart), i)
	end := asciiWord.skip(clip(s, at, maxJudged), at)
	if isStrong(s[at:end]) && (end == len(s) || fence[s[end]] && s[end] != ' ') {
		return []span{{at, end}}
	}
	return nil
}

var fence = setOf(" \t\r\n`")

// findLiterals takes the quoted texts in the rest of a line that look like passwords. The first of a call's
// arguments is a user or an address.
func findLiterals(s string, i int, isCall bool) (secrets []span) {
	if !isCall && lowers.at(s, i) {
		return nil
	}
	line := s[:lineEnd(clip(s, i, maxJudged), i)]
	for at := i; at < len(line); at++ {
		if line[at] != '"' && line[at] != '\'' {
			continue
		}
		end := asciiWord.skip(line, at+1)
		isLiteral := end < len(line) && line[end] == line[at] && strings.IndexByte("(, =", line[at-1]) >= 0
		if text := line[at+1 : end]; isLiteral && isStrong(text) && !hexID.all(text) && (!isCall || strings.Contains(line[i:at], ",")) {
			secrets = append(secrets, span{at + 1, end})
		}
	}
	if isCall || len(secrets) > 0 {
		return secrets
	}
	return findAlone(s, len(line))
}

// findInPgpass takes the last field of "host:port:database:user:password".
func findInPgpass(s string, at int) span {
	start, end := lineStart(s, at), at+len(strings.TrimRight(s[at:lineEnd(s, at)], "\r"))
	if line := s[start:end]; strings.Count(line, ":") != 4 || strings.ContainsAny(line, " /") {
		return span{}
	}
	if from := strings.LastIndexByte(s[:end], ':') + 1; !isPlaceholder(s[from:end]) && s[from:end] != "password" {
		return span{from, end}
	}
	return span{}
}
