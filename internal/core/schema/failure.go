package schema

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kaptinlin/jsonschema"
)

// failure is one keyword that one value breaks.
type failure struct {
	path    []string
	keyword string
	schema  *jsonschema.Schema
	// reason is in the library's words.
	reason string
}

// decisive are the keywords after which a value's other failures would only be noise.
var decisive = []string{"type", "const", "enum", "format"}

// failures follows what the library objects to down to the values at fault. Its own account
// names a field only inside a sentence.
func failures(s *jsonschema.Schema, value any, path []string, entered []*jsonschema.Schema) []failure {
	if s == nil || slices.Contains(entered, s) {
		return nil
	}
	result := s.Validate(value)
	broken := result.Errors
	keywords := slices.Sorted(maps.Keys(broken))
	if i := slices.IndexFunc(decisive, func(keyword string) bool { return broken[keyword] != nil }); i >= 0 {
		keywords = decisive[i : i+1]
	}
	var all []failure
	for _, keyword := range keywords {
		found := within(s, keyword, value, path, append(slices.Clip(entered), s))
		if keyword == "properties" {
			found = append(found, unevaluated(s, result, value, path)...)
		}
		if len(found) == 0 {
			found = []failure{{path, keyword, s, broken[keyword].Error()}}
		}
		all = append(all, found...)
	}
	return all
}

// within returns the failures under a keyword that holds other schemas, or names fields.
func within(s *jsonschema.Schema, keyword string, value any, path []string, entered []*jsonschema.Schema) []failure {
	var all []failure
	here := func(parts ...*jsonschema.Schema) {
		for _, part := range parts {
			all = append(all, failures(part, value, path, entered)...)
		}
	}
	below := func(step string) []string { return append(slices.Clip(path), step) }
	fields, _ := value.(object)
	items, _ := value.([]any)
	switch keyword {
	case "$ref":
		here(s.ResolvedRef)
	case "allOf":
		here(s.AllOf...)
	case "then":
		here(s.Then)
	case "else":
		here(s.Else)
	case "anyOf":
		return likeliest(s.AnyOf, value, path, entered)
	case "oneOf":
		return likeliest(s.OneOf, value, path, entered)
	case "dependentSchemas":
		for name := range fields {
			here(s.DependentSchemas[name])
		}
	case "required":
		for _, name := range s.Required {
			if _, ok := fields[name]; !ok {
				all = append(all, failure{below(name), keyword, s, "it is missing"})
			}
		}
	case "properties", "additionalProperties":
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			for _, part := range schemasOf(s, name) {
				all = append(all, failures(part, fields[name], below(name), nil)...)
			}
		}
		if len(all) == 0 { // the library also holds a missing field to its schema
			return within(s, "required", value, path, entered)
		}
	case "items", "prefixItems":
		for i, item := range items {
			part := s.Items
			if i < len(s.PrefixItems) {
				part = s.PrefixItems[i]
			}
			all = append(all, failures(part, item, below(strconv.Itoa(i)), nil)...)
		}
	}
	return all
}

// unevaluated returns the failures of the fields that no other part of a schema speaks of.
func unevaluated(s *jsonschema.Schema, result *jsonschema.EvaluationResult, value any, path []string) []failure {
	var all []failure
	fields, _ := value.(object)
	for _, detail := range result.Details {
		if !detail.Valid && strings.HasPrefix(detail.EvaluationPath, "/unevaluatedProperties") {
			name := strings.TrimPrefix(detail.InstanceLocation, "/")
			all = append(all, failures(s.UnevaluatedProperties, fields[name], append(slices.Clip(path), name), nil)...)
		}
	}
	return all
}

// schemasOf returns the schemas that apply to a field of a map.
func schemasOf(s *jsonschema.Schema, name string) []*jsonschema.Schema {
	var parts []*jsonschema.Schema
	if part, ok := orNone(s.Properties)[name]; ok {
		parts = append(parts, part)
	}
	for pattern, part := range orNone(s.PatternProperties) {
		if matches, _ := regexp.MatchString(pattern, name); matches {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return []*jsonschema.Schema{s.AdditionalProperties}
	}
	return parts
}

// likeliest returns the failures of the alternative that got furthest, which is the one that was
// meant. There are none if an alternative fits.
func likeliest(alternatives []*jsonschema.Schema, value any, path []string, entered []*jsonschema.Schema) []failure {
	var best []failure
	furthest := -1
	for _, alternative := range alternatives {
		found := failures(alternative, value, path, entered)
		if len(found) == 0 {
			return nil
		}
		for _, f := range found {
			progress := 2 * len(f.path)
			if f.keyword == "required" || f.keyword == falseSchema {
				progress-- // it is about the map, and not the field
			} else if f.keyword != "type" {
				progress++
			}
			if progress > furthest {
				best, furthest = found, progress
			}
		}
	}
	return best
}

// falseSchema is the library's keyword for a schema that nothing fits.
const falseSchema = "schema"
