package cite

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
)

// stemOf returns the first word of a file's name.
func stemOf(p string) string {
	for _, token := range tokensIn([]byte(path.Base(p))) {
		return string(token)
	}
	return ""
}

// tokensIn is wordsIn for words that may have hyphens inside.
func tokensIn(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for i := 0; i < len(text); i++ {
			start := i
			for i < len(text) && (isWordByte(text[i]) || (text[i] == '-' && i > start)) {
				i++
			}
			if i > start && !yield(start, bytes.TrimRight(text[start:i], "-")) {
				return
			}
		}
	}
}

// hashOf is FNV-1a, folded. The library's costs more to call than a word does to hash.
func hashOf(word []byte) uint16 {
	hash := uint32(2166136261)
	for _, c := range word {
		hash = (hash ^ uint32(c)) * 16777619
	}
	return uint16(hash ^ hash>>16)
}

// keysFact is the sort and the text of each mention, in one string. It rules most of the files
// that wordsFact lets through out, for far less than the cost of decoding their mentions.
var keysFact = record.NewFact("cite/keys", func(src *doc.Source) string {
	var keys []string
	for _, m := range readMentions(src) {
		keys = append(keys, string('0'+rune(m.Sort))+m.Text)
	}
	slices.Sort(keys)
	return strings.Join(slices.Compact(keys), "\x00")
})

// beforeLines marks the hash of a file's name that line numbers follow.
const beforeLines = 0x5555

// wordsFact has two bytes for each word that could be a part of a citation. It is
// made without parsing, and may have words that are not.
var wordsFact = record.NewFact("cite/words", func(src *doc.Source) []byte {
	var has [1 << 16 / 64]uint64
	mark := func(hash uint16) { has[hash/64] |= 1 << (hash % 64) }
	add := func(text []byte) {
		for _, token := range tokensIn(text) {
			mark(hashOf(token))
		}
	}
	var fence []byte
	skipped := false
	for line := range bytes.Lines(src.Text) {
		marks, info := fenceMarks(line)
		switch {
		case fence != nil && bytes.HasPrefix(marks, fence) && len(info) == 0:
			fence = nil
		case fence == nil && len(marks) >= 3 && !bytes.Contains(info, []byte("`")):
			language, _, _ := bytes.Cut(info, []byte(" "))
			fence, skipped = marks, !mayHoldCitations(strings.ToLower(string(language)))
		case fence != nil && skipped:
		case fence != nil || bytes.HasPrefix(line, []byte("    ")) || line[0] == '\t':
			add(line)
		default:
			eachCitable(line, add)
		}
	}
	eachNumberedFile(src.Text, func(name string) { mark(hashOf([]byte(stemOf(name))) ^ beforeLines) })
	var packed []byte
	for i, word := range has {
		for ; word != 0; word &= word - 1 {
			packed = binary.LittleEndian.AppendUint16(packed, uint16(64*i+bits.TrailingZeros64(word)))
		}
	}
	return packed
})

// fenceMarks returns the backticks or tildes that open a line, if any, and what follows them.
func fenceMarks(line []byte) (marks, info []byte) {
	for len(line) > 0 && strings.IndexByte(" \t>-*+", line[0]) >= 0 {
		line = line[1:]
	}
	size := 0
	for size < len(line) && (line[size] == '`' || line[size] == '~') {
		size++
	}
	return line[:size], bytes.TrimSpace(line[size:])
}

// eachCitable visits the code spans of a line of prose, and its words with a slash.
func eachCitable(line []byte, visit func([]byte)) {
	if ticks := bytes.Count(line, []byte("`")); ticks%2 == 1 || bytes.Contains(line, []byte("``")) {
		visit(line)
		return
	} else if ticks == 0 && bytes.IndexByte(line, '/') < 0 {
		return
	}
	inCode := true
	for part := range bytes.SplitSeq(line, []byte("`")) {
		if inCode = !inCode; inCode {
			visit(part)
		} else if bytes.IndexByte(part, '/') >= 0 {
			for word := range bytes.FieldsSeq(part) {
				if slash := bytes.LastIndexByte(word, '/'); slash >= 0 && !bytes.Contains(word, []byte("://")) {
					visit(word[slash:])
				}
			}
		}
	}
}

// eachNumberedFile visits the last part of each path that has line numbers after it.
func eachNumberedFile(text []byte, visit func(name string)) {
	for _, mark := range []byte(":#") {
		for at := 0; ; {
			n := bytes.IndexByte(text[at:], mark)
			if at += n + 1; n < 0 || at == len(text) {
				break
			}
			if text[at] == 'L' || (text[at] >= '0' && text[at] <= '9') {
				word := text[max(at-1-maxPathBytes, 0) : at-1]
				visit(string(word[bytes.LastIndexAny(word, " \t\n`/(\"'*|,;")+1:]))
			}
		}
	}
}
