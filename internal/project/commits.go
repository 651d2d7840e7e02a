package project

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// LastCommit returns when a commit was last made in a checkout, in Unix milliseconds, or 0 if the
// end of git's log of its HEAD does not tell.
func LastCommit(top string) (at int64) {
	const tail = 16 << 10
	gitDir := filepath.Join(filepath.FromSlash(top), ".git")
	log := filepath.Join(cmp.Or(pointedTo(gitDir, "gitdir:"), gitDir), "logs", "HEAD")
	info, err := os.Stat(log)
	if err != nil || !info.Mode().IsRegular() || !filepath.IsAbs(log) {
		return 0
	}
	file, err := os.Open(log)
	if err != nil {
		return 0
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-tail), tail))
	for line := range strings.Lines(string(text)) {
		who, what, _ := strings.Cut(line, "\t") // "OLD NEW NAME <EMAIL> SECONDS ZONE\tcommit: SUBJECT"
		if fields := strings.Fields(who); len(fields) > 2 && strings.HasPrefix(what, "commit") {
			seconds, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64)
			at = max(at, seconds*1000+999)
		}
	}
	return at
}
