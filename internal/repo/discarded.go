package repo

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vaultsync/internal/digest"
)

// A lostEdit is one that neither the working tree nor a known commit holds.
type lostEdit struct {
	digest.Discard
	work      *work
	longest   line // of its lines
	isMissing bool // the file itself is gone
}

// lostEdits returns those of which the working tree lacks three quarters. With no working tree, that is all.
func (w *work) lostEdits(working patch) (all []lostEdit) {
	kept := map[string]int64{} // the latest edit that each file still has
	for _, lines := range w.standingEdits() {
		longest := slices.MaxFunc(lines, func(a, b line) int { return cmp.Compare(len(a.text), len(b.text)) })
		file, at := longest.file, longest.at
		isMissing := working != nil && !exists(filepath.Join(w.Top, file))
		_, compared := working[file]
		if size, held := working.measure(lines); 4*held < size && (compared || isMissing || working == nil) {
			all = append(all, lostEdit{digest.Discard{Path: file, After: kept[file], At: at}, w, longest, isMissing})
		} else {
			kept[file] = at
		}
	}
	return all
}

// standingEdits returns, for each edit in turn, the lines that wait and can be looked for in its file.
func (w *work) standingEdits() (edits [][]line) {
	var last line
	for _, l := range w.lines {
		if l.byShell || l.until != digest.Forever || filepath.Ext(l.file) == ".ipynb" { // A notebook holds its lines escaped.
			continue
		}
		if l.file != last.file || l.at != last.at {
			edits = append(edits, nil)
		}
		edits[len(edits)-1], last = append(edits[len(edits)-1], l), l
	}
	return edits
}

// markDiscarded keeps the lines of discarded edits from counting against the rest of the work.
func (w *work) markDiscarded(all []digest.Discard) {
	for i, l := range w.lines {
		w.lines[i].discarded = slices.ContainsFunc(all, func(d digest.Discard) bool { return d.Path == l.file && d.At == l.at })
	}
}

// discarded returns those of a checkout's lost edits that can be nowhere else. A commit or a stash that came after one
// may hold it in another form if it changes that file, or any file where that one is missing. So one that was found
// discarded before such a commit stays so.
func (g git) discarded(lost []lostEdit) (all []lostEdit, _ error) {
	var files []string
	since := int64(digest.Forever)
	for _, e := range lost {
		if !e.longest.discarded {
			files, since = append(files, e.Path), min(since, e.At)
		}
	}
	if len(files) == 0 {
		return lost, nil
	}
	changed, err := g.lastChanges(files, since)
	for _, e := range lost {
		isDiscarded := e.longest.discarded
		mayBeElsewhere := changed[e.Path] >= e.At || e.isMissing && (e.longest.removed || changed[anyFile] >= e.At)
		if !isDiscarded && !mayBeElsewhere && err == nil {
			isDiscarded, err = g.lacks(e)
		}
		if isDiscarded {
			all = append(all, e)
		}
	}
	return all, err
}

// lacks reports whether the files do not bear an edit out. It may have put back what the head has, and a missing
// file may have been renamed.
func (g git) lacks(e lostEdit) (bool, error) {
	search, found := []string{"grep", "--untracked", "--no-recurse-submodules", "-l", "-F", "-f", "-"}, false
	if !e.isMissing {
		search = withPaths([]string{e.Path}, search...)
	}
	err := g.each([]string{e.longest.text}, '\n', func(string) { found = true }, search...)
	return found == e.longest.removed, err
}

const anyFile = ""

// lastChanges returns when a commit or a stash last changed each of some files, and anyFile, looking back to an instant.
// Any file may have changed before the latest 2,000 commits, which are all that is read.
func (g git) lastChanges(files []string, since int64) (map[string]int64, error) {
	var stashes []string
	if err := g.each(nil, '\n', func(hash string) { stashes = append(stashes, hash) }, "stash", "list", "--format=%H"); err != nil {
		return nil, err
	}
	const most = 2000
	changed, count := map[string]int64{}, 0
	var at int64
	err := g.each(stashes, 0, func(field string) {
		if seconds, isCommit := strings.CutPrefix(field, "/"); isCommit { // No file's name starts so.
			at, _ = strconv.ParseInt(seconds+"999", 10, 64) // git cuts the time to the second.
			field, count = anyFile, count+1
		}
		field = strings.TrimPrefix(field, "\n")
		changed[field] = max(changed[field], at)
	}, withPaths(files, "log", "--stdin", "--all", "--max-age="+strconv.FormatInt(since/1000, 10), "--format=/%ct", "-z", "--name-only",
		"--no-renames", "--no-follow", "--root", "-m", "--full-history", "--sparse", "--max-count="+strconv.Itoa(most))...)
	if count >= most {
		for _, file := range files {
			changed[file] = max(changed[file], at)
		}
	}
	return changed, err
}
