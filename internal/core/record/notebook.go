package record

import (
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// Notebook keeps costly answers about commits between runs, apart from the facts
// that every check loads. A key must name all that its answer depends on. A nil
// Notebook remembers nothing.
type Notebook struct {
	cache  *factCache
	loader *Loader

	mu   sync.Mutex
	used map[string]bool
}

// Notebook opens the notebook of a name, or returns nil when there is to be no cache.
func (t *Tree) Notebook(name string) *Notebook {
	if t.loader.facts == nil {
		return nil
	}
	file := cacheFile(t.Snap.Repo.StateDir(name + ".cache"))
	return &Notebook{cache: newFactCache(file), loader: t.loader, used: map[string]bool{}}
}

// Get decodes what was put under a key into value, and reports whether anything was.
func (n *Notebook) Get(key string, value any) bool {
	if n == nil {
		return false
	}
	n.use(key)
	data := n.cache.get(factKey{blob: key})
	return data != nil && decoder().Unmarshal(data, value) == nil
}

// Put keeps a value, which must survive CBOR.
func (n *Notebook) Put(key string, value any) {
	if data, err := cbor.Marshal(value); n != nil && err == nil {
		n.use(key)
		n.cache.put(factKey{blob: key}, data)
	}
}

func (n *Notebook) use(key string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.used[key] = true
}

// Save has the Loader's Save, which a dry run leaves out, write what this run added.
// The oldest answers that it had no use for go once there are many.
func (n *Notebook) Save() {
	if n != nil {
		n.loader.onSave(func() { n.cache.save(func() map[string]bool { return n.used }) })
	}
}

// Keep is Save for a notebook of large answers, of which only this run's are worth their room.
func (n *Notebook) Keep() {
	if n == nil || len(n.cache.added) == 0 {
		return
	}
	var body []byte
	for key := range n.used {
		if data := n.cache.get(factKey{blob: key}); data != nil {
			body = appendFact(body, factKey{blob: key}, data)
		}
	}
	n.loader.onSave(func() { n.cache.file.write(body) })
}

// HistoryIsAtHand reports whether Fate will cost little: an earlier run kept the log, or none is read.
func (t *Tree) HistoryIsAtHand() bool {
	return t.loader.NoHistory || t.loader.history.file.exists()
}

// ReadsHistory reports whether the run may read git's log.
func (t *Tree) ReadsHistory() bool { return !t.loader.NoHistory }
