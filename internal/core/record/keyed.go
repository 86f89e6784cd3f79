package record

import "sync"

// KeyedMemo is something that is derived from a tree once for each key.
type KeyedMemo[K comparable, V any] struct {
	known  *Memo[*sync.Map]
	derive func(*Tree, K) V
}

// NewKeyedMemo declares a memo with keys.
func NewKeyedMemo[K comparable, V any](derive func(*Tree, K) V) KeyedMemo[K, V] {
	return KeyedMemo[K, V]{NewMemo(func(*Tree) *sync.Map { return new(sync.Map) }), derive}
}

// Of returns the value for a key. It is shared, and must not be changed.
func (m KeyedMemo[K, V]) Of(t *Tree, key K) V {
	known := m.known.Of(t)
	once, ok := known.Load(key)
	if !ok {
		once, _ = known.LoadOrStore(key, sync.OnceValue(func() V { return m.derive(t, key) }))
	}
	return once.(func() V)()
}
