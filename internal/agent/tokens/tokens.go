// Package tokens lays design token files over one another, and writes them as CSS.
// It reads the community group's format ("$value"), Style Dictionary's ("value"),
// and plain nested values.
package tokens

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"holdfast/internal/base/doc"
)

// node is a JSON value that keeps the order of its keys.
type node struct {
	kind jsontext.Kind
	// text is a string's content, or another scalar as written.
	text string
	// key is its name in its object.
	key   string
	items []*node
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (n *node) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	if n.kind = token.Kind(); n.isScalar() {
		n.text = token.String()
		return nil
	}
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		item := new(node)
		if n.kind == '{' {
			if token, err = dec.ReadToken(); err != nil {
				return err
			}
			item.key = token.String()
		}
		if err := item.UnmarshalJSONFrom(dec); err != nil {
			return err
		}
		n.items = append(n.items, item)
	}
	_, err = dec.ReadToken()
	return err
}

// MarshalJSONTo implements json.MarshalerTo.
func (n *node) MarshalJSONTo(enc *jsontext.Encoder) error {
	begin, end := jsontext.BeginArray, jsontext.EndArray
	switch {
	case n.kind == '"':
		return enc.WriteToken(jsontext.String(n.text))
	case n.isScalar():
		return enc.WriteValue(jsontext.Value(n.text))
	case n.kind == '{':
		begin, end = jsontext.BeginObject, jsontext.EndObject
	}
	err := enc.WriteToken(begin)
	for _, item := range n.items {
		if n.kind == '{' {
			err = errors.Join(err, enc.WriteToken(jsontext.String(item.key)))
		}
		err = errors.Join(err, item.MarshalJSONTo(enc))
	}
	return errors.Join(err, enc.WriteToken(end))
}

func (n *node) isScalar() bool { return n.kind != '{' && n.kind != '[' }

func (n *node) get(key string) *node {
	if n == nil || n.kind != '{' {
		return nil
	}
	if i := slices.IndexFunc(n.items, func(item *node) bool { return item.key == key }); i >= 0 {
		return n.items[i]
	}
	return nil
}

// value returns a token's value, or nil for a group.
func (n *node) value() *node {
	plain := n.get("value")
	switch {
	case n.kind != '{' || n.get("$ref") != nil || (plain != nil && n.get("unit") != nil):
		return n
	case n.get("$value") != nil:
		return n.get("$value")
	case plain != nil && plain.get("value") == nil && plain.get("$value") == nil: // else it is a token named "value"
		return plain
	}
	return nil
}

// Set is the tokens of several files. Its zero value has none.
type Set struct{ root node }

// Add lays a file over those before it: groups are merged, and a token is replaced whole.
func (s *Set) Add(content []byte) error {
	if nestsTooDeep(content) {
		return fmt.Errorf("it nests over %d deep, which is the limit", doc.MaxDepth)
	}
	text, err := hujson.Standardize(slices.Clone(doc.Decode(content)))
	if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var file node
	if err := json.Unmarshal(text, &file, jsontext.AllowDuplicateNames(true)); err != nil {
		return err
	} else if file.kind != '{' {
		return errors.New("it is not a JSON object")
	}
	s.root.merge(&file)
	return nil
}

// nestsTooDeep comes before the parser, which takes a stack frame for each level.
func nestsTooDeep(content []byte) bool {
	depth := 0
	return slices.ContainsFunc(content, func(c byte) bool {
		switch c {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(depth-1, 0)
		}
		return depth > doc.MaxDepth
	})
}

func (n *node) merge(over *node) {
	n.kind = '{'
	byKey := make(map[string]*node, len(n.items))
	for _, item := range slices.Backward(n.items) {
		byKey[item.key] = item
	}
	for _, item := range over.items {
		old := byKey[item.key]
		if old == nil {
			old = &node{kind: '{', key: item.key}
			n.items, byKey[item.key] = append(n.items, old), old
		}
		// A theme may give a value to what is a group in the base, whose tokens stay.
		if wasGroup, isGroup := old.value() == nil, item.value() == nil; strings.HasPrefix(item.key, "$") &&
			item.key != "$root" {
			*old = *item
		} else if (wasGroup && isGroup) ||
			(wasGroup && item.get("$value") != nil) || (isGroup && old.get("$value") != nil) {
			old.merge(item)
		} else {
			*old = *item
		}
	}
}

// JSON returns the merged file.
func (s *Set) JSON() ([]byte, error) {
	s.root.kind = '{'
	data, err := json.Marshal(&s.root, jsontext.WithIndent("  "), jsontext.AllowDuplicateNames(true))
	return append(data, '\n'), err
}
