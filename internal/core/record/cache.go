package record

import (
	"encoding/binary"
	"slices"
	"sync"

	"holdfast/internal/base/git"
)

// factCache keeps what was derived from each blob, between runs. Its file is a
// sequence of length-prefixed blob, fact and value, oldest first.
type factCache struct {
	file cacheFile
	// stored is read-only once loaded.
	stored func() storedFacts

	mu sync.Mutex
	// added is what this run derived, which its other trees need too.
	added map[factKey][]byte
}

type factKey struct{ blob, fact string }

type storedFacts struct {
	body   []byte
	values map[factKey][]byte
}

func newFactCache(file cacheFile) *factCache {
	c := &factCache{file: file, added: map[factKey][]byte{}}
	c.stored = sync.OnceValue(func() storedFacts {
		s := storedFacts{body: file.read()}
		s.values = make(map[factKey][]byte, len(s.body)/128)
		eachFact(s.body, func(key factKey, value []byte) { s.values[key] = value })
		return s
	})
	return c
}

func eachFact(body []byte, visit func(key factKey, value []byte)) {
	text, at := string(body), 0 // one copy, for all the keys to point into
	next := func() (start, end int) {
		size, n := binary.Uvarint(body[at:])
		start = at + max(n, 1)
		at = min(start+int(size&(1<<31-1)), len(body))
		return min(start, at), at
	}
	for at < len(body) {
		b0, b1 := next()
		f0, f1 := next()
		v0, v1 := next()
		visit(factKey{text[b0:b1], text[f0:f1]}, body[v0:v1])
	}
}

func appendFact(body []byte, key factKey, value []byte) []byte {
	body = append(binary.AppendUvarint(body, uint64(len(key.blob))), key.blob...)
	body = append(binary.AppendUvarint(body, uint64(len(key.fact))), key.fact...)
	return append(binary.AppendUvarint(body, uint64(len(value))), value...)
}

func (c *factCache) get(key factKey) []byte {
	if value := c.stored().values[key]; value != nil {
		return value
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.added[key]
}

func (c *factCache) put(key factKey, value []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.added[key] = value
}

func (c *factCache) targets() *git.TargetCache {
	const fact = "symlink"
	return &git.TargetCache{
		Get: func(blob string) (string, bool) {
			target := c.get(factKey{blob, fact})
			return string(target), target != nil
		},
		Put: func(blob, target string) { c.put(factKey{blob, fact}, []byte(target)) },
	}
}

// spareFacts is how many facts of blobs that have left the tree are kept, for
// other branches and worktrees. They are pruned once there are twice as many.
const spareFacts = 4000

// save writes the cache if the run added to it. live reports on a blob.
func (c *factCache) save(live func() map[string]bool) {
	if len(c.added) == 0 {
		return
	}
	stored := c.stored()
	body := stored.body
	if len(stored.values) > 2*spareFacts {
		blobs, spare := live(), 0
		for key := range stored.values {
			if !blobs[key.blob] {
				spare++
			}
		}
		if spare > 2*spareFacts {
			body = nil
			eachFact(stored.body, func(key factKey, value []byte) {
				if blobs[key.blob] || spare <= spareFacts {
					body = appendFact(body, key, value)
				} else {
					spare--
				}
			})
		}
	}
	size := 0
	for key, value := range c.added {
		size += len(key.blob) + len(key.fact) + len(value) + 3*binary.MaxVarintLen16
	}
	body = slices.Grow(slices.Clip(body), size)
	for key, value := range c.added {
		body = appendFact(body, key, value)
	}
	c.file.write(body)
}
