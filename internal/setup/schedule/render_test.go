package schedule

import (
	"context"
	"encoding/xml"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"howett.net/plist"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var awkwardArgs = []string{"now", "--config", `/a b/100%/$HOME/it's "x" <&> é.toml`, `back\\slash\%`, ";", ""}

func plainJob(t testing.TB, b Backend, when string) Job {
	job := Job{"/opt/bin/vaultsync", []string{"now", "--scheduled"}, mustParse(t, when)}
	if b == TaskScheduler {
		job.Binary = `C:\Tools\vaultsync.exe`
	}
	return job
}

func render(t testing.TB, b Backend, job Job) []File {
	t.Helper()
	files, err := System{Home: "home"}.Render(b, job)
	must(t, err)
	return files
}

func TestGolden(t *testing.T) {
	for _, b := range []Backend{Launchd, Systemd, Cron, TaskScheduler} {
		awkward := Job{"/opt/my tools/50%/vaultsync", awkwardArgs, mustParse(t, "30 9,17 1 1,7 mon")}
		if b == TaskScheduler {
			awkward.Binary = `C:\Program Files\R&D\vaultsync.exe`
			awkward.Args = []string{"now", `D:\100% mine\é\`, `say \"hi"`, ""}
		}
		for name, job := range map[string]Job{
			"default":  plainJob(t, b, "*/15 * * * *"),
			"weekdays": plainJob(t, b, "0 18 * * 1-5"),
			"awkward":  awkward,
		} {
			var got string
			for _, file := range render(t, b, job) {
				got += "==> " + strings.ReplaceAll(file.Path, `\`, "/") + "\n" + file.Text
			}
			path := filepath.Join("testdata", string(b)+"-"+name+".golden")
			if *update {
				must(t, os.WriteFile(path, []byte(got), 0o644))
			}
			if want, err := os.ReadFile(path); got != string(want) {
				t.Errorf("%s differs (%v); got:\n%s", path, err, got)
			}
		}
	}
}

func TestRenderRefuses(t *testing.T) {
	const cached = "/c/go-build/3f/3f00000000000000000000000000000000000000000000000000000000000000-d/vaultsync"
	for _, c := range []struct {
		backend                  Backend
		binary, arg, when, cause string
	}{
		{Cron, "vaultsync", "now", "@daily", "absolute"},
		{TaskScheduler, "/bin/vaultsync", "now", "@daily", "absolute"},
		{Cron, "/t/go-build123/b001/exe/vaultsync", "now", "@daily", "go run"},
		{Launchd, cached, "now", "@daily", "go run"},
		{TaskScheduler, `C:\T\go-build9\b001\exe\vaultsync.exe`, "now", "@daily", "go run"},
		{Systemd, "/v", "a\nb", "@daily", "control character"},
		{Launchd, "/v", "\xff", "@daily", "UTF-8"},
		{Cron, "/v", strings.Repeat("x", 1000), "@daily", "shorter paths"},
		{Launchd, "/v", "now", "1-59 1-23 1-30 * *", "launchd timers"},
		{TaskScheduler, `C:\v`, "now", "0,1,3,7,12,20,30,44 0,1,3,7,8,12,20,21,23 1 * 1", "triggers"},
		{TaskScheduler, `C:\v`, `C:\%TEMP%\c`, "@daily", "variable"},
		{"at", "/v", "now", "@daily", "unknown scheduler"},
	} {
		_, err := System{}.Render(c.backend, Job{c.binary, []string{c.arg}, mustParse(t, c.when)})
		wantError(t, err, c.cause)
	}
}

func TestPlistParses(t *testing.T) {
	type agent struct {
		Label                               string
		ProgramArguments                    []string
		StartCalendarInterval               []map[string]int
		RunAtLoad, MaterializeDatalessFiles bool
	}
	job := Job{"/a b/vaultsync", awkwardArgs, mustParse(t, "5 * 13 * fri")}
	var got agent
	_, err := plist.Unmarshal([]byte(render(t, Launchd, job)[0].Text), &got)
	must(t, err)
	want := agent{agentLabel, job.words(), []map[string]int{{"Day": 13, "Minute": 5}, {"Weekday": 5, "Minute": 5}}, true, true}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTaskXMLParses(t *testing.T) {
	job := Job{`C:\R&D\v.exe`, []string{`<a> "b"`, `c d\`}, mustParse(t, "5,20,22 * * * *")}
	decoder := xml.NewDecoder(strings.NewReader(render(t, TaskScheduler, job)[0].Text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var task struct {
		Starts    []string `xml:"Triggers>CalendarTrigger>StartBoundary"`
		Command   string   `xml:"Actions>Exec>Command"`
		Arguments string   `xml:"Actions>Exec>Arguments"`
	}
	must(t, decoder.Decode(&task))
	if len(task.Starts) != 3 || !strings.HasSuffix(task.Command, `\conhost.exe`) ||
		task.Arguments != "--headless "+windowsQuote(job.Binary)+` "<a> \"b\"" "c d\\"` {
		t.Errorf("got %+v", task)
	}
}

func TestUnitsPassSystemdAnalyze(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	for folder, when := range map[string]string{"plain": "*/15 * * * *", "a b 50%": "30 9,17 1 1,7 mon", `it's "$x"`: "* * * * *"} {
		dir := t.TempDir()
		job := Job{filepath.Join(dir, folder, "vaultsync"), awkwardArgs, mustParse(t, when)}
		files, err := System{Home: dir}.Render(Systemd, job)
		must(t, err)
		must(t, writeFiles(append(files, File{job.Binary, "#!/bin/sh\n"})))
		must(t, os.Chmod(job.Binary, 0o755))
		verify := exec.Command("systemd-analyze", "verify", "--user", "--man=no", files[0].Path, files[1].Path)
		verify.Env = []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}
		// A setting that systemd ignores is only a warning, which names the unit.
		if out, err := verify.CombinedOutput(); err != nil || strings.Contains(string(out), "vaultsync-schedule") {
			t.Errorf("%s: %v\n%s", folder, err, out)
		}
	}
}

func TestCronQuotingReachesTheProgram(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	command := `printf '\%s|'`
	for _, arg := range awkwardArgs {
		command += " " + cronQuote(arg)
	}
	if strings.Count(command, "%") != strings.Count(command, `\%`) {
		t.Fatalf("cron would cut %s at a bare percent sign", command)
	}
	for _, cron := range []*strings.Replacer{
		strings.NewReplacer(`\%`, `%`),
		strings.NewReplacer(`\%`, `%`, `\\`, `\`),
	} {
		out, err := Exec(t.Context(), "", "/bin/sh", "-c", cron.Replace(command)+cronMark)
		must(t, err)
		if got := strings.Split(strings.TrimSuffix(out, "|"), "|"); !slices.Equal(got, awkwardArgs) {
			t.Errorf("got %q, want %q", got, awkwardArgs)
		}
	}
}

func TestACronEntryIsKnownHoweverItIsQuoted(t *testing.T) {
	const installed = "@reboot /bin/vaultsync now --config '/home/josé/a.toml'" + cronMark + "\n"
	c := crontab{mark: cronMark, run: func(context.Context, string, ...string) (string, error) { return installed, nil }}
	got, err := c.find(t.Context(), []File{{cronPlace, strings.ReplaceAll(installed, "'", "")}})
	must(t, err)
	if *got != (Entry{Cron, cronPlace, true, true, installed}) || !regexp.MustCompile(c.argument("/home/josé/a.toml")).MatchString(installed) {
		t.Errorf("got %+v", got)
	}
}
