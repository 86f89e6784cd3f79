// Package schema checks frontmatter against a JSON Schema, reading it the way
// its writer meant it and naming the line of each mistake.
package schema

import (
	"sync"

	"github.com/kaptinlin/jsonschema"

	"holdfast/internal/base/doc"
	"holdfast/schemas"
)

// Schema is a JSON Schema. It is safe for concurrent use.
//
// The library is one that does nothing until it is used. The commoner one compiles
// every draft's metaschema as the program starts, which takes 5 ms.
type Schema struct {
	// Name is that of a built-in one.
	Name     string
	compiled func() *jsonschema.Schema
	// mu is held to validate, since the library then compiles patterns into the schema.
	mu sync.Mutex
}

// Builtin returns schemas/NAME.schema.json, which is compiled when first used.
func Builtin(name string) *Schema {
	return &Schema{Name: name, compiled: sync.OnceValue(func() *jsonschema.Schema {
		compiled, err := compile(name+".schema.json", schemas.FS.ReadFile, true)
		if err != nil {
			panic(err) // a test compiles them all
		}
		return compiled
	})}
}

// Load compiles a schema of the repository. Read returns nil for a missing file.
func Load(path string, read func(path string) ([]byte, error)) (*Schema, error) {
	compiled, err := compile(path, read, false)
	if err != nil {
		return nil, err
	}
	return &Schema{compiled: func() *jsonschema.Schema { return compiled }}, nil
}

func (s *Schema) failures(value any) []failure {
	s.mu.Lock()
	defer s.mu.Unlock()
	return failures(s.compiled(), value, nil, nil)
}

// Problem is one missing or wrong field.
type Problem struct {
	Pos doc.Pos
	// Field is its dotted path, without list indexes.
	Field   string
	Message string
}

// Check returns what is wrong with a map of fields, which may be nil.
func (s *Schema) Check(fields *doc.Value) []Problem {
	if fields == nil {
		fields = &doc.Value{Kind: doc.Map}
	}
	e := explainer{fields: fields, schema: s.compiled()}
	for _, f := range s.failures(instance(fields, expand(e.schema))) {
		e.add(f.path, e.describe(f))
	}
	return e.sorted()
}

// Wants reports whether the schema, which may be nil, gives a field a JSON type
// such as "array".
func (s *Schema) Wants(jsonType string, path ...string) bool {
	return s != nil && expand(s.compiled()).at(path).allows(jsonType)
}

// Allowed returns the values that a field may have, if the schema lists them.
func (s *Schema) Allowed(path ...string) []string {
	if s == nil {
		return nil
	}
	return expand(s.compiled()).at(path).enum()
}
