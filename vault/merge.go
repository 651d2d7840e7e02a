package vault

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// A Draft is a note as it would be if nobody else wrote in it.
type Draft struct {
	// Text is Markdown with "\n" line ends. Its headings and callout titles should be unique.
	Text string
	// Under, if set, is a heading such as "## Work" in a note that is the person's. Text is then what
	// goes under it, and no other byte changes. A missing heading is added at the end.
	Under string
	// Computed names the properties, and the labels of callout lines, that are figures. They are
	// updated whoever wrote them, restored, and removed when Text lacks them. So are Text's tables,
	// and a column of such a name goes if Text's table lacks it.
	// What the person typed into one is kept: in place, or else just below it or in a YAML comment.
	// A name with a capital letter is a label only, unless a draft has had such a property.
	Computed []string
	// Kept names properties and labels of callout lines to leave as they are this time.
	Kept []string
	// Label, if set, returns the label of a line that has no bold one, or "". It need not know a line
	// of ours that Text no longer has.
	Label func(line string) string
	// Keys gives lines a key, in the order of Text. What the person does to such a line holds for its key,
	// whatever becomes of its words.
	Keys []KeyedLine
	// Earlier, if set, returns Markdown that earlier drafts may have held. It is called only for a
	// note that the record does not account for, and what the note shares with it is then ours.
	// An entry in it speaks for that entry alone, and a line also for a table's cell.
	Earlier func() []string
	// Force restores parts that the person changed or deleted. What they added still stays, also
	// at the end of a line of ours, and so does a changed list property or quotation, since it may
	// hold an addition.
	Force bool
	// Purge removes a heading that is no longer wanted even if the person's text is under it.
	Purge bool
}

// Merged is the outcome of a merge.
type Merged struct {
	Text   []byte // the note's bytes, the same as before if nothing is to be written
	Record Record
	Left   []string // the person's lines in sections that are no longer wanted
	// InPlace and Moved hold what the person has newly typed into figures and tables: what stays
	// where it was typed, and what had to make way.
	InPlace, Moved []string
}

// Merge works a draft into a note, which is empty if there is none yet.
//
// A part that is as we wrote it, or only restyled, is updated or removed. One that the person
// changed, deleted or added stays so. With no record of writing it, a part is theirs unless it
// equals the draft's or an earlier draft's. A part that is absent was deleted only if the note
// descends from a version that held it, which its figures tell.
//
//	we wrote     the note has    the draft has    the result
//	- A          - A             - A, pushed      - A, pushed
//	- B          - B, my way     - B, pushed      - B, my way
//	- C                          - C, pushed
//	             - Mine          - D              - D
//	                                              - Mine
//
// The error says why the note cannot be edited with certainty.
func Merge(note []byte, draft Draft, record Record) (Merged, error) {
	if draft.Under != "" {
		return mergeUnder(note, draft, record)
	}
	return merge(note, draft, record)
}

func merge(note []byte, draft Draft, record Record) (Merged, error) {
	m, err := newMerger(draft, record)
	if err != nil {
		return Merged{}, err
	}
	earlier, rolledBack := record.versionOf(note)
	if len(note) == 0 || string(note) == draft.Text || rolledBack && earlier.pure && len(draft.Kept) == 0 {
		return m.replaceWhole(note, earlier), nil
	}
	if err := m.read(note, record); err != nil {
		return Merged{}, err
	}
	return m.edit()
}

func newMerger(draft Draft, record Record) (*merger, error) {
	want, err := Parse([]byte(draft.Text))
	if err != nil {
		return nil, fmt.Errorf("draft: %w", err)
	}
	m := &merger{draft: draft, want: want, record: record.clone()}
	m.hasFigureProperties = slices.ContainsFunc(want.properties, m.isComputedProperty)
	m.wantSections = want.sections(m.startsWantedSection, nil)
	m.keyDraft()
	return m, nil
}

// read parses the note, gives its parts their keys, and takes the record back to the version that the
// note descends from.
func (m *merger) read(note []byte, last Record) (err error) {
	if m.disk, err = Parse(note); err != nil {
		return err
	}
	m.indexWanted()
	m.indexTexts()
	m.diskSections = m.keyNote(m.disk, m.reachOfOurParts)
	switch earlier, rolledBack := last.versionOf(note); {
	case rolledBack:
		m.record.rollBack(earlier.number)
	case last.unconfirmed && !m.lastWriteLanded(last):
		m.record.rollBack(min(last.number-1, m.ancestor()))
	default:
		m.record.rollBack(m.ancestor())
	}
	m.record.number++ // The note as it was found is a version too.
	m.found = m.record.number
	m.adopt()
	m.findReworded()
	return nil
}

type merger struct {
	draft                      Draft
	want, disk                 *Note
	wantSections, diskSections []section
	record                     Record
	wanted                     map[uint64]int // index of the draft's part with that key
	found                      uint64         // the number of the version that the note is
	// unrecorded says that the note comes from writes that the record knows nothing of, so a figure
	// that is not in the record need not be the person's.
	unrecorded          bool
	upToDate            bool // it has the figures that we wrote last
	earlier             earlierDrafts
	links               map[string]string // filled by draftLinks
	inPlace, moved      []string
	hasFigureProperties bool // the note should have computed properties

	lines     map[uint64]lineRecord // the draft's keyed lines
	drafted   map[uint64]uint64     // their keys, by scope and text
	keyOfText map[uint64]uint64     // likewise, with the texts in the record
}

// startsWantedSection holds for every heading of the draft but its title.
func (m *merger) startsWantedSection(key uint64) bool {
	title := m.want.parts[0]
	return title.level != 1 || title.sum != key
}

func (m *merger) indexWanted() {
	m.wanted = make(map[uint64]int, len(m.want.parts))
	for i, p := range m.want.parts {
		m.wanted[p.key] = i
	}
}

// replaceWhole is the merge of a note that holds nothing of the person's.
func (m *merger) replaceWhole(note []byte, earlier version) Merged {
	m.record.rollBack(earlier.number)
	next := m.record.next()
	old, isAsDrafted := len(m.record.parts), string(note) == m.draft.Text
	current := make(map[uint64]bool, old)
	if old == 0 {
		m.record.parts = make(map[uint64]written, len(m.want.properties)+len(m.want.parts))
	}
	put := func(key, sum uint64) {
		if old > 0 {
			current[key] = true
			if m.record.placed(key) && !m.record.wrote(key, sum) {
				m.record.addProof(key, sum)
			}
		}
		m.record.put(key, sum, next)
	}
	for _, p := range m.want.properties {
		put(p.key, p.sum)
	}
	for i := range m.want.parts {
		put(m.want.parts[i].key, m.want.parts[i].sum)
	}
	for key, w := range m.record.parts {
		if old > 0 && !current[key] && (!isAsDrafted || !w.isDeletedLine()) {
			m.record.withdraw(key)
		}
	}
	m.recordLines(func(int) bool { return true })
	return m.finish(note, m.want.source, nil)
}

func (m *merger) finish(before, after []byte, left []string) Merged {
	m.recordCellsAndLinks()
	delete(m.record.parts, formerColumnsKey)
	changed := !bytes.Equal(before, after)
	pure := string(after) == m.draft.Text && !m.record.hasEditedLine()
	if latest, ok := m.record.versionOf(after); changed || pure && (!ok || latest.number != m.record.number) {
		m.record.addVersion(after, pure)
	}
	m.record.unconfirmed = changed
	return Merged{after, m.record, left, m.inPlace, m.moved}
}

// keyNote gives a note's parts their keys, in the light of the draft and the record.
func (m *merger) keyNote(n *Note, reaches reach) []section {
	sections := m.findSections(n, reaches)
	n.assignKeys(sections, m.draft.Label, func(scope uint64, p *part) uint64 { return m.keyByText(n, scope, p) }, m.isOurs)
	m.findReshapedTables(n, sections)
	return sections
}

func (m *merger) isOurs(key, sum uint64) bool {
	i, wanted := m.wanted[key]
	return wanted && m.want.parts[i].sum == sum || m.record.wrote(key, sum)
}

// lastWriteLanded decides for a write that was never confirmed, in a note edited since.
func (m *merger) lastWriteLanded(last Record) bool {
	isNew := func(key, sum uint64) bool {
		return last.parts[key].since == last.number && last.wrote(key, sum) || last.wrote(proofKey, combine(key, sum))
	}
	return slices.ContainsFunc(m.disk.parts, func(p part) bool { return isNew(p.key, p.sum) }) ||
		slices.ContainsFunc(m.disk.properties, func(p property) bool { return isNew(p.key, p.sum) })
}

func (m *merger) edit() (Merged, error) {
	if err := m.checkUnclosed(); err != nil {
		return Merged{}, err
	}
	front, err := m.mergeProperties()
	if err != nil {
		return Merged{}, err
	}
	if m.draft.Label != nil {
		m.findUnlabelled()
	}
	plan := m.planBody()
	out := plan.splice(front)
	if len(out) == 0 && m.draft.Text != "" { // An empty note is a new one, now as on the next merge.
		return m.replaceWhole(m.disk.source, version{}), nil
	}
	m.recordLines(func(w int) bool { return plan.onDisk[w] >= 0 || plan.runOf[w] != nil })
	if !bytes.Equal(out, m.disk.source) {
		m.indexTexts()
		if err := m.verify(out, len(front), plan); err != nil {
			return Merged{}, err
		}
	}
	return m.finish(m.disk.source, out, plan.left()), nil
}

func named(names []string, name string) bool {
	return name != "" && slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
