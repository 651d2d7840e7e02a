package digest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/text/lazy"
	"vaultsync/internal/text/phrase"
)

// A GivenTitle is the title that a session has in the agent's own files, if any.
type GivenTitle struct {
	Text   string
	Custom bool // you chose it
}

const titleLength = 90

// Title names the work, from the best source that has a name for it.
func (d *Digest) Title(given GivenTitle, outcomes []Point) string {
	if given.Custom && given.Text != "" {
		return phrase.Clause(given.Text, 2*titleLength)
	}
	main, result := d.mainTurn(), mainOf(outcomes)
	about := main.subject(result)
	// The agent makes its title from the first request, which may not have led to the work.
	words := contentOf(given.Text)
	fits := words.Shared(about)+words.Shared(contentOf(d.topicBranch()+" "+main.Brief(statementLength))) > 0
	if len(words) == 0 || !fits && slices.Index(d.Turns, main) > 0 {
		given.Text = ""
	}
	title := cmp.Or(given.Text, d.deedTitle(KindPull), d.planHeading(main), d.mainCommit(outcomes), d.commandTitle(), d.requestTitle(main, result, about), d.filesTitle())
	return phrase.Capital(phrase.Clause(strings.TrimRight(WithoutCommitType(title), ".。:： "), titleLength))
}

// mainTurn returns the turn with the most work in it, or an empty one. Making comes before looking.
func (d *Digest) mainTurn() *Turn {
	main, most := new(Turn), 0
	for _, turn := range d.Turns {
		weight := weigh(turn.Steps)
		if !turn.Rewound && (weight > most && turn.worked() == main.worked() || turn.worked() && !main.worked()) {
			main, most = turn, weight
		}
	}
	return main
}

// subject returns the words that a turn and the main result are about.
func (t *Turn) subject(result Point) phrase.Words {
	texts := []string{result.Text, phrase.Cap(t.Closing, 1500)}
	for _, file := range t.ChangedFiles() {
		texts = append(texts, path.Base(file))
	}
	return contentOf(strings.Join(texts, " "))
}

func (d *Digest) deedTitle(kind string) string {
	var best Point
	for _, turn := range d.Turns {
		for _, deed := range turn.Deeds {
			if deed.Kind == kind && deed.title != "" && deed.Weight >= best.Weight {
				best = deed
			}
		}
	}
	return best.title
}

// planHeading returns the heading of a plan that the session was handed, or else wrote.
func (d *Digest) planHeading(main *Turn) string {
	var handed string
	for _, turn := range d.Turns {
		if title := planTitle(turn.Request); title != "" && !turn.Rewound && (handed == "" || turn == main) {
			handed = title
		}
	}
	return cmp.Or(handed, d.deedTitle(KindPlan))
}

// mainCommit returns the subject of a commit that holds half of the work, if there is one and it is no merge.
func (d *Digest) mainCommit(outcomes []Point) string {
	total := 0
	for _, p := range outcomes {
		if p.Kind != KindPull { // It stands for commits that are counted already.
			total += p.Weight
		}
	}
	for _, c := range d.Commits {
		if 2*c.weight >= total && len(contentOf(c.Subject)) >= 2 && !phrase.HasPrefix(c.Subject, "Merge ") && !d.isReverted(c) {
			return c.Subject
		}
	}
	return ""
}

// commandTitle is for a session that a command with short arguments opened: "Review 167 on fix-totals".
func (d *Digest) commandTitle() string {
	if len(d.Turns) == 0 || d.Turns[0].Command == "" || len(contentOf(d.Turns[0].asked())) > 3 {
		return ""
	}
	first := d.Turns[0]
	arguments := strings.TrimSpace(strings.TrimPrefix(first.Request, first.Command))
	if arguments == "" && slices.ContainsFunc(d.Turns[1:], func(t *Turn) bool { return t.Command == "" && len(t.clauses()) > 0 }) {
		return ""
	}
	name := separators.Replace(first.Command[strings.LastIndexAny(first.Command, "/:")+1:])
	title := strings.TrimSpace(name + " " + phrase.OneLine(arguments))
	if branch := d.topicBranch(); branch != "" {
		return title + " on " + branch
	}
	return "Run " + strings.TrimSpace(first.Command+" "+phrase.OneLine(arguments))
}

// topicBranch returns the branch's own name, without a ticket or date, if that says what the work is about.
func (d *Digest) topicBranch() string {
	if name := ticketOrDate().ReplaceAllString(path.Base(d.Branch), ""); len(phrase.PartsOf(name)) >= 2 {
		return name
	}
	return ""
}

// requestTitle takes, of the first requests and the one behind the main work, the clause that shares
// most words with that work. A branch that names the work is better than a clause that orders none of it,
// and the result is better than one that is about something else.
func (d *Digest) requestTitle(main *Turn, result Point, about phrase.Words) string {
	turns := slices.DeleteFunc(slices.Clone(d.Turns), func(t *Turn) bool { return t.Rewound || t.Automatic && len(d.Messages) > 0 })
	turns = turns[:min(len(turns), 3)]
	if !main.Automatic {
		turns = append(turns, main)
	}
	title, best := "", -1
	for i, turn := range turns {
		for _, clause := range turn.clauses() {
			score := min(contentOf(clause).Shared(about), 4) + max(0, 2-i)
			if isOrder(clause) {
				score += 2
			}
			if score > best {
				title, best = clause, score
			}
		}
	}
	if branch := d.topicBranch(); (!isOrder(title) || contentOf(title).Shared(about) < 2) && contentOf(branch).Within(about) >= 0.5 {
		return separators.Replace(branch)
	}
	if contentOf(title).Shared(about) == 0 && result.Kind == KindGist && len(d.Turns) > 1 {
		cells := strings.Split(result.Text, " · ")
		return cells[len(cells)-1]
	}
	return title
}

var (
	separators   = strings.NewReplacer("-", " ", "_", " ")
	address      = lazy.Regexp(`https?://\S+|\[image[^\]]*\]`)
	ticketOrDate = lazy.Regexp(`^(?:[A-Za-z]+-)?\d[\d-]*[-_]`)
	lateAsk      = lazy.Regexp(`(?i) (?:(?:can|could|would) (?:you|we)|please) `)
	courtesy     = lazy.Regexp(`(?i)^(?:(?:ok|okay|alright|so|but|all good|now|then|and|also|yes|yeah|hi|hey|please|pls|por favor|(?:can|could|would|will) (?:you|we)|` +
		`(?:i|we)(?: would|'d) like(?: you)? to|(?:i|we) (?:want|need)(?: you)? to|(?:we|you) should|i would(?: suggest(?: we)?)?|let'?s|help me|[a-z0-9]\))[ ,.!]+)+`)
)

// clauses returns the first sentences of what the turn asked for, without courtesies and addresses,
// each short enough for a title.
func (t *Turn) clauses() (all []string) {
	text := cmp.Or(t.label, firstParagraph(t.asked()))
	if t.Proposal != "" && t.worked() {
		text = offered(t.Proposal)
	}
	for _, sentence := range phrase.Sentences(address().ReplaceAllString(text, "")) {
		if at := lateAsk().FindStringIndex(sentence); at != nil && len(contentOf(sentence[at[0]:])) >= 3 {
			sentence = sentence[at[0]+1:]
		}
		words := courtesy().ReplaceAllString(sentence, "")
		if words != sentence {
			words = strings.TrimRight(words, "?")
		}
		if before, after, found := strings.Cut(words, ": "); found && len(contentOf(before)) >= 3 && len(after) > titleLength {
			words = before // What follows was pasted.
		}
		words = phrase.Clause(strings.TrimRight(strings.TrimSuffix(strings.TrimRight(words, ".。!:： "), " please"), ","), titleLength)
		if count := len(contentOf(words)); len(all) < 3 && (count >= 2 || count == 1 && t.worked() && strings.Contains(words, " ")) {
			all = append(all, words)
		}
	}
	return all
}

var offer = lazy.Regexp(`(?i)\b(?:(?:do you |would you )?(?:want|like) me to|should i|shall i|shall we) `)

// offered turns "Want me to add a test?" into "Add a test". It is "" for a question that offers nothing.
func offered(question string) string {
	parts := offer().Split(question, 2)
	if len(parts) < 2 {
		return ""
	}
	return parts[0] + phrase.Capital(strings.TrimRight(parts[1], "?？"))
}

// filesTitle is the last resort.
func (d *Digest) filesTitle() string {
	if len(d.Files) == 0 {
		for _, turn := range d.Turns {
			if brief := turn.Brief(4 * titleLength); strings.ContainsFunc(brief, func(r rune) bool { return r > '9' }) {
				return brief
			}
		}
		return "Untitled session"
	}
	most := slices.MaxFunc(d.Files, func(a, b *File) int { return cmp.Compare(a.weight(), b.weight()) })
	return "Changes to " + path.Base(most.Path)
}

var orders = phrase.Set(`add address allow build change check clean convert create debug delete deploy document exclude explain extract
	find fix handle implement improve install investigate make merge migrate move refactor remove rename replace research restore review
	rewrite run set show simplify split start support test update upgrade use write`)

// isOrder reports whether a text starts with a common English imperative.
func isOrder(text string) bool {
	verb, _, _ := strings.Cut(strings.ToLower(text), " ")
	return orders[verb]
}

var commitType = lazy.Regexp(`^(feat|chore|fix|docs|test|refactor|perf|build|ci|style)(?:\([^)]*\))?!?: (.+)`)

// WithoutCommitType turns "feat: add filters" into "Add filters". It leaves a subject that needs its
// type to make sense, such as "fix: crash on start".
func WithoutCommitType(subject string) string {
	if parts := commitType().FindStringSubmatch(subject); parts != nil && (parts[1] == "feat" || parts[1] == "chore" || isOrder(parts[2])) {
		return phrase.Capital(parts[2])
	}
	return subject
}
