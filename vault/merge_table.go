package vault

import (
	"maps"
	"slices"
	"strings"
)

// A tableMerge works the draft's rows into a table that is not as we wrote it.
type tableMerge struct {
	*merger
	table, drafted grid
	columns        []int           // for each of the draft's, its index in the merged table
	retired        []int           // the columns of ours that the draft no longer has
	written        map[uint64]bool // the recorded and the drafted cells
	complete       bool            // the record has all that we wrote

	lines   []string
	inPlace []string
	moved   []movedCell
}

// A movedCell is text of the person's that has no place in the table any more.
type movedCell struct{ where, words string }

// An ownRow is a row of the note, divided between us and the person.
type ownRow struct {
	row
	ours     []string    // in the draft's columns, what is not the person's
	typed    []typedText // likewise
	match    int         // the draft's row that it is, or -1
	recorded bool        // the record would have its cells, if we had written them
}

// keepInTable returns a table as wanted, which may be nil, with what the person typed into it.
func (m *merger) keepInTable(p, want *part) string {
	t := m.mergeTable(p, want)
	if len(t.inPlace) > 0 {
		m.reportInPlace(p.key, t.inPlace[0])
	}
	var below []string
	for _, cell := range t.moved {
		if !m.draft.Force || !isFigure(cell.words) {
			below = append(below, t.table.prefix+m.moveBelow(cell.where, cell.words))
		}
	}
	if want == nil && len(t.lines) == 2 {
		return strings.Join(below, "\n")
	}
	if len(below) > 0 {
		t.lines = append(t.lines, strings.TrimRight(t.table.prefix, " "))
	}
	return strings.Join(append(t.lines, below...), "\n")
}

func (m *merger) mergeTable(p, want *part) *tableMerge {
	key := m.cellsKeyOf(p)
	t := &tableMerge{merger: m, table: m.disk.grid(p), written: map[uint64]bool{}, complete: m.isRecorded(key)}
	for _, text := range m.record.parts[key].texts {
		t.written[text.sum] = true
	}
	switch {
	case want != nil:
		t.drafted = m.want.grid(want)
		maps.Copy(t.written, m.cellSums(t.drafted))
		t.retireColumns()
	case m.record.placed(p.key):
		t.drafted.header = t.table.header
	default:
		t.drafted.header.cells = m.recordedHeaders(t.table, key)
	}
	t.mergeHeader()
	rows := make([]ownRow, len(t.table.rows))
	for i, r := range t.table.rows {
		rows[i] = t.divide(r)
	}
	matched := t.matchRows(rows)
	// A row of the person's stays below the row of ours that it follows.
	below, last := map[int][]string{}, -1
	for _, r := range rows {
		switch {
		case r.match >= 0:
			last = r.match
		case t.wasOurs(r):
			t.mergeRow(r, nil)
		default:
			below[last], t.inPlace = append(below[last], t.keepRow(r)), append(t.inPlace, r.line)
		}
	}
	t.lines = append(t.lines, below[-1]...)
	for i, drafted := range t.drafted.rows {
		t.lines = append(append(t.lines, t.line(matched[i].row, t.mergeRow(matched[i], drafted.cells))), below[i]...)
	}
	return t
}

// retireColumns finds those of ours that are to go. They are merged as the draft's last ones, so that what the person
// typed there is told from ours.
func (t *tableMerge) retireColumns() {
	for i, name := range t.table.header.cells {
		isOurs := t.written[headerSum(name)] || t.record.wrote(formerColumnsKey, headerSum(name)) || slices.Contains(t.draft.Computed, name)
		if isOurs && t.drafted.column(name) < 0 {
			t.retired, t.drafted.header.cells = append(t.retired, i), append(t.drafted.header.cells, name)
		}
	}
}

// line writes a row without the retired columns.
func (t *tableMerge) line(r row, cells []string) string {
	var kept []string
	for i, cell := range cells {
		if !slices.Contains(t.retired, i) {
			kept = append(kept, cell)
		}
	}
	return t.table.with(r, kept)
}

// keepRow returns a row of the person's. What it has in a retired column moves below.
func (t *tableMerge) keepRow(r ownRow) string {
	for _, column := range t.retired {
		if cell := r.cell(column); cell != "" {
			t.moved = append(t.moved, movedCell{r.cell(0) + ", " + t.table.header.cell(column), cell})
		}
	}
	return t.line(r.row, r.cells)
}

// mergeHeader finds our columns, under the person's names too, and adds those that are missing.
func (t *tableMerge) mergeHeader() {
	header, names := slices.Clone(t.table.header.cells), t.drafted.header.cells
	rule := slices.Clone(t.table.rule.cells)
	for len(rule) < len(header) {
		rule = append(rule, "---")
	}
	for i, name := range names {
		at := t.table.column(name)
		if at < 0 && i < len(t.table.header.cells) && t.drafted.column(header[i]) < 0 &&
			(len(t.table.header.cells) == len(names) || strings.HasPrefix(header[i], name)) {
			at = i
		}
		if at < 0 {
			at, header, rule = len(header), append(header, name), append(rule, t.drafted.rule.cell(i))
		}
		t.columns = append(t.columns, at)
	}
	for _, name := range header {
		if t.drafted.column(name) < 0 {
			t.inPlace = append(t.inPlace, name)
		}
	}
	t.lines = []string{t.line(t.table.header, header), t.line(t.table.rule, rule)}
	t.table.header.cells = header
}

func (t *tableMerge) divide(r row) ownRow {
	own := ownRow{row: r, match: -1, recorded: t.complete && !t.isFromMissedWrite(r)}
	var first uint64
	for i, column := range t.columns {
		cell := r.cell(column)
		isOurs := func(text string) bool {
			return t.written[t.cellSum(t.drafted.header.cells[i], first, text)] || t.earlier.has("", t.shownSum(text)) || !own.recorded && isLinks(text)
		}
		var patterns []string
		if !own.recorded {
			patterns = []string{""}
		}
		typed := findTyped(cell, isOurs, patterns)
		ours := ""
		if typed.place == after {
			ours = strings.TrimSuffix(cell, typed.words)
		} else {
			typed.words = cell
		}
		own.ours, own.typed = append(own.ours, ours), append(own.typed, typed)
		if i == 0 {
			first = t.shownSum(ours)
		}
	}
	return own
}

// isFromMissedWrite reports whether a row reads or links as ours do, in a cell that we have no record of writing.
func (t *tableMerge) isFromMissedWrite(r row) bool {
	headers, lead := t.drafted.header.cells, r.cell(t.columns[0])
	isLikeOurs := func(cell string) bool { return isLinks(cell) && t.linksAsDraft(cell) }
	if !t.written[t.cellSum(headers[0], 0, lead)] {
		return slices.ContainsFunc(r.cells, isLikeOurs) || t.earlier.has("", t.shownSum(lead)) || isRenamedLink(lead)
	}
	for i := 1; i < len(headers); i++ {
		if cell := r.cell(t.columns[i]); isLikeOurs(cell) && !t.written[t.cellSum(headers[i], t.shownSum(lead), cell)] {
			return true
		}
	}
	return false
}

// isLinks reports whether a cell holds only links with a text of their own, as ours have.
func isLinks(cell string) bool {
	return strings.Contains(cell, `\|`) && strings.Trim(replaceLinks(cell, func(string) string { return "" }), " ·") == ""
}

// isRenamedLink reports whether a cell is a link of ours as Obsidian leaves it when its note is renamed: [[shop\|shop]]
// becomes [[Store\|Store]], which nobody would type.
func isRenamedLink(cell string) bool {
	links := linksIn(cell)
	if len(links) != 1 || !isLinks(cell) {
		return false
	}
	name, shown := splitLink(links[0])
	return name == shown
}

// matchRows returns the note's row for each of the draft's. A row is known by its first cell and
// those that are no figures: by where they link to, or else by what they say.
func (t *tableMerge) matchRows(rows []ownRow) []ownRow {
	matched := make([]ownRow, len(t.drafted.rows))
	byTarget := func(cell string) uint64 {
		if names := linkedNames(cell); names != "" {
			return sumOf([]byte(names), false)
		}
		return t.shownSum(cell)
	}
	for _, sum := range []func(string) uint64{byTarget, t.shownSum} {
		sums := make([][]uint64, len(rows))
		for i, r := range rows {
			for _, cell := range r.ours {
				sums[i] = append(sums[i], sum(cell))
			}
		}
		for w, drafted := range t.drafted.rows {
			if matched[w].cells != nil {
				continue
			}
			naming := map[int]uint64{}
			for column := range t.columns {
				if cell := drafted.cell(column); column == 0 || cell != "" && !isFigure(cell) {
					naming[column] = sum(cell)
				}
			}
			best := -1
			for i, r := range rows {
				same := r.match < 0
				for column, want := range naming {
					same = same && sums[i][column] == want
				}
				if same && (best < 0 || r.ourCells() > rows[best].ourCells()) {
					best = i
				}
			}
			if best >= 0 {
				rows[best].match = w
				matched[w] = rows[best]
			}
		}
	}
	return matched
}

func (r ownRow) ourCells() int {
	return len(slices.DeleteFunc(slices.Clone(r.ours), func(cell string) bool { return cell == "" }))
}

// wasOurs tells a row that has left the draft from one that the person added. Without a full record
// any figure passes for ours, so its other cells must tell.
func (t *tableMerge) wasOurs(r ownRow) bool {
	untouched := !slices.ContainsFunc(r.typed, func(typed typedText) bool { return typed.place != after })
	if r.recorded {
		return r.ourCells() > 1 || untouched && r.ourCells() > 0
	}
	naming := len(slices.DeleteFunc(slices.Clone(r.ours), func(cell string) bool { return cell == "" || isFigure(cell) }))
	return naming > 1 || untouched && naming > 0
}

// mergeRow returns the draft's cells among the person's. With none drafted, the row goes, and all
// that the person typed into it moves below.
func (t *tableMerge) mergeRow(r ownRow, drafted []string) []string {
	cells := make([]string, max(len(r.cells), len(t.table.header.cells)))
	copy(cells, r.cells)
	for column := range cells {
		typed, i := typedText{words: cells[column]}, slices.Index(t.columns, column)
		if i >= 0 && r.typed != nil {
			typed = r.typed[i]
		}
		if i >= 0 && i < len(drafted) {
			cells[column] = drafted[i] + typed.suffix()
		}
		switch {
		case typed.words == "":
		case drafted != nil && typed.place == after && !slices.Contains(t.retired, column):
			t.inPlace = append(t.inPlace, typed.words)
		default:
			t.moved = append(t.moved, movedCell{t.describe(r, column), typed.words})
		}
	}
	return cells
}

// describe names a cell. A purge leaves out its row, which may tell of what is to be forgotten.
func (t *tableMerge) describe(r ownRow, column int) string {
	var names []string
	for i, cell := range r.ours {
		if shown, _ := t.withoutLinks(cell); cell != "" && (i == 0 || !isFigure(cell)) && !t.draft.Purge && !slices.Contains(t.retired, t.columns[i]) {
			names = append(names, shown)
		}
	}
	return strings.Trim(strings.Join(append(names, t.table.header.cell(column)), ", "), ", ")
}
