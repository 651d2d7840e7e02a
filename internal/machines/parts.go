package machines

import (
	"bytes"
	"strconv"
	"strings"
	"time"
)

// partSize keeps a file well below the 5 MB that Obsidian Sync carries.
const partSize = 4_000_000

// FileName returns the name of a part of a month's record, counting from 1. A space before the
// number would make it look like one of iCloud's conflict copies.
func FileName(month string, part int) string {
	if part == 1 {
		return month + ".md"
	}
	return month + "-part" + strconv.Itoa(part) + ".md"
}

// IsRecord reports whether FileName gives that name, which it does for no conflict copy.
func IsRecord(name string) bool {
	month, number, numbered := strings.Cut(strings.TrimSuffix(name, ".md"), "-part")
	part := 1
	if numbered {
		part, _ = strconv.Atoi(number)
	}
	_, err := time.Parse("2006-01", month)
	return err == nil && part > 0 && name == FileName(month, part)
}

// Split says how many of a month's lines go into each of its parts, given their sizes in order.
func Split(sizes []int) (counts []int) {
	room := 0
	for _, size := range sizes {
		if size > room {
			counts, room = append(counts, 0), partSize
		}
		counts[len(counts)-1]++
		room -= size
	}
	return counts
}

// Size is a generous estimate, which saves encoding each line twice.
func (l Line) Size() int {
	const names, slot, span, escapedPair = 1000, 300, 32, 10
	size := names + len(l.Story) + escapedPair*bytes.Count(l.Story, []byte("::"))
	if l.Tally != nil {
		size += slot*len(l.Tally.Slots) + span*(len(l.Tally.Spans)+len(l.Tally.Withheld))
	}
	for _, day := range l.Cache {
		size += slot * len(day.Models)
	}
	return size
}
