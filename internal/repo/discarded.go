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
	standing := slices.DeleteFunc(slices.Clone(w.lines), func(l line) bool {
		return l.byShell || l.until != digest.Forever || filepath.Ext(l.file) == ".ipynb" // A notebook holds its lines escaped.
	})
	kept := map[string]int64{} // the latest edit that each file still has
	for len(standing) > 0 {
		first, count := standing[0], 0
		var size, held int
		for ; count < len(standing) && standing[count].file == first.file && standing[count].at == first.at; count++ {
			if size += len(standing[count].text); working[first.file].has(standing[count]) {
				held += len(standing[count].text)
			}
		}
		e := lostEdit{Discard: digest.Discard{Path: first.file, After: kept[first.file], At: first.at}, work: w,
			longest: slices.MaxFunc(standing[:count], func(a, b line) int { return cmp.Compare(len(a.text), len(b.text)) })}
		e.isMissing = working != nil && !exists(filepath.Join(w.Top, e.Path))
		if _, compared := working[e.Path]; 4*held < size && (compared || e.isMissing || working == nil) {
			all = append(all, e)
		} else {
			kept[e.Path] = e.At
		}
		standing = standing[count:]
	}
	return all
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
	for _, file := range files {
		if count >= most {
			changed[file] = max(changed[file], at)
		}
	}
	return changed, err
}
