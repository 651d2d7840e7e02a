package digest

import (
	"cmp"
	"strings"

	"vaultsync/internal/text/lazy"
	"vaultsync/internal/text/phrase"
)

// asked returns what a turn asked for, without the name of a command that has arguments.
func (t *Turn) asked() string {
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(t.Request, t.Command)), t.Request)
}

// Brief returns the start of what a turn asked for. A short answer comes with its question.
func (t *Turn) Brief(limit int) string {
	words := cmp.Or(firstParagraph(t.asked()), t.Request)
	if t.Proposal != "" {
		words = t.Proposal + " → " + words
	}
	return phrase.Shorten(words, limit)
}

// asTyped is Brief with the name of a command.
func (t *Turn) asTyped(limit int) string {
	if t.Command != "" {
		return phrase.Shorten(t.Request, limit)
	}
	return t.Brief(limit)
}

func firstParagraph(request string) string {
	if title := planTitle(request); title != "" {
		return title
	}
	for _, block := range Blocks(phrase.Cap(request, 2000)) {
		if text := strings.TrimSpace(strings.ReplaceAll(block.Text, "[image]", "")); text != "" {
			return text
		}
	}
	return ""
}

// isShortAnswer reports whether a request says nothing without the message before it: "Yes please".
func isShortAnswer(request string) bool {
	return len(request) < 30 && len(contentOf(request).Without(phrase.PartsOf("please yeah yep ahead thanks"))) < 2 && !asks(request)
}

func opening(message string) string {
	return strings.ToLower(strings.ReplaceAll(phrase.Cap(message, 300), "’", "'"))
}

// isCorrection reports whether a message sets the agent right or lays down a rule.
func isCorrection(message string) bool {
	lower := opening(message)
	return phrase.HasPrefix(lower, "no,", "no.", "no!", "no -", "no —", "nope", "don't ", "dont ", "do not ", "please don't", "stop ", "stop,", "stop.",
		"never ", "always ", "actually,", "wrong", "that's wrong", "that is wrong", "that's not ", "not that", "instead") ||
		phrase.Contains(lower, "from now on", "i told you", "i said ", "always use ", "never use ", "you should have", "you shouldn't")
}

// saysItFails reports whether a message says that an attempt did not work.
func saysItFails(message string) bool {
	lower := " " + opening(message)
	still := phrase.Contains(lower, " still ", " sigue ", " todavía ", "여전히", "아직", "还是", "仍然", "まだ")
	return planTitle(message) == "" && (phrase.Contains(lower, " didn't work", " did not work", " didnt work", " same error", " same problem", " same issue") ||
		phrase.HasPrefix(lower, " it doesn't work", " doesn't work", " it does not work", " not working", " it's not working", " that doesn't work", " no funciona",
			" it crashes", " it fails") ||
		still && (phrase.HasPrefix(lower, " still ", " it still ", " it is still ", " it's still ", " its still ", " i still ", " sigue ") ||
			phrase.Contains(lower, " not work", "n't work", " fail", " broken", " wrong", " error", " crash", " falla", "안 ", "에러", "오류", "不行", "报错", "失败", "動かな", "エラー")))
}

var trouble = lazy.Regexp(`error|exception|traceback|crash|broke|에러|오류|报错|失败|動かな|エラー|` +
	`\b(fehler|kaputt|(funktioniert|geht|klappt) .*nicht|(bleibt|ist|sind) .*leer|erreur|ne (marche|fonctionne) (pas|plus))\b|` +
	`\b(fail|falla|wrong|blank|worse|hangs|i get|i'm getting|[45]0\d\b|(thanks|ok|okay),? but )`)

// namesTrouble is too loose for an open item, and serves only to leave a result out.
func namesTrouble(message string) bool {
	lower := opening(message)
	return trouble().MatchString(lower) && !isOrder(message) && !phrase.Contains(lower, " gone", "no more", "no longer", "no error", " works", "kein fehler", "keine fehler", " ist weg", "plus d'erreur")
}

func saysItWorks(message string) bool {
	return phrase.Contains(" "+opening(message), " works", " worked", " working now", " thank", " fixed", " funciona ")
}

// isQuestion reports whether a request only asks to be told something.
func isQuestion(request string) bool {
	lower := strings.ToLower(request)
	return asks(lower) && !phrase.HasPrefix(lower, "can you", "could you", "would you") ||
		phrase.HasPrefix(lower, "what ", "why ", "how ", "where ", "which ", "explain ", "describe ", "tell me ", "walk ")
}

// Corrections returns the messages in which you set the agent right, in your own words.
func (d *Digest) Corrections() (all []Point) {
	for i, message := range d.Messages {
		if i > 0 && !message.Command && !message.Rewound && isCorrection(message.Text) {
			all = append(all, Point{Kind: KindCorrection, At: message.At, Text: phrase.Shorten(message.Text, 220)})
		}
	}
	return all
}
