package secret

import (
	"bytes"
	"strings"

	"holdfast/internal/base/lazyre"
)

// maxToken is the most of one token that is read.
const maxToken = 4096

func (t token) examine(mark string, rest lazyre.Regexp, text []byte, at int) (Hit, bool) {
	start, from := at-t.lead, at+len(mark)
	if start < 0 || continuesWord(text, start) || bytes.ContainsFunc(text[start:at], outsideToken) {
		return Hit{}, false
	}
	// Most marks turn up in prose, where a word soon ends. That spares a pattern.
	if t.lead == 0 && !strings.HasPrefix(t.rest, assigned) && bytes.ContainsAny(window(text, from, 12), " \n`)") {
		return Hit{}, false
	}
	m := rest().FindSubmatchIndex(window(text, from, maxToken))
	if m == nil {
		return Hit{}, false
	}
	end := from + m[1]
	if m[1] < maxToken && end < len(text) && isAlnum(text[end]) {
		return Hit{}, false
	}
	if !looksRandom(string(text[start:at]) + string(text[from+m[len(m)-2]:from+m[len(m)-1]])) {
		return Hit{}, false
	}
	if t.lead > 0 {
		return newHit(t.name, text, start, end, stars+mark+stars), true
	}
	hit := newHit(t.name, text, start, end, mark+stars)
	if mark == jwtMark {
		hit.Expires, hit.InAddress = expiry(text[at:end]), signsAddress(text, at)
	}
	return hit, true
}

func outsideToken(r rune) bool {
	return r > '~' || (!isAlnum(byte(r)) && !strings.ContainsRune("_~.-", r))
}

// continuesWord reports whether a prefix lies inside something longer, such as
// an encoded image. An escape, as in JSON's \n or a URL's %20, ends a word.
func continuesWord(text []byte, at int) bool {
	switch {
	case at == 0, at >= 2 && text[at-2] == '\\', at >= 3 && text[at-3] == '%',
		at >= 6 && string(text[at-6:at-2]) == `\u00`:
		return false
	case isAlnum(text[at-1]):
		return true
	}
	// Base64 has two more digits, which a long run of it gives away.
	const run = 64
	for i := at - 1; i >= at-run; i-- {
		if i < 0 || !isAlnum(text[i]) && text[i] != '+' && text[i] != '/' {
			return false
		}
	}
	return true
}
