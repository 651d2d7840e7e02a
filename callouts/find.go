package callouts

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"vaultsync/internal/text/hidden"
)

var noteParser = sync.OnceValue(func() parser.Parser { return hidden.NewParser(NewBlockParser()) })

// Find returns the first callout in a note with that type and title, whatever their case, or
// nil. Look-alikes in properties, fences, comments, math, lists and other quotes don't count.
// Nothing is found in a note of half a million lines (fewer if they are nested), or one
// nested more than 200 deep.
func Find(note []byte, name, title string) *Callout {
	if hidden.CheckLimits(note) != nil {
		return nil
	}
	start := hidden.BodyStart(note)
	document := noteParser().Parse(text.NewReader(note[start:]))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		if c, ok := node.(*Callout); ok && strings.EqualFold(c.Name, name) && strings.EqualFold(c.Title, title) {
			c.body, c.end = c.body+start, c.end+start
			return c
		}
	}
	return nil
}

// Body returns the body of a callout that [Find] found in note, without its ">" prefixes and
// with "\n" after each line.
func (c *Callout) Body(note []byte) string {
	var body strings.Builder
	for line := range bytes.Lines(note[c.body:c.end]) {
		if rest, ok := bytes.CutPrefix(bytes.TrimLeft(line, " "), []byte(">")); ok {
			line = bytes.TrimPrefix(rest, []byte(" "))
		}
		body.Write(bytes.TrimRight(line, "\r\n"))
		body.WriteByte('\n')
	}
	return body.String()
}
