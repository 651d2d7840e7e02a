package transcript

import (
	"strings"

	"vaultsync/sources/internal/jsonl"

	"github.com/valyala/fastjson"
)

// These read a field whatever stands there: a null or another type gives the zero value.

// firstText returns the first of the named fields that holds text.
func firstText(v *fastjson.Value, names ...string) string {
	for _, name := range names {
		if s := v.GetStringBytes(name); len(s) > 0 {
			return string(s)
		}
	}
	return ""
}

// identifier reads an id that may be written as a string or a number.
func identifier(v *fastjson.Value) string {
	if v != nil && v.Type() == fastjson.TypeNumber {
		return v.String()
	}
	return jsonl.Text(v)
}

// contentText joins the text of a message's content, which is a string or a list of blocks.
func contentText(content *fastjson.Value) string {
	if content != nil && content.Type() == fastjson.TypeString {
		return jsonl.Text(content)
	}
	var parts []string
	for _, block := range content.GetArray() {
		if jsonl.Is(block, "text", "type") {
			parts = append(parts, jsonl.Text(block, "text"))
		} else if jsonl.Is(block, "image", "type") {
			parts = append(parts, "[image]")
		}
	}
	return strings.Join(parts, "\n")
}
