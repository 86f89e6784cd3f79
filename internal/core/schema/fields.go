package schema

import (
	"maps"
	"slices"
)

// Fields returns the names of the fields that the schema, which may be nil, describes
// in the map at a path.
func (s *Schema) Fields(path ...string) []string {
	if s == nil {
		return nil
	}
	var names []string
	for _, shape := range expand(s.compiled()).at(path) {
		names = slices.AppendSeq(append(names, shape.Required...), maps.Keys(orNone(shape.Properties)))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
