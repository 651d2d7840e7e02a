package doctor

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"vaultsync/internal/config"
	"vaultsync/internal/engine"
	"vaultsync/internal/runlog"
)

func TestOnlyEPERMOnMacOSNamesThePrivacyPermission(t *testing.T) {
	for _, c := range []struct {
		goos    string
		errno   syscall.Errno
		privacy bool
	}{{"darwin", syscall.EPERM, true}, {"darwin", syscall.EACCES, false}, {"linux", syscall.EPERM, false}} {
		err := &fs.PathError{Op: "open", Path: "/Documents/Notes", Err: c.errno}
		if f := denied(err.Path, err, c.goos); f.Status != Broken || (f.Remedy == privacyRemedy) != c.privacy {
			t.Errorf("%v on %s: %+v", c.errno, c.goos, f)
		}
		x := exam{Setup: Setup{Engine: &engine.Engine{Config: &config.Config{System: config.System{OS: c.goos}}}}}
		if remedy := x.remedyFor(runlog.Run{Exit: 1, Message: err.Error()}); (remedy == privacyRemedy) != c.privacy {
			t.Errorf("a scheduled run with %v on %s: %s", c.errno, c.goos, remedy)
		}
	}
}

func TestCanWriteIn(t *testing.T) {
	dir := t.TempDir()
	if err := canWriteIn(filepath.Join(dir, "to", "be", "made")); err != nil {
		t.Error(err)
	}
	file := filepath.Join(dir, "file")
	if err := os.WriteFile(file, nil, 0o700); err != nil {
		t.Fatal(err)
	}
	if canWriteIn(file) == nil {
		t.Error("a file passed for a folder")
	}
	if os.Getuid() <= 0 {
		return // Permission bits bind neither root nor Windows.
	}
	locked := filepath.Join(dir, "locked")
	if err := os.Mkdir(locked, 0o500); err != nil {
		t.Fatal(err)
	}
	if err := canWriteIn(filepath.Join(locked, "notes")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("below a read-only folder: %v", err)
	}
}
