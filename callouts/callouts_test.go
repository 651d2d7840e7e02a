package callouts_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/text"

	"vaultsync/callouts"
)

var markdown = goldmark.New(goldmark.WithExtensions(callouts.Extension{}))

// markers maps a first line to its type, metadata, fold and title, or to "" for a plain quote.
var markers = map[string]string{
	"> [!note]":                  "note,,,",
	">[!NOTE] Title ":            "note,,,Title",
	"   > [!my-type|a|b]+ A [b]": "my-type,a|b,+,A [b]",
	"> [!faq]-":                  "faq,,-,",
	"> [!tip]-\tTabbed\r":        "tip,,-,Tabbed",
	"> [!note]Title":             "",
	"> [!note]-|x":               "",
	"> [!]":                      "",
	"> [!|x]":                    "",
	">  [!note]":                 "",
	"> text\n> [!note]":          "",
	`> \[!note]`:                 "",
	"> [!note":                   "",
	"    > [!note]":              "",
}

func TestGrammar(t *testing.T) {
	for source, want := range markers {
		for _, end := range []string{"", "\n> body\n"} {
			got := ""
			if c, ok := markdown.Parser().Parse(text.NewReader([]byte(source + end))).FirstChild().(*callouts.Callout); ok {
				got = fmt.Sprintf("%s,%s,%s,%s", c.Name, c.Metadata, c.Fold, c.Title)
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", source+end, got, want)
			}
		}
	}
}

func TestWhereACalloutEnds(t *testing.T) {
	for below, want := range map[string]string{
		"> a\n\n> b\n":            "a\n",
		"> a\n> [!tip] b\n":       "a\n[!tip] b\n",
		"> > [!tip]\n> > b\n":     "> [!tip]\n> b\n",
		">\nlazy\n":               "\nlazy\n",
		"> # h\nlazy\n":           "# h\nlazy\n",
		"> ```\nlazy\n":           "```\nlazy\n",
		"> a\n%% end %%\n":        "a\n%% end %%\n",
		"> a\n#tag\n":             "a\n#tag\n",
		"> a\n<!-- end -->\n":     "a\n",
		"> a\n- item\n":           "a\n",
		"> a\n1. item\n":          "a\n",
		"> a\n## h\n":             "a\n",
		"> a\n---\n":              "a\n",
		"> a\r\n>\r\n> b\r\n\r\n": "a\n\nb\n",
	} {
		note := []byte("> [!note] T\n" + below)
		if got := callouts.Find(note, "note", "t").Body(note); got != want {
			t.Errorf("%q: got %q, want %q", below, got, want)
		}
	}
}

func TestFindSkipsLookAlikes(t *testing.T) {
	const fake = "> [!note] T\n> fake\n"
	for _, above := range []string{
		"```\n" + fake + "```\n", "%%\n" + fake + "%%\n", "$$\n" + fake + "$$\n", "<!--\n" + fake + "-->\n", "---\n" + fake + "---\n",
		"> > [!note] T\n", "- > [!note] T\n", "> [!tip] T\n", "%% one line %%\n", "a %% opens\n%%\n", "%% a %% and %% b\n" + fake + "%%\n",
	} {
		note := []byte("\ufeff" + above + "\n> [!note] T\n> real\n")
		if c := callouts.Find(note, "note", "T"); c == nil || c.Body(note) != "real\n" {
			t.Errorf("below %q the callout was not found", above)
		}
	}
	if callouts.Find([]byte(fake+strings.Repeat(">", 1<<20)), "note", "T") != nil {
		t.Error("a note beyond the limits was parsed")
	}
}

func TestMarkdownKeepsTheMarkerOnOneLine(t *testing.T) {
	c := callouts.Callout{Name: "a]\n# b", Metadata: "c]\nd", Fold: callouts.Folded, Title: "e\n\nf"}
	if got, want := c.Markdown("x\n\ny"), "> [!a # b|c d]- e f\n> x\n>\n> y\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHTML(t *testing.T) {
	box := func(name, metadata, title, content string) string {
		return `<div class="callout" data-callout="` + name + `" data-callout-metadata="` + metadata + `">` + "\n" +
			`<div class="callout-title">` + title + "</div>\n" + `<div class="callout-content">` + "\n" + content + "</div>\n</div>\n"
	}
	for source, want := range map[string]string{
		"> [!über]":                       box("über", "", "Über", ""),
		"> [!a|\"><b>] 1. `x` <script> #": box("a", "&#34;&gt;&lt;b&gt;", "1. <code>x</code> <!-- raw HTML omitted --> #", ""),
		"> [!a]\n> > [!b]\n> > x":         box("a", "", "A", box("b", "", "B", "<p>x</p>\n")),
		"> [!a]\n> x\n> [!b]":             box("a", "", "A", "<p>x\n[!b]</p>\n"),
		"> [!a]x":                         "<blockquote>\n<p>[!a]x</p>\n</blockquote>\n",
	} {
		var out bytes.Buffer
		if err := markdown.Convert([]byte(source), &out); err != nil || out.String() != want {
			t.Errorf("%q: got %v\n%s", source, err, &out)
		}
	}
}

func FuzzCallouts(f *testing.F) {
	for marker := range markers {
		f.Add("---\na: 1\n---\n%%\nx\n%%\n"+marker+"\n> - a\n>\t> [!b]\nlazy\n\n$$\n", "new\r\n\n```")
	}
	f.Fuzz(func(t *testing.T, source, body string) {
		note := []byte(source)
		var out bytes.Buffer
		if err := markdown.Convert(note, &out); err != nil || strings.Count(out.String(), "<div") != strings.Count(out.String(), "</div>") {
			t.Fatalf("got %v\n%s", err, &out)
		}
		c := callouts.Find(note, "note", "")
		if c == nil || len(body) > 150 {
			return
		}
		edited := []byte(c.Markdown(body))
		again := callouts.Find(edited, "note", "")
		want := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
		if again == nil || strings.TrimSuffix(again.Body(edited), "\n") != strings.TrimSuffix(want, "\n") {
			t.Fatalf("the body is not found again in %q", edited)
		}
	})
}
