package schema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
	"github.com/kaptinlin/jsonschema"

	"holdfast/internal/base/phrase"
)

// firstMistake holds schemas, without their parts, to a metaschema. The library reads that anew
// for each question, so they are asked about one by one only if they fail together.
func firstMistake(places []place, compiler *jsonschema.Compiler) error {
	byDraft := map[jsonschema.Dialect][]any{}
	for _, p := range places {
		draft, s := shallow(p)
		byDraft[draft] = append(byDraft[draft], s)
	}
	for draft, all := range byDraft {
		result, err := compiler.ValidateSchema([]byte(asJSON(object{"$schema": draft, "allOf": all})))
		if err != nil {
			return err
		}
		for i := 0; !result.Valid && i < len(places); i++ {
			if err := mistakeIn(places[i], compiler); err != nil {
				return err
			}
		}
	}
	return nil
}

// shallow empties a schema's parts. Draft 7's metaschema serves for the later drafts, which the
// library has none for.
func shallow(p place) (jsonschema.Dialect, object) {
	members, _ := p.node.(object)
	s, draft := withParts(members, func(any) any { return object{} }), jsonschema.Draft7
	if isDraft4(p.draft) {
		draft = jsonschema.Draft4
	}
	s["$schema"] = draft
	return draft, s
}

func mistakeIn(p place, compiler *jsonschema.Compiler) error {
	members, _ := p.node.(object)
	_, s := shallow(p)
	result, err := compiler.ValidateSchema([]byte(asJSON(s)))
	if err != nil || result.Valid {
		return err
	}
	var wrong []string
	for _, detail := range result.Details {
		if keyword := strings.TrimPrefix(detail.InstanceLocation, "/"); !detail.Valid && keyword != "" {
			wrong = append(wrong, fmt.Sprintf("%q cannot be %s", keyword, phrase.Clip(asJSON(members[keyword]), 60)))
		}
	}
	slices.Sort(wrong)
	return invalid(p.file, cmp.Or(phrase.And(wrong), "a keyword lacks another that it needs"))
}

func asJSON(node any) string {
	text, _ := json.Marshal(node) // it was read from JSON
	return string(text)
}

func invalid(file, reason string) error {
	return fmt.Errorf("%s is not a valid JSON Schema: %s", file, phrase.OneLine(reason))
}
