package doc

import (
	"encoding/binary"
	"errors"
)

// Every warm run decodes all of a repository's links and most of its frontmatter, and CBOR's
// reflection would take a tenth of its time. So these two pack themselves, as numbers and texts
// in turn. Only the build that packed them reads them.

type packer []byte

func (p *packer) ints(numbers ...int) {
	for _, n := range numbers {
		*p = binary.AppendUvarint(*p, uint64(n))
	}
}

func (p *packer) text(text string) {
	p.ints(len(text))
	*p = append(*p, text...)
}

type unpacker struct {
	data []byte
	// copied is the same bytes, for every text to point into.
	copied string
	at     int
	err    error
}

func newUnpacker(data []byte) *unpacker { return &unpacker{data: data, copied: string(data)} }

func (u *unpacker) int() int {
	n, size := binary.Uvarint(u.data[u.at:])
	if size <= 0 {
		u.err = errDamaged
		return 0
	}
	u.at += size
	return int(n)
}

// count reads the size of something that follows, of which each part takes a byte or more.
func (u *unpacker) count() int {
	n := u.int()
	if n < 0 || n > len(u.data)-u.at {
		u.err = errDamaged
		return 0
	}
	return n
}

func (u *unpacker) text() string {
	size := u.count()
	u.at += size
	return u.copied[u.at-size : u.at]
}

func (u *unpacker) pos() Pos { return Pos{u.int(), u.int()} }

var errDamaged = errors.New("packed data is damaged")

// LinkList is some links, which are quick to store.
type LinkList []Link

// MarshalBinary packs the links.
func (links LinkList) MarshalBinary() ([]byte, error) {
	p := make(packer, 0, 48*len(links)+1)
	p.ints(len(links))
	bit := map[bool]int{true: 1}
	for _, l := range links {
		p.text(l.Dest)
		p.ints(l.Span.Start.Line, l.Span.Start.Col, l.Span.End.Line, l.Span.End.Col, bit[l.Image], bit[l.HTML])
	}
	return p, nil
}

// UnmarshalBinary undoes MarshalBinary.
func (links *LinkList) UnmarshalBinary(data []byte) error {
	u := newUnpacker(data)
	*links = make(LinkList, u.count())
	for i := range *links {
		(*links)[i] = Link{Dest: u.text(), Span: Span{u.pos(), u.pos()}, Image: u.int() == 1, HTML: u.int() == 1}
	}
	return u.err
}

// MarshalBinary packs the value, with all that it holds.
func (v *Value) MarshalBinary() ([]byte, error) {
	p := make(packer, 0, 256)
	p.value(v)
	return p, nil
}

func (p *packer) value(v *Value) {
	p.text(v.Key)
	p.text(v.Literal)
	p.ints(int(v.Kind), v.KeyPos.Line, v.KeyPos.Col, v.Pos.Line, v.Pos.Col, len(v.Items))
	for _, item := range v.Items {
		p.value(item)
	}
}

// UnmarshalBinary undoes MarshalBinary.
func (v *Value) UnmarshalBinary(data []byte) error {
	u := newUnpacker(data)
	u.value(v)
	return u.err
}

func (u *unpacker) value(v *Value) {
	*v = Value{Key: u.text(), Literal: u.text(), Kind: Kind(u.int()), KeyPos: u.pos(), Pos: u.pos()}
	if items := make([]Value, u.count()); len(items) > 0 {
		v.Items = make([]*Value, len(items))
		for i := range items {
			u.value(&items[i])
			v.Items[i] = &items[i]
		}
	}
}
