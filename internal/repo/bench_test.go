package repo_test

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"
	"time"
)

// grow adds commits to main, one a minute, each to one of 1,000 files. One in twenty is yours.
func (s *shop) grow(commits int) {
	var stream bytes.Buffer
	for i := range commits {
		who := []string{"dev", "other"}[min(1, i%20)]
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Dev <%s@example.com> %d +0000\ndata <<.\nChange %d\n.\n", who, s.tick()/1000, i)
		if i == 0 {
			stream.WriteString("from refs/heads/main^0\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline dir%d/file%d.py\ndata <<.\nvalue = %d\n.\n", i%40, i%1000, i)
	}
	cmd := s.command("fast-import", "--quiet")
	cmd.Stdin = &stream
	s.must(cmd.Run())
	s.git("reset", "--hard")
}

// BenchmarkLook has 20 sessions, of which half are committed by hand on a branch, and one is uncommitted.
// Sys-MB is all the memory that this process took from the system, the making of the repository included.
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
			s.grow(size.after)
			open := s.session().edit("open.py", "", taxing)
			for _, look := range []struct {
				name    string
				prepare func()
			}{{"first", s.newLedger}, {"after a commit", func() { s.git("commit", "--allow-empty", "-m", "More") }}, {"idle", func() {}}} {
				b.Run(look.name, func(b *testing.B) {
					var took time.Duration
					for b.Loop() {
						look.prepare()
						start := time.Now()
						s.look()
						took += time.Since(start)
					}
					var memory runtime.MemStats
					runtime.ReadMemStats(&memory)
					b.ReportMetric(float64(took)/float64(b.N), "ns/op")
					b.ReportMetric(float64(memory.Sys)/1e6, "Sys-MB")
				})
			}
			open.want("uncommitted open.py")
			s.sessions[1].want("By hand on session-1 by you")
		})
	}
}
