package skills

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"vaultsync/internal/agent/claude"
	"vaultsync/internal/agent/event"
	"vaultsync/internal/recur"
)

var firstDay = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// stepOf reads a step in the tests' shorthand: "Edit PATH", "Read PATH", an MCP
// tool's name or a shell command, with "! " in front if it failed.
func stepOf(text string) recur.Step {
	text, failed := strings.CutPrefix(text, "! ")
	tool, rest, _ := strings.Cut(text, " ")
	switch {
	case tool == "Edit" || tool == "Write" || tool == "Read" || tool == "Grep":
		return annotated(recur.Step{Tool: tool, Path: rest, Failed: failed})
	case strings.HasPrefix(tool, "mcp__"):
		return annotated(recur.Step{Tool: tool, Failed: failed})
	}
	return annotated(recur.Step{Tool: "Bash", Command: text, Failed: failed})
}

// annotated adds what Claude Code's name for a tool says about it.
func annotated(s recur.Step) recur.Step {
	call := event.Event{Kind: event.Call, Name: s.Tool}
	claude.Agent{}.Annotate(&call)
	s.Kind, s.Service = call.Tool, call.Detail
	return s
}

// planted is a procedure to hide among ordinary work.
type planted struct {
	name string
	// steps may hold {word}, {n} and {root}, which vary, and "a @@ b" for either of two spellings.
	steps []string
	// marks recognise it: each must begin a step of the candidate, in order.
	marks              []string
	sessions, projects int    // zero for a random 3 to 8, and 2 to 4
	after              string // shares two of its sessions with the procedure of this name
}

// stack is the ordinary work of one kind of project.
type stack struct {
	ext            string
	routineTargets []string
}

func stacks() []stack {
	return []stack{
		{".go", []string{"go test ./...", "go build ./... && go vet ./...", "go test -run Test{n} -v ./{word} 2>&1 | tail -30", "go mod tidy", "gofmt -l .", "golangci-lint run", "make test", "go run ."}},
		{".ts", []string{"npm test", "npm run build", "npx tsc --noEmit", "pnpm install", "pnpm lint --fix", "npx vitest run src/{word}.test.ts", "npm install {word}", "npm run dev &"}},
		{".py", []string{"pytest -x tests/test_{word}.py", "uv run pytest -q", "ruff check . && ruff format .", "mypy src", "pip install -r requirements.txt", `python3 -c "import {word}"`, "source .venv/bin/activate && python -m pytest"}},
		{".rs", []string{"cargo test", "cargo build --release", "cargo clippy -- -D warnings", "cargo fmt", "cargo add {word}", "cargo run"}},
	}
}

// strays are commands out of the everyday that belong to no procedure. Some are
// steps of planted procedures too.
const strays = `docker run --rm -it {word}:latest
docker compose exec db psql -U app -c "select {n}"
sqlite3 {word}.db ".tables"
gh api repos/o/{word}/pulls/{n}
gh run view {n} --log-failed
gh issue create --title "{word}"
aws s3 ls s3://{word}
aws sts get-caller-identity
kubectl apply -f k8s/{word}.yaml
kubectl port-forward svc/{word} 8080:80
ssh {word} uptime
redis-cli ping
terraform fmt
git cherry-pick a{n}f
git tag -l
curl -X POST localhost:8080/{word} -d '{}'
python scripts/{word}.py
./scripts/seed.sh
make docs
npm run storybook
openssl rand -hex 16
dig {word}.example.com
mcp__github__search_issues
mcp__linear__get_issue
mcp__playwright__browser_navigate
Edit {root}/package.json
Edit {root}/config/{word}.yaml
Edit {root}/Dockerfile
Edit {root}/.github/workflows/ci.yml`

// generator makes sessions of ordinary work.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) step(template, root string) recur.Step {
	return stepOf(strings.NewReplacer(
		"{word}", g.pick("billing", "cart", "search", "users", "orders", "mailer", "ledger", "feeds", "photos", "quotes", "rates", "teams"),
		"{n}", fmt.Sprint(100+g.IntN(9000)), "{root}", root,
	).Replace(g.pick(strings.Split(template, " @@ ")...)))
}

// episode returns a few steps of ordinary work.
func (g generator) episode(project int) []string {
	s := stacks()[project%len(stacks())]
	file := "{root}/src/{word}" + s.ext
	stray := strings.Split(strays, "\n")
	switch n := g.IntN(100); {
	case n < 25:
		return []string{g.pick("Grep ", "ls -la src", "grep -rn {word} . | head", "git log --oneline -5"), "Read " + file}
	case n < 55:
		return []string{"Read " + file, "Edit " + file, g.pick(s.routineTargets...)}
	case n < 65:
		chore := g.pick(s.routineTargets...)
		return []string{"! " + chore, "Read " + file, "Edit " + file, chore}
	case n < 75:
		return []string{"git status", "git diff --stat", `git add -A && git commit -m "Fix {word}"`, g.pick("git push", "git status", "git push -u origin {word} && gh pr create --fill")}
	case n < 80:
		return []string{"docker compose up -d", "docker compose logs --tail 50", "curl -s localhost:8080/health | jq ."}
	case n < 83: // poking at one thing with a few tools, in no order
		return []string{g.pick(stray[:6]...), g.pick(stray[:6]...), "Read " + file, g.pick(stray[:6]...)}
	}
	return []string{g.pick(stray...)}
}

func (g generator) work(project, episodes int, root string) []recur.Step {
	var steps []recur.Step
	for range episodes {
		for _, template := range g.episode(project) {
			steps = append(steps, g.step(template, root))
		}
	}
	return steps
}

const generatedProjects = 8

// generate returns count sessions, with the procedures planted in some of them.
func generate(seed uint64, count int, procedures []planted) []Session {
	g := generator{rand.New(rand.NewPCG(seed, 1))}
	sessions := make([]Session, count)
	for i := range sessions {
		project := fmt.Sprintf("project%d", i%generatedProjects)
		sessions[i] = Session{ID: fmt.Sprintf("s%04d", i), Project: project, Root: "/home/dev/" + project, Start: firstDay.Add(time.Duration(i) * time.Hour)}
		sessions[i].Steps = g.work(i%generatedProjects, 3+g.IntN(25), sessions[i].Root)
	}
	hosts := map[string][]int{}
	for _, p := range procedures {
		hosts[p.name] = g.hosts(p, count, hosts[p.after])
		for _, i := range hosts[p.name] {
			g.plant(p, &sessions[i], i%generatedProjects)
		}
	}
	return sessions
}

// hosts chooses the sessions that a procedure is planted in.
func (g generator) hosts(p planted, count int, others []int) []int {
	sessions, projects := p.sessions, p.projects
	if sessions == 0 {
		sessions, projects = 3+g.IntN(6), 2+g.IntN(3)
	}
	hosts, order := slices.Clone(others[:min(2, len(others))]), g.Perm(generatedProjects)
	for len(hosts) < sessions {
		i := g.IntN(count/generatedProjects)*generatedProjects + order[len(hosts)%projects]
		if !slices.Contains(hosts, i) {
			hosts = append(hosts, i)
		}
	}
	return hosts
}

// plant inserts p at a random place, with up to two episodes between its steps.
func (g generator) plant(p planted, s *Session, project int) {
	var steps []recur.Step
	for _, template := range p.steps {
		steps = append(steps, g.step(template, s.Root))
		steps = append(steps, g.work(project, g.IntN(3), s.Root)...)
	}
	s.Steps = slices.Insert(s.Steps, g.IntN(len(s.Steps)+1), steps...)
}
