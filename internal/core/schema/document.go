package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	json "github.com/go-json-experiment/json/v1"

	"holdfast/internal/base/doc"
)

// root is the address of the repository, against which references are resolved.
const root = "repo://root/"

// object is a schema as its file has it.
type object = map[string]any

// place is a part of a schema's file, with what it inherits there.
type place struct {
	node any
	// base is what its references start from, and draft its $schema.
	base  *url.URL
	draft string
	file  string
}

// documents reads the files of a schema, and finds what their references lead to.
type documents struct {
	read func(path string) ([]byte, error)
	// named has each file, $id and anchor by its whole address.
	named map[string]place
}

func (d *documents) find(address *url.URL) (place, error) {
	whole := *address
	whole.Fragment, whole.RawFragment = "", ""
	if _, known := d.named[whole.String()]; !known {
		if err := d.open(&whole); err != nil {
			return place{}, err
		}
	}
	p := d.named[whole.String()]
	if !strings.HasPrefix(address.Fragment, "/") && address.Fragment != "" {
		p.node = d.named[whole.String()+"#"+address.Fragment].node
		return p, nil
	}
	for step := range jsontext.Pointer(address.Fragment).Tokens() {
		members, _ := p.node.(object)
		items, _ := p.node.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			p = p.at(items[i])
		} else {
			p = p.at(members[step])
		}
	}
	return p, nil
}

func (d *documents) open(address *url.URL) error {
	if !strings.HasPrefix(address.String(), root) {
		return fmt.Errorf("a $ref leads to %s, and holdfast reads no remote schema; copy it into the repository",
			address)
	}
	p := place{base: address, file: strings.TrimPrefix(address.Path, "/")}
	content, err := d.read(p.file)
	if err != nil {
		return fmt.Errorf("read %s: %w", p.file, err)
	} else if content == nil {
		return fmt.Errorf(`%s is not in the repository; correct the path, or "git add" the file`, p.file)
	}
	text := doc.Decode(content)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := cmp.Or(json.Unmarshal(text, new(json.RawMessage)), decoder.Decode(&p.node)); err != nil {
		return fmt.Errorf("%s is not JSON (%w); correct it", p.file, err)
	}
	// An id for editors would turn its relative references into remote ones.
	members, _ := p.node.(object)
	delete(members, "$id")
	delete(members, "id")
	p = p.at(p.node)
	d.named[address.String()] = p
	d.index(p)
	return nil
}

// at returns the place of a part.
func (p place) at(node any) place {
	members, _ := node.(object)
	if draft, ok := members["$schema"].(string); ok {
		p.draft = draft
	}
	if id, err := p.base.Parse(idOf(members, p.draft)); err == nil {
		id.Fragment, id.RawFragment = "", ""
		p.base = id
	}
	p.node = node
	return p
}

func idOf(members object, draft string) string {
	id, _ := members["$id"].(string)
	if isDraft4(draft) {
		id, _ = members["id"].(string)
	}
	return id
}

func isDraft4(draft string) bool { return strings.Contains(draft, "draft-04") }

func (d *documents) index(p place) {
	members, _ := p.node.(object)
	id, fragment, _ := strings.Cut(idOf(members, p.draft), "#")
	if id != "" {
		d.named[p.base.String()] = p
	}
	for _, anchor := range []any{fragment, members["$anchor"], members["$dynamicAnchor"]} {
		if name, _ := anchor.(string); name != "" {
			d.named[p.base.String()+"#"+name] = p
		}
	}
	withParts(members, func(part any) any {
		d.index(p.at(part))
		return part
	})
}

var (
	// These keywords hold a schema or a list of them, and those a map of them.
	holdSchemas = strings.Fields(`not if then else contains propertyNames additionalProperties unevaluatedProperties
		items prefixItems additionalItems unevaluatedItems allOf anyOf oneOf`)
	holdNamedSchemas = strings.Fields("properties patternProperties dependentSchemas dependencies $defs definitions")
)

// withParts returns a copy of a schema, with what change makes of each schema directly within it.
func withParts(members object, change func(part any) any) object {
	copied := maps.Clone(members)
	for _, keyword := range slices.Sorted(maps.Keys(members)) {
		list, isList := members[keyword].([]any)
		named, isMap := members[keyword].(object)
		switch {
		case isList && slices.Contains(holdSchemas, keyword):
			parts := make([]any, len(list))
			for i, part := range list {
				parts[i] = change(part)
			}
			copied[keyword] = parts
		case slices.Contains(holdSchemas, keyword):
			copied[keyword] = change(members[keyword])
		case isMap && slices.Contains(holdNamedSchemas, keyword):
			parts := object{}
			for _, name := range slices.Sorted(maps.Keys(named)) {
				parts[name] = change(named[name])
			}
			copied[keyword] = parts
		}
	}
	return copied
}
