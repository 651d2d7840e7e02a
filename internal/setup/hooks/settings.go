package hooks

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"vaultsync/internal/agent/claude"
)

// A hook is one of ours, as first written. The person may change all but its command.
type hook struct {
	event, matcher string
	timeout        int // seconds
	checkpoint     bool
	since          release // Up to 2.1.100, an event that it does not know makes Claude Code ignore all settings.
}

var allHooks = []hook{
	{event: claude.SessionEnd, since: "1.0.85", timeout: 5},
	{event: claude.PreCompact, since: "1.0.48", timeout: 30, checkpoint: true},
	{event: claude.PostCompact, since: "2.1.76", timeout: 30, checkpoint: true},
	{event: claude.SessionStart, since: "1.0.62", matcher: "compact|resume", timeout: 30, checkpoint: true},
	{event: claude.Stop, since: "1.0.38", timeout: 30, checkpoint: true},
}

// settings is settings.json, where "hooks" maps an event to groups, and each
// group has a matcher and its own "hooks": the handlers.
type settings struct {
	document
	path    string
	onDisk  string // differs from the text when the file is blank or missing
	changed bool
}

func readSettings(claudeDir string) (settings, error) {
	return readSettingsAt(filepath.Join(claudeDir, "settings.json"))
}

func readSettingsAt(path string) (settings, error) {
	text, _, err := readFile(path)
	if err != nil {
		return settings{}, err
	}
	s, err := parseSettings(text)
	if err != nil {
		return settings{}, fmt.Errorf("%s: %w; correct the file and try again", path, err)
	}
	s.path = path
	return s, nil
}

func parseSettings(text string) (s settings, err error) {
	s.onDisk = text
	if strings.Trim(strings.TrimPrefix(text, byteOrderMark), jsonSpace) == "" {
		text += "{}\n"
	}
	if s.document, err = parseDocument(text); err != nil {
		return s, err
	}
	return s, s.checkShape()
}

// checkShape looks only at the parts that we edit.
func (s settings) checkShape() error {
	if s.root.Value.Kind() != '{' {
		return errors.New("the settings are not a JSON object")
	}
	if err := s.checkMember(s.root, "hooks", '{'); err != nil {
		return err
	}
	events := member(s.root, "hooks")
	for _, h := range allHooks {
		if err := s.checkMember(events, h.event, '['); err != nil {
			return err
		}
		for _, group := range children(member(events, h.event)) {
			if group.value.Value.Kind() != '{' {
				return s.errorAt(group.value, "an entry of %q is not an object", h.event)
			}
			if err := s.checkMember(group.value, "hooks", '['); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s settings) checkMember(parent *hujson.Value, name string, kind hujson.Kind) error {
	switch found := members(parent, name); {
	case len(found) > 1:
		return s.errorAt(found[1], "%q appears twice", name)
	case found == nil || found[0].Value.Kind() == kind:
		return nil
	case kind == '{':
		return s.errorAt(found[0], "%q is not an object", name)
	default:
		return s.errorAt(found[0], "%q is not an array", name)
	}
}

func (s settings) errorAt(v *hujson.Value, format, name string) error {
	return fmt.Errorf("line %d: %s", 1+strings.Count(s.text[:v.StartOffset], "\n"), fmt.Sprintf(format, name))
}

func (s settings) disabled() bool { return stringOf(member(s.root, "disableAllHooks")) == "true" }

// A handler is one of ours as found in the settings.
type handler struct {
	group, value *hujson.Value
	call         call
	binary       string
	flags        []string
}

func callIn(object *hujson.Value) call {
	c := call{command: stringOf(member(object, "command"))}
	for _, arg := range children(member(object, "args")) {
		c.args = append(c.args, stringOf(arg.value))
	}
	return c
}

// handlers returns those of an event that the setup owns.
func (s settings) handlers(event string, setup Setup) []handler {
	var ours []handler
	for _, group := range children(member(member(s.root, "hooks"), event)) {
		for _, h := range children(member(group.value, "hooks")) {
			c := callIn(h.value)
			if binary, flags, ok := c.parse(); ok && setup.owns(configIn(flags)) {
				ours = append(ours, handler{group.value, h.value, c, filepath.FromSlash(binary), flags})
			}
		}
	}
	return ours
}

func (s settings) inspect(h hook, setup Setup) Item {
	item := Item{Name: h.event, Path: s.path, Checkpoint: h.checkpoint, State: Absent}
	if !setup.release.has(h.since) {
		item.Needs = string(h.since)
	}
	for _, found := range s.handlers(h.event, setup) {
		item.State, item.Binary = Current, found.binary
		if !found.call.equal(setup.hookCall()) {
			item.State = Outdated
			break
		}
	}
	return item
}

// otherConfigs returns the config files of the hooks that the setup does not own.
func (s settings) otherConfigs(setup Setup) (paths []string) {
	for _, found := range s.handlers(claude.SessionEnd, Setup{everyConfig: true}) {
		if config := configIn(found.flags); !setup.owns(config) {
			paths = append(paths, cmp.Or(config, setup.UsualConfig))
		}
	}
	return paths
}
