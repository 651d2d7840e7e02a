package parallel

import (
	"runtime/debug"
	"sync"
)

// pace is what has been done to the garbage collector since the last RestorePace.
var pace struct {
	sync.Mutex
	percent    int // what it was before Economize
	economized bool
}

// Economize has the garbage collector run more often until RestorePace. It is for work that holds
// so much at once that as much garbage again would double the peak.
func Economize() {
	pace.Lock()
	defer pace.Unlock()
	if !pace.economized {
		pace.percent, pace.economized = debug.SetGCPercent(20), true
	}
}

// RestorePace ends that, so that one large run leaves no mark on a command that keeps running.
func RestorePace() {
	pace.Lock()
	defer pace.Unlock()
	if pace.economized {
		debug.SetGCPercent(pace.percent)
	}
	pace.economized = false
}
