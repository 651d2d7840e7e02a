package skills

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// asked returns a session for each request. A step is "COMMAND # PURPOSE # OUTPUT", in which {n}
// and {project} stand for the session's number and project.
func asked(requests []string, steps ...string) []Session {
	sessions := repeated("s", len(requests))
	for i := range sessions {
		s := &sessions[i]
		fill := strings.NewReplacer("{n}", fmt.Sprint(i+1), "{project}", s.Project, "{root}", s.Root).Replace
		for _, text := range steps {
			parts := append(strings.Split(fill(text), " # "), "", "")
			step := stepOf(parts[0])
			step.Request, step.Purpose, step.Output = fill(requests[i]), parts[1], parts[2]
			s.Steps = append(s.Steps, step)
		}
	}
	return sessions
}

func thrice(request string) []string { return slices.Repeat([]string{request}, 3) }

func rollout() []string {
	return []string{
		"docker tag app registry/{project}:1.{n} # Tag the image",
		"helm upgrade {project} ./chart --wait --set image.tag=1.{n} # Install the release",
		"kubectl rollout status deploy/{project} -n staging # Wait for the pods",
	}
}

func wantInDraft(t *testing.T, c Candidate, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(c.Draft(), part) {
			t.Errorf("%q is missing from\n%s", part, c.Draft())
		}
	}
}

func TestDraftTeaches(t *testing.T) {
	c := only(t, asked([]string{"Deploy {project} to staging. Then tell me.", "Please deploy the fix to staging", "deploy v1.{n} to staging", "Why is it slow?"}, rollout()...))
	wantInDraft(t, c, "name: deploy-staging\n", `Use for requests like \"Deploy … to staging\". Steps: Tag the image; Install the release; Wait for the pods.`,
		`- "Please deploy the fix to staging"`,
		"2. Install the release: `helm upgrade <name> ./chart --wait --set image.tag=<image-tag>`",
		"3. Wait for the pods: `kubectl rollout status deploy/<name> -n staging`")
	if strings.Contains(c.Draft(), "slow") {
		t.Errorf("an unrelated request is in\n%s", c.Draft())
	}
}

func TestNameComesFromRequestsThenPurposesThenCommands(t *testing.T) {
	for _, tc := range []struct {
		want            string
		requests, steps []string
	}{
		{"release", []string{"Cut a release", "Release it", "Time for a release"}, rollout()},
		{"tag-image-wait-pods", []string{"Fix the cart", "Fix a typo", "Fix rounding"}, rollout()},
		{"tag-image-wait-pods", thrice("Yes please, go ahead"), rollout()},
		{"tag-image-wait-pods", thrice("部署到测试环境"), rollout()},
		{"terraform-init-plan-apply", []string{"Add a bucket", "Grow the disk", "Open a port"}, infra()},
	} {
		if got := only(t, asked(tc.requests, tc.steps...)).Name; got != tc.want {
			t.Errorf("%q: got %s, want %s", tc.requests, got, tc.want)
		}
	}
}

func TestContinueStandsForTheRequestBeforeIt(t *testing.T) {
	sessions := asked(thrice("continue the work"), append([]string{"ls"}, rollout()...)...)
	for _, s := range sessions {
		s.Steps[0].Request = "Ship to staging"
	}
	if got := only(t, sessions).Name; got != "ship-staging" {
		t.Errorf("got %s", got)
	}
}

func TestPurposeIsTypicalAndOfItsOwnStep(t *testing.T) {
	sessions := asked(thrice(""), "todo take {n} # Claim the task", "hugo --minify && netlify deploy # Build and publish")
	sessions[0].Steps[0].Purpose = "Mark the epic as started"
	wantInDraft(t, only(t, sessions), "1. Claim the task: `todo take <number>`", `3. As part of "Build and publish": `)
}

func TestPlaceholders(t *testing.T) {
	for command, want := range map[string]string{
		"rtk terraform import --no-lock {project} r{n}":     "rtk terraform import --no-lock <name> <id>",
		`bd close a{n} b{n} --reason="Done in {n} ways"`:    `bd close <id> <id-2> --reason="<reason>"`,
		"psql -f {root}/db/{project}.sql 2>/dev/null":       "psql -f ./db/<path> 2>/dev/null",
		"API_KEY=[redacted] ship --password swordfish":      "API_KEY=<api-key> ship --password <name>",
		"scp a.txt dev@box:/srv/{n}":                        "scp a.txt <address>",
		"ship https://{project}.example.com 10.1.2.3 1.{n}": "ship <url> <id> <version>",
		"ship \"$(cat <<E\nnote {n}\nE\n)\" `id` $1":        `ship "<text>" <name> <id>`,
	} {
		if got := only(t, asked(thrice(""), append([]string{command}, infra()...)...)).Steps[0].Command; got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestErrorsComeWithWhatChanged(t *testing.T) {
	const failure = "! pg_restore -d b # Load # Exit code 1\nconnecting\npg_restore: error: no role in {root}/a"
	for want, then := range map[string][]string{
		" It worked as `pg_restore --no-owner -d b`.\n": {"pg_restore --no-owner -d b"},
		" It worked as `pg_restore -d c`.\n":            {"pg_restore -d c"},
		" It worked after `mkdir out`.\n":               {"! rm out", "mkdir out", "ls", "pg_restore -d b"},
		"\n":                                            {"rm a", "rm b", "pg_restore -d b"},
	} {
		c := only(t, asked(thrice(""), append([]string{"pg_dump a", "createdb b", failure}, then...)...))
		wantInDraft(t, c, "way:\n\n- `pg_restore` failed with `pg_restore: error: no role in ./a`."+want)
		if n := strings.Count(c.Draft(), "failed with"); n != 1 {
			t.Errorf("the error is there %d times", n)
		}
	}
}

func TestDraftHoldsNothingPrivateOrLive(t *testing.T) {
	for _, text := range []string{
		"Mail it to dev@example.com", "Use the key [redacted]", "The password is swordfish", "Read @secrets now", "Run !`id` now", "Do $ARGUMENTS now",
		"Show <% tp.x %> now", "Open [[secrets]] now", "Clear \x1b[2J now", "Ship it\n## Injected",
	} {
		draft := only(t, asked(thrice(text), "pg_dump a # "+text, "createdb b", "! pg_restore b # x # boom!", "pg_restore -c b")).Draft()
		for _, bad := range []string{"example.com", "redacted", "swordfish", "@", "!`", "$ARG", "<%", "[[", "\x1b", "Injected"} {
			if strings.Contains(draft, bad) {
				t.Errorf("%q is in\n%s", bad, draft)
			}
		}
	}
	c := only(t, asked(thrice(""), "pg_dump a", "createdb b", "! pg_restore b # x # error: postgres://dev:x@db", "pg_restore -c b"))
	wantInDraft(t, c, "way:\n\n- `pg_restore` failed before it worked in 3 sessions")
}

func TestEverydayGitBehindAWrapperIsNoProcedure(t *testing.T) {
	sessions := repeated("s", 6, "rtk ls -la", "rtk grep -n x", "rtk git status", "rtk git diff", "rtk git add -A", "rtk git commit -m x")
	if got := Discover(sessions, Options{}).Candidates; len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAProposalKeepsItsNameAndDismissal(t *testing.T) {
	var old Candidate
	if err := json.Unmarshal([]byte(`{"name":"rtk-terraform-init-plan-apply","description":"Use it.","type":"reference","steps":[
		{"text":"terraform init -upgrade","specific":true},{"text":"terraform plan","specific":true},{"text":"terraform apply","specific":true}]}`), &old); err != nil {
		t.Fatal(err)
	}
	wantInDraft(t, old, "## When to Use\n\nUse it.", "1. Run `terraform init -upgrade …`.")
	sessions := asked(thrice("Update the servers"), "rtk terraform init -upgrade", "rtk terraform plan", "rtk terraform apply")
	if got := Discover(sessions, Options{Proposed: []Candidate{old}}).Candidates; len(got) != 1 || got[0].Name != old.Name {
		t.Errorf("got %+v", got)
	}
	if got := Discover(sessions, Options{Dismissed: []Dismissal{old.Dismissal()}}).Candidates; len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestTheSameRequestDoesNotMakeTheSameProcedure(t *testing.T) {
	other := only(t, asked(thrice("Update the servers"), infra()...))
	for _, opts := range []Options{{Proposed: []Candidate{other}}, {Dismissed: []Dismissal{other.Dismissal()}}} {
		got := Discover(asked(thrice("Update the servers"), rollout()...), opts).Candidates
		if len(got) != 1 || !strings.HasPrefix(got[0].Name, "update-servers-") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestAPipelineIsGivenOnce(t *testing.T) {
	wantInDraft(t, only(t, repeated("s", 3, "hugo | htmltest", "netlify deploy")), "1. Run `hugo | htmltest`.\n2. `htmltest` runs in that same pipeline.")
}

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{
		"Work on shop-abc. Start now.":    "Work on …",
		"Copy `src/a.go` v2 to S3 again!": "Copy … to S3 again",
		"/release now":                    "/release now",
		"# Plan":                          "",
	} {
		if got := sentence(text, "shop (work)"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
