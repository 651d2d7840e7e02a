// Package fileio has what the readers and writers of small files share. Notes have their own safe
// write, in package vault.
package fileio

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Hidden is the pattern for a temporary file that is about to replace another.
const Hidden = ".vaultsync-*.tmp"

// WriteTemp writes data to a new file of mode 0600 and flushes it. If it fails, it leaves no file.
func WriteTemp(dir, pattern string, data []byte) (path string, err error) {
	temp, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = temp.Write(data)
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return "", errors.Join(err, os.Remove(temp.Name()))
	}
	return temp.Name(), nil
}

// WriteBeside writes data to a hidden sibling of path that has its mode, or 0600 if path is missing.
func WriteBeside(path string, data []byte) (temp string, err error) {
	if temp, err = WriteTemp(filepath.Dir(path), Hidden, data); err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil {
		if err := os.Chmod(temp, info.Mode().Perm()); err != nil {
			return "", errors.Join(err, os.Remove(temp))
		}
	}
	return temp, nil
}

// ReplacePrivate replaces a file in one step, with mode 0600.
func ReplacePrivate(path string, data []byte) error {
	temp, err := WriteTemp(filepath.Dir(path), Hidden, data)
	if err != nil {
		return err
	}
	defer os.Remove(temp)
	return os.Rename(temp, path)
}

// WithoutPath returns err's cause, for a message that names the file itself.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// SQLiteAddress returns the name by which the driver opens the database at an absolute path.
func SQLiteAddress(path, options string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}).String()
}
