package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"vaultsync/internal/demo/sample"
	"vaultsync/internal/runlog"
)

// throwawayID is the user and group id of a user who exists only for the daemon.
const throwawayID = "61234"

// privateCron runs the daemon in a mount namespace with a user whose home is $1. It sees none of
// the machine's own jobs, and the user, the table and the pid file vanish with it. The spool is
// backdated because cron would miss a table that is installed within the second of its start.
const privateCron = `set -e
for dir in /run /etc/cron.d /var/spool/cron/crontabs; do mount -t tmpfs tmpfs $dir; done
chgrp crontab /var/spool/cron/crontabs
chmod 1730 /var/spool/cron/crontabs
touch -d yesterday /var/spool/cron/crontabs
mount --bind /dev/null /etc/crontab
{ cat /etc/passwd; echo "vaultsync-test:*:$2:$2::$1:/bin/sh"; } > /run/passwd
chmod 644 /run/passwd
mount --bind /run/passwd /etc/passwd
touch /run/crond.reboot
exec /usr/sbin/cron -f`

func mustRun(t *testing.T, argv ...string) string {
	t.Helper()
	out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return string(out)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never came", what)
		}
	}
}

func startPrivateCron(t *testing.T, home string) (pid string) {
	daemon := exec.Command("/bin/sh", "-c", privateCron, "sh", home, throwawayID)
	daemon.Env, daemon.Stderr = []string{"PATH=/usr/bin:/bin"}, os.Stderr
	daemon.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(daemon.Process.Kill(), daemon.Wait()) })
	pid = fmt.Sprint(daemon.Process.Pid)
	await(t, "the daemon's start", func() bool {
		name, _ := os.ReadFile("/proc/" + pid + "/comm")
		return string(name) == "cron\n"
	})
	return pid
}

// makeHome gives the throwaway user the binary, a config, a session and an empty vault.
func makeHome(t *testing.T, binary, vault string) string {
	home, err := os.MkdirTemp("", "vaultsync-cron-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	mustRun(t, "go", "build", "-o", filepath.Join(home, binary), ".")
	session := sample.New("f31e60d1-5131-4401-a7d7-8eba7e5204be", "/work/shop-api", time.Date(2025, 12, 20, 12, 0, 0, 0, time.UTC))
	session.Prompt("Fix the rounding.").Edit("cart.py", "int(x)", "round(x)").Commit("Fix discount rounding").Close("Fixed.")
	err = errors.Join(session.Save(filepath.Join(home, ".claude")), os.Mkdir(filepath.Join(home, vault), 0o700),
		os.WriteFile(filepath.Join(home, "my config.toml"), []byte("schedule = '* * * * *'\ntz = 'UTC'\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	mustRun(t, "chown", "-R", throwawayID, home)
	return home
}

func TestRealCronUpdatesAVault(t *testing.T) {
	if os.Getenv("VAULTSYNC_TEST_CRON") == "" {
		t.Skip("set VAULTSYNC_TEST_CRON=1, as root on Debian, to run a real cron daemon for up to two minutes")
	}
	const binary, vault = "my tools/vaultsync", "Sam's 100% vault"
	home := makeHome(t, binary, vault)
	daemon := startPrivateCron(t, home)
	vaultsync := func(args ...string) string {
		return mustRun(t, append([]string{"nsenter", "--mount", "--target", daemon,
			"setpriv", "--reuid", throwawayID, "--regid", throwawayID, "--clear-groups", "env", "-i", "-C", home, "HOME=" + home, "PATH=/usr/bin:/bin",
			filepath.Join(home, binary), "--config", "my config.toml", "--vault", vault}, args...)...)
	}
	vaultsync("schedule", "install", "--with", "cron")
	await(t, "the scheduled run", func() bool {
		runs, _ := runlog.Read(filepath.Join(home, ".local", "state", "vaultsync"))
		_, ran := runs.Last(runlog.Schedule)
		return ran
	})
	if status := vaultsync("schedule", "status"); !strings.Contains(status, "succeeded") {
		t.Errorf("schedule status:\n%s", status)
	}
	log, err := os.ReadFile(filepath.Join(home, vault, "claude-code-sessions", "2025-12-20-claude-session.md"))
	if !strings.Contains(string(log), "Fix discount rounding") {
		t.Errorf("the daily log: %v\n%s", err, log)
	}
	if removed := vaultsync("schedule", "remove"); !strings.Contains(removed, "Removed from cron") {
		t.Errorf("schedule remove:\n%s", removed)
	}
}
