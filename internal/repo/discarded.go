package repo

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/digest"
)

// A lostEdit is a file that no longer has a session's edits, which no commit is known to hold.
type lostEdit struct {
	session       string
	digest.Change      // the last of them
	longest       line // of that one's lines
	isMissing     bool // the file itself is gone
}

// lostEdits returns the files of some work that are missing, or just as the head has them, but for those that are known.
func (w *work) lostEdits(working patch, known []digest.Change) (all []lostEdit) {
	last := map[string]line{}
	for _, l := range w.lines {
		if other := last[l.file]; !l.byShell && l.until == digest.Forever && cmp.Or(cmp.Compare(l.at, other.at), len(l.text)-len(other.text)) > 0 {
			last[l.file] = l
		}
	}
	for _, file := range slices.Sorted(maps.Keys(last)) {
		e := lostEdit{w.ID, digest.Change{At: last[file].at, Path: file}, last[file], !exists(filepath.Join(w.Top, file))}
		if c, compared := working[file]; (e.isMissing || compared && c == change{}) && !slices.Contains(known, e.Change) {
			all = append(all, e)
		}
	}
	return all
}

// stillDiscarded returns the edits that were found thrown away and have not come back. A later commit to their file
// would leave that in doubt, so it is remembered.
func (w *work) stillDiscarded(uncommitted []line) (all []digest.Change) {
	for _, c := range w.before.Discarded {
		isIts := func(l line) bool { return l.file == c.Path && l.at == c.At }
		if slices.ContainsFunc(w.lines, isIts) && !slices.ContainsFunc(uncommitted, isIts) {
			all = append(all, c)
		}
	}
	return all
}

// findDiscarded adds to the updated records the edits that were thrown away. It is given the lost ones by checkout.
func (k *look) findDiscarded(lost map[string][]lostEdit) error {
	for top, edits := range lost {
		discarded, err := git{k.git.ctx, top, k.git.env}.discarded(edits)
		if err != nil {
			return err
		}
		for _, e := range discarded {
			r := k.updates[e.session]
			r.Discarded = append(r.Discarded, e.Change)
			k.updates[e.session] = r
		}
	}
	return nil
}

// discarded returns those of a checkout's lost edits that can be nowhere else. A commit or a stash that came after one
// may hold it in another form if it changes that file, or any file where that one is missing.
func (g git) discarded(lost []lostEdit) (all []lostEdit, _ error) {
	if len(lost) == 0 {
		return nil, nil
	}
	var files []string
	since := int64(digest.Forever)
	for _, e := range lost {
		files, since = append(files, e.Path), min(since, e.At)
	}
	changed, err := g.lastChanges(files, since)
	if err != nil {
		return nil, err
	}
	for _, e := range lost {
		if changed[e.Path] >= e.At || e.isMissing && (e.longest.removed || changed[anyFile] >= e.At) {
			continue
		}
		// The edit may have put back what the head has, and a missing file may have been renamed.
		search, found := []string{"grep", "--untracked", "--no-recurse-submodules", "-l", "-F", "-e", e.longest.text}, false
		if !e.isMissing {
			search = withPaths([]string{e.Path}, search...)
		}
		if err := g.each(nil, '\n', func(string) { found = true }, search...); err != nil {
			return nil, err
		}
		if found == e.longest.removed {
			all = append(all, e)
		}
	}
	return all, nil
}

const anyFile = ""

// lastChanges returns when a commit or a stash last changed each of some files, and anyFile, looking back to an instant.
func (g git) lastChanges(files []string, since int64) (map[string]int64, error) {
	var stashes []string
	if err := g.each(nil, '\n', func(hash string) { stashes = append(stashes, hash) }, "stash", "list", "--format=%H"); err != nil {
		return nil, err
	}
	changed := map[string]int64{}
	var at int64
	return changed, g.each(stashes, 0, func(field string) {
		if seconds, isCommit := strings.CutPrefix(field, "/"); isCommit { // No file's name starts so.
			at, _ = strconv.ParseInt(seconds+"999", 10, 64) // git cuts the time to the second.
			field = anyFile
		}
		field = strings.TrimPrefix(field, "\n")
		changed[field] = max(changed[field], at)
	}, withPaths(files, "log", "--stdin", "--all", "--max-age="+strconv.FormatInt(since/1000, 10), "--format=/%ct", "-z", "--name-only",
		"--no-renames", "--no-follow", "--root", "-m", "--full-history", "--sparse")...)
}
