package vault

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// A Record remembers what was written to one note. It holds hashes and keys, never text. The zero Record
// remembers nothing.
//
// Store the record that [Merge] returns before writing the note, and its [Record.Confirmed] form
// after. Whenever a crash comes, the next Merge can then tell a deleted part from an unwritten one.
type Record struct {
	number      uint64 // of the latest version, which we wrote or found
	unconfirmed bool
	versions    []version
	parts       map[uint64]written
}

type version struct {
	number, sum uint64
	pure        bool // it was the draft, and nothing of the person's bore on it
}

type written struct {
	since   uint64     // the version that put the part there; 0 once we took it out again
	deleted bool       // the person was seen to have deleted it
	texts   []wording  // every one that we gave it, the latest last
	line    lineRecord // zero unless it is a keyed line
}

// A wording is the sum of a text, and the first version that had it.
type wording struct{ sum, version uint64 }

func (w written) find(sum uint64) int {
	return slices.IndexFunc(w.texts, func(t wording) bool { return t.sum == sum })
}

// isDeletedLine reports whether the person took out a keyed line. That holds even while no draft has the line.
func (w written) isDeletedLine() bool { return w.line.key != "" && w.since > 0 && w.line.position == 0 }

const (
	recordFormat = 3
	maxVersions  = 256
	maxProofs    = 8
	maxSums      = 64
)

// Confirmed returns the record to store once the note has been written.
func (r Record) Confirmed() Record {
	r.unconfirmed = false
	return r
}

// Edited reports whether we wrote a line with that label in that entry, and text is not it. Words
// after ours are no edit of it.
func (r Record) Edited(entryID, label, text string) bool {
	key := labelledKey(entryKey(entryID), label)
	isOurs := func(share string) bool { return r.wrote(key, sumOf([]byte(share), false)) }
	return r.hasText(key) && findTyped(text, isOurs, nil).place != after
}

// IsTitle reports whether text is the title that we last gave the note.
func (r Record) IsTitle(text string) bool {
	texts := r.parts[titleKey].texts
	return len(texts) > 0 && texts[len(texts)-1].sum == partSum(heading, []byte(text))
}

// Recognizes reports whether a note holds several parts as we wrote them. One that does not is
// another note, even at the path of ours.
func (r Record) Recognizes(note *Note) bool {
	const several = 3 // A title and a heading may be the same by chance.
	ours := r.sums()
	return len(slices.DeleteFunc(slices.Clone(note.parts), func(p part) bool { return !ours[p.sum] })) >= several
}

// hasEditedLine reports whether the person deleted or reworded a keyed line.
func (r Record) hasEditedLine() bool {
	for _, w := range r.parts {
		if w.isDeletedLine() || w.since > 0 && w.line.reworded != 0 {
			return true
		}
	}
	return false
}

// sums returns those of all the texts that were written to the note.
func (r Record) sums() map[uint64]bool {
	sums := map[uint64]bool{}
	for key, w := range r.parts {
		for _, text := range w.texts {
			sums[text.sum] = sums[text.sum] || key != underKey && key != addedKey
		}
	}
	return sums
}

func (r Record) wrote(key, sum uint64) bool { return r.parts[key].find(sum) >= 0 }

func (r Record) hasText(key uint64) bool { return len(r.parts[key].texts) > 0 }

// placed reports whether the note should hold the part, unless the person deleted it.
func (r Record) placed(key uint64) bool { return r.parts[key].since > 0 }

// clone returns a copy for the next write, which has proofs of its own.
func (r Record) clone() Record {
	r.parts = maps.Clone(r.parts)
	if r.parts == nil {
		r.parts = map[uint64]written{}
	}
	delete(r.parts, proofKey)
	return r
}

// put notes that version since holds the part with that text.
func (r *Record) put(key, sum, since uint64) {
	r.addText(key, sum, since)
	r.place(key, since)
}

// place notes that version since holds the part, whatever it says.
func (r *Record) place(key, since uint64) {
	w := r.parts[key]
	w.since, w.deleted = cmp.Or(w.since, since), false
	r.parts[key] = w
}

// addText makes a text the part's latest. The person's own rewording stays theirs, also where a draft puts it back.
func (r *Record) addText(key, sum, version uint64) {
	w := r.parts[key]
	switch at := w.find(sum); {
	case at < 0 && sum == w.line.reworded && sum != 0:
	case at < 0:
		w.texts = append(slices.Clone(w.texts[max(0, len(w.texts)-maxSums+1):]), wording{sum, version})
	case at < len(w.texts)-1:
		w.texts = slices.Concat(w.texts[:at], w.texts[at+1:], w.texts[at:at+1])
	}
	r.parts[key] = w
}

// markDeleted keeps a part deleted even in a copy of the note that never held it.
func (r *Record) markDeleted(key uint64) {
	w := r.parts[key]
	w.deleted = true
	r.parts[key] = w
}

// firstSight reports whether something of the person's is met for the first time.
func (r *Record) firstSight(key uint64) bool {
	key = combine(key, seenKey)
	_, seen := r.parts[key]
	r.parts[key] = written{}
	return !seen
}

// addProof notes a text that replaces another in the coming write. If that write is never
// confirmed, finding the text shows that it landed.
func (r *Record) addProof(key, sum uint64) {
	if proofs := r.parts[proofKey].texts; len(proofs) < maxProofs {
		r.parts[proofKey] = written{texts: append(proofs, wording{sum: combine(key, sum)})}
	}
}

func (r *Record) editLine(key uint64, edit func(*lineRecord)) {
	w := r.parts[key]
	edit(&w.line)
	r.parts[key] = w
}

func (r *Record) withdraw(key uint64) {
	if w, ok := r.parts[key]; ok {
		r.parts[key] = written{texts: w.texts, line: w.line}
	}
}

// rollBack forgets having placed anything after that version.
func (r *Record) rollBack(number uint64) {
	for key, w := range r.parts {
		if w.since > number && !w.deleted {
			r.withdraw(key)
		}
	}
}

func (r Record) versionOf(note []byte) (version, bool) {
	sum := xxhash.Sum64(note)
	for _, v := range slices.Backward(r.versions) {
		if v.sum == sum {
			return v, true
		}
	}
	return version{}, false
}

func (r Record) next() uint64 { return r.number + 1 }

// addVersion starts the next version, whose number the parts put since the last one carry.
func (r *Record) addVersion(note []byte, pure bool) {
	r.number = r.next()
	kept := r.versions[max(0, len(r.versions)-maxVersions+1):]
	r.versions = append(slices.Clone(kept), version{r.number, xxhash.Sum64(note), pure})
}
