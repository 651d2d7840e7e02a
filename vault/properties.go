package vault

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"go.abhg.dev/goldmark/frontmatter"
	"go.yaml.in/yaml/v3"
)

// A property is a key of the frontmatter and the lines that hold it.
type property struct {
	name       string
	start, end int
	indent     int
	scalar     string
	isList     bool
	comment    string // at the end of its line
	key, sum   uint64
}

var frontParser = sync.OnceValue(func() parser.Parser {
	format := frontmatter.Format{Name: "YAML", Delim: '-', Unmarshal: unmarshalAll}
	blocks := &frontmatter.Parser{Formats: []frontmatter.Format{format}}
	return parser.NewParser(parser.WithBlockParsers(util.Prioritized(blocks, 0)))
})

// unmarshalAll fails where yaml.Unmarshal would ignore the rest, as it does from a line that is
// indented less than the first. That text would be replaced along with the property above it.
func unmarshalAll(data []byte, into any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	err := decoder.Decode(into)
	if err == nil {
		if err = decoder.Decode(new(yaml.Node)); err == nil {
			return errors.New("they hold two documents")
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// decodeYAML shows the frontmatter extension only the block that Obsidian sees, since it would
// find others too, and miss one after a BOM.
func decodeYAML(lines []byte) (*yaml.Node, error) {
	context := parser.NewContext()
	frontParser().Parse(text.NewReader(slices.Concat([]byte("---\n"), lines, []byte("---"))), parser.WithContext(context))
	var document yaml.Node
	if err := frontmatter.Get(context).Decode(&document); err != nil || len(document.Content) == 0 {
		return nil, err
	}
	return document.Content[0], nil
}

func (n *Note) readProperties() error {
	if n.front.Unclosed {
		return errors.New("its properties are not closed; add a line of --- after them")
	}
	if n.front.Spaced {
		return errors.New("a space follows the --- on line 1, so Obsidian sees no properties; remove the space")
	}
	lines := n.source[n.front.YAML:n.front.Stop]
	if len(lines) == 0 {
		return nil
	}
	if len(lines) > maxPropertiesSize {
		return fmt.Errorf("its properties are larger than %d KB; move some into the text", maxPropertiesSize>>10)
	}
	if bytes.HasPrefix(lines, []byte("...")) || bytes.Contains(lines, []byte("\n...")) {
		return errors.New("its properties hold a line that starts with three dots, where YAML stops reading; remove it")
	}
	if bytes.ContainsAny(lines, "\u2028\u2029\u0085") || bytes.Count(lines, []byte("\r")) != bytes.Count(lines, []byte("\r\n")) {
		return errors.New("its properties hold an unusual line break; remove it")
	}
	root, err := decodeYAML(lines)
	switch {
	case err != nil:
		return fmt.Errorf("its properties are broken (%w); mend them", err)
	case root == nil:
		return nil
	case root.Kind != yaml.MappingNode:
		return errors.New("its properties are not `name: value` lines; mend them")
	}
	n.flowStyle = root.Style&yaml.FlowStyle != 0
	n.locateProperties(root.Content, slices.Collect(bytes.Lines(lines)))
	return nil
}

func (n *Note) locateProperties(pairs []*yaml.Node, lines [][]byte) {
	offsets := make([]int, len(lines)+1)
	offsets[0] = n.front.YAML
	for i, l := range lines {
		offsets[i+1] = offsets[i] + len(l)
	}
	for i := 0; i+1 < len(pairs); i += 2 {
		name, value := pairs[i], pairs[i+1]
		first, end := min(name.Line-1, len(lines)), len(lines)
		if i+2 < len(pairs) {
			end = min(pairs[i+2].Line-1, end)
		}
		for end > first+1 && isBlankOrComment(lines[end-1]) {
			end--
		}
		p := property{name: name.Value, start: offsets[first], end: offsets[end], indent: name.Column - 1}
		p.key, p.sum = keyOfProperty(p.name), valueSum(value)
		p.comment = name.LineComment
		if value.Kind == yaml.ScalarNode && value.ShortTag() != "!!null" {
			p.scalar = value.Value
		}
		p.isList = value.Kind == yaml.SequenceNode
		if value.LineComment != "" {
			p.comment = value.LineComment
		}
		n.properties = append(n.properties, p)
	}
}

func keyOfProperty(name string) uint64 { return combine(propertyKey, xxhash.Sum64String(name)) }

func isBlankOrComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) == 0 || line[0] == '#'
}

// valueSum ignores quoting, the spelling of a number, and the style and order of a list. A
// comment inside a list counts, which keeps such a list from being replaced.
func valueSum(value *yaml.Node) uint64 {
	if value.Kind == yaml.ScalarNode {
		if number, err := strconv.ParseFloat(value.Value, 64); err == nil {
			return xxhash.Sum64String(strconv.FormatFloat(number, 'g', -1, 64))
		}
		return sumOf([]byte(value.Value), false)
	}
	var sum uint64
	for _, element := range value.Content {
		sum += valueSum(element)
		if comment := strings.TrimSpace(element.HeadComment + element.LineComment); comment != "" {
			sum += xxhash.Sum64String(comment)
		}
	}
	return sum
}
