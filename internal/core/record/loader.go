// Package record finds the records in a snapshot of a repository, and gives
// rules and commands their parsed content.
package record

import (
	"os"
	"sync"

	"holdfast/internal/base/git"
)

// Loader is what the trees of one run share: the caches, history, and the
// first failure to read the repository.
type Loader struct {
	Repo *git.Repo
	// NoHistory keeps git's log from being read.
	NoHistory bool

	facts    *factCache // nil when there is no cache
	history  *history
	activity *activityCache
	// lender is the tree whose files a scratch loader reads through, or nil.
	lender *Tree

	mu        sync.Mutex
	trees     []*Tree
	notebooks []func() // each writes one
	err       error
}

// NewLoader starts to load the cache, unless HOLDFAST_NO_CACHE is set.
func NewLoader(repo *git.Repo) *Loader { return NewPartialLoader(repo, "parse") }

// NewPartialLoader is for trees that hold only a part of the repository. It keeps
// their facts under a name of its own, since it would prune those of the rest.
func NewPartialLoader(repo *git.Repo, name string) *Loader {
	l := &Loader{Repo: repo, history: new(history), activity: new(activityCache)}
	if os.Getenv("HOLDFAST_NO_CACHE") == "" {
		l.facts = newFactCache(cacheFile(repo.StateDir(name + ".cache")))
		l.history.file = cacheFile(repo.StateDir("history.cache"))
		l.activity.file = cacheFile(repo.StateDir("activity.cache"))
		repo.Targets.CompareAndSwap(nil, l.facts.targets())
		go l.facts.stored()
	}
	return l
}

// Err returns the first failure to read the repository. After one, nothing that
// the trees said can be trusted.
func (l *Loader) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}

func (l *Loader) fail(err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		l.err = err
	}
}

func (l *Loader) onSave(save func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notebooks = append(l.notebooks, save)
}

// Save keeps what this run derived for the next one.
func (l *Loader) Save() {
	if l.facts == nil {
		return
	}
	for _, save := range l.notebooks {
		save()
	}
	l.history.save()
	l.activity.save()
	l.facts.save(l.liveBlobs)
}

func (l *Loader) liveBlobs() map[string]bool {
	blobs := map[string]bool{}
	for _, t := range l.trees {
		for _, f := range t.Markdown() {
			blobs[f.blob] = true
		}
	}
	return blobs
}
