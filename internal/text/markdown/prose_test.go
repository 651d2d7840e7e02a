package markdown

import (
	"slices"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestProseKeepsItsShapeAndDoesNothing(t *testing.T) {
	for source, want := range map[string]string{
		"## Done\nIt **works** in `a.go`.\n* One\n  * Two\n1. Three\nEnd.": "**Done**\n\nIt **works** in `a.go`.\n- One\n    - Two\n1. Three\n\nEnd.",
		"Run:\n  ```dataviewjs\n  x = 1\n  ```\n---\nThen.":                "Run:\n\n```text\nx = 1\n```\n\nThen.",
		"| a | b |\n|---|:-:|\n| 1 | [[x]] | 3 |\nAfter":                   "| a | b |\n| --- | --- |\n| 1 | \\[\\[x]] 3 |\n\nAfter",
		"- [ ] Ship #tag <b>\n> [!danger] ![i](a.png) **odd":               "- \\[ ] Ship \\#tag \\<b>\n\n\\[!danger] !\\[i](a.png) \\*\\*odd",
		"See [the PR](https://example.com/1).":                             "See the PR ( https://example.com/1 ).",
	} {
		if got := Prose(source); got != want {
			t.Errorf("%q:\ngot  %q\nwant %q", source, got, want)
		}
	}
}

func FuzzProseHasNoLinkTaskOrHTML(f *testing.F) {
	f.Add("- [ ] [[a]] <b>\n\n```js\n[[b]]\n```\n| **[x](y)** |\n# ![[c]]")
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.TaskList)).Parser()
	f.Fuzz(func(t *testing.T, source string) {
		out := Prose(source)
		_ = ast.Walk(parser.Parse(text.NewReader([]byte(out))), func(n ast.Node, _ bool) (ast.WalkStatus, error) {
			if slices.Contains([]string{"Link", "Image", "RawHTML", "HTMLBlock", "Heading", "TaskCheckBox", "Blockquote"}, n.Kind().String()) {
				t.Fatalf("%q gives %q, with a %s", source, out, n.Kind())
			}
			return ast.WalkContinue, nil
		})
	})
}
