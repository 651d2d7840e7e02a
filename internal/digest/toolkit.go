package digest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"vaultsync/internal/agent/event"
)

// languages is a list of "extension=name" pairs.
const (
	languages = ".go=Go .py=Python .ipynb=Jupyter .js=JavaScript .jsx=JavaScript .mjs=JavaScript .cjs=JavaScript .ts=TypeScript " +
		".tsx=TypeScript .rs=Rust .rb=Ruby .ex=Elixir .exs=Elixir .heex=HEEx .erl=Erlang .java=Java .kt=Kotlin .swift=Swift .c=C .h=C " +
		".cc=C++ .cpp=C++ .cs=C# .php=PHP .scala=Scala .dart=Dart .lua=Lua .r=R .zig=Zig .hs=Haskell .clj=Clojure .sql=SQL .sh=Shell " +
		".bash=Shell .ps1=PowerShell .css=CSS .scss=Sass .html=HTML .vue=Vue .svelte=Svelte .md=Markdown .tf=Terraform .nix=Nix " +
		".yml=YAML .yaml=YAML .proto=Protobuf"
)

// A Toolkit is what a session really used, the most used first.
type Toolkit struct {
	Languages []string
	Programs  []string // with their subcommands
	Services  []string // MCP servers, skills, subagents and the web
}

// toolkit goes by the files that were changed and the calls that succeeded.
func (d *Digest) toolkit() Toolkit {
	spoken, programs, services := map[string]int{}, map[string]int{}, map[string]int{}
	for _, file := range d.Files {
		if _, rest, known := strings.Cut(" "+languages, " "+strings.ToLower(path.Ext(file.Path))+"="); known {
			name, _, _ := strings.Cut(rest, " ")
			spoken[name]++
		}
	}
	for _, step := range d.Steps {
		if step.succeeded() {
			step.countTools(programs, services)
		}
	}
	return Toolkit{mostUsed(spoken), mostUsed(programs), mostUsed(services)}
}

func (s *Step) countTools(programs, services map[string]int) {
	for _, c := range s.commands {
		if !isIncidental(c) && !strings.Contains(" rm mv cp chmod ln kill pkill bash sh exit ", " "+c.Program+" ") {
			programs[strings.Replace(name(c), "git "+firstOperand(c.Operands()), "git", 1)]++
		}
	}
	switch s.Kind {
	case event.UseMCP:
		server, _, _ := strings.Cut(s.Service, " ")
		services["MCP server `"+server+"`"]++
	case event.UseSkill:
		services["skill `"+s.Text+"`"]++
	case event.Delegate:
		services["subagents"]++
	case event.UseWeb:
		services["the web"]++
	}
}

func firstOperand(operands []string) string { return append(operands, "")[0] }

func mostUsed(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
}
