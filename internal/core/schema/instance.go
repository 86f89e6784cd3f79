package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kaptinlin/jsonschema"

	"holdfast/internal/base/doc"

	json "github.com/go-json-experiment/json/v1"
)

// shapes is every schema that may apply to one value.
type shapes []*jsonschema.Schema

func expand(schemas ...*jsonschema.Schema) shapes {
	var all shapes
	for len(schemas) > 0 {
		s := schemas[0]
		if schemas = schemas[1:]; s != nil && !slices.Contains(all, s) {
			all = append(all, s)
			schemas = slices.Concat(schemas, []*jsonschema.Schema{s.ResolvedRef, s.Then, s.Else}, s.AllOf,
				s.AnyOf, s.OneOf)
		}
	}
	return all
}

// field returns a key as the schema spells it, and the shapes of its value.
func (ss shapes) field(key string) (string, shapes) {
	var found []*jsonschema.Schema
	for _, s := range ss {
		if p, ok := orNone(s.Properties)[key]; ok {
			found = append(found, p)
		}
	}
	if len(found) > 0 {
		return key, expand(found...)
	}
	for _, s := range ss {
		for name := range orNone(s.Properties) {
			if strings.EqualFold(name, key) {
				return ss.field(name)
			}
		}
		if i := slices.IndexFunc(s.Required, func(name string) bool { return strings.EqualFold(name, key) }); i >= 0 {
			key = s.Required[i]
		}
		if other := s.AdditionalProperties; other != nil && other.Boolean == nil {
			found = append(found, other)
		}
	}
	return key, expand(found...)
}

func (ss shapes) items() shapes {
	var found []*jsonschema.Schema
	for _, s := range ss {
		found = append(found, s.Items)
	}
	return expand(found...)
}

func (ss shapes) at(path []string) shapes {
	for _, step := range path {
		if _, err := strconv.Atoi(step); err == nil && ss.allows("array") {
			ss = ss.items()
		} else {
			_, ss = ss.field(step)
		}
	}
	return ss
}

func (ss shapes) types() []string {
	var types []string
	for _, s := range ss {
		types = append(types, s.Type...)
	}
	return types
}

func (ss shapes) allows(jsonType string) bool { return slices.Contains(ss.types(), jsonType) }

func (ss shapes) enum() []string {
	var values []string
	for _, s := range ss {
		values = append(values, texts(listed(s))...)
	}
	return values
}

// listed returns the only values that a schema allows, if it lists them.
func listed(s *jsonschema.Schema) []any {
	if s.Enum == nil && s.Const != nil && s.Const.IsSet {
		return []any{s.Const.Value}
	}
	return s.Enum
}

func texts(values []any) []string {
	var all []string
	for _, v := range values {
		if v != nil {
			all = append(all, fmt.Sprint(v))
		}
	}
	return all
}

// instance turns a value into JSON's types. Where a schema wants a list, one
// value will do; where it wants text, a number will; keys and enumerations match
// in any letter case; a date may have any clear spelling; and a blank field is
// an absent one.
func instance(v *doc.Value, ss shapes) any {
	types := ss.types()
	allows := func(jsonType string) bool { return slices.Contains(types, jsonType) }
	switch {
	case v.Is(doc.List), allows("array") && !allows("string") && (!v.Is(doc.Map) || !allows("object")):
		items, each := []any{}, ss.items()
		for _, item := range v.List() {
			items = append(items, instance(item, each))
		}
		return items
	case v.Is(doc.Map):
		fields := make(object, len(v.Items))
		for _, field := range v.Items {
			key, shape := ss.field(field.Key)
			if _, taken := fields[key]; (!taken || key == field.Key) && !isBlank(field, shape) {
				fields[key] = instance(field, shape)
			}
		}
		return fields
	case v.Is(doc.Null):
		return nil
	}
	return scalar(v, ss, allows)
}

func isBlank(v *doc.Value, ss shapes) bool {
	if v.Is(doc.Null) {
		return !ss.allows("null")
	}
	// "none" is a fair title, and may be one of the values allowed.
	isListed := slices.ContainsFunc(ss.enum(), func(value string) bool { return strings.EqualFold(value, v.String()) })
	isText := ss.allows("string") && len(ss.enum()) == 0 && !slices.ContainsFunc(ss, func(s *jsonschema.Schema) bool {
		return s.Format != nil || s.Pattern != nil
	})
	return v.IsScalar() && v.IsNothing() && len(ss) > 0 && !isListed && !ss.allows("array") &&
		(!isText || v.String() == "")
}

func scalar(v *doc.Value, ss shapes, allows func(string) bool) any {
	text := v.String()
	for _, s := range ss {
		values := listed(s)
		if i := slices.IndexFunc(values,
			func(value any) bool { return strings.EqualFold(fmt.Sprint(value), text) }); i >= 0 {
			return values[i]
		}
		if s.Format != nil && (*s.Format == "date" || *s.Format == "date-time") {
			if t, err := v.Date(); err == nil && *s.Format == "date" {
				return t.Format(time.DateOnly)
			} else if err == nil {
				return t.Format(time.RFC3339)
			}
		}
	}
	untyped := len(ss.types()) == 0
	if flag, ok := v.Bool(); ok && (allows("boolean") || (untyped && v.Is(doc.Bool))) {
		return flag
	}
	if allows("integer") || allows("number") || (untyped && v.Is(doc.Number)) {
		if n, ok := v.Int(); ok {
			return n
		} else if x, err := strconv.ParseFloat(text, 64); err == nil && json.Valid([]byte(text)) {
			return x
		}
	}
	return text
}
