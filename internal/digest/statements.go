package digest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"vaultsync/internal/text/phrase"
)

const (
	statementLength = 240
	maxStatements   = 60
)

// A statement is a sentence of a closing message that can stand alone.
type statement struct {
	Text    string
	words   phrase.Words // without those that any report has
	listed  bool         // it is one of a list of pieces
	change  bool         // it reports a change
	cause   bool         // it explains a fault
	heading bool
	opens   bool // it is the first sentence of its paragraph or item
	leadsIn bool // a list or code follows it
	leads   bool // it may stand for the whole turn
	score   float64
}

// routineWords are those of a report that says nothing of what was done: "All changes are
// implemented", "Build succeeds", "Now I have enough context".
var routineWords = phrase.PartsOf(`done complete completed finished success successful successfully succeeds succeeded ready working works
	change changes changed implement implemented implementation fix fixed fixes update updated modified made applied addressed
	summary here what everything both each item items step steps task tasks file files new issue issues following below above
	test tests pass passes passed passing green lint linting linter clean cleanly typecheck type check checks build builds compiles
	verified verification error errors warnings unit integration suite cases ran run fmt format formatting
	commit committed push pushed pre hook hooks branch ahead origin created
	good great perfect excellent right sure okay yes question catch point found see look looks looking understand understanding
	enough context clear picture let one two three four five six simple already been just there they these those current status
	result results overview details note total`)

func contentOf(text string) phrase.Words { return phrase.PartsOf(text).Without(routineWords) }

// topic returns the words that the turn's request and changes are about. A sentence that shares none
// is seldom about the work, in any language.
func (t *Turn) topic() phrase.Words {
	texts := []string{phrase.Cap(t.Request, 1200), t.Proposal}
	for _, step := range t.edits {
		texts = append(texts, strings.TrimSuffix(path.Base(step.Path), path.Ext(step.Path)))
	}
	return contentOf(strings.Join(texts, " "))
}

// statements returns what the closing message says about the work, in its order.
func (t *Turn) statements() []statement {
	if t.said != nil || t.Closing == "" {
		return t.said
	}
	t.said = []statement{}
	topic := t.topic()
	for _, s := range statementsOf(t.Closing) {
		shared := min(4, s.words.Shared(topic))
		hasCode := strings.Contains(s.Text, "`")
		if len(s.words) < 5 && shared == 0 && !s.change && !s.cause && !hasCode {
			continue
		}
		// An item of a list leads only if it reports a change, and talk after work only if it is about that.
		s.leads = s.change && t.worked() || s.cause || !s.listed && (len(t.edits) == 0 || shared >= min(2, len(topic), len(s.words))) || !inEnglish(t.Closing) && shared >= 2
		if s.heading && t.Command != "" && !t.worked() {
			s.score += 5 // It titles the report that the command asked for.
		}
		s.score += float64(shared) + min(2, float64(len(s.words))/4) - min(4, 0.6*float64(len(t.said)))
		if s.change && t.worked() {
			s.score += 2.5
		}
		if s.cause && !t.worked() {
			s.score += 2
		}
		t.said = append(t.said, s)
	}
	return t.said
}

// lead returns the statement that best gives the turn's result, or an empty one.
func (t *Turn) lead() statement {
	var best statement
	for _, s := range t.statements() {
		if s.leads && (!best.leads || s.score > best.score) {
			best = s
		}
	}
	return best
}

// inEnglish reports whether the rules that go by English wording can speak for a text.
func inEnglish(text string) bool {
	return phrase.Contains(text, " the ", " and ", " to ", " is ", " are ", " for ", " with ", " now ")
}

// Gist returns what the turn's closing message gives as its result, or "".
func (t *Turn) Gist() string { return t.lead().Text }

// opensNextSteps reports whether a heading or the start of a sentence announces open work, which is then no result.
func opensNextSteps(text string) bool {
	label, _, _ := cutAny(strings.ToLower(text)+":", ":", "：", "(")
	return len(label) < 40 && phrase.Contains(" "+label+" ", " next ", " remain", " left ", " pending ", " todo", " to do ", " follow-up", " not done ", " not yet ",
		" outstanding ", " open ", " still ", "pasos", "pendiente", "다음 단계", "남은 작업", "下一步", "后续", "待办", "次のステップ", "残り")
}

// statementsOf takes the sentences of paragraphs, the first of each item, and a heading that says
// something itself. Tables, open work and nested detail are left out.
func statementsOf(message string) (all []statement) {
	const headingScore, itemScore = -1, -0.5
	var label string // the heading just above
	skipping, outer := false, -1
	var sentences []string // of the block
	add := func(text string, listed bool, score float64) bool {
		s, stands := newStatement(text)
		s.listed, s.heading, s.score, s.cause = listed, score == headingScore, score, s.cause || namesCause(label) && !listed
		s.opens = text == sentences[0]
		if stands && len(all) < maxStatements {
			all, label = append(all, s), ""
		}
		return stands
	}
	for _, block := range Blocks(message) {
		if block.Kind != Item {
			skipping, outer = opensNextSteps(block.Text) || skipping && block.Kind == Paragraph, -1
		}
		sentences = phrase.Sentences(block.Text)
		switch {
		case skipping || block.Unchecked || block.Row || len(sentences) == 0:
		case block.Kind == Heading:
			if len(contentOf(outsideCode(block.Text))) < 4 || !add(block.Text, false, headingScore) {
				label = block.Text
			}
		case block.Kind == Paragraph:
			for i, sentence := range sentences {
				add(sentence, i == 0 && ordinalLabel.MatchString(sentence), 0)
			}
		case outer < 0 || block.Indent <= outer:
			outer = -1
			if add(sentences[0], true, itemScore) {
				outer = block.Indent
			}
		}
	}
	return all
}

var (
	ordinalLabel = regexp.MustCompile(`^(?:\pL+ )?#?\d+(?:\.|:| [-—–]) `)
	danglingEnd  = regexp.MustCompile(`,? (?:(?:that|which)(?: \w+){0,2}|by|to|with|in|in both|including|as follows)$`)
	lineNumbers  = regexp.MustCompile(` \((?:lines? |L)~?\d[^()]*\)`)
)

// newStatement tidies a sentence, and reports whether it can stand alone.
func newStatement(sentence string) (s statement, stands bool) {
	text := phrase.Undecorated(lineNumbers.ReplaceAllString(ordinalLabel.ReplaceAllString(sentence, ""), ""))
	if isTalk(text) || opensNextSteps(text) {
		return s, false
	}
	if opener, rest, found := cutAny(text, " — ", " - ", ": "); found && len(contentOf(opener)) == 0 && !namesCause(opener) && !strings.Contains(opener, "`") {
		if len(strings.Fields(opener)) < 3 { // "Done — ", "Fix: "
			text = phrase.Capital(rest)
		}
	}
	s.leadsIn = phrase.HasSuffix(text, ":", "：")
	text = asOutcome(text)
	if s.leadsIn {
		text = danglingEnd.ReplaceAllString(text, "")
	}
	s.Text = phrase.Clause(text, statementLength)
	s.words, s.change, s.cause = contentOf(s.Text), reportsChange(s.Text), namesCause(s.Text)
	prose := phrase.PartsOf(outsideCode(s.Text))
	routine := len(phrase.PartsOf(s.Text)) - len(s.words)
	switch {
	case len(s.words) < 2, len(prose) == 0, routine > len(s.words), refersBack(s.Text):
		return s, false
	case s.leadsIn: // It is whole only if the list after it is mere detail.
		return s, (s.change || s.cause) && len(s.words) >= 3 && !phrase.HasSuffix(s.Text, " is", " are", " was", " were")
	}
	return s, true
}

func cutAny(text string, separators ...string) (before, after string, found bool) {
	for _, separator := range separators {
		if b, a, cut := strings.Cut(text, separator); cut && (!found || len(b) < len(before)) {
			before, after, found = b, a, true
		}
	}
	return before, after, found
}

func outsideCode(text string) string {
	var prose []string
	for i, span := range strings.Split(text, "`") {
		if i%2 == 0 {
			prose = append(prose, span)
		}
	}
	return strings.Join(prose, " ")
}

// isTalk reports whether a sentence is addressed to the reader, or announces something.
func isTalk(sentence string) bool {
	lower := strings.ToLower(strings.ReplaceAll(sentence, "’", "'"))
	return asks(sentence) || phrase.Contains(lower, "let me ", "here's", "here is ", "here are ", "i'll ", "you're right", "you're absolutely") ||
		phrase.HasPrefix(lower, "let's", "you ", "you'", "your ", "feel free", "if ", "now i ", "i can ", "i see", "i think", "i'd ", "run `", "try ", "now try", "next ", "to ")
}

func asks(sentence string) bool { return phrase.HasSuffix(sentence, "?", "？") }

// refersBack reports whether a sentence makes sense only after the one before it.
func refersBack(sentence string) bool {
	return phrase.HasPrefix(sentence, "This ", "That", "These ", "Those ", "It ", "It's ", "They", "Both ", "So ", "But ", "And ", "Or ", "Then ",
		"Also ", "However", "Otherwise", "Instead,", "Each ", "After that", "Same ") && !phrase.HasPrefix(sentence, "This PR ", "This pull request ")
}

// reportsChange reports whether a sentence, after any label, starts with what was done or says what
// is now so.
func reportsChange(text string) bool {
	_, labelled, _ := cutAny(text, ": ", " — ", " - ")
	for _, clause := range []string{text, labelled} {
		if verb, _, _ := strings.Cut(clause, " "); isPastTense(strings.ToLower(verb)) {
			return true
		}
	}
	return phrase.Contains(text, " now ", "Now ", " no longer ", " has been ", " have been ", "ahora ", "했습니다", "ました", "已")
}

// namesCause reports whether a sentence or its label explains a fault.
func namesCause(text string) bool {
	lower := strings.ToLower(text)
	label, _, _ := strings.Cut(lower, ":")
	return slices.Contains([]string{"problem", "cause", "bug", "bug pattern", "diagnosis"}, strings.TrimPrefix(label, "the ")) ||
		strings.HasPrefix(lower, "found the ") && phrase.Contains(label, " bug", " issue", " problem", " cause") ||
		phrase.Contains(lower, "root cause", "the issue is", "the issue was", "the problem is", "the problem was", "the bug is", "the bug was",
			"caused by", "turns out", "la causa", "el problema", "원인", "原因")
}

// asOutcome turns "I've successfully added tests." into "Added tests".
func asOutcome(sentence string) string {
	for _, opener := range []string{"I've ", "I’ve ", "I have ", "I "} {
		rest, ok := strings.CutPrefix(sentence, opener)
		for _, adverb := range []string{"now ", "also ", "just ", "successfully "} {
			rest = strings.TrimPrefix(rest, adverb)
		}
		if verb, _, _ := strings.Cut(rest, " "); ok && (isPastTense(verb) || verb == "set" || verb == "put" || verb == "split") {
			sentence = phrase.Capital(rest)
			break
		}
	}
	return strings.TrimRight(sentence, ".!:。：！ ")
}

func isPastTense(verb string) bool {
	return strings.HasSuffix(verb, "ed") && verb != "need" ||
		slices.Contains([]string{"made", "built", "found", "kept", "went", "chose", "wrote", "rewrote"}, verb)
}
