package doc

import (
	"strconv"
	"strings"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Text
	Bool
	Number
	List
	Map
)

// Value is a node of frontmatter or of a YAML file. Scalars keep their source
// text, so 010 and an all-digit SHA are never mistaken for other numbers.
//
// Every method accepts a nil Value, which stands for an absent key.
type Value struct {
	Kind Kind
	// Key is the name that the value has in its map, and KeyPos its place.
	Key    string
	KeyPos Pos
	Pos    Pos
	// Literal is a scalar's text, without quotes or escapes.
	Literal string
	// Items are a list's items or a map's values, in order.
	Items []*Value
}

// Get follows map keys and list indexes. A key matches in any letter case when
// none matches exactly.
func (v *Value) Get(path ...string) *Value {
	for _, step := range path {
		i := v.indexOf(step)
		if i < 0 {
			return nil
		}
		v = v.Items[i]
	}
	return v
}

func (v *Value) indexOf(step string) int {
	if v == nil {
		return -1
	}
	if v.Kind == List {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(v.Items) {
			return i
		}
		return -1
	}
	found := -1
	for i, item := range v.Items {
		if item.Key == step {
			return i
		} else if found < 0 && strings.EqualFold(item.Key, step) {
			found = i
		}
	}
	return found
}

// Is reports whether the value is present and of that kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsScalar reports whether the value is text, a number or a boolean.
func (v *Value) IsScalar() bool { return v.Is(Text) || v.Is(Bool) || v.Is(Number) }

// IsNothing reports whether the value is any spelling of nothing: absent, null,
// empty, "none" or a dash.
func (v *Value) IsNothing() bool {
	if v.IsScalar() {
		return MeansNothing(v.Literal)
	}
	return v == nil || len(v.Items) == 0
}

// MeansNothing reports whether text is a way of leaving a field blank.
func MeansNothing(text string) bool {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "", "none", "null", "n/a", "-", "–", "—":
		return true
	}
	return false
}

// String returns a scalar's trimmed text, and "" for anything else.
func (v *Value) String() string {
	if !v.IsScalar() {
		return ""
	}
	return strings.TrimSpace(v.Literal)
}

// Word returns a scalar in lower case, for comparing with an enumeration.
func (v *Value) Word() string { return strings.ToLower(v.String()) }

// List returns a list's items. A lone value is a list of one, and nothing is a
// list of none.
func (v *Value) List() []*Value {
	switch {
	case v.IsNothing():
		return nil
	case v.Kind == List:
		return v.Items
	}
	return []*Value{v}
}

// Strings returns the text of List's scalars, leaving out blank ones.
func (v *Value) Strings() []string {
	var texts []string
	for _, item := range v.List() {
		if text := item.String(); !MeansNothing(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// Fields returns a map's values, each with its Key.
func (v *Value) Fields() []*Value {
	if !v.Is(Map) {
		return nil
	}
	return v.Items
}

// Bool reads true, yes or on, and false, no or off, in any letter case.
func (v *Value) Bool() (value, ok bool) {
	switch v.Word() {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// True reports whether the value is a spelling of true.
func (v *Value) True() bool {
	value, _ := v.Bool()
	return value
}

// Int reads a decimal integer.
func (v *Value) Int() (int, bool) {
	n, err := strconv.Atoi(v.String())
	return n, err == nil
}

// Where returns the best place to report on a value: a scalar's own, a
// collection's key, or the top of the file for an absent one.
func (v *Value) Where() Pos {
	switch {
	case v == nil || v.Pos.Line == 0:
		return Pos{1, 1}
	case v.KeyPos.Line > 0 && (!v.IsScalar() || v.KeyPos.Line != v.Pos.Line):
		return v.KeyPos
	}
	return v.Pos
}

// Plain returns the value as maps, lists and scalars, for JSON output. A number
// stays text unless it is an integer in its usual spelling.
func (v *Value) Plain() any {
	switch {
	case v.Is(Map):
		fields := make(map[string]any, len(v.Items))
		for _, item := range v.Items {
			fields[item.Key] = item.Plain()
		}
		return fields
	case v.Is(List):
		items := make([]any, len(v.Items))
		for i, item := range v.Items {
			items[i] = item.Plain()
		}
		return items
	case v.Is(Bool):
		return v.True()
	case !v.IsScalar():
		return nil
	}
	if n, ok := v.Int(); ok && v.Kind == Number && strconv.Itoa(n) == v.Literal && v.Key != "sha" {
		return n
	}
	return v.Literal
}
