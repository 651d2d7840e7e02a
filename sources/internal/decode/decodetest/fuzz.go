// Package decodetest holds the fuzz test that every agent's reader has.
package decodetest

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"vaultsync/sources/sessionlog"
)

// Fuzz gives the files any text, and checks that the first can be read, and read on from its cursor,
// without a negative count. The seed must hold a response's usage.
func Fuzz(f *testing.F, open func(sessionlog.Unit, sessionlog.Cursor) (sessionlog.Reader, error), seed string, files ...string) {
	f.Add(seed)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range files {
			file := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		var cursor sessionlog.Cursor
		var usage []sessionlog.Usage
		for range 2 {
			r, err := open(sessionlog.Unit{Path: filepath.Join(dir, files[0]), Session: "a"}, cursor)
			if err != nil {
				t.Fatal(err)
			}
			for r.Next() {
				usage = append(usage, r.Record().Usage...)
			}
			cursor = r.Cursor()
			if err := errors.Join(r.Err(), r.Close()); err != nil && !errors.Is(err, sessionlog.ErrFormat) {
				t.Fatal(err)
			}
		}
		for _, u := range usage {
			if min(u.Input, u.Output, u.CacheRead, u.CacheWrite5m, u.CacheWrite1h) < 0 {
				t.Errorf("got %+v", u)
			}
		}
		if text == seed && len(usage) == 0 {
			t.Error("the seed's usage was not read")
		}
	})
}
