package sessionlog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"vaultsync/internal/text/phrase"
)

// Inputs are the strings in a call's input that may hold a path, apart from its Command and Edits.
type Inputs struct {
	Paths []string // each is a whole path, by the name of its field
	Texts []string
	Globs []string // each may pick files below the first of Paths
}

// InputsOf collects them from a call's arguments, however deep they lie.
func InputsOf(arguments *fastjson.Value) (in Inputs) {
	in.add("", arguments)
	return in
}

// elsewhere are the fields that a Call has as its Command and Edits.
var elsewhere = []string{"command", "cmd", "content", "old_string", "new_string", "oldString", "newString", "oldText", "newText", "patchText"}

func (in *Inputs) add(field string, v *fastjson.Value) {
	v.GetObject().Visit(func(key []byte, value *fastjson.Value) {
		if field != "" || !slices.Contains(elsewhere, string(key)) || !v.Exists("file_path") && !v.Exists("filePath") && string(key) == "content" {
			in.add(string(key), value)
		}
	})
	for _, item := range v.GetArray() {
		in.add(field, item)
	}
	text := v.GetStringBytes()
	if len(text) > 0 && (field == "pattern" || field == "glob" || field == "include") {
		in.Globs = append(in.Globs, string(text))
	}
	switch {
	case len(text) == 0:
	case phrase.Contains(strings.ToLower(field), "path", "dir", "file", "folder", "cwd", "root") && !bytes.ContainsRune(text, '\n'):
		in.Paths = append(in.Paths, strings.TrimPrefix(string(text), "file://"))
	case bytes.ContainsAny(text, `/\`):
		in.Texts = append(in.Texts, string(text))
	}
}
