package hooks

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vaultsync/internal/agent/claude"
)

// use leaves a transcript of that release, as the latest by its lines and the oldest by its file.
func use(t *testing.T, dir, version string) {
	earlier, _ := os.ReadDir(filepath.Join(dir, "projects", "p"))
	path := filepath.Join(dir, "projects", "p", fmt.Sprint(len(earlier), ".jsonl"))
	write(t, path, fmt.Sprintf(`{"cwd":"/p","version":%q,"timestamp":"2026-03-1%dT09:00:00Z"}`+"\r\n"+`{"text":%q,"x":{"version":"9.0.0"}}`+"\n{\"cw",
		version, len(earlier), strings.Repeat("long", 50_000)))
	at := time.Now().Add(-time.Duration(len(earlier)) * time.Hour)
	must(t, os.Chtimes(path, at, at))
}

func settingsIn(t *testing.T, dir string) string { return read(t, filepath.Join(dir, "settings.json")) }

func commandIn(dir, name string) string { return filepath.Join(dir, "commands", name+".md") }

// realSetup has a binary and a config file that exist.
func realSetup(t *testing.T, dir, config string) Setup {
	setup := Setup{Binary: filepath.Join(dir, "my bin", "vaultsync"), Flags: []string{"--config", filepath.Join(dir, config)}, Checkpoints: true}
	write(t, setup.Binary, "")
	write(t, setup.Flags[1], "")
	return setup
}

func TestOnlyEventsThatTheReleaseKnowsAreInstalled(t *testing.T) {
	dir := t.TempDir()
	setup := realSetup(t, dir, "c.toml")
	use(t, dir, "2.1.100")
	states(t, all("current*"))(Install(dir, setup))
	use(t, dir, "2.1.75")
	if report, _ := Inspect(dir, setup); report.Release != "2.1.75" || report.Items[2].Needs != "2.1.76" || report.Items[1].Needs != "" {
		t.Errorf("got %+v", report)
	}
	must(t, Refresh(dir, setup))
	const without = "current current absent current current current current current"
	states(t, without)(Inspect(dir, setup))
	states(t, without)(Install(dir, setup))
	use(t, dir, "2.1.76")
	states(t, strings.Replace(without, "absent", "current*", 1))(Install(dir, setup))
}

func TestWindowsHooksNeedNoShell(t *testing.T) {
	dir := t.TempDir()
	setup := realSetup(t, dir, "a b.toml")
	setup.Windows = true
	check := func(want call) {
		t.Helper()
		var got struct {
			Hooks map[string][]struct {
				Hooks []struct {
					Command string
					Args    []string
				}
			}
		}
		must(t, json.Unmarshal([]byte(settingsIn(t, dir)), &got))
		if groups := got.Hooks[claude.Stop]; len(groups) != 1 || !want.equal(call{groups[0].Hooks[0].Command, groups[0].Hooks[0].Args}) {
			t.Fatalf("got %+v, want %+v", groups, want)
		}
	}
	direct := call{filepath.ToSlash(setup.Binary), append([]string{"hook"}, setup.Flags...)}
	write(t, filepath.Join(dir, "settings.json"), `{"hooks":{"Stop":[{"hooks":[{"args":["hook"],"command":"C:/old/vaultsync.exe"}]}]}}`)
	setup.UsualConfig = setup.Flags[1]
	states(t, all("current*"))(Install(dir, setup))
	check(direct)
	use(t, dir, "2.1.138")
	must(t, Refresh(dir, setup))
	check(call{command: setup.hookLine()})
	use(t, dir, "2.1.139")
	must(t, Refresh(dir, setup))
	check(direct)
	states(t, all("absent*"))(Remove(dir, setup))
}

func TestRefreshChangesOnlyWhatIsAsWeWroteIt(t *testing.T) {
	dir := t.TempDir()
	setup := realSetup(t, dir, "c.toml")
	must(t, Refresh(dir, setup))
	states(t, all("absent"))(Inspect(dir, setup))
	states(t, all("current*"))(Install(dir, setup))
	earlier := withChecksum("```sh\n" + setup.shellLine("now") + "\n```\n")
	write(t, commandIn(dir, "session-summary"), earlier)
	write(t, commandIn(dir, "checkpoint"), "Mine.\n"+earlier)
	must(t, os.Remove(commandIn(dir, "session-summarize")))
	before := settingsIn(t, dir)

	must(t, Refresh(dir, Setup{Binary: setup.Flags[1], Windows: true})) // as another binary
	states(t, "current current current current current outdated absent edited")(Inspect(dir, setup))
	must(t, Refresh(dir, Setup{Binary: setup.Binary, Flags: []string{"--tz", "UTC"}}))
	states(t, "current current current current current current absent edited")(Inspect(dir, setup))

	byHand := strings.ReplaceAll(before, " hook ", "  hook ")
	write(t, filepath.Join(dir, "settings.json"), byHand)
	must(t, Refresh(dir, setup))
	if got := settingsIn(t, dir); got != byHand {
		t.Errorf("got:\n%s", got)
	}
}

func TestEachConfigHasItsOwn(t *testing.T) {
	dir := t.TempDir()
	first, second, third := realSetup(t, dir, "config.toml"), realSetup(t, dir, "Big client.toml"), realSetup(t, dir, "big client/config.toml")
	for _, setup := range []Setup{first, second, third} {
		states(t, all("current*"))(Install(dir, setup))
	}
	if report, _ := Inspect(dir, second); report.Items[7].Name != "/checkpoint-big-client" || !slices.Equal(report.Others, []string{first.Flags[1], third.Flags[1]}) {
		t.Errorf("got %+v", report)
	}
	states(t, all("absent*"))(Remove(dir, first))
	states(t, all("current"))(Install(dir, second))
	states(t, all("current"))(Inspect(dir, third))

	must(t, os.Remove(third.Flags[1])) // Its hooks could only fail now.
	states(t, "current* current* current* current* current* current* current* current*")(Install(dir, first))
	if strings.Contains(settingsIn(t, dir), "big client") {
		t.Errorf("got:\n%s", settingsIn(t, dir))
	}
}

func TestMCPEntry(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, ".claude.json")
	const original = "{\n  \"theme\": \"dark\",\n  \"mcpServers\": {\n    \"other\": {\"command\": \"npx\", \"args\": [\"mcp\"]}\n  }\n}\n"
	write(t, file, original)
	first, second := realSetup(t, dir, "a.toml"), realSetup(t, dir, "b.toml")
	want := func(state State, changed bool) func(Item, error) {
		return func(item Item, err error) {
			t.Helper()
			if err != nil || item.State != state || item.Changed != changed {
				t.Fatalf("got %+v, %v with\n%s", item, err, read(t, file))
			}
		}
	}
	want(Absent, false)(InspectMCP(dir, first))
	want(Current, true)(InstallMCP(dir, first))
	want(Current, false)(InstallMCP(dir, first))
	want(Current, true)(InstallMCP(dir, second))

	write(t, file, strings.Replace(read(t, file), `a.toml"`, `a.toml", "--all-projects"`, 1))
	want(Current, false)(InspectMCP(dir, first))
	first.Flags = append(first.Flags, "--tz", "UTC")
	want(Outdated, false)(InspectMCP(dir, first))
	want(Current, true)(InstallMCP(dir, first))
	if text := read(t, file); !strings.Contains(text, `"UTC", "--all-projects"]`) || strings.Count(text, `"stdio"`) != 2 {
		t.Errorf("got\n%s", text)
	}

	want(Absent, true)(RemoveMCP(dir, first))
	want(Current, false)(InspectMCP(dir, second))
	want(Absent, true)(RemoveMCP(dir, second))
	if read(t, file) != original {
		t.Errorf("left\n%s", read(t, file))
	}
}

func TestWhereServersAreListed(t *testing.T) {
	home := t.TempDir()
	usual, other := filepath.Join(home, ".claude"), filepath.Join(home, "work")
	for _, c := range [][3]string{{usual, "", home}, {usual, usual, usual}, {other, "", other}} {
		if got := serversPath(c[0], Setup{Home: home, NamedHome: c[1]}); got != filepath.Join(c[2], ".claude.json") {
			t.Errorf("%q gives %s", c, got)
		}
	}
}

func TestSandboxSetting(t *testing.T) {
	dir := t.TempDir()
	setup := Setup{Home: dir, Folders: []string{filepath.Join(dir, "state", "vaultsync"), filepath.Join(dir, "notes")}}
	for text, blocked := range map[string]int{
		`{}`: 0, `{"sandbox":{"enabled":false}}`: 0, `{"sandbox":{"enabled":true}}`: 2,
		`{"sandbox":{"enabled":true,"filesystem":{"allowWrite":["~/state","~/note"]}}}`: 1,
	} {
		write(t, filepath.Join(dir, "settings.json"), text)
		before, _ := Inspect(dir, setup)
		must(t, AllowInSandbox(dir, setup))
		after, _ := Inspect(dir, setup)
		_, err := Remove(dir, setup)
		if err != nil || len(before.Blocked) != blocked || len(after.Blocked) > 0 || settingsIn(t, dir) != text {
			t.Errorf("%s: blocked %q, then %q; left %s, %v", text, before.Blocked, after.Blocked, settingsIn(t, dir), err)
		}
	}
	write(t, filepath.Join(dir, "settings.json"), `{"sandbox":{"filesystem":{"allowWrite":"/tmp"}}}`)
	wantError(t, AllowInSandbox(dir, setup), "not a list")
}
