package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// SandboxSetting lists where a command may write in Claude Code's sandbox. Hooks run outside it.
const SandboxSetting = "sandbox.filesystem.allowWrite"

// sandboxPath returns the settings' root, and as many of the values on the way to the list as are there.
func (s settings) sandboxPath() (values []*hujson.Value, missing []string) {
	values, missing = []*hujson.Value{s.root}, strings.Split(SandboxSetting, ".")
	for len(missing) > 0 && member(values[len(values)-1], missing[0]) != nil {
		values, missing = append(values, member(values[len(values)-1], missing[0])), missing[1:]
	}
	return values, missing
}

// allowed returns the list's entry for a folder, or nil.
func (s settings) allowed(folder string) *hujson.Value {
	if values, missing := s.sandboxPath(); len(missing) == 0 {
		for _, entry := range children(values[len(values)-1]) {
			if stringOf(entry.value) == folder {
				return entry.value
			}
		}
	}
	return nil
}

// blocked returns those folders that the sandbox is on for and keeps commands out of.
func (s settings) blocked(folders []string, home string) []string {
	if stringOf(member(member(s.root, "sandbox"), "enabled")) != "true" {
		return nil
	}
	open := children(member(member(member(s.root, "sandbox"), "filesystem"), "allowWrite"))
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return slices.ContainsFunc(open, func(entry child) bool {
			parent := stringOf(entry.value)
			if rest, inHome := strings.CutPrefix(parent, "~"); inHome {
				parent = home + rest
			}
			inside, err := filepath.Rel(parent, folder)
			return err == nil && filepath.IsLocal(inside)
		})
	})
}

// allowStep returns the text with the first of the folders that the list lacks.
func (s settings) allowStep(folders []string) string {
	values, missing := s.sandboxPath()
	last := values[len(values)-1]
	at := slices.IndexFunc(folders, func(folder string) bool { return s.allowed(folder) == nil })
	switch {
	case at < 0:
	case len(missing) == 0 && last.Value.Kind() == '[':
		return s.appendChild(last, "", quoteJSON(folders[at]))
	case len(missing) > 0 && last.Value.Kind() == '{':
		value := "[" + quoteJSON(folders[at]) + "]"
		for _, name := range slices.Backward(missing[1:]) {
			value = "{" + quoteJSON(name) + ":" + value + "}"
		}
		return s.appendChild(last, missing[0], value)
	}
	return s.text
}

// disallowStep returns the text without the first of the folders that the list has.
func (s settings) disallowStep(folders []string) string {
	for _, folder := range folders {
		if entry := s.allowed(folder); entry != nil {
			values, _ := s.sandboxPath()
			return s.prune(append(values, entry)...)
		}
	}
	return s.text
}

// AllowInSandbox adds the setup's folders to the SandboxSetting.
func AllowInSandbox(claudeDir string, setup Setup) error {
	s, err := readSettings(claudeDir)
	if err != nil {
		return err
	}
	s, err = s.repeat(func(s settings) string { return s.allowStep(setup.Folders) })
	if err != nil {
		return err
	}
	if slices.ContainsFunc(setup.Folders, func(folder string) bool { return s.allowed(folder) == nil }) {
		return fmt.Errorf("%s: %s is not a list of folders; correct the file and try again", s.path, SandboxSetting)
	}
	return s.save()
}

// CheckSandbox returns an error if this process is in Claude Code's sandbox, and that keeps it out of
// one of the folders. A failed write would otherwise look like a full disk or a held lock.
func CheckSandbox(getenv func(string) string, folders ...string) error {
	if getenv("SANDBOX_RUNTIME") == "" {
		return nil
	}
	if blocked := slices.DeleteFunc(slices.Clone(folders), isWritable); len(blocked) > 0 {
		return fmt.Errorf("the sandbox of Claude Code does not let this command write in %s; add that to %s in settings.json, "+
			"or run `vaultsync hooks install --sandbox` in a terminal", strings.Join(blocked, " and "), SandboxSetting)
	}
	return nil
}

// isWritable goes by the nearest folder that exists.
func isWritable(folder string) bool {
	temp, err := os.CreateTemp(folder, ".vaultsync-*.tmp")
	if errors.Is(err, fs.ErrNotExist) && filepath.Dir(folder) != folder {
		return isWritable(filepath.Dir(folder))
	}
	return err == nil && errors.Join(temp.Close(), os.Remove(temp.Name())) == nil
}
