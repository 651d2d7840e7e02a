//go:build unix

package main

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func peakMemory(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

// flushDisks keeps one case's unwritten data from slowing the next.
func flushDisks() { _ = exec.Command("sync").Run() }
