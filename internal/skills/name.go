package skills

import (
	"fmt"
	"hash/crc32"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/recur"
)

const (
	maxName        = 40
	maxDescription = 199
)

// nameFor names c after the topic of its requests, else after the purposes of its first and last
// specific steps, else after its commands.
func nameFor(c Candidate, topic []string) string {
	steps := slices.DeleteFunc(slices.Clone(c.Steps), func(s CandidateStep) bool { return !s.Specific })
	first, last := recur.TermsOf(steps[0].Purpose), recur.TermsOf(steps[len(steps)-1].Purpose)
	choices := [][]string{topic[:min(len(topic), 4)]}
	if len(first) > 0 && len(last) > 0 {
		first, last = first[:min(len(first), 3)], last[:min(len(last), 3)]
		choices = append(choices, recur.TermsOf(strings.Join(slices.Concat(first, last), " ")))
	}
	for _, words := range choices {
		for len(strings.Join(words, "-")) > maxName {
			words = words[:len(words)-1]
		}
		if name := strings.Join(words, "-"); isValidName(name) {
			return name
		}
	}
	return c.commandName()
}

// commandName joins the words of the specific steps.
func (c Candidate) commandName() string {
	var words []string
	for _, head := range c.specificSteps() {
		longer := slices.Clone(words)
		for _, word := range nameWords(head) {
			if !slices.Contains(longer, word) {
				longer = append(longer, word)
			}
		}
		if len(words) > 0 && len(strings.Join(longer, "-")) > maxName {
			break
		}
		words = longer
	}
	name := strings.Join(words, "-")
	if name == "" || !recur.IsLetter(name[0]) {
		name = "run-" + name
	}
	return cutName(name, maxName)
}

// nameWords leaves out what says only how a step is started.
func nameWords(head string) []string {
	for _, prefix := range []string{"mcp:", "npm run ", "go run ", "make "} {
		head = strings.TrimPrefix(head, prefix)
	}
	program, rest, _ := strings.Cut(head, " ")
	if ext := path.Ext(program); recur.IsFileExtension(ext) {
		program = strings.TrimSuffix(program, ext)
	}
	return recur.WordsOf(program + " " + rest)
}

func cutName(name string, limit int) string {
	return strings.TrimRight(name[:min(len(name), limit)], "-")
}

// assignNames gives a candidate the name that it was proposed with before, and its opinion if the
// steps are the same. A new one whose name is in use gets a checksum of its steps added.
func assignNames(candidates []Candidate, opts Options) {
	earlier, settled := slices.Clone(opts.Proposed), make([]bool, len(candidates))
	sameSteps := func(old, c Candidate) bool { return slices.Equal(old.specificSteps(), c.specificSteps()) }
	for _, matches := range []func(old, c Candidate) bool{sameSteps, func(old, c Candidate) bool { return old.Dismissal().Matches(c) }} {
		for i, c := range candidates {
			if at := slices.IndexFunc(earlier, func(old Candidate) bool { return matches(old, c) }); at >= 0 && !settled[i] {
				candidates[i].Name, settled[i] = earlier[at].Name, true
				if slices.Equal(earlier[at].StepTexts(), c.StepTexts()) {
					candidates[i].Opinion = earlier[at].Opinion
				}
				earlier = slices.Delete(earlier, at, at+1)
			}
		}
	}
	uses := map[string]int{}
	for _, c := range slices.Concat(candidates, earlier) {
		uses[c.Name]++
	}
	for _, skill := range opts.Existing {
		uses[skill.Name]++
	}
	for _, d := range opts.Dismissed {
		uses[d.Name]++
	}
	for i, c := range candidates {
		if !settled[i] && uses[c.Name] > 1 {
			sum := crc32.ChecksumIEEE([]byte(strings.Join(c.specificSteps(), "\n")))
			candidates[i].Name = fmt.Sprintf("%s-%06x", cutName(c.Name, maxName-7), sum>>8)
		}
	}
}

func isValidName(name string) bool {
	return name != "" && len(name) <= maxName && recur.IsLetter(name[0]) && name == strings.Join(recur.WordsOf(name), "-")
}
