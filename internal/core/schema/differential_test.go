package schema

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	other "github.com/santhosh-tekuri/jsonschema/v6"

	"holdfast/internal/base/doc"
)

func load(files ...string) (*Schema, error) {
	return Load("a b/0.json", func(p string) ([]byte, error) {
		if n := int(p[len("a b/")] - '0'); n < len(files) {
			return []byte(files[n]), nil
		}
		return nil, nil
	})
}

// TestAnotherValidatorAgrees requires the same verdict on random values, in every draft.
func TestAnotherValidatorAgrees(t *testing.T) {
	const draft = `"$schema": "http://json-schema.org/draft`
	rng := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{
		`{"required": ["a"], "properties": {"a": {"type": "integer", "minimum": 1}, "b": {"format": "date"}}}`,
		`{"properties": {"a": {"format": "semantic-colour"}, "b": {"contentEncoding": "base64", "maxLength": 3}}}`,
		`{"properties": {"a": true}, "patternProperties": {"^b": {"enum": [1, "x"]}}, "additionalProperties": false}`,
		`{"oneOf": [{"required": ["a"]}, {"required": ["b"]}], "not": {"required": ["c"]}}`,
		`{"if": {"required": ["a"]}, "then": {"required": ["b"]}, "else": {"properties": {"c": {"const": 2}}}}`,
		`{"$ref": "#/$defs/n", "$defs": {"n": {"type": ["array", "object", "number"], "items": {"$ref": ` +
			`"#/$defs/n"}}}}`,
		`{"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false, "dependentRequired": {"a": ["b"]}}`,
		`{"prefixItems": [{"type": "string"}], "items": {"type": "number"}, "uniqueItems": true, "minItems": 1}`,
		`{"additionalProperties": {"anyOf": [{"format": "uri"}, {"format": "email"}]}, "minProperties": 1}`,
		`{` + draft + `-04/schema#", "additionalProperties": {"minimum": 1, "exclusiveMinimum": true}}`,
		`{` + draft + `-06/schema#", "dependencies": {"a": ["b"], "c": {"required": ["a"]}}, "contains": {"const": 1}}`,
		`{` + draft + `-07/schema#", "items": [{"$ref": "#/definitions/s"}], "additionalItems": false,
			"definitions": {"s": {"type": "string", "pattern": "^x"}}}`,
		`{"dependencies": {"a": ["b"], "b": {"required": ["c"]}}, "additionalProperties": {"format": "semver"}}`,
		`{"items": {"$ref": "#/definitions/g/y"}, "definitions": {"g": {"y": {"$ref": "#/x-shared/0"}}}, "$defs": {},
			"x-shared": [{"type": "string", "title": "a", "title": "b", "maxLength": 1e20}]}`,
		`{"$dynamicAnchor": "n", "type": ["object", "integer"], "additionalProperties": {"$dynamicRef": "#n"}}`,
		`{"items": {"$ref": "in.json"}, "$defs": {"i": {"$id": "in.json", "$ref": "#t",
			"$defs": {"t": {"$anchor": "t", "type": "null"}}}}}`,
		`{` + draft +
			`-07/schema#", "$ref": "#s", "type": "null", "definitions": {"s": {"$id": "#s", "type": "array"}}}`,
		`{` + draft + `-04/schema#", "type": "object", "const": 1, "unevaluatedProperties": false}`,
		`{` + draft + `/2019-09/schema", "propertyNames": {"enum": ["a", "b"]}, "items": {"multipleOf": 2}}`,
	} {
		ours, err := load(text)
		if err != nil {
			t.Fatal(err)
		}
		c := other.NewCompiler()
		c.AssertFormat()
		parsed, _ := other.UnmarshalJSON(strings.NewReader(text))
		if err := c.AddResource("s.json", parsed); err != nil {
			t.Fatal(err)
		}
		theirs, verdicts := c.MustCompile("s.json"), map[bool]int{}
		for range 400 {
			value, _ := json.Marshal(randomValue(rng, 2))
			parsed, _ := other.UnmarshalJSON(bytes.NewReader(value))
			got, want := ours.CheckJSON(value), theirs.Validate(parsed)
			if verdicts[want == nil]++; (got == nil) != (want == nil) {
				t.Fatalf("%s\non %s: got %v, want %v", text, value, got, want)
			}
		}
		if len(verdicts) != 2 {
			t.Errorf("%s gave every value one verdict", text)
		}
	}
}

func randomValue(rng *rand.Rand, depth int) any {
	switch shape := rng.IntN(5 - depth); {
	case depth > 0 && shape == 0:
		items := make([]any, rng.IntN(3))
		for i := range items {
			items[i] = randomValue(rng, depth-1)
		}
		return items
	case depth > 0 && shape == 1:
		object := map[string]any{}
		for range rng.IntN(4) {
			object[string(rune('a'+rng.IntN(3)))] = randomValue(rng, depth-1)
		}
		return object
	}
	scalars := []any{
		nil, true, 0, 1, 2, 1.5, "", "x", "2026-03-02", "2026-13-02", "https://example.org", "a@example.org",
	}
	return scalars[rng.IntN(len(scalars))]
}

func TestAWrongSchemaIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"type": "text"}`:                         `"type" cannot be "text"`,
		`{"required": "a"}`:                        `"required" cannot be "a"`,
		`{"properties": {"a": null}}`:              "null stands where a schema should",
		`{"$defs": {"a": {"anyOf": []}}}`:          `"anyOf" cannot be []`,
		`{"items": {"multipleOf": 0}}`:             `"multipleOf" cannot be 0`,
		`{"pattern": "("}`:                         "not a valid JSON Schema",
		`{"items": {"$ref": "#/$defs/gone"}}`:      "leads to nothing",
		`{"$ref": "5.json"}`:                       "a b/5.json is not in the repository",
		`{"$ref": "http://127.0.0.1:9/x.json"}`:    "reads no remote schema",
		`{"not": {"$ref": "file:///etc/x.json"}}`:  "reads no remote schema",
		`{"properties": {"a": {"type": "string"},`: "is not JSON",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestSchemasMayReferToEachOther(t *testing.T) {
	s, err := load(
		`{"$id": "https://example.org/s", "properties": {"b": {"$ref": "1.json"}}, "$defs": {"n": {"type": `+
			`"integer"}}}`,
		`{"properties": {"n": {"$ref": "0.json#/$defs/n"}, "a": {"$ref": "0.json"}}, "required": ["n"]}`)
	if err != nil {
		t.Fatal(err)
	}
	problems := s.Check(doc.NewSource([]byte("b:\n  n: 1\n  a:\n    b:\n      n: many\n")).YAML().Root)
	if len(problems) != 1 || problems[0].Pos.Line != 5 ||
		problems[0].Message != `b.a.b.n is "many"; write a whole number` {
		t.Errorf("got %+v", problems)
	}
}

func TestAProblemNamesItsField(t *testing.T) {
	s, err := load(`{"$schema": "http://json-schema.org/draft-07/schema#", "$ref": "1.json"}`,
		`{"properties": {"a": {"prefixItems": [true], "items": false}}, "unevaluatedProperties": false}`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, p := range s.Check(doc.NewSource([]byte("a:\n- 1\n- 2\nb: 3\n")).YAML().Root) {
		got = append(got, fmt.Sprint(p.Pos.Line, " ", p.Message))
	}
	if want := []string{
		"3 a has more items than the schema allows; remove this one",
		"4 b is not a field that the schema allows; remove it",
	}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
