package skills

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/recur"
	"vaultsync/internal/text/shell"
)

// words returns the words of the example. A flag with a value is there in both of its spellings.
func (s sample) words() []string {
	var words []string
	before := ""
	shell.Rewrite(s.portable(), func(word string, _ bool) string {
		words = append(words, word)
		if flag, value, found := strings.Cut(word, "="); found {
			words = append(words, flag, value)
		} else if strings.HasPrefix(before, "-") {
			words = append(words, before+"="+word)
		}
		before = word
		return word
	})
	return words
}

// placeholders gives each value one name in all the steps of a run, and different values different names.
type placeholders map[string]string

// command returns model's whole command, with a placeholder for each value that is private or that
// the other samples do not all have. It returns "" if what is left is unfit to share.
func (p placeholders) command(model sample, seen []sample) string {
	others := make([][]string, len(seen))
	for i, s := range seen {
		others[i] = s.words()
	}
	own := strings.Fields(model.Head())
	before := ""
	text := shell.Rewrite(model.portable(), func(word string, isProgram bool) string {
		flag := before
		before = ""
		if recur.FlagName(word) == word || word == "--" {
			before = word
			return word
		}
		if key := keyOf(word); key != "" {
			flag = key
		}
		// A flag's value is compared only where that flag was given.
		peers := slices.DeleteFunc(slices.Clone(others), func(words []string) bool { return flag != "" && !slices.Contains(words, flag) })
		isFixed := isProgram || word == "/dev/null" || slices.Contains(own, shell.ProgramName(word)) ||
			!slices.ContainsFunc(peers, func(words []string) bool { return !slices.Contains(words, word) })
		if isFixed && recur.IsShareable(model.Tool+" "+flag+" "+word) {
			return word
		}
		kept := fixedStart(word, peers)
		return kept + p.name(keyOf(word), word[len(kept):])
	})
	if model.Unrepeatable || !recur.IsPrintable(text) || len(text) > 2*recur.MaxExample || strings.ContainsAny(text, "`") || strings.Contains(text, "<<") {
		return ""
	}
	return text
}

// keyOf returns the flag or variable that word assigns to, or "".
func keyOf(word string) string {
	if key, _, found := strings.Cut(word, "="); found && recur.IsPlain(strings.TrimLeft(key, "-")) {
		return key
	}
	return ""
}

// fixedStart returns the start of word that does not vary, such as "--tag=" or "deploy/".
func fixedStart(word string, peers [][]string) string {
	kept := ""
	if key := keyOf(word); key != "" {
		kept = key + "="
	}
	for end := len(kept) + len("./x"); end < len(word) && !strings.Contains(word, "://"); end++ {
		start := word[:end]
		lacksStart := func(words []string) bool {
			return !slices.ContainsFunc(words, func(other string) bool { return strings.HasPrefix(other, start) })
		}
		if strings.ContainsAny(word[end-1:end], "=:/") && !strings.ContainsAny(start, `"'$[@`) && recur.IsShareable(start) && !slices.ContainsFunc(peers, lacksStart) {
			kept = start
		}
	}
	return kept
}

func (p placeholders) name(flag, value string) string {
	quote := ""
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
		quote = value[:1]
	}
	key := strings.Trim(value, quote)
	if strings.Contains(value, "[redacted]") { // Redaction makes different secrets look alike.
		key += strconv.Itoa(len(p))
	}
	if p[key] == "" {
		label := labelFor(flag, strings.Trim(value, quote))
		name := label
		for n := 2; slices.Contains(slices.Collect(maps.Values(p)), name); n++ {
			name = fmt.Sprintf("%s-%d", label, n)
		}
		p[key] = name
	}
	return quote + "<" + p[key] + ">" + quote
}

// labelFor names a value after the long flag or variable that it is assigned to, or else after its shape.
// The flag before a separate word says nothing, as it may take no value.
func labelFor(flag, value string) string {
	switch name := strings.Join(recur.WordsOf(flag), "-"); {
	case len(name) > 2:
		return name
	case strings.Contains(value, "[redacted]"):
		return "secret"
	case strings.Contains(value, "://"):
		return "url"
	case strings.ContainsAny(value, " \n"):
		return "text"
	case strings.Contains(value, "@"):
		return "address"
	case strings.Trim(value, "-0123456789") == "":
		return "number"
	case strings.Trim(value, "v.0123456789") == "" && strings.Count(value, ".") < 3:
		return "version"
	case strings.ContainsAny(value, `/\`) || recur.IsFileExtension(path.Ext(value)):
		return "path"
	case strings.ContainsAny(value, "0123456789"):
		return "id"
	}
	return "name"
}
