package hooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SandboxSetting lists where a command may write in Claude Code's sandbox. Hooks run outside it.
const SandboxSetting = "sandbox.filesystem.allowWrite"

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

// AllowInSandbox adds the setup's folders to the SandboxSetting.
func AllowInSandbox(claudeDir string, setup Setup) error {
	return addToList(claudeDir, SandboxSetting, setup.Folders...)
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
