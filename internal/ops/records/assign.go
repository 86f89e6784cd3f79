package records

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/core/record"
	"holdfast/internal/core/schema"
	"holdfast/internal/kinds/ticket"
)

// assignment is KEY=VALUE, or KEY+=VALUE for one more item of a list.
type assignment struct {
	key, value string
	appends    bool
}

func parseAssignments(args []string) ([]assignment, error) {
	var all []assignment
	for _, arg := range args {
		key, value, ok := strings.Cut(arg, "=")
		a := assignment{value: strings.TrimSpace(value)}
		a.key, a.appends = strings.CutSuffix(strings.TrimSpace(key), "+")
		if !ok || slices.Contains(strings.Split(a.key, "."), "") {
			return nil, fault.New(fault.Usage, "%q is not an assignment; write KEY=VALUE, like status=accepted", arg)
		}
		a.appends = a.appends || slices.ContainsFunc(all, func(earlier assignment) bool { return earlier.key == a.key })
		all = append(all, a)
	}
	return all, nil
}

func sets(assignments []assignment, key string) bool {
	return slices.ContainsFunc(assignments, func(a assignment) bool { return strings.EqualFold(a.key, key) })
}

func assign(r *record.Record, e *doc.Editor, a assignment) {
	path := strings.Split(a.key, ".")
	if !a.appends && a.value != "" && r.Kind.SetField != nil && r.Kind.SetField(e, a.key, a.value) {
		return
	}
	wants := func(jsonType string) bool {
		return slices.ContainsFunc([]*schema.Schema{r.Kind.Schema, r.Kind.TeamSchema}, func(s *schema.Schema) bool {
			return s.Wants(jsonType, path...)
		})
	}
	value := doc.ParseValue(a.value)
	if ticket.IsTask(r) && a.key != "ordinal" && !strings.HasPrefix(a.value, "[") {
		value = a.value // it has no schema, and its fields are text
	}
	isCollection := strings.HasPrefix(a.value, "[") || strings.HasPrefix(a.value, "{")
	if wants("string") && !wants("integer") && !wants("boolean") && (!isCollection || !wants("array")) {
		value = a.value
	}
	for _, s := range []*schema.Schema{r.Kind.Schema, r.Kind.TeamSchema} {
		for _, allowed := range s.Allowed(path...) {
			if strings.EqualFold(allowed, a.value) {
				value = doc.ParseValue(allowed)
			}
		}
	}
	_, isText := value.(string)
	switch isList := wants("array") && !wants("string") || e.Front().Get(path...).Is(doc.List); {
	case a.value == "":
		e.Delete(path...)
	case a.appends:
		e.Append(value, path...)
	case isList && (isText || !strings.HasPrefix(a.value, "[")):
		e.Set([]any{value}, path...)
	default:
		e.Set(value, path...)
	}
}
