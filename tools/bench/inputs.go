package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/sources/sessionlog"
	"vaultsync/sources/transcript"
)

func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return appendTo(to, source)
}

func appendTo(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Sync(), file.Close())
}

// addTurn appends a prompt, an edit, a commit and an answer to a transcript.
func addTurn(path string) error {
	reader, err := transcript.Open(transcript.UnitAt(path), sessionlog.Cursor{})
	if err != nil {
		return err
	}
	defer reader.Close()
	var last sessionlog.Record
	for reader.Next() {
		if record := reader.Record(); record.Dir != "" {
			last = *record
		}
	}
	turn := sample.New(last.Session, last.Dir, last.At.Add(time.Minute)).Prompt("Add a changelog entry.").
		Edit("CHANGELOG.md", "# Changes", "# Changes\n- Faster").Commit("Note the speed-up").Close("Added the entry.")
	return appendTo(path, bytes.NewReader(turn.Bytes()))
}

func addNotes(vault string, count int) error {
	for i := range count {
		folder := filepath.Join(vault, "other", fmt.Sprint(i/500))
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint(i, ".md")), []byte("---\ntags: [other]\n---\nA note.\n"), 0o600); err != nil {
			return err
		}
	}
	return nil
}
