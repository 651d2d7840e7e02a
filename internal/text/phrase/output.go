package phrase

import (
	"slices"
	"strconv"
	"strings"
)

// CommitLine reads what git prints after a commit: "[main a83ea07] Fix rounding".
func CommitLine(line string) (sha, subject string, ok bool) {
	if !strings.HasPrefix(line, "[") {
		return "", "", false
	}
	inside, subject, found := strings.Cut(line[1:], "] ")
	space := strings.LastIndexByte(inside, ' ')
	sha = inside[space+1:]
	if !found || space < 1 || len(sha) < 7 || len(sha) > 40 {
		return "", "", false
	}
	branch := strings.TrimSuffix(inside[:space], " (root-commit)")
	ok = strings.Trim(sha, "0123456789abcdef") == "" && (branch == "detached HEAD" || !strings.Contains(branch, " "))
	return sha, subject, ok
}

// ChangeLine reads a line such as "Parent commit (@-): yzmtlsrl 2d62577f main | Subject", by which jj
// shows a change.
func ChangeLine(line string) (sha, subject string, ok bool) {
	if !HasPrefix(line, "Parent commit", "Working copy ") {
		return "", "", false
	}
	_, change, _ := strings.Cut(line, ": ")
	fields := strings.SplitN(change, " ", 3)
	if len(fields) < 3 || len(fields[1]) < 7 || strings.Trim(fields[1], "0123456789abcdef") != "" {
		return "", "", false
	}
	if _, subject, bookmarked := strings.Cut(fields[2], " | "); bookmarked {
		return fields[1], subject, true
	}
	return fields[1], fields[2], true
}

// TestTally reports whether a line is a test runner's tally, such as "2 failed, 5 passed in 1s" or
// "Tests run: 7, Failures: 2", and how many failures it counts. A tally has little but counts, which
// tells it from "Task 2 failed".
func TestTally(line string) (failures int, isTally bool) {
	if !namesVerdict(line) || !strings.ContainsAny(line, "0123456789") {
		return 0, false
	}
	words := strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return strings.ContainsRune(" \t\r\n,;|()[]=#ℹ✓✗✖×", r) })
	for i, word := range words {
		count, err := strconv.Atoi(word)
		if err != nil {
			continue
		}
		label := ""
		if i > 0 && (strings.HasSuffix(words[i-1], ":") || i == len(words)-1) && isVerdict(words[i-1]) && leadsToLabel(words[:i-1]) {
			label = words[i-1]
		} else if i+1 < len(words) && isVerdict(words[i+1]) && !strings.HasSuffix(words[i+1], ":") && (i == 0 || followsInTally(words[i-1])) {
			label = words[i+1]
		}
		if strings.HasPrefix(label, "fail") {
			failures += count
		}
		isTally = isTally || label != ""
	}
	return failures, isTally
}

// namesVerdict reports whether a line holds "pass" or "fail", in any case. It sees all that any
// command printed, so it makes one pass.
func namesVerdict(line string) bool {
	const pass, fail = 'p'<<24 | 'a'<<16 | 's'<<8 | 's', 'f'<<24 | 'a'<<16 | 'i'<<8 | 'l'
	var lastFour uint32
	for i := range len(line) {
		lastFour = lastFour<<8 | uint32(line[i]|0x20)
		if lastFour == pass || lastFour == fail {
			return true
		}
	}
	return false
}

func isVerdict(word string) bool {
	return slices.Contains([]string{"pass", "passed", "passing", "fail", "failed", "failing", "failure", "failures"}, strings.TrimRight(word, ":."))
}

func followsInTally(word string) bool {
	return isVerdict(word) || HasPrefix(word, "test", "doctest", "example", "assertion", "suite", "files", "spec", "ok", "skipped", "propert", "summary", "run:")
}

// leadsToLabel reports whether the words before a label such as "Failures:" are those of a tally.
func leadsToLabel(before []string) bool {
	last := len(before) - 1
	return last < 0 || before[last] == "-" || followsInTally(before[last]) || last > 0 && strings.HasSuffix(before[last-1], ":") && strings.Trim(before[last], "0123456789") == ""
}
