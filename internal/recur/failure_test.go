package recur

import (
	"strings"
	"testing"

	"vaultsync/internal/agent/event"
)

// steps reads calls: "COMMAND => OUTPUT" failed, "edit" changed a file, and any other passed.
func steps(calls ...string) (all []Step) {
	for i, call := range calls {
		step := Step{At: int64(i + 1), Kind: event.RunShell}
		step.Command, step.Output, step.Failed = strings.Cut(call, " => ")
		if call == "edit" {
			step = Step{Kind: event.EditFile}
		}
		all = append(all, step)
	}
	return all
}

func TestFailureComesWithWhatWorked(t *testing.T) {
	for want, calls := range map[string][]string{
		"no matches found: app/[id].ts as `git add 'app/[id].ts'`":      {"git add app/[id].ts => Exit code 1\nzsh: no matches found: app/[id].ts", "git add b", "git add 'app/[id].ts'"},
		"command not found: python as `python3 ./a.py`":                 {"python /shop/a.py => (eval):1: command not found: python", "which python3", "python3 /shop/a.py"},
		"python: command not found as `python3 -c 'print(1)'`":          {"python -c 'print(1)' => /bin/bash: line 1: python: command not found", "python3 -c 'print(1)'"},
		"pytest: command not found as `uv run pytest`":                  {"pytest => bash: pytest: command not found", "uv run pytest"},
		`npm error Missing script: "test" as ` + "`cd web && npm test`": {"npm test => npm error Missing script: \"test\"\nnpm error", "cd web && npm test"},
		"psql: error: Connection refused after `docker compose up -d`":  {"psql -l => psql: error: Connection refused", "docker ps", "docker compose up -d", "psql -l"},
		"cat: illegal option -- A as `sed -n 1p a | cat -e`":            {"sed -n 1p a | cat -A => cat: illegal option -- A\nusage: cat", "sed -n 1p a | cat -e"},
		"no matches found: --include=*.go ":                             {"grep -r x --include=*.go => (eval):1: no matches found: --include=*.go"},
		"ModuleNotFoundError: No module named 'yaml' ":                  {"python3 a.py => Traceback (most recent call last):\n  File \"a.py\", line 1\nModuleNotFoundError: No module named 'yaml'"},
		"These paths are ignored: dist as `git add -f dist`":            {"git add dist => These paths are ignored:\ndist\nhint: Use -f", "git add -f dist"},
		"Validation failed: Code is not formatted. after `mix format`":  {`git commit -m x => Validation failed:\n\nCode is not formatted.`, "mix format", "git commit -m x"},
		"fatal: no upstream ":                                           {"git push => fatal: no upstream", "git push -u origin x | tail -1"},
		"fatal: not a git repository ":                                  {"git pull => fatal: not a git repository", "go vet", "git status", "hg pull -u x"},
	} {
		f, ok := FailureAt(steps(calls...), 0, "/shop")
		if got := f.Error + " " + f.Remedy(); !ok || got != want {
			t.Errorf("%q: got %q, %v, want %q", calls, got, ok, want)
		}
	}
}

func TestTheCourseOfWorkIsNoFailure(t *testing.T) {
	for _, calls := range [][]string{
		{"pytest => FAILED a.py::test - ConnectionError: connection refused\n1 failed in 0.1s"},
		{"go build ./... => # shop\n./a.go:3:2: undefined: x"},
		{"cargo build => error[E0425]: cannot find value `x`\nerror: could not compile `shop`"},
		{"cargo run => error: could not compile `shop` (bin) due to 1 previous error"},
		{"make => a.c:1:10: fatal error: x.h: No such file or directory"},
		{"npx tsc => a.ts(1,2): error TS2307: Cannot find module './b'"},
		{"bun run lint => $ biome check\n× Some errors were emitted\nerror: script \"lint\" exited with code 1"},
		{"./check.sh => Error: 3 problems", "edit", "./check.sh"},
		{"git push => Lint....Failed\nerror: failed to push some refs to 'x'"},
		{"git merge main => CONFLICT (content): a\nAutomatic merge failed"},
		{"python3 -c 'x' => NameError: name 'x' is not defined"},
		{"git add -A && git commit -m a => Validation failed: too complex", "edit", "git add -A && git commit -m b"},
		{"grep -r x . => Exit code 1"},
		{"which tree => tree not found"},
		{"go vet && ls out => ls: cannot access 'out': No such file or directory"},
		{"ls *.log => zsh: no matches found: *.log"},
		{"cat a; git config x => Exit code 1\nall is well"},
		{"cat log; grep x log => Exit code 1\nerror: this is in the log"},
		{"gh pr checks => lint\tfail\t1m\nbuild\tfailed\t2m"},
	} {
		if f, ok := FailureAt(steps(calls...), 0, "/shop"); ok {
			t.Errorf("%q: got %+v", calls, f)
		}
	}
}

func TestWhichFailuresAreTheSame(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"git push => fatal: The current branch fix has no upstream branch.", "git push => fatal: The current branch a/b-2 has no upstream branch."}: true,
		{"git add a/[b] => zsh: no matches found: a/[b]", "cat c/[d] => (eval):1: no matches found: c/[d]"}:                                          true,
		{"ship => error: lock /tmp/a held by 12 (3fa9c01e)", "ship x => error: lock /var/b.lock held by 977 (bb0912aa)"}:                             true,
		{"jq . => zsh: command not found: jq", "yq . => zsh: command not found: yq"}:                                                                 false,
		{"cd web => cd: no such file or directory: /a/web", "cd api => cd: no such file or directory: /a/api"}:                                       false,
		{"npm run dev => Command timed out after 2m", "npm install => Command timed out after 2m"}:                                                   false,
	} {
		a, isA := FailureAt(steps(pair[0]), 0, "")
		b, isB := FailureAt(steps(pair[1]), 0, "")
		if !isA || !isB || (a.Key == b.Key) != want {
			t.Errorf("%q: got %+v and %+v", pair, a, b)
		}
	}
}

func TestALongCallIsQuotedWithAllThatCouldHaveFailed(t *testing.T) {
	f, _ := FailureAt(steps("ls; git add -A && git commit -m 'a\nb' => Validation failed"), 0, "")
	if want := "git add -A; git commit -m 'a …"; f.Command != want {
		t.Errorf("got %q, want %q", f.Command, want)
	}
}
