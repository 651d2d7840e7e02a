package hooks

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"vaultsync/internal/text/shell"
)

func TestWhichLinesAreOurs(t *testing.T) {
	for line, want := range map[string]bool{
		`vaultsync hook`:                          true,
		`'/a b/vaultsync' hook --config /c`:       true,
		`"C:\Program Files\VaultSync.exe" hook`:   true,
		`/bin/vs hook # vaultsync`:                true,
		`/bin/vs hook`:                            false,
		`/vaultsync/other hook`:                   false,
		`not-vaultsync hook`:                      false,
		`vaultsync hooks status`:                  false,
		`echo vaultsync hook`:                     false,
		`vaultsync hook && say done`:              false,
		`vaultsync hook; say done`:                false,
		`vaultsync hook >>log`:                    false,
		`TZ=UTC vaultsync hook`:                   false,
		`vaultsync hook --vault "$PROJECT/notes"`: false,
		`vaultsync hook '`:                        false,
	} {
		if _, _, got := (call{command: line}).parse(); got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestQuotingReachesTheProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	flags := []string{"a b", "it's", `"\`, "$1 $ARGUMENTS", "!`id`", "", "~", "*", "#"}
	line := Setup{Binary: "printf", Flags: flags}.shellLine("%s|")
	out, err := exec.Command("/bin/sh", "-c", line).Output()
	if want := strings.Join(flags, "|") + "|"; string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
	for _, special := range []string{"$1", "$ARGUMENTS", "!`"} {
		if strings.Contains(line, special) {
			t.Errorf("a slash command would expand %s in %s", special, line)
		}
	}
}

func FuzzHookLine(f *testing.F) {
	f.Add("it's $x/vaultsync", "a\\b")
	f.Add("vs", "vaultsync hook $(a) \"`b`\"")
	f.Fuzz(func(t *testing.T, name, flag string) {
		call{command: flag}.parse() // any text may be a command in the settings, and must not panic
		setup := Setup{Binary: absolute(t, "/bin") + "/" + name, Flags: []string{flag}}
		if setup.check() != nil {
			return
		}
		line := setup.hookLine()
		want := []string{filepath.ToSlash(setup.Binary), "hook", flag}
		if _, _, ours := (call{command: line}).parse(); !ours || !slices.Equal(shell.Words(line), want) {
			t.Errorf("%s: ours is %v, with words %q", line, ours, shell.Words(line))
		}
	})
}

func TestAHookIsCurrentHoweverItIsQuoted(t *testing.T) {
	want := Setup{Binary: "/home/josé/vaultsync", Flags: []string{"--vault", "/it's"}}.hookCall()
	if !want.equal(call{command: `'/home/josé/vaultsync' hook --vault '/it'\''s'`}) || want.equal(call{command: "/home/josé/vaultsync hook --vault /its"}) {
		t.Errorf("got %q", want.command)
	}
}
