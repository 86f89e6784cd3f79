package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// CheckJSON holds a JSON text to the schema strictly, with none of the leeway
// that Check gives to what people type. The error completes "the text …".
func (s *Schema) CheckJSON(text []byte) error {
	var value any
	if json.Unmarshal(text, &value, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return errors.New("is not JSON")
	}
	var causes []string
	for _, f := range s.failures(value) {
		causes = append(causes, fmt.Sprintf("at '/%s': %s", strings.Join(f.path, "/"), f.reason))
	}
	if slices.Sort(causes); len(causes) > 0 {
		return fmt.Errorf("fails the schema: %s", strings.Join(slices.Compact(causes), "; "))
	}
	return nil
}
