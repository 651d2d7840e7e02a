//go:build unix

package repo_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// cpuTime includes that of the processes which have ended.
func cpuTime() (sum time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for a wrong argument.
		sum += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return sum
}

// BenchmarkLook has 22 sessions, of which nine are committed by hand on a branch, and one is uncommitted.
// The later commit changes the files of two old ones, whose work was discarded or never merged.
// Sys-MB is all the memory that this process took from the system, which leaves out git's own.
func BenchmarkLook(b *testing.B) {
	for _, size := range []struct{ before, after int }{{1_000, 0}, {100_000, 0}, {0, 100_000}} {
		b.Run(fmt.Sprintf("%d commits before the sessions and %d after", size.before, size.after), func(b *testing.B) {
			s := newShop(b)
			s.grow(size.before)
			for i := range 19 {
				n := s.session().edit(fmt.Sprintf("new%d.py", i), "", fmt.Sprint(rounding, i))
				if i%2 == 0 {
					n.commit("By the agent")
					continue
				}
				s.git("checkout", "-b", n.id)
				s.commit("By hand")
				s.git("checkout", "main")
			}
			s.session().tell("dir0/file0.py", "", rounding)
			s.git("checkout", "-b", "abandoned")
			s.session().edit("dir1/file1.py", "", rounding).commit("Never merged")
			s.git("checkout", "main")
			s.grow(size.after)
			open := s.session().edit("open.py", "", taxing)
			commit := func() {
				s.change("dir0/file0.py", "", "more = 1")
				s.change("dir1/file1.py", "", "more = 1")
				s.git("add", "dir0", "dir1")
				s.git("commit", "-m", "More")
			}
			for _, look := range []struct {
				name    string
				prepare func()
			}{{"first", s.newLedger}, {"after a commit", commit}, {"idle", func() {}}} {
				b.Run(look.name, func(b *testing.B) {
					var took, used time.Duration
					for b.Loop() {
						look.prepare()
						start, before := time.Now(), cpuTime()
						s.look()
						took, used = took+time.Since(start), used+cpuTime()-before
					}
					var memory runtime.MemStats
					runtime.ReadMemStats(&memory)
					b.ReportMetric(float64(took)/float64(b.N), "ns/op")
					b.ReportMetric(used.Seconds()*1000/float64(b.N), "cpu-ms/op")
					b.ReportMetric(float64(memory.Sys)/1e6, "Sys-MB")
				})
			}
			open.want("uncommitted open.py")
			s.sessions[1].want("By hand on session-1 by you")
		})
	}
}
