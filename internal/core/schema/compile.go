package schema

import (
	"cmp"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/kaptinlin/jsonschema"

	"holdfast/internal/base/lazyre"
)

// bundle puts a schema and all that it refers to into one document, since the library would
// fetch a reference from the network, or pass over one that it cannot follow.
type bundle struct {
	documents
	top *url.URL
	// parts are the targets of references, and keys their names there by their addresses.
	parts object
	keys  map[string]string
	seen  []place
	err   error
}

// compile looks for mistakes only in a schema that is not trusted.
func compile(path string, read func(path string) ([]byte, error), trusted bool) (*jsonschema.Schema, error) {
	b := &bundle{
		documents: documents{read: read, named: map[string]place{}}, parts: object{}, keys: map[string]string{},
		top: &url.URL{Scheme: "repo", Host: "root", Path: "/" + path},
	}
	compiler := jsonschema.NewCompiler()
	clear(compiler.Loaders)
	if b.include(place{base: b.top, file: path}, ""); b.err == nil && !trusted {
		b.err = firstMistake(b.seen, compiler)
	}
	if b.err != nil {
		return nil, b.err
	}
	compiler.SetAssertFormat(true).RegisterFormat("semver", isSemver)
	compiled, err := compiler.Compile([]byte(asJSON(object{"$defs": b.parts})))
	if err != nil {
		return nil, invalid(path, err.Error())
	}
	return compiled.Defs["0"], nil
}

// include adds what a reference leads to, and returns the reference to it within the bundle.
func (b *bundle) include(from place, ref string) string {
	address, err := from.base.Parse(ref)
	if err != nil {
		b.err = cmp.Or(b.err, invalid(from.file, fmt.Sprintf("the $ref %q is no address", ref)))
		return ""
	}
	key, known := b.keys[address.String()]
	if !known {
		key = strconv.Itoa(len(b.keys))
		b.keys[address.String()] = key
		target, err := b.find(address)
		if err == nil && target.node == nil {
			err = invalid(from.file, fmt.Sprintf("the $ref %q leads to nothing", ref))
		}
		if b.err = cmp.Or(b.err, err); b.err == nil {
			b.parts[key] = b.convert(target)
		}
	}
	return "#/$defs/" + key
}

// convert returns a schema as the library must be given it.
func (b *bundle) convert(p place) any {
	members, isMap := p.node.(object)
	if _, isBool := p.node.(bool); !isMap && !isBool {
		b.err = cmp.Or(b.err, invalid(p.file, asJSON(p.node)+" stands where a schema should"))
	}
	if !isMap {
		return p.node
	}
	b.seen = append(b.seen, p)
	s := withParts(members, func(part any) any {
		if _, isList := part.([]any); isList && members["dependencies"] != nil { // of fields' names
			return part
		}
		return b.convert(p.at(part))
	})
	if ref, ok := b.referenceIn(p); ok {
		s["$ref"] = b.include(p, ref)
	}
	for _, keyword := range strings.Fields(idleKeywords(p.draft)) {
		delete(s, keyword)
	}
	if format, _ := s["format"].(string); !isChecked(format) {
		delete(s, "format")
	}
	if limit, err := strconv.ParseFloat(fmt.Sprint(s["maxLength"]), 64); err == nil && limit > math.MaxInt32 {
		delete(s, "maxLength") // it would overflow
	}
	s["$schema"] = p.draft
	splitDependencies(s)
	return s
}

// idleKeywords are those that the library would act on, though bundling has used them up, the
// standard calls them mere notes, or they belong to a later draft.
func idleKeywords(draft string) string {
	idle := `$defs definitions $id id $anchor $dynamicAnchor $dynamicRef $recursiveAnchor $recursiveRef $vocabulary
		contentEncoding contentMediaType contentSchema `
	switch {
	case isDraft4(draft):
		idle += "const contains propertyNames "
		fallthrough
	case strings.Contains(draft, "draft-06"):
		idle += "if then else "
		fallthrough
	case strings.Contains(draft, "draft-07"):
		idle += "dependentRequired dependentSchemas unevaluatedProperties unevaluatedItems minContains maxContains "
		fallthrough
	case strings.Contains(draft, "2019-09"):
		idle += "prefixItems"
	}
	return idle
}

// isChecked is false of a format that no draft since the third names, which the library would
// refuse or guess at.
func isChecked(format string) bool {
	return format == "semver" || (jsonschema.Formats[format] != nil && format != "ip-address" && format != "uriref")
}

// referenceIn takes a dynamic reference to mean the top file's anchor, if that has one of its name.
func (b *bundle) referenceIn(p place) (string, bool) {
	members, _ := p.node.(object)
	if ref, ok := members["$ref"].(string); ok {
		return ref, true
	}
	ref, ok := cmp.Or(members["$dynamicRef"], members["$recursiveRef"]).(string)
	top, _ := b.named[b.top.String()].node.(object)
	_, anchor, _ := strings.Cut(ref, "#")
	_, overridden := b.named[b.top.String()+"#"+anchor]
	if ok && (overridden || (ref == "#" && top["$recursiveAnchor"] == true)) {
		ref = b.top.String() + "#" + anchor
	}
	return ref, ok
}

// splitDependencies spells the older keyword as the two that replaced it, since people write it in any draft.
func splitDependencies(s object) {
	dependencies, _ := s["dependencies"].(object)
	delete(s, "dependencies")
	for field, needs := range dependencies {
		keyword := "dependentSchemas"
		if _, namesFields := needs.([]any); namesFields {
			keyword = "dependentRequired"
		}
		known, _ := s[keyword].(object)
		if known == nil {
			known = object{}
		}
		known[field], s[keyword] = needs, known
	}
}

var semver = lazyre.New(`^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$`)

func isSemver(value any) bool {
	text, isText := value.(string)
	return !isText || semver().MatchString(text)
}

func orNone(named *jsonschema.SchemaMap) jsonschema.SchemaMap {
	if named == nil {
		return nil
	}
	return *named
}
