package ingest

import (
	"cmp"
	"strings"

	"github.com/cespare/xxhash/v2"

	"vaultsync/internal/agent/event"
	"vaultsync/internal/ingest/secrets"
	"vaultsync/internal/project"
	"vaultsync/internal/text/phrase"
	"vaultsync/internal/text/redact"
	"vaultsync/sources/sessionlog"
)

func idKey(id string) uint64 {
	if id == "" {
		return 0
	}
	return xxhash.Sum64String(id)
}

func (c *condenser) addCall(call *sessionlog.Call, e event.Event) {
	e.ID = idKey(call.ID)
	c.noteWork(call, e)
	c.noteMentions(call, e)
	namesFile := redact.IsSecretFile(call.Path) || secrets.NamesFile(call.Command)
	c.reveals[e.ID], c.needsSession = namesFile && secrets.Reveals(call.Path, call.Command), c.needsSession || namesFile
	if c.reveals[e.ID] {
		for _, edit := range call.Edits {
			c.notePrinted(edit.Old+"\n"+edit.New, true)
		}
	}
	e.Path, e.Code = c.text(project.Clean(call.Path), maxPath), c.text(call.Command, maxCommand)
	if c.here.KeepsOut() && (e.Code != call.Command || e.Path != project.Clean(call.Path)) {
		c.noteTouch(event.Event{Line: e.Line, At: e.At, Sidechain: e.Sidechain}, c.here.Path(call.Path) || c.here.Script(call.Command))
	}
	if len(call.Edits) > 0 {
		e.Code, e.Added, e.Removed = c.diff(call.Edits)
	}
	for _, task := range call.Tasks {
		e.Tasks = append(e.Tasks, event.Task{ID: c.text(task.ID, 40), Subject: c.text(task.Subject, maxLabel), Status: c.text(task.Status, 20)})
	}
	limit := maxLabel
	if c.tools[call.Tool] == event.ProposePlan {
		limit = maxPlan
	}
	c.emit(e, event.Call, c.text(call.Tool, 120), c.text(call.Text, limit))
}

// diff returns the start of the edits as a diff without context, and the lines that they change.
func (c *condenser) diff(edits []sessionlog.Edit) (code string, added, removed int) {
	var out strings.Builder
	write := func(sign byte, text string, limit int) {
		for line := range strings.Lines(phrase.Cap(text, max(0, limit))) {
			out.WriteByte(sign)
			out.WriteString(strings.TrimRight(line, "\r\n"))
			out.WriteByte('\n')
		}
	}
	for _, edit := range edits {
		before, after := withoutCommonLines(c.redactor.Collect(edit.Old, &c.marks.Secrets), c.redactor.Collect(edit.New, &c.marks.Secrets))
		added, removed = added+lineCount(after), removed+lineCount(before)
		if room := maxDiff - out.Len(); room > maxDiff/5 {
			write('-', before, room/3)
			write('+', after, maxDiff-out.Len())
		}
	}
	return out.String(), added, removed
}

func lineCount(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1
}

func withoutCommonLines(a, b string) (string, string) {
	for a != "" && b != "" {
		firstA, restA, _ := strings.Cut(a, "\n")
		firstB, restB, _ := strings.Cut(b, "\n")
		if firstA != firstB {
			break
		}
		a, b = restA, restB
	}
	for a != "" && b != "" {
		i, j := strings.LastIndexByte(a, '\n'), strings.LastIndexByte(b, '\n')
		if a[i+1:] != b[j+1:] {
			break
		}
		a, b = a[:max(i, 0)], b[:max(j, 0)]
	}
	return a, b
}

func (c *condenser) addResult(result *sessionlog.Result, e event.Event) {
	e.ID = idKey(result.Call)
	reveals, isCalledHere := c.reveals[e.ID]
	c.needsSession = c.needsSession || !isCalledHere || len(result.Answers) > 0
	c.notePrinted(result.Output, reveals)
	for _, answer := range result.Answers {
		c.emit(e, event.Answer, c.text(answer.Question, maxLabel), c.text(answer.Answer, maxCommand))
	}
	e.Failed, e.Rejected, e.Created, e.Background = result.Failed, result.Rejected, result.Created, result.Background
	e.Code, _, _ = c.diff(result.Edits)
	e.Added, e.Removed = result.Added, result.Removed
	c.emit(e, event.Result, c.text(cmp.Or(result.Commit, result.Task), 64), c.excerpt(result))
}

// notePrinted remembers the secrets in text that is not stored, since a reply may repeat them.
func (c *condenser) notePrinted(text string, isSecretFile bool) {
	find := c.redactor.PasswordsIn
	if isSecretFile {
		find = c.redactor.SecretsInFile
	}
	c.marks.Secrets = redact.AddPrints(c.marks.Secrets, find(text)...)
}
