// Package secrets removes the secrets that only the rest of a session shows to be such: the content of a
// file that holds some, the answer to a question that asks for one, and a value that was found elsewhere.
package secrets

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/history/usage"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
	"vaultsync/internal/text/shell"
)

// Remove cleans a session's events and titles in place, and adds the secrets that it finds to the last marks.
func Remove(marks []*usage.Marks, events []*event.Event) {
	if len(marks) == 0 {
		return
	}
	found := &marks[len(marks)-1].Secrets
	reveals, question := map[uint64]bool{}, ""
	for _, e := range events {
		switch e.Kind {
		case event.Call:
			reveals[e.ID] = Reveals(e.Path, e.Code)
			if redact.IsSecretFile(e.Path) {
				e.Code = ""
			} else if e.Path == "" {
				e.Code = withoutWritten(e.Code, found)
			}
		case event.Shell:
			e.Text = withoutWritten(e.Text, found)
		case event.Result:
			if reveals[e.ID] {
				e.Code, e.Text = "", commitLines(e.Text)
			}
		case event.Answer:
			e.Text = withoutAnswer(e.Name, e.Text, found)
			if redact.AsksForSecret(e.Name) {
				e.Text = redact.Marker
			}
		case event.Reply:
			question = e.Text
		case event.Prompt:
			e.Text, question = withoutAnswer(question, e.Text, found), ""
		}
	}
	removeEverywhere(marks, events)
}

func removeEverywhere(marks []*usage.Marks, events []*event.Event) {
	var prints []redact.Print
	for _, m := range marks {
		prints = append(prints, m.Secrets...)
	}
	prints = slices.Compact(slices.Sorted(slices.Values(prints)))
	if len(prints) == 0 {
		return
	}
	for _, m := range marks {
		for i := range m.Titles {
			m.Titles[i].Text = redact.Remove(m.Titles[i].Text, prints)
		}
	}
	for _, e := range events {
		for _, text := range e.Texts() {
			if e.IsTold() { // The others hold folders, by which work finds its project.
				*text = redact.Remove(*text, prints)
			}
		}
	}
}

func withoutAnswer(question, answer string, found *[]redact.Print) string {
	for _, secret := range redact.SecretsInAnswer(question, answer) {
		*found, answer = redact.AddPrints(*found, secret), strings.ReplaceAll(answer, secret, redact.Marker)
	}
	return answer
}

var printers = strings.Fields("cat bat head tail less more grep egrep rg ag sed awk cut sort uniq nl tee diff strings xxd base64 jq yq type Get-Content")

// Reveals reports whether the result of a call with that path or command may show a file of secrets.
func Reveals(path, command string) bool {
	if path != "" {
		return redact.IsSecretFile(path)
	}
	return NamesFile(command) && slices.ContainsFunc(shell.Parse(command), func(c shell.Command) bool {
		return (slices.Contains(printers, c.Program) || c.Is("git", "diff") || c.Is("git", "show")) && NamesFile(c.Source)
	})
}

// NamesFile reports whether a command names a file of secrets.
func NamesFile(command string) bool {
	for word := range strings.FieldsFuncSeq(command, endsWord) {
		if strings.ContainsAny(word, "./_") && redact.IsSecretFile(word) && !phrase.Contains(word, "process.env", "meta.env") {
			return true
		}
	}
	return false
}

// withoutWritten takes out of a script what it writes into a file of secrets.
func withoutWritten(script string, found *[]redact.Print) string {
	if !NamesFile(script) {
		return script
	}
	for _, c := range shell.Parse(script) {
		written := strings.Split(c.Input, "\n")
		if c.Program == "echo" || c.Program == "printf" || c.Program == "sed" && slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-i") }) {
			written = slices.DeleteFunc(c.Operands(), redact.IsSecretFile)
		}
		firstLine, _, _ := strings.Cut(c.Source, "\n")
		if !NamesFile(firstLine) && (c.Input != "" || !NamesFile(c.Source)) || c.IsCommit() {
			continue
		}
		for _, text := range written {
			if text = strings.TrimSpace(text); len(text) < 4 || text == redact.Marker {
				continue
			}
			if !strings.ContainsAny(text, " =/") {
				*found = redact.AddPrints(*found, text)
			}
			if !strings.Contains(script, text) && !strings.Contains(script, redact.Marker) { // It was quoted in pieces.
				return c.Program + " " + redact.Marker
			}
			script = strings.ReplaceAll(script, text, redact.Marker)
		}
	}
	return script
}

func commitLines(output string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		_, _, isCommit := phrase.CommitLine(line)
		return !isCommit
	}), "\n")
}

// TextHash changes when text is taken out of the events that are told.
func TextHash(events []*event.Event) (sum uint64) {
	for _, e := range events {
		if e.IsTold() {
			sum += xxhash.Sum64String(e.Text) + xxhash.Sum64String(e.Code)
		}
	}
	return sum
}

func endsWord(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '"', '\'', '`', '<', '>', '|', ';', '&', '(', ')', '=':
		return true
	}
	return false
}
