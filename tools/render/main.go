// Command render draws notes side by side as a PNG, in a style close to Obsidian's reading view.
// It needs Chromium. With no arguments, from the repository's root, it remakes the README's picture:
//
//	go run ./tools/render
//	go run ./tools/render -o phone.png -width 390 dark:projects/shop-api.md
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"vaultsync/internal/config"
	"vaultsync/internal/demo"
)

type options struct {
	output, vault, browser string
	width, height          int
	scale                  float64
	panes                  []string // each a theme, a colon, and a note's path or glob within the folder
}

func main() {
	var o options
	flag.StringVar(&o.output, "o", "docs/images/vault.png", "the `file` to write")
	flag.StringVar(&o.vault, "vault", "", "the vault's `folder`, in place of a new demo")
	flag.StringVar(&o.browser, "browser", "chromium", "the `program` that draws")
	flag.IntVar(&o.width, "width", 670, "of each note, in `pixels`")
	flag.IntVar(&o.height, "height", 1250, "in `pixels`")
	flag.Float64Var(&o.scale, "scale", 1, "device pixels to a pixel")
	flag.Parse()
	o.panes = flag.Args()
	if len(o.panes) == 0 {
		o.panes = []string{"light:Dashboard.md", "dark:2026-12-17-claude-session.md"}
	}
	if err := render(o); err != nil {
		fmt.Fprintln(os.Stderr, "render:", err)
		os.Exit(1)
	}
}

func render(o options) error {
	scratch, err := os.MkdirTemp("", "render")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if o.vault == "" {
		o.vault = filepath.Join(scratch, "vault")
		system := config.ThisSystem()
		system.Now = func() time.Time { return time.Date(2026, 12, 17, 17, 0, 0, 0, time.UTC) }
		if _, err := demo.Create(context.Background(), demo.Options{Folder: o.vault, TZ: "UTC"}, system); err != nil {
			return err
		}
	}
	html, err := page(o)
	if err != nil {
		return err
	}
	file := filepath.Join(scratch, "page.html")
	if err := os.WriteFile(file, html, 0o600); err != nil {
		return err
	}
	return screenshot(o, file, filepath.Join(scratch, "profile"))
}

func screenshot(o options, page, profile string) error {
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--hide-scrollbars", "--disable-lcd-text", "--user-data-dir=" + profile,
		fmt.Sprintf("--window-size=%d,%d", o.width*len(o.panes), o.height), fmt.Sprintf("--force-device-scale-factor=%g", o.scale),
		"--screenshot=" + o.output}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it.
	}
	if output, err := exec.Command(o.browser, append(args, page)...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w; install Chromium or name it with -browser\n%s", o.browser, err, output)
	}
	return nil
}
