package vault

// A Heading is one of a note's own: not a look-alike in a fence, a comment, a list or a callout.
type Heading struct {
	Level int
	Text  string
}

// Headings returns the note's headings by the offset of their first line.
func (n *Note) Headings() map[int]Heading {
	headings := map[int]Heading{}
	for i := range n.parts {
		if p := &n.parts[i]; p.kind == heading && p.parent < 0 {
			headings[p.start] = Heading{p.level, string(n.text(p))}
		}
	}
	return headings
}
