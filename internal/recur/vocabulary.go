package recur

import "strings"

// setOf reads a list of words. A line "git stash: pop list" stands for the
// entries "git stash pop" and "git stash list".
func setOf(list string) map[string]bool {
	entries := map[string]bool{}
	for line := range strings.Lines(list) {
		prefix, words, ok := strings.Cut(line, ": ")
		if !ok {
			prefix, words = "", line
		}
		for word := range strings.FieldsSeq(words) {
			entries[strings.TrimSpace(prefix+" "+word)] = true
		}
	}
	return entries
}

// outputFlags change only what is printed.
var outputFlags = setOf(`-q --quiet --verbose --silent --no-color --color --no-pager`)

var packageRunners = setOf(`npm pnpm yarn bun`)

var packageCommands = setOf(`add audit cache ci config create dedupe deploy i info init install link list ls outdated pack
patch patch-commit prune publish rebuild remove store test unlink up update upgrade version view why`)

var taskRunners = setOf(`make just task rake gradle mvn sbt invoke nx turbo`)

var toolchains = setOf(`go cargo mix dotnet swift deno uv poetry pipenv pdm pip bundle composer flutter dart zig bazel
stack cabal lein mise next vite astro nuxt ng conda`)

var hasSubcommands = setOf(`git gh glab docker podman kubectl helm terraform tofu aws gcloud az systemctl alembic fly manage.py`)

// takesNames are programs whose first word is a host, database or file, never a subcommand.
var takesNames = setOf(`ssh scp sftp rsync psql mysql mysqldump sqlite3 mongosh mongodump mongorestore createdb dropdb
pg_dump pg_restore dig nslookup ansible ansible-playbook ffmpeg convert protoc stern ldd strip install_name_tool`)

// groups are followed by a further subcommand; "*" stands for any first word.
var groups = setOf(`aws: *
az: *
gcloud: *
gh: *
glab: *
git: bisect stash submodule worktree remote lfs sparse-checkout subtree notes
docker: compose buildx image volume network system container manifest builder
kubectl: rollout config create delete set auth
go: mod tool work
uv: pip
mise: run
helm: repo dependency plugin
terraform: state workspace providers
prisma: migrate db
dotnet: ef
dotnet ef: migrations database
supabase: db migration functions gen`)

var verbs = setOf(`add apply attach backup build check checkout clean clone close commit compile connect copy cp create delete
deploy describe destroy diff disable down download dump edit enable exec export fetch generate get import info init
inspect install lint list load login logout logs ls merge migrate mv new open pack plan promote prune publish pull
purge push put read refresh reload remove renew reset restart restore rm rollback rotate run save scale scan seed send set
show sign start status stop submit sync tag template test uninstall up update upgrade upload use validate verify view
wait watch write`)

var environments = setOf(`prod production staging stage qa sandbox local localhost main master origin latest true false`)

var wordsWithDigits = setOf(`s3 s3api ec2 route53 elbv2 x509 pkcs7 pkcs8 pkcs12 k8s i18n d1 r2 e2e`)

var sourceExtensions = setOf(`.go .py .js .mjs .cjs .ts .tsx .jsx .rb .rs .java .kt .c .h .cpp .cs .php .ex .exs .swift .sh
.md .txt .json .html .css .xml .csv .log .pdf .png .jpg .svg .gif .mp4 .zip .gz .tgz .tar .pem .crt .key .db .out
.lock .com .org .net .io .app .dmg .apk .jar .bin`)

var readOnly = setOf(`ls ll tree find fd grep egrep rg ag cat bat head tail less more wc sort uniq cut tr awk sed echo printf
pwd which type command whereis file stat du df diff cmp comm test true false sleep date whoami id uname hostname
printenv env basename dirname realpath readlink tee xargs yes seq read exit return wait break continue clear history man
column nl od xxd hexdump paste rev tac ps pgrep top free uptime jobs
cd pushd popd source set unset eval nvm
git: status diff log show blame grep ls-files ls-tree rev-parse shortlog describe
git stash: list show
git worktree: list`)

var everydayCommands = setOf(`mkdir rmdir rm cp mv touch ln chmod kill pkill killall lsof netstat ss ping open code vim nano mktemp
curl wget http jq yq tar unzip zip gzip gunzip apt apt-get brew dnf yum apk pacman venv virtualenv http.server json.tool
pytest unittest py_compile jest vitest mocha rspec phpunit tox nox ctest coverage tsc eslint prettier biome stylelint ruff black
isort flake8 pylint mypy pyright rubocop phpstan gofmt goimports gofumpt golangci-lint staticcheck rustfmt rustc
shellcheck markdownlint pre-commit clang-format gcc g++ cc clang javac java cmake ninja webpack esbuild rollup
uvicorn nodemon
git: add commit push pull fetch checkout switch branch merge rebase stash reset restore clone init rm mv clean config remote revert
gh pr: create view list diff status checkout checks merge
gh issue: view list
gh run: list
gh repo: view clone
gh auth: status
docker: ps images logs build pull stop start restart rm rmi inspect info version
docker compose: up down ps logs build restart stop start pull
kubectl: get describe logs top
go: get doc env list version
go mod: tidy download init
uv: sync lock venv pip
mix: deps.get deps.compile phx.server credo dialyzer
gem: install list
playwright: test install
manage.py: test runserver check
rails: test server console routes
artisan: test serve
flask: run`)

// routineTargets are the first words of everyday targets, scripts and toolchain commands.
var routineTargets = setOf(`test tests t spec e2e build compile assemble package all lint fmt format vet check clippy typecheck type types
tsc analyze fix coverage cover clean install i ci add remove uninstall update upgrade require restore get pub list ls show
freeze info view outdated why init dev start serve server watch preview help verify nextest main index app`)

// checkers are the programs, and the first words of the targets, that judge the code.
var checkers = setOf(`test tests spec e2e build compile lint fmt format vet check clippy typecheck type types analyze coverage verify nextest checks
pytest unittest py_compile jest vitest mocha rspec phpunit tox nox ctest tsc eslint prettier biome stylelint ruff black flake8 pylint mypy
pyright rubocop phpstan golangci-lint staticcheck rustc shellcheck pre-commit gcc g++ cc clang javac credo dialyzer xcodebuild diff`)

var significantFlags = setOf(`git push: --tags --follow-tags --mirror
git rebase: --onto --autosquash --exec
git commit: --fixup
git merge: --squash
git clone: --mirror --bare --filter --sparse
go build: GOOS= GOARCH= -ldflags -gcflags
go test: -cpuprofile -memprofile -fuzz -bench -trace -update
cargo build: --target
cargo update: --precise
docker build: --platform --secret --build-arg
docker compose down: -v --volumes
curl: -X --request -F --form -T --upload-file --resolve --cert`)

// everydayMCP are servers and tools that stand in for reading, searching and editing.
var everydayMCP = setOf(`filesystem ide context7 serena sequential-thinking memory fetch
read_file list_directory search_files write_file edit_file resolve-library-id get-library-docs query-docs
browser_navigate browser_click browser_snapshot browser_type browser_wait_for browser_close browser_take_screenshot`)

var notableFiles = setOf(`CHANGELOG.md CHANGELOG VERSION package.json go.mod Cargo.toml pyproject.toml mix.exs pom.xml Gemfile
requirements.txt requirements.in Dockerfile Makefile Chart.yaml values.yaml docker-compose.yml compose.yaml
openapi.yaml openapi.json Info.plist Podfile .env .env.example`)

var notableExtensions = setOf(`.proto .prisma .sql .graphql .gql .tf .tfvars .hcl .yaml .yml .toml .ini .conf .service .po .pot
.arb .nix .gradle .plist .avsc .tex`)

// fillers say nothing of what a request or a step is about.
var fillers = setOf(`the an to of in on at by for from with into as and or but so that this these those it its is are be was we you me my our
your us can could would should will do does did please let lets now then again also just all some any new up out yes ok okay yeah sure
go ahead continue proceed thanks thank need want like looks good part el la los las de del en un una por favor que para con`)

// IsFileExtension reports whether ext, with its dot, is that of a common kind of file.
func IsFileExtension(ext string) bool { return sourceExtensions[ext] || notableExtensions[ext] }

// IsWordWithDigits reports whether a word in lower case is a name such as "s3", and no id.
func IsWordWithDigits(word string) bool { return wordsWithDigits[word] }
