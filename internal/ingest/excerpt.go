package ingest

import (
	"strings"

	"vaultsync/internal/text/phrase"
	"vaultsync/sources/sessionlog"
)

// excerpt keeps the start of a failure, and of any output the lines that tell of a commit, a pull
// request, an error or the verdict of tests.
func (c *condenser) excerpt(result *sessionlog.Result) string {
	const failureHead, short = 600, 2048
	output := result.Output
	lines := tellingLines(output)
	// A short list of settings is searched for secrets even if none of it is kept, since a reply may repeat them.
	if !result.Failed && len(lines) == 0 && (len(output) > short || !strings.Contains(output, "=")) && !strings.Contains(output, "\x1b") {
		return ""
	}
	if redacted := c.redactor.Collect(output, &c.marks.Secrets); redacted != output {
		output, lines = redacted, tellingLines(redacted)
	}
	var kept []string
	if result.Failed {
		kept = append(kept, phrase.Cap(output, failureHead))
	}
	for _, line := range lines {
		if !result.Failed || !strings.Contains(kept[0], line) {
			kept = append(kept, phrase.Cap(line, lineLength))
		}
	}
	return strings.Join(kept, "\n")
}

const lineLength = 240

// A topic is what a line of output tells of.
type topic int

const (
	noTopic topic = iota
	commitOrPull
	testsFailed
	testsPassed
	otherError
	topics
)

// tellingLines returns the first and last few lines on each topic, in order. Each topic has its own
// share, so that a flood of errors or passes cannot push out a commit or a tally.
func tellingLines(output string) (kept []string) {
	const fromEachEnd = 4
	type telling struct {
		text  string
		topic topic
		index int // among the lines on its topic
	}
	var all []telling
	var counts [topics]int
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if topic := topicOf(line); topic != noTopic {
			all = append(all, telling{line, topic, counts[topic]})
			counts[topic]++
		}
	}
	for _, line := range all {
		if line.index < fromEachEnd || line.index >= counts[line.topic]-fromEachEnd {
			kept = append(kept, line.text)
		}
	}
	return kept
}

func topicOf(line string) topic {
	if line == "" {
		return noTopic
	}
	var failures int
	var isTally bool
	if len(line) <= lineLength {
		failures, isTally = phrase.TestTally(line)
	}
	switch {
	case isCommit(line), line[0] == 'h' && phrase.Contains(line, "/pull/", "/merge_requests/"):
		return commitOrPull
	case phrase.HasPrefix(line, "FAIL", "--- FAIL"), failures > 0:
		return testsFailed
	case phrase.HasPrefix(line, "ok ", "ok\t", "PASS"), line == "OK", isTally:
		return testsPassed
	case phrase.HasPrefix(line, "error", "Error", "ERROR", "panic:", "fatal:", "** (", "AssertionError", "nothing to commit", "no changes added"):
		return otherError
	}
	return noTopic
}

func isCommit(line string) bool {
	_, _, ofGit := phrase.CommitLine(line)
	_, _, ofJJ := phrase.ChangeLine(line)
	return ofGit || ofJJ
}
