package notes

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestTheBuiltInTemplatesLoadAsYoursWould(t *testing.T) {
	dir := t.TempDir()
	for name := range TemplateFields {
		if err := os.WriteFile(filepath.Join(dir, name), BuiltInTemplate(name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if all, err := LoadTemplates(dir); err != nil || len(all.Texts) != len(TemplateFields) {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestAMistakeInATemplateIsNamedByItsLine(t *testing.T) {
	for text, want := range map[string]string{"": ":1: it gives no text", "---\na: b\n---\n": ":1: a template is a note's body", "# T\n{{range .Accomplished}}{{.Nope}}{{end}}": ":2:"} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, reviewTemplate), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := LoadTemplates(dir); err == nil || !strings.Contains(err.Error(), reviewTemplate+want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTheManualHasEveryField(t *testing.T) {
	manual, err := os.ReadFile("../../docs/templates.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, fields := range TemplateFields {
		for _, field := range reflect.VisibleFields(fields) {
			if !field.Anonymous && !strings.Contains(string(manual), "`."+field.Name+"`") {
				t.Errorf("%s of %s is missing", field.Name, name)
			}
		}
	}
}
