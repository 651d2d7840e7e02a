package digest

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/shell"
)

// ProblemKind says what failed.
type ProblemKind int

// The kinds of problem. From APIFailed on, no later success fixes them.
const (
	CommandFailed ProblemKind = iota
	TestsFailed
	EditFailed
	APIFailed
	Refused // by you
	EditRefused
)

// A Problem is a failure, with its repeats up to the first success.
type Problem struct {
	Kind    ProblemKind
	At      int64
	Subject string // the command or file
	Message string
	Times   int
	FixedAt int64  // when the same command passed; 0 if it did not
	Said    string // by the person about it
	Turn    *Turn

	lastAt  int64
	command string // all of it, but for look-ups and filters
	edited  bool   // a file was changed before it passed
}

// A troubleshooter follows failures until they pass.
type troubleshooter struct {
	*Digest
	standing map[string]*Problem // by subject
	subjects map[string]string   // of the command lines that failed
}

func (d *Digest) findProblems() {
	t := troubleshooter{Digest: d, standing: map[string]*Problem{}, subjects: map[string]string{}}
	for i, step := range d.Steps {
		switch {
		case !step.Done || step.routine:
		case step.Rejected && step.isEdit():
			t.fail(EditRefused, step.Path, "", i)
		case step.Rejected:
			t.fail(Refused, cmp.Or(step.Path, phrase.Shorten(step.Code, 60), step.Tool), "", i)
		case step.IsShell():
			t.judgeCommand(i)
		case step.isEdit() && step.Failed:
			t.fail(EditFailed, step.Path, errorMessage(step.Output), i)
		case step.changedFile():
			t.fix(step.Path, step)
		}
	}
	for _, turn := range d.Turns {
		if turn.Failure != "" {
			message := phrase.Shorten(append(phrase.Sentences(turn.Failure), "")[0], 120)
			d.Problems = append(d.Problems, &Problem{Kind: APIFailed, At: turn.At, lastAt: turn.At, Message: message, Times: 1, Turn: turn})
		}
	}
	d.Problems = slices.DeleteFunc(d.Problems, func(p *Problem) bool { return p.Turn.Rewound || p.Kind == EditFailed && p.FixedAt != 0 })
	slices.SortStableFunc(d.Problems, func(a, b *Problem) int { return cmp.Compare(a.At, b.At) })
	for _, p := range d.Problems {
		d.addYourWords(p)
		p.Turn.problems = append(p.Turn.problems, p)
	}
}

func (t *troubleshooter) judgeCommand(i int) {
	step := t.Steps[i]
	commands := slices.DeleteFunc(slices.Clone(step.commands), isIncidental)
	if len(commands) == 0 || step.background {
		return
	}
	if test := slices.IndexFunc(commands, isTest); test >= 0 {
		step.tests = verdictOf(step.Output)
		if step.tests == noVerdict && step.provesSuccessOf(commands[test]) {
			step.tests = passed
		}
		if step.tests == failed {
			t.fail(TestsFailed, name(commands[test]), errorMessage(step.Output), i)
			return
		}
	}
	if step.Failed && len(commands) > 1 { // Any of them may have failed.
		names := make([]string, len(commands))
		for j, c := range commands {
			names[j] = name(c)
		}
		t.fail(CommandFailed, phrase.Shorten(strings.Join(slices.Compact(names), " && "), 80), errorMessage(step.Output), i)
		return
	}
	if step.Failed {
		t.fail(CommandFailed, name(commands[0]), errorMessage(step.Output), i)
		return
	}
	if step.tests == passed || step.provesSuccessOf(commands[len(commands)-1]) {
		t.fix(t.subjects[step.commandLine()], step)
	}
}

// commandLine returns a step's commands without look-ups and filters, or an edit's file.
func (s *Step) commandLine() string {
	words := []string{s.Path}
	for _, c := range s.commands {
		if !isIncidental(c) {
			words = slices.Concat(words, []string{c.Program}, c.Args)
		}
	}
	return strings.Join(words, " ")
}

// fail counts a failure. The message and the command are those of the last repeat.
func (t *troubleshooter) fail(kind ProblemKind, subject, message string, i int) {
	step, p := t.Steps[i], t.standing[subject]
	if p == nil || p.Kind != kind || kind >= Refused {
		p = &Problem{Kind: kind, At: step.At, Subject: subject}
		t.standing[subject], t.Problems = p, append(t.Problems, p)
	}
	p.Times, p.Message, p.Turn, p.lastAt, p.command = p.Times+1, message, step.Turn, step.At, step.commandLine()
	t.subjects[p.command] = subject
}

// fix ends a failure if the step that passed is the very one that failed.
func (t *troubleshooter) fix(subject string, step *Step) {
	if p := t.standing[subject]; p != nil && p.Kind < Refused && p.command == step.commandLine() {
		p.FixedAt, p.edited = step.At, len(t.Changed(p.lastAt, step.At)) > 0
		delete(t.standing, subject)
	}
}

// addYourWords adds what you said straight after you stopped a step, or a request failed.
func (d *Digest) addYourWords(p *Problem) {
	message := sort.Search(len(d.Messages), func(i int) bool { return d.Messages[i].At > p.At })
	step := sort.Search(len(d.Steps), func(i int) bool { return d.Steps[i].At > p.lastAt })
	if message == len(d.Messages) || d.Messages[message].Command || step < len(d.Steps) && d.Steps[step].At < d.Messages[message].At {
		return
	}
	if p.Kind >= APIFailed {
		p.Said = d.Messages[message].Text
	}
}

// isIncidental names the commands that look, filter or prepare. Their failure is no error of the work.
func isIncidental(c shell.Command) bool {
	return incidentalPrograms[c.Program] || c.Program == "git" && incidentalInGit[firstOperand(c.Operands())]
}

var (
	incidentalPrograms = phrase.Set(`cd ls cat head tail grep egrep rg find fd echo printf sleep wc sort uniq awk sed cut tr tee jq which type
		test [ true false pwd export source . diff stat file tree xargs mkdir touch less date ps pgrep lsof set command wait read du`)
	incidentalInGit = phrase.Set("status diff log show add branch grep rev-parse remote ls-files blame")
	testRunners     = phrase.Set("pytest unittest jest vitest mocha rspec phpunit tox ctest bats gotestsum")
	withSubcommands = phrase.Set(`git gh go cargo npm pnpm yarn bun deno mix make just docker kubectl terraform dotnet gradle gradlew mvn
		pip uv poetry rails rake swift dbt playwright flutter`)
)

func isTest(c shell.Command) bool {
	if testRunners[c.Program] {
		return true
	}
	_, subcommand, _ := strings.Cut(name(c), " ")
	return strings.HasPrefix(strings.TrimPrefix(subcommand, "run "), "test") || subcommand == "nextest"
}

// name is a command's program and, for the programs that have them, its subcommand.
func name(c shell.Command) string {
	operands := c.Operands()
	switch {
	case len(operands) > 1 && (operands[0] == "run" || c.Program == "gh") && c.Program != "docker" && !strings.Contains(operands[1], " "):
		return c.Program + " " + operands[0] + " " + phrase.Shorten(operands[1], 40)
	case len(operands) > 0 && withSubcommands[c.Program]:
		return c.Program + " " + phrase.Shorten(operands[0], 40)
	case len(operands) > 0 && len(operands[0]) < 60 && !strings.ContainsAny(operands[0], " \n(") &&
		phrase.HasPrefix(c.Program, "python", "node", "bash", "ruby"):
		return c.Program + " " + operands[0]
	}
	return phrase.Shorten(c.Program, 40)
}

type verdict int

const (
	noVerdict verdict = iota
	passed
	failed
)

// verdictOf reads a test runner's own tally. What the code under test logged counts for nothing, and
// neither does an exit status without a tally: the run may never have reached the tests.
func verdictOf(output string) (v verdict) {
	var marked verdict
	for line := range strings.Lines(output) {
		switch failures, isTally := phrase.TestTally(line); {
		case failures > 0:
			return failed
		case isTally:
			v = passed
		case phrase.HasPrefix(line, "--- FAIL", "FAIL\t", "FAILED "):
			marked = failed
		case marked == noVerdict && (phrase.HasPrefix(line, "ok ", "ok\t", "PASS") || strings.TrimSpace(line) == "OK"):
			marked = passed
		}
	}
	return cmp.Or(v, marked)
}

var escapedLines = strings.NewReplacer(`:\n\n`, ": ", `\n`, "\n")

// errorMessage picks the line of an output that says what went wrong, or "" if none is known to.
func errorMessage(output string) string {
	const short = 2 // lines
	var said []string
	var marked, counted, complaint string
	for line := range strings.Lines(escapedLines.Replace(output)) {
		line = strings.TrimSpace(line)
		switch failures, isTally := phrase.TestTally(line); {
		case strings.Trim(line, "=-_*. …") == "" || strings.HasPrefix(line, "Exit code"):
			continue
		case failures > 0:
			counted = line
		case isTally:
			complaint = "" // The code under test may have logged it.
		case phrase.HasPrefix(line, "FAIL", "--- FAIL", "panic:"):
			marked = cmp.Or(marked, line)
		case phrase.HasPrefix(line, "** (", "fatal:", "error", "ERROR") || phrase.Contains(line, "Error:", " failed:"):
			complaint = cmp.Or(complaint, line)
		}
		said = append(said, line)
	}
	if len(said) > 0 && len(said) <= short && !strings.Contains(said[0], "$ ") {
		complaint = cmp.Or(complaint, said[0])
	}
	return phrase.Shorten(cmp.Or(marked, counted, complaint), 140)
}
