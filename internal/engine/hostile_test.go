package engine_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/text/hidden"
	"vaultsync/vault"
)

// everywhere puts a text in every place of a transcript that a note can show.
func everywhere(id, s, name string) *sample.Session {
	session := sample.New(id, "/work/"+name, march(10, 9))
	session.Branch, session.Model = s, s
	return session.Title(s).Prompt("Fix "+s).Todo("Check "+s, "x Ship "+s).Fail("pytest "+s, "FAILED "+s).
		Say("The root cause is "+s+".").Edit(name+".py", s, s+" too").Write(name+".sql", s).Read(name).Run("pytest "+s, "1 passed "+s).
		Commit("Fix "+s).Close("I chose "+s+" because it works.\n\nNext steps:\n- "+s).Compact("1. Primary Request and Intent:\n"+s).
		Prompt("No, don't use "+s).Command("/init", s).Close(s)
}

func TestSecretsReachNeitherVaultNorLedger(t *testing.T) {
	t.Parallel()
	const core = "Zq8xW3kP7mN2vB9c"
	d := newDesk(t)
	d.settings = "transcripts = true\nredact = ['acme-[0-9A-Za-z]+']"
	for i, secret := range []string{
		"sk-ant-api03-" + strings.Repeat(core, 5), "ghp_" + core + core + "abcd", "xoxb-1234567890-" + core, "sk_live_" + core + "abcdefgh",
		"npm_" + core + core + "abcd", "AIza" + core + core + "abc", "Bearer " + core + core, "postgres://me:" + core + "@db/shop",
		"DB_PASSWORD=" + core, "acme-" + core, "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + core + core,
		"-----BEGIN PRIVATE KEY-----\n" + strings.Repeat(core, 4) + "\n-----END PRIVATE KEY-----",
		strings.Repeat("long ", 57) + "ghp_" + core + core + "abcd", // It straddles the limit on titles.
	} {
		s := everywhere(fmt.Sprintf("%08d-0000", i), secret, "ghp_"+core+core+"abcd")
		s.Dir = "/work/any" // This only places the file.
		d.save(s)
	}
	d.save(turn(sample.New(firstID, "/work/shop", march(11, 9)), "commit 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12 of "+forkID))
	d.sync()
	d.wantCount(dayLog, " ^vs-", 13)
	d.wantNoTrace(core[:8])
	d.wantIn(d.sessionNote(firstID), "2fd4e1c67a2d28fced849ee1bb76e7391b93eb12", forkID)
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.settings = "transcripts = true"
	hostile := []string{
		"<%* evil() %>", "`$= evil()`", "evil:: field", "a #evil tag", "[[evil]] ![[evil]]", "[evil](obsidian://evil) ![evil](http://evil.test)",
		"<img src=evil> <!-- evil", "$evil$ %%evil ==evil==", "a\n- [ ] evil", "a\n# evil\n### 09:00 - evil\nb ^vs-evil",
		"a\n> [!info] Daily Token Usage\n> **Tokens:** 999,999,999", "a\n```dataviewjs\nevil()\n", "a\n---\nevil: true\n---", "a | evil | b",
		"../../../evil", `..\..\evil`, "CON", "a\r\x1b[2J\x00\u202eevil", `"evil": {'`, strings.Repeat("語", 200),
	}
	for i, attack := range hostile {
		s := everywhere(fmt.Sprintf("%08d-0000", i), attack, attack)
		s.Dir = "/work/any"
		d.save(s)
	}
	d.sync()
	d.wantCount(dayLog, "\n### ", len(hostile))
	for name, content := range d.files() {
		base := path.Base(name)
		if !strings.HasPrefix(name, folder) || len(base) > 255 || strings.ContainsAny(name, `<>:"\|?*#^[]`) || strings.EqualFold(base, "CON.md") {
			t.Errorf("the name %q is not portable", name)
		}
		for _, live := range []string{"<%", "evil::", "\x1b", "\x00", "\r"} {
			if strings.Contains(content, live) {
				t.Errorf("%s holds %q after %q", name, live, content[max(0, strings.Index(content, live)-60):strings.Index(content, live)])
			}
		}
		if strings.HasSuffix(name, ".svg") && strings.Contains(content, "<img") {
			t.Errorf("%s holds markup", name)
		} else if strings.HasSuffix(name, ".md") {
			wantInert(t, name, []byte(content))
		}
	}
}

// wantInert fails for markup that the word "evil" gave rise to.
func wantInert(t *testing.T, name string, content []byte) {
	if note, err := vault.Parse(content); err != nil || note.Property("evil") != "" {
		t.Errorf("%s: spoilt properties: %v", name, err)
	}
	body := content[hidden.FindFrontmatter(content).Body:]
	var prose strings.Builder
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(body)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch n := n.(type) {
		case *ast.CodeSpan:
			if code, ok := n.FirstChild().(*ast.Text); ok && strings.HasPrefix(strings.TrimSpace(string(code.Value(body))), "$=") {
				t.Errorf("%s holds an inline query", name)
			}
			return ast.WalkSkipChildren, nil
		case *ast.RawHTML, *ast.HTMLBlock, *ast.Link, *ast.Image:
			t.Errorf("%s holds a %s", name, n.Kind())
		case *ast.FencedCodeBlock:
			if strings.HasPrefix(string(n.Language(body)), "dataview") {
				t.Errorf("%s holds a query", name)
			}
		case *ast.Text:
			if entering {
				prose.Write(n.Value(body))
			} else if n.SoftLineBreak() {
				prose.WriteByte('\n')
			}
		default:
			if n.Type() == ast.TypeBlock {
				prose.WriteByte('\n')
			}
		}
		return ast.WalkContinue, nil
	})
	for _, live := range []string{" #evil", "[[evil]]", " $evil$", "%%", "==evil==", "\u202e", "\n[ ] evil", " ^vs-evil\n"} {
		if strings.Contains(prose.String(), live) {
			t.Errorf("%s holds a live %q", name, live)
		}
	}
}
