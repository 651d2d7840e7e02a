// Package patch takes the edits out of unified diffs, and out of the patches that GPT models write.
package patch

import (
	"strings"

	"vaultsync/sources/sessionlog"
)

// A File is what a patch does to one file.
type File struct {
	Path             string // after any move
	Created, Deleted bool
	Edits            []sessionlog.Edit
}

// Files reads a patch that starts "*** Begin Patch". Text around it is ignored.
func Files(text string) (files []File) {
	text, _, _ = strings.Cut(text, "\n*** End Patch")
	for _, section := range strings.Split(text, "\n*** ")[1:] {
		heading, body, _ := strings.Cut(section, "\n")
		action, path, _ := strings.Cut(strings.TrimSpace(heading), ": ")
		switch last := len(files) - 1; {
		case action == "Add File", action == "Update File", action == "Delete File":
			files = append(files, File{Path: path, Created: action == "Add File", Deleted: action == "Delete File"})
		case last < 0:
			continue
		case action == "Move to":
			files[last].Path = path
		}
		file := &files[len(files)-1]
		file.Edits = append(file.Edits, Diff("@@\n"+body)...)
	}
	return files
}

// Diff reads the hunks of one file's unified diff.
func Diff(text string) (edits []sessionlog.Edit) {
	for _, hunk := range strings.Split("\n"+strings.TrimSuffix(text, "\n"), "\n@@")[1:] {
		edits = append(edits, Hunk(strings.Split(hunk, "\n")[1:])...)
	}
	return edits
}

// Hunk returns an edit for each run of changed lines. The unchanged lines on both sides go with it,
// since they may be all that shows the run to be a secret.
func Hunk(lines []string) (edits []sessionlog.Edit) {
	var before, removed, added, after []byte
	for len(lines) > 0 {
		before, removed, added, after = after, removed[:0], added[:0], before[:0]
		for ; len(lines) > 0 && !isUnchanged(lines[0]); lines = lines[1:] {
			switch line := lines[0]; line[0] {
			case '-':
				removed = appendLine(removed, line[1:])
			case '+':
				added = appendLine(added, line[1:])
			}
		}
		for ; len(lines) > 0 && isUnchanged(lines[0]); lines = lines[1:] {
			after = appendLine(after, strings.TrimPrefix(lines[0], " "))
		}
		if len(removed)+len(added) > 0 {
			edits = append(edits, sessionlog.Edit{Old: string(before) + string(removed) + string(after), New: string(before) + string(added) + string(after)})
		}
	}
	return edits
}

func appendLine(text []byte, line string) []byte { return append(append(text, line...), '\n') }

func isUnchanged(line string) bool { return line == "" || line[0] == ' ' }
