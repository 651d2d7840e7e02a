package vault

// Lines finds, in any note, the lines that were written under headings in several notes of the person's. It holds the
// indexes of their records, by the sum of each line.
type Lines map[uint64][]int

// IndexLines returns the lines of some records.
func IndexLines(records []Record) Lines {
	l := Lines{}
	for i, r := range records {
		for sum, isLine := range r.sums() {
			if isLine {
				l[sum] = append(l[sum], i)
			}
		}
	}
	return l
}

// In counts the lines in a note, by the index of their record.
func (l Lines) In(note *Note) map[int]int {
	counts := map[int]int{}
	for i := range note.parts {
		for _, record := range l[note.parts[i].sum] {
			if note.isDistinctive(&note.parts[i]) {
				counts[record]++
			}
		}
	}
	return counts
}

// IsMostOf reports whether a count from [Lines.In] is over half of the lines that the note should hold.
func (r Record) IsMostOf(count int) bool {
	const uncounted = 3 // a total and labels, which anybody may have written
	lines := 0
	for _, w := range r.parts {
		if w.since > 0 && !w.deleted {
			lines++
		}
	}
	return 2*count > max(lines-uncounted, min(lines-1, 2))
}
