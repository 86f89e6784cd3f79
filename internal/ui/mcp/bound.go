package mcp

import (
	"bytes"
	"errors"
	"sort"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/base/phrase"

	json "github.com/go-json-experiment/json/v1"
)

const (
	// maxResult, in bytes, is about 15,000 tokens.
	maxResult = 48 << 10
	// maxNotices is in characters.
	maxNotices = 2000
	// A cut that keeps n items of each list keeps n times this many characters of
	// each string.
	charsPerItem = 200
	// minMembers is more than any result's own fields, so that only the maps that
	// come from a user's file lose members.
	minMembers = 50
)

// cut says where a result was shortened.
type cut struct {
	// At is a JSON Pointer to a list, an object or a string.
	At string `json:"pointer"`
	// Kept and Total count its items, members or characters.
	Kept  int `json:"count"`
	Total int `json:"total"`
}

// bound returns a JSON object within a size. One that is too large keeps its
// shape and as much as fits of each list and string, and gains "truncated".
func bound(object []byte, size int) (json.RawMessage, error) {
	if len(object) <= size {
		return object, nil
	}
	var best []byte
	var failure error
	sort.Search(size/charsPerItem*2, func(i int) bool {
		shorter, err := shorten(object, i+1)
		if failure = errors.Join(failure, err); err != nil || len(shorter) > size {
			return true
		}
		best = shorter
		return false
	})
	if best == nil && failure == nil {
		failure = errors.New("the result is too large to send even in part; ask for less, or read the file itself")
	}
	return best, failure
}

// shortener copies JSON, keeping only the start of each list and string.
type shortener struct {
	dec   *jsontext.Decoder
	enc   *jsontext.Encoder
	items int
	cuts  []cut
}

func shorten(object []byte, items int) ([]byte, error) {
	var out bytes.Buffer
	lenient := jsontext.AllowDuplicateNames(true)
	s := shortener{items: items}
	s.dec, s.enc = jsontext.NewDecoder(bytes.NewBuffer(object), lenient), jsontext.NewEncoder(&out, lenient)
	if err := s.value(); err != nil {
		return nil, err
	}
	cuts, err := json.Marshal(s.cuts)
	open := bytes.TrimSuffix(out.Bytes(), []byte("}\n"))
	return bytes.Join([][]byte{open, []byte(`,"truncated":`), cuts, []byte("}")}, nil), err
}

func (s *shortener) value() error {
	token, err := s.dec.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '[':
		return s.container(token, s.items, 1)
	case '{':
		return s.container(token, max(s.items, minMembers), 2)
	case '"':
		text, keep := token.String(), s.items*charsPerItem
		s.note(keep, utf8.RuneCountInString(text))
		token = jsontext.String(phrase.Clip(text, keep))
	}
	return s.enc.WriteToken(token)
}

// container copies the first entries of a list or an object. Each entry is width
// values: an item, or a name and its value.
func (s *shortener) container(open jsontext.Token, keep, width int) error {
	err := s.enc.WriteToken(open)
	n := 0
	for ; err == nil && s.dec.PeekKind() != ']' && s.dec.PeekKind() != '}'; n++ {
		if n < keep*width {
			err = s.value()
		} else {
			err = s.dec.SkipValue()
		}
	}
	if err == nil {
		err = s.value() // the closing bracket
	}
	s.note(keep, n/width)
	return err
}

// note records a cut to the value that was read last, if there was one.
func (s *shortener) note(keep, total int) {
	if total > keep {
		s.cuts = append(s.cuts, cut{string(s.dec.StackPointer()), keep, total})
	}
}
