package llm

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"holdfast/internal/agent/cost"
	"holdfast/internal/agent/registry"
	"holdfast/internal/base/config"
	"holdfast/internal/base/secret"

	json "github.com/go-json-experiment/json/v1"
)

const (
	entryVersion = 1
	// maxEntryBytes allows for an answer in which JSON escapes every byte.
	maxEntryBytes = 8 * maxAnswerBytes
	// maxSkew is how far another machine's clock may be ahead.
	maxSkew = 5 * time.Minute
)

// Entry is one stored answer. It holds no prompt, arguments or dollars.
type Entry struct {
	Key      string     `json:"key"`
	Task     string     `json:"task"`
	Model    string     `json:"model"`
	Provider string     `json:"provider"`
	Scope    []Scope    `json:"scope"`
	Uses     []cost.Use `json:"uses"`
	Created  time.Time  `json:"created"`
	// Author is the git identity that the maker claimed.
	Author string `json:"author"`
	// PulledFrom is the remote that it came from, or "" if it was made here.
	PulledFrom string `json:"pulled_from,omitempty"`
	// Committed means that all it was made from was in a commit at the time, and
	// Uncommitted is what was not. Neither is shared.
	Committed   bool    `json:"committed,omitzero"`
	Uncommitted []Scope `json:"uncommitted_scope,omitempty"`
	Answer      string  `json:"answer,omitempty"`
	// Masked names the detectors whose secrets were taken out of Answer. Such an entry is not shared.
	Masked []string `json:"masked,omitempty"`
}

// mask keeps the answer's secrets off the disk. They would be printed masked anyway.
func (e *Entry) mask() {
	hits := secret.Stopped([]byte(e.Answer))
	for _, hit := range hits {
		if !slices.Contains(e.Masked, hit.Detector) {
			e.Masked = append(e.Masked, hit.Detector)
		}
	}
	e.Answer = secret.Hide(e.Answer, hits)
}

// storedEntry is an Entry in a file, here or in the shared ref.
type storedEntry struct {
	Version int `json:"version"`
	Entry
	// Bytes stands in for an answer that is not UTF-8.
	Bytes []byte `json:"answer_base64,omitempty"`
	// Checksum detects damage. It proves nothing about the author.
	Checksum string `json:"checksum"`
}

func (e Entry) checksum() string { return digest(e.Key, e.Answer) }

func (e Entry) encode() ([]byte, error) {
	stored := storedEntry{Version: entryVersion, Entry: e, Checksum: e.checksum()}
	if !utf8.ValidString(e.Answer) {
		stored.Answer, stored.Bytes = "", []byte(e.Answer)
	}
	content, err := json.Marshal(stored)
	return append(content, '\n'), err
}

var (
	errDamaged = errors.New("it is damaged")
	errNewer   = errors.New("a newer holdfast wrote it")
)

// decodeEntry reads the entry that is filed under a key.
func decodeEntry(key string, content []byte) (Entry, error) {
	var stored storedEntry
	err := json.Unmarshal(content, &stored)
	if stored.Version > entryVersion {
		return Entry{}, errNewer
	}
	e := stored.Entry
	if stored.Bytes != nil {
		e.Answer = string(stored.Bytes)
	}
	if err != nil || stored.Version != entryVersion || e.Key != key || stored.Checksum != e.checksum() ||
		strings.TrimSpace(e.Answer) == "" || slices.Contains([]string{e.Task, e.Model, e.Author}, "") ||
		e.Created.IsZero() {
		return Entry{}, errDamaged
	}
	e.Uses = cost.Known(e.Uses...)
	return e, nil
}

// aliasLifetime bounds how long a vendor can have moved a name unnoticed.
const aliasLifetime = 30 * 24 * time.Hour

// Lifetime returns how long a model's answers to a task last, or 0 for ever.
func Lifetime(task config.Task, models registry.Registry, model string) time.Duration {
	ttl := time.Duration(task.TTL)
	if models.Moves(model) {
		return min(cmp.Or(ttl, aliasLifetime), aliasLifetime)
	}
	return ttl
}

// Expired reports whether the entry is too old for a TTL. One dated in the future
// is too, or it would outlive it.
func (e Entry) Expired(now time.Time, ttl time.Duration) bool {
	return ttl > 0 && (now.Sub(e.Created) >= ttl || e.postdates(now))
}

func (e Entry) postdates(now time.Time) bool { return e.Created.Sub(now) > maxSkew }

// entryPath is where a key is filed. The first two digits spread entries over
// folders, so that no folder or git tree grows large.
func entryPath(key string) string { return key[:2] + "/" + key + ".json" }

// keyAt is the inverse of entryPath.
func keyAt(path string) (string, bool) {
	key := strings.TrimSuffix(path[strings.LastIndexByte(path, '/')+1:], ".json")
	return key, isKey(key) && path == entryPath(key)
}
