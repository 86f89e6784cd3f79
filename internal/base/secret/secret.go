// Package secret finds credentials in text, and the private details that must
// not travel from one client's repository to another's.
package secret

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/phrase"
)

// Hit is one secret. It never holds the value itself, so it is safe to print
// and to cache.
type Hit struct {
	Detector string `cbor:"1,keyasint"`
	// Start and End are byte offsets into the text.
	Start int `cbor:"2,keyasint"`
	End   int `cbor:"3,keyasint"`
	// Masked is the public prefix, if there is one, and stars.
	Masked string `cbor:"4,keyasint"`
	// Print tells two values apart. It is too short to confirm a guess.
	Print string `cbor:"5,keyasint"`
	// Expires is when a token stops working, in Unix seconds, or 0.
	Expires int64 `cbor:"6,keyasint,omitempty"`
	// InAddress means that the token signs an address.
	InAddress bool `cbor:"7,keyasint,omitempty"`
}

const stars = "****"

func newHit(detector string, text []byte, start, end int, masked string) Hit {
	sum := sha256.Sum256(text[start:end])
	return Hit{Detector: detector, Start: start, End: end, Masked: masked, Print: hex.EncodeToString(sum[:2])}
}

// String describes the hit, as in "github-token ghp_****".
func (h Hit) String() string { return h.Detector + " " + h.Masked }

// Private returns the hit's value in the text that it was found in, less what
// may be said elsewhere: the provider's mark, or all of a URL but its password.
func (h Hit) Private(text []byte) string {
	value := string(text[h.Start:h.End])
	if h.Detector != urlPassword && h.Detector != databaseURL {
		return strings.TrimPrefix(value, strings.TrimSuffix(h.Masked, stars))
	} else if strings.HasSuffix(h.Masked, "@") {
		return strings.SplitN(value, ":", 3)[2]
	}
	return value[strings.LastIndexByte(value, '=')+1:]
}

// Settings chooses the detectors. Each is on unless Disable names it, so Enable
// is only checked for its names.
type Settings struct{ Enable, Disable []string }

// Validate names the first detector that does not exist.
func (s Settings) Validate() error {
	names := Names()
	for _, name := range slices.Concat(s.Enable, s.Disable) {
		if !slices.Contains(names, name) {
			nearest, _ := phrase.Nearest(name, names)
			return fmt.Errorf("there is no detector %q; the nearest is %q", name, nearest)
		}
	}
	return nil
}

// Keep returns the hits that count. A token that stands as a URL's password is one hit.
func (s Settings) Keep(hits []Hit, now time.Time) []Hit {
	var kept []Hit
	for _, h := range hits {
		if slices.Contains(s.Disable, h.Detector) || h.Expired(now) {
			continue
		}
		if n := len(kept) - 1; n >= 0 && kept[n].Detector == urlPassword && h.End == kept[n].End-len("@") {
			kept = kept[:n]
		}
		kept = append(kept, h)
	}
	return kept
}

// Names lists the detectors.
func Names() []string {
	names := []string{databaseURL, urlPassword, privateKey}
	for _, t := range formats() {
		names = append(names, t.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// trigger is a literal, and the closer look that finding it calls for.
type trigger struct {
	literal []byte
	examine func(text []byte, at int) (Hit, bool)
}

// index finds triggers by their first three bytes. Most of a text costs one look-up for
// every two bytes, and a pattern is compiled only once its literal is seen.
type index struct {
	// near says whether a literal may start at some three bytes, or a byte before them. The
	// first two choose an entry, and the third a bit of it. Every literal is ASCII.
	near     [1 << 15]uint32
	maybe    [1 << 16]bool
	triggers map[uint16][]trigger
}

func slot(b []byte) uint16 { return uint16(b[0])<<9 ^ uint16(b[1])<<4 ^ uint16(b[2])*0x101 }

func (x *index) add(literal string, examine func([]byte, int) (Hit, bool)) {
	b := []byte(literal)
	x.maybe[slot(b)] = true
	x.triggers[slot(b)] = append(x.triggers[slot(b)], trigger{b, examine})
	next := ^uint32(0)
	if len(b) > 3 {
		next = 1 << (b[3] & 31)
	}
	x.near[binary.LittleEndian.Uint16(b)] |= 1 << (b[2] & 31)
	x.near[binary.LittleEndian.Uint16(b[1:])] |= next
}

// next returns the first place, from at on, whose three bytes may start a literal.
func (x *index) next(text []byte, at int) int {
	for ; at+4 <= len(text); at += 2 {
		four := binary.LittleEndian.Uint32(text[at : at+4])
		switch {
		case x.near[four>>8&0x7fff]>>(four>>24&31)&1 == 0:
		case x.maybe[slot(text[at:])]:
			return at
		case x.maybe[slot(text[at+1:])]:
			return at + 1
		}
	}
	return at
}

var triggers = sync.OnceValue(func() *index {
	x := &index{triggers: map[uint16][]trigger{}}
	x.add("://", examineURL)
	x.add(keyHeader, examinePrivateKey)
	for _, t := range formats() {
		rest := lazyre.New(`^(?:` + t.rest + `)`)
		for _, mark := range t.marks {
			x.add(mark, func(text []byte, at int) (Hit, bool) { return t.examine(mark, rest, text, at) })
		}
	}
	return x
})

// Find returns what every detector finds, in order, including those that are
// off. The result depends on the text alone.
func Find(text []byte) []Hit {
	var hits []Hit
	x := triggers()
	for at := x.next(text, 0); at+3 <= len(text); at = x.next(text, at+1) {
		for _, t := range x.triggers[slot(text[at:])] {
			if !bytes.HasPrefix(text[at:], t.literal) {
				continue
			}
			if hit, ok := t.examine(text, at); ok {
				hits = append(hits, hit)
				// A password may itself be a token, whose detector may be the only one on.
				if hit.Detector != urlPassword {
					at = hit.End - 1
				}
				break
			}
		}
	}
	return hits
}

// window returns the text from at on, cut so that a scan stays linear.
func window(text []byte, at, size int) []byte { return text[at:min(len(text), at+size)] }

func isAlnum(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Redact masks every secret in a text that holdfast is about to show.
func Redact(text string) string { return Hide(text, Find([]byte(text))) }

// Hide masks some of the hits in a text.
func Hide(text string, hits []Hit) string {
	if len(hits) == 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for _, hit := range hits {
		if hit.Start >= done {
			b.WriteString(text[done:hit.Start] + hit.Masked)
		}
		done = max(done, hit.End)
	}
	return b.String() + text[done:]
}
