package linearfake

import (
	_ "embed" // for the schema
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
)

//go:embed schema.graphql
var ownSchema string

// schemaVariable names a copy of Linear's published schema, which is too large to keep here.
// Operations are then held to that as well as to the fake's own.
const schemaVariable = "LINEAR_SCHEMA_FILE"

var schemas = sync.OnceValue(func() []*ast.Schema {
	list := []*ast.Schema{gqlparser.MustLoadSchema(&ast.Source{Input: ownSchema})}
	if file := os.Getenv(schemaVariable); file != "" {
		text, err := os.ReadFile(file)
		if err != nil {
			panic(err)
		}
		list = append(list, gqlparser.MustLoadSchema(&ast.Source{Input: string(text)}))
	}
	return list
})

// operations maps a query's text to its operation under each schema.
var operations sync.Map

// Validate checks a query against every schema at hand.
func Validate(query string) ([]*ast.OperationDefinition, error) {
	if known, ok := operations.Load(query); ok {
		return known.([]*ast.OperationDefinition), nil
	}
	var list []*ast.OperationDefinition
	for _, schema := range schemas() {
		document, errs := gqlparser.LoadQueryWithRules(schema, query, nil)
		if errs != nil {
			return nil, errs
		}
		list = append(list, document.Operations[0])
	}
	operations.Store(query, list)
	return list, nil
}

const (
	defaultPage   = 50
	maxPage       = 250
	maxComplexity = 10_000
)

// run is one operation under way.
type run struct {
	*Server
	origin    string
	variables map[string]any
}

func (s *Server) execute(origin, query string, variables map[string]any) (any, error) {
	list, err := Validate(query)
	if err != nil {
		return nil, err
	}
	for i, operation := range list {
		if _, err := validator.VariableValues(schemas()[i], operation, variables); err != nil {
			return nil, err
		}
	}
	r := run{s, origin, variables}
	points := r.complexity(list[0].SelectionSet)
	if s.Points += points; points > maxComplexity {
		return nil, invalid("the query is too complex: %.0f points", points)
	}
	return r.project(nil, list[0].SelectionSet)
}

// complexity gives a tenth of a point to a field and one to an object, and
// multiplies a list by its page size.
func (r run) complexity(selections ast.SelectionSet) float64 {
	var points float64
	for _, selection := range selections {
		switch field := selection.(*ast.Field); {
		case len(field.SelectionSet) == 0:
			points += 0.1
		case isConnection(field):
			points += float64(first(field.ArgumentMap(r.variables))) * r.complexity(field.SelectionSet)
		default:
			points += 1 + r.complexity(field.SelectionSet)
		}
	}
	return math.Round(points*10) / 10
}

func isConnection(field *ast.Field) bool {
	return strings.HasSuffix(field.Definition.Type.Name(), "Connection")
}

func first(args map[string]any) int {
	if n, ok := args["first"].(int64); ok {
		return int(n)
	}
	return defaultPage
}

// project answers a selection on an entity, or on the root if that is nil.
func (r run) project(e Entity, selections ast.SelectionSet) (map[string]any, error) {
	result := make(map[string]any, len(selections))
	for _, selection := range selections {
		field := selection.(*ast.Field)
		value, err := r.resolve(e, field)
		if err != nil {
			return nil, err
		}
		switch v := value.(type) {
		case nil:
			if field.Definition.Type.NonNull {
				return nil, fmt.Errorf("the fake has no value for %s", field.Name)
			}
		case Entity:
			value, err = r.project(v, field.SelectionSet)
		case []Entity:
			items := make([]any, len(v))
			for i := 0; i < len(v) && err == nil; i++ {
				items[i], err = r.project(v[i], field.SelectionSet)
			}
			value = items
		}
		if result[field.Alias] = value; err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (r run) resolve(e Entity, field *ast.Field) (any, error) {
	kind := field.Definition.Type.Name()
	switch {
	case isConnection(field):
		items, _ := e[field.Name].([]Entity)
		if e == nil {
			items = r.tables[strings.TrimSuffix(kind, "Connection")]
		}
		return r.page(items, field.ArgumentMap(r.variables))
	case e != nil:
		return e[field.Name], nil
	case field.ObjectDefinition.Name == "Mutation":
		return r.mutate(field.Name, field.ArgumentMap(r.variables))
	case kind == "Organization":
		return r.tables[kind][0], nil
	}
	return r.lookup(kind, field.ArgumentMap(r.variables)["id"])
}

func (r run) page(items []Entity, args map[string]any) (Entity, error) {
	size := first(args)
	if size > maxPage {
		return nil, invalid("first must not be greater than %d", maxPage)
	} else if r.PageSize > 0 {
		size = min(size, r.PageSize)
	}
	if after, ok := args["after"].(string); ok {
		items = items[1+slices.IndexFunc(items, func(e Entity) bool { return e["id"] == after }):]
	}
	filter, _ := args["filter"].(map[string]any)
	nodes, info := []Entity{}, Entity{"hasNextPage": false}
	for _, e := range items {
		if (e["archivedAt"] != nil && args["includeArchived"] != true) || !matches(e, filter) {
			continue
		} else if len(nodes) == size {
			info["hasNextPage"] = true
			break
		}
		nodes, info["endCursor"] = append(nodes, e), e["id"]
	}
	return Entity{"nodes": nodes, "pageInfo": info}, nil
}

func matches(value any, filter map[string]any) bool {
	for key, operand := range filter {
		var ok bool
		switch key {
		case "or":
			ok = slices.ContainsFunc(operand.([]any), func(f any) bool { return matches(value, f.(map[string]any)) })
		case "null":
			ok = (value == nil) == operand
		case "eq":
			ok = value == operand
		case "in":
			ok = slices.Contains(operand.([]any), value)
		default:
			e, _ := value.(Entity)
			ok = matches(e[key], operand.(map[string]any))
		}
		if !ok {
			return false
		}
	}
	return true
}
