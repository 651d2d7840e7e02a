package main

import (
	"fmt"
	"os"
	"os/exec"

	"vaultsync/internal/engine"
)

// A launch says how another program starts vaultsync with the settings in force.
type launch struct {
	binary string
	flags  []string
	lost   []string // config keys whose values it would not find
}

func (a *app) launch(e *engine.Engine) (launch, error) {
	vault := e.Vault
	if v, err := e.FindVault(); err == nil {
		vault = v.Root
	}
	binary, err := a.lastingBinary()
	flags, lost := e.FlagsForBackgroundRun(vault)
	return launch{binary, flags, lost}, err
}

// lastingBinary prefers a link on the PATH to its target, which a package manager's next upgrade removes.
func (a *app) lastingBinary() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find this program's own path: %w", err)
	}
	own, _ := os.Stat(binary)
	for _, name := range []string{"vaultsync", os.Args[0]} {
		path, _ := exec.LookPath(name)
		if info, err := os.Stat(path); err == nil && os.SameFile(own, info) {
			return a.system.Absolute(path, a.system.WorkDir), nil
		}
	}
	return binary, nil
}
