package schema

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/kaptinlin/jsonschema"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
)

// root is the address of the repository, against which references are resolved.
const root = "repo://root/"

// compiler reads a schema and those that it refers to. The library passes over a
// reference that it cannot follow, so this keeps the reason.
type compiler struct {
	*jsonschema.Compiler
	read   func(path string) ([]byte, error)
	opened map[string]bool
	err    error
}

func compile(path string, read func(path string) ([]byte, error)) (*jsonschema.Schema, error) {
	c := &compiler{Compiler: jsonschema.NewCompiler().SetAssertFormat(true), read: read, opened: map[string]bool{}}
	for _, scheme := range []string{"repo", "http", "https"} {
		c.RegisterLoader(scheme, c.open)
	}
	s, err := c.Schema(root + (&url.URL{Path: path}).EscapedPath())
	if err == nil {
		err = c.settle(s, map[*jsonschema.Schema]bool{})
	}
	if c.err == nil && err != nil {
		c.err = fmt.Errorf("%s is not a valid JSON Schema: %s", path,
			phrase.OneLine(strings.ReplaceAll(err.Error(), root, "")))
	}
	return s, c.err
}

func (c *compiler) open(address string) (io.ReadCloser, error) {
	address, _, _ = strings.Cut(address, "#")
	if c.opened[address] { // two files refer to each other, and the library comes back to this one
		return nil, fmt.Errorf("%s is being read", address)
	}
	c.opened[address] = true
	content, err := c.document(address)
	c.err = cmp.Or(c.err, err)
	return io.NopCloser(bytes.NewReader(content)), err
}

func (c *compiler) document(address string) ([]byte, error) {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(address, root) {
		return nil, fmt.Errorf("a $ref leads to %s, and holdfast reads no remote schema; copy it into the repository",
			address)
	}
	path := strings.TrimPrefix(u.Path, "/")
	content, err := c.read(path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	} else if content == nil {
		return nil, fmt.Errorf(`%s is not in the repository; correct the path, or "git add" the file`, path)
	}
	text := jsontext.Value(doc.Decode(content))
	if err := text.Compact(); err != nil {
		return nil, fmt.Errorf("%s is not JSON (%w); correct it", path, err)
	}
	if text.Kind() != '{' {
		return text, nil
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(text, &members, jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, fmt.Errorf("%s is not JSON (%w); correct it", path, err)
	}
	// An id for editors would turn its relative references into remote ones.
	delete(members, "$id")
	delete(members, "id")
	return json.Marshal(members)
}

var jsonTypes = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

// settle finds the mistakes that the library lets through, and keeps it from refusing
// values for what the standard calls a mere note.
func (c *compiler) settle(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) error {
	if s == nil || seen[s] {
		return nil
	}
	seen[s] = true
	if s.Ref != "" && s.ResolvedRef == nil {
		if s.ResolveUnresolvedReferences(); s.ResolvedRef == nil {
			return fmt.Errorf("the $ref %q leads to no schema; keep shared ones under $defs", s.Ref)
		}
	}
	for _, name := range s.Type {
		if !slices.Contains(jsonTypes, name) {
			return fmt.Errorf("the type %q is not %s", name, phrase.Or(jsonTypes))
		}
	}
	if s.Format != nil && jsonschema.Formats[*s.Format] == nil {
		c.RegisterFormat(*s.Format, func(any) bool { return true })
	}
	s.ContentEncoding, s.ContentMediaType, s.ContentSchema = nil, nil, nil
	parts := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems, []*jsonschema.Schema{
		s.ResolvedRef, s.Not, s.If, s.Then, s.Else, s.Items, s.Contains, s.AdditionalProperties, s.PropertyNames,
		s.UnevaluatedItems, s.UnevaluatedProperties,
	})
	for _, named := range []jsonschema.SchemaMap{
		s.Defs, s.DependentSchemas, orNone(s.Properties), orNone(s.PatternProperties),
	} {
		parts = slices.AppendSeq(parts, maps.Values(named))
	}
	for _, part := range parts {
		if err := c.settle(part, seen); err != nil {
			return err
		}
	}
	return nil
}

func orNone(named *jsonschema.SchemaMap) jsonschema.SchemaMap {
	if named == nil {
		return nil
	}
	return *named
}
