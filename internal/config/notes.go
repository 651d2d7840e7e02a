package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"vaultsync/internal/notes/layout"
	"vaultsync/internal/text/markdown"
)

// DailyNote says what goes into your own daily note.
type DailyNote struct {
	Heading string `toml:"heading"`
}

// A Property is the value of a fixed property.
type Property markdown.Value

// UnmarshalTOML implements toml.Unmarshaler.
func (p *Property) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	p.IsList = isList
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item := item.(type) {
		case string:
			p.Items = append(p.Items, yamlText(item))
		case bool, int64, float64:
			p.Items = append(p.Items, fmt.Sprint(item))
		case time.Time:
			p.Items = append(p.Items, strings.TrimSuffix(item.Format("2006-01-02T15:04:05"), "T00:00:00"))
		default:
			return errors.New("a property is text, a number, a date, true or false, or a list of those")
		}
	}
	return nil
}

// isName reports whether text is of letters, digits and the marks given, which do not start or end it.
func isName(text, marks string) bool {
	return text != "" && strings.Trim(text, marks) == text && !strings.ContainsFunc(text, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' && !strings.ContainsRune(marks, r)
	})
}

// yamlText keeps links as links, since these are your own words.
func yamlText(text string) string {
	if isName(text, "/-") && strings.IndexFunc(text, unicode.IsLetter) == 0 && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(text)) {
		return text
	}
	return fmt.Sprintf("%q", text)
}

// checkNotes builds the layout and the style.
func (c *Config) checkNotes() (err error) {
	if c.Layout, err = layout.New(c.Folder, c.Paths); err != nil {
		return err
	}
	if h := c.DailyNote.Heading; h != "" && (strings.Trim(h, "# \t") == "" || strings.ContainsAny(h, "\r\n") || strings.HasPrefix(h, "#######")) {
		return fmt.Errorf(`daily_note.heading %q is no heading; write it like "## Work"`, h)
	}
	if !slices.Contains([]string{"", FullStyle, CompactStyle}, c.Log.Style) {
		return fmt.Errorf("log.style is %q or %q, not %q", FullStyle, CompactStyle, c.Log.Style)
	}
	for project, note := range c.ProjectNotes {
		name, _, _ := strings.Cut(strings.Trim(strings.ReplaceAll(note, `\`, "/"), "[] "), "|")
		c.ProjectNotes[project] = strings.TrimSuffix(name, ".md") + ".md"
		if slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
			return part == "" || part == "~" || part[0] == '.' || strings.ContainsAny(part, "#^[]:")
		}) {
			return fmt.Errorf(`project_notes gives %q the note %q, which a link cannot reach; write its path from the vault, like "Projects/Shop"`, project, note)
		}
	}
	return c.buildStyle()
}

func (c *Config) buildStyle() error {
	c.Style = markdown.Style{TagPrefix: strings.Trim(c.TagPrefix, "#/ "), Properties: map[string]map[string]markdown.Value{}}
	if c.Style.TagPrefix != "" && !isName(c.Style.TagPrefix, "/-") {
		return fmt.Errorf("tag_prefix %q cannot start a tag; use letters, digits, - and _", c.TagPrefix)
	}
	kinds := slices.DeleteFunc(layout.Kinds(), func(kind string) bool { return kind == layout.Base })
	for kind, all := range c.Properties {
		if !slices.Contains(kinds, kind) {
			return fmt.Errorf("properties.%s names no kind of note; use one of %s", kind, strings.Join(kinds, ", "))
		}
		c.Style.Properties[kind] = map[string]markdown.Value{}
		for name, value := range all {
			if strings.HasPrefix(name, "claude_") || name == "date" || name == "session_id" || !isName(name, " .-") {
				return fmt.Errorf("properties.%s cannot have %q; choose a name of letters, digits and dashes that vaultsync does not set itself", kind, name)
			}
			for i, item := range value.Items {
				if name == "tags" {
					value.Items[i] = strings.Replace(item, `"#`, `"`, 1)
				}
			}
			c.Style.Properties[kind][name] = markdown.Value(value)
		}
	}
	return nil
}
