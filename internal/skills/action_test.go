package skills

import (
	"strings"
	"testing"

	"vaultsync/internal/recur"
)

func actionsOf(step recur.Step) []recur.Action {
	return newNormaliser([]Session{{Steps: []recur.Step{step}}}).actions(step)
}

// describeActions marks specific actions with * and notable ones with +.
func describeActions(step recur.Step) string {
	var texts []string
	for _, a := range actionsOf(step) {
		texts = append(texts, map[recur.Weight]string{recur.Notable: "+", recur.Specific: "*"}[a.Weight]+stepText(a.Head(), a.Flags))
	}
	return strings.Join(texts, "; ")
}

func TestNormalise(t *testing.T) {
	for _, tc := range [][2]string{
		{"ls -la && git status | grep x; cat a", ""},
		{`echo "terraform apply && helm upgrade" # kubectl apply`, ""},
		{"cat > a.sh <<'EOF'\nterraform apply\nEOF", ""},
		{`python3 -c "import os"`, ""},
		{"bash -n deploy.sh; terraform --help", ""},
		{"Read /a/b.go", ""},
		{"cd /a && git -C b add . && git commit -qm 'x'", "git add -C; git commit -qm"},
		{"git push origin main; git push --tags", "git push; *git push --tags"},
		{"git stash pop; git bisect good a1b2c3", "git stash pop; *git bisect good"},
		{"go test ./...; GOOS=linux go build; go run ./cmd/seed; go run .", "go test; *GOOS=… go build; *go run seed; go run"},
		{"make; make -j8 test-unit; make -C api release V=1", "make; make test-unit -j; *make release -C"},
		{"pnpm build; yarn db:seed; npm i left-pad", "npm run build; *npm run db:seed; npm i"},
		{"sudo -u pg timeout 30 /usr/bin/pg_dump shop -Fc | gzip > /tmp/a", "*pg_dump -Fc; gzip"},
		{"npx -y prisma@5 migrate dev --name x", "*prisma migrate dev --name"},
		{"uv run python3.12 -m pytest tests; ./run_tests.sh", "pytest; run_tests.sh"},
		{"kubectl -n prod rollout restart deploy/api", "*kubectl rollout restart -n"},
		{"kubectl exec pod-1 -- redis-cli flushall", "*redis-cli flushall"},
		{"docker-compose -f a.yml down -v", "*docker compose down -f -v"},
		{"docker compose exec -T web python manage.py migrate shop", "*manage.py migrate"},
		{"gcloud run deploy api --region=eu; gh pr view 12", "*gcloud run deploy --region; gh pr view"},
		{`bash -c 'helm lint x && helm package x'`, "*helm lint; *helm package"},
		{`for f in *; do svgo "$f"; done; ID=$(aws sts get-caller-identity)`, "*svgo; *aws sts get-caller-identity"},
		{"mysql -u root --password=[redacted] shop", "*mysql --password -u"},
		{"mcp__linear__create_issue", "*mcp:linear create_issue"},
		{"mcp__a b__`x`", ""},
		{`Edit C:\shop\api\v1.proto`, "+edit *.proto"},
		{"Write /shop/main.go", "edit source"},
		{"rtk git add .; rtk go vet; rtk ls -la; rtk bd close a1", "git add; go vet; *bd close"},
		{"ship docker build; ship deploy; ship grep x", "docker build; *ship deploy"},
		{"mise run test:ci; mise run release", "mise run test:ci; *mise run release"},
		// Cut short:
		{"helm lint x && git commit -m \"$(cat <<'EOF'\nfix: the sta", "*helm lint; git commit -m"},
		{"helm lint x &&", "*helm lint"},
		{"helm lint x; psql -c 'select \xe2\x82", "*helm lint; *psql -c"},
	} {
		if got := describeActions(stepOf(tc[0])); got != tc[1] {
			t.Errorf("%q: got %q, want %q", tc[0], got, tc[1])
		}
	}
}

func TestShareable(t *testing.T) {
	for _, tc := range [][2]string{
		{"tool /home/dev/shop/a.txt /home/dev/shop", "tool ./a.txt ."},
		{"tool /home/dev/shop2/a --in=/Users/dev/b", "tool ~/shop2/a --in=~/b"},
		{"tool a \\\n  --b", "tool a --b"},
		{"curl 127.0.0.1:80", "curl 127.0.0.1:80"},
		{"tool /home/dev", ""},
		{`tool C:\Users\dev\a`, ""},
		{"tool --key [redacted]", ""},
		{"tool --to dev@example.com", ""},
		{"ssh dev@box uptime", ""},
		{"psql postgres://dev:x@db/shop", ""},
		{"tool 10.1.2.3", ""},
		{"tool !`id`", ""},
		{"tool \x1b[2J", ""},
	} {
		s := sample{occurrence{Action: &recur.Action{Example: tc[0]}}, &Session{Root: "/home/dev/shop"}}
		if got := s.shareable(); got != tc[1] {
			t.Errorf("%q: got %q, want %q", tc[0], got, tc[1])
		}
	}
}

func FuzzNormalise(f *testing.F) {
	f.Add("Bash", "cd a && sudo kubectl -n x apply -f - <<EOF | tail -1\nb\nEOF", "")
	f.Add("Bash", `A=1 bash -c 'npm run x:y -- --z' || docker compose exec w go run ./c "$(date`, "")
	f.Add("mcp__a__b", "", "")
	f.Add("Edit", "", "a/b.sql")
	f.Fuzz(func(t *testing.T, tool, command, path string) {
		for _, a := range actionsOf(annotated(recur.Step{Tool: tool, Command: command, Path: path})) {
			if text := stepText(a.Head(), a.Flags); text == "" || strings.ContainsAny(text, "`'\"\n\r\x1b<>[]|$/\\#%") {
				t.Errorf("step text %q is not plain", text)
			}
			s := sample{occurrence{Action: &a}, &Session{Root: "/home/dev"}}
			if text := s.shareable(); strings.ContainsAny(text, "`\n") {
				t.Errorf("%q would break out of its fence", text)
			}
		}
	})
}
