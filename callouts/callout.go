// Package callouts reads and writes Obsidian's callouts:
//
//	> [!tip|metadata]- Title
//	> Body
//
// [Extension] teaches goldmark the grammar and renders it as Obsidian's HTML. [Find] locates a
// callout in a note, [Callout.Body] reads it, and [Callout.Markdown] writes a new one.
package callouts

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

// Kind is the goldmark kind of a [Callout].
var Kind = ast.NewNodeKind("Callout")

// Fold says whether a callout can be folded, and how it starts.
type Fold string

// The marks that may follow a callout's type.
const (
	Fixed  Fold = ""
	Open   Fold = "+"
	Folded Fold = "-"
)

// A Callout is a goldmark block whose children are its body.
type Callout struct {
	ast.BaseBlock
	Name     string // its type in lower case, such as "tip"
	Metadata string
	Fold     Fold
	Title    string // Markdown source

	body, end int // offsets of the line after the marker, and of the end of the last line
}

// Kind implements ast.Node.
func (*Callout) Kind() ast.NodeKind { return Kind }

// Dump implements ast.Node.
func (c *Callout) Dump(source []byte, level int) {
	ast.DumpHelper(c, source, level, map[string]string{"Name": c.Name, "Title": c.Title}, nil)
}

// Markdown returns the source of a callout like c that holds body. It ends in a newline, and
// needs a blank line on each side.
func (c *Callout) Markdown(body string) string {
	marker := "> [!" + cmp.Or(oneLine(c.Name, "]|"), "note")
	if metadata := oneLine(c.Metadata, "]"); metadata != "" {
		marker += "|" + metadata
	}
	return strings.TrimSpace(marker+"]"+string(c.Fold)+" "+oneLine(c.Title, "")) + "\n" + quote(body)
}

// oneLine puts single spaces for white space and for the characters that would end a field.
func oneLine(text, enders string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(enders, r) }), " ")
}

func quote(body string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(body, "\r\n", "\n"), "\r", "\n")) {
		line = strings.TrimSuffix(line, "\n")
		if line == "" {
			out.WriteString(">\n")
		} else {
			out.WriteString("> " + line + "\n")
		}
	}
	return out.String()
}
