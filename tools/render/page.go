package main

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"go.abhg.dev/goldmark/frontmatter"

	"vaultsync/callouts"
	"vaultsync/internal/config"
)

//go:embed style.css
var style string

func page(o options) ([]byte, error) {
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM, callouts.Extension{}, &frontmatter.Extender{}),
		goldmark.WithRendererOptions(html.WithHardWraps(), html.WithUnsafe())) // Unsafe lets SVG data through.
	var out bytes.Buffer
	fmt.Fprintf(&out, `<!doctype html><meta charset="utf-8"><style>%s article { width: %dpx }</style>`, style, o.width)
	for _, pane := range o.panes {
		theme, pattern, _ := strings.Cut(pane, ":")
		note, err := readNote(o.vault, pattern)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&out, `<article class=%q>`, theme)
		if err := markdown.Convert([]byte(note), &out); err != nil {
			return nil, err
		}
		out.WriteString("</article>")
	}
	return out.Bytes(), nil
}

// readNote turns wikilinks and embeds into plain Markdown, and hides block ids as Obsidian does.
func readNote(vault, pattern string) (string, error) {
	files, err := filepath.Glob(filepath.Join(vault, config.Defaults().Folder, pattern))
	if err != nil || len(files) == 0 {
		return "", fmt.Errorf("no note matches %q; name one like light:Dashboard.md", pattern)
	}
	source, err := os.ReadFile(files[0])
	note := regexp.MustCompile(`!\[\[.+?\.svg\]\]`).ReplaceAllStringFunc(string(source), func(embed string) string {
		svg, readErr := os.ReadFile(filepath.Join(vault, strings.Trim(embed, "![]")))
		err = errors.Join(err, readErr)
		return "![](data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg) + ")"
	})
	note = regexp.MustCompile(`\[\[[^|\]]+\|(.+?)\]\]`).ReplaceAllString(note, "[$1](#)")
	return regexp.MustCompile(`(?m) \^[\w-]+$`).ReplaceAllString(note, ""), err
}
