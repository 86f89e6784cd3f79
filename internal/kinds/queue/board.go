package queue

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/base/lease"
	"holdfast/internal/base/secret"
)

const boardVersion = 1

// remembered is how long the board knows of finished work and of receipts. By
// then every checkout should have the item's own file to go by.
const remembered = 30 * day

// Board is what the workers of a drain must agree on sooner than their commits
// can reach each other. Everything in it is keyed by path.
type Board struct {
	Version  int                 `json:"version"`
	Manifest *Manifest           `json:"manifest,omitzero"`
	Claims   lease.Table         `json:"claims"`
	Finished map[string]Finished `json:"finished"`
	// Receipts lets a verdict be counted although the worktree that gave it is gone.
	Receipts map[string]Receipts `json:"receipts"`
	// Via names the remote that this clone claimed something on.
	Via map[string]string `json:"via,omitempty"`
}

// Manifest is the items that one drain works on.
type Manifest struct {
	Goal    string    `json:"goal"`
	Created time.Time `json:"created"`
	Commit  string    `json:"commit"`
	// Items are in the order that they are handed out.
	Items []Work `json:"items"`
}

// Work is an item or a ticket that can be claimed.
type Work struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	Title    string `json:"title"`
	Priority string `json:"priority,omitzero"`
	Severity string `json:"severity,omitzero"`
	// OnGoal means that it has a word of the snapshot's goal.
	OnGoal bool `json:"on_goal,omitzero"`
	// Files is what it may edit. With none, it runs alone.
	Files []string `json:"files"`
	// Receipts is how many it has in this checkout.
	Receipts int `json:"-"`
}

// Work describes an item for a manifest.
func (it Item) Work(p Premise) Work {
	return Work{
		ID: it.ID, Path: it.Path, Title: secret.Redact(it.Title), Priority: it.Priority(),
		Severity: secret.Redact(it.Severity()), Files: p.Files, Receipts: len(it.Receipts()),
	}
}

// Finished marks work that was closed or quarantined in some checkout.
type Finished struct {
	Actor string    `json:"actor"`
	At    time.Time `json:"at"`
	// Receipts is how many the item then had. One that has as many, and is open,
	// has been reopened since.
	Receipts int `json:"receipts"`
}

// ReadBoard decodes a board as it stands at a time. Nothing is an empty one.
func ReadBoard(data []byte, now time.Time) (*Board, error) {
	b := &Board{Version: boardVersion}
	if data == nil {
		data = []byte("{}")
	}
	var header struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(data, &header) == nil && header.Version > boardVersion {
		return nil, fmt.Errorf("%w: its format is version %d", ErrNewerBoard, header.Version)
	}
	if err := json.Unmarshal(data, b); err != nil {
		return nil, err
	}
	b.Claims.Expire(now)
	maps.DeleteFunc(b.Finished, func(_ string, f Finished) bool { return now.Sub(f.At) > remembered })
	maps.DeleteFunc(b.Receipts, func(_ string, rs Receipts) bool {
		return len(rs) == 0 || now.Sub(rs[len(rs)-1].At) > remembered
	})
	b.Finished, b.Receipts, b.Via = orEmpty(b.Finished), orEmpty(b.Receipts), orEmpty(b.Via)
	return b, nil
}

func orEmpty[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

// ErrNewerBoard means that a later holdfast wrote the board.
var ErrNewerBoard = errors.New("a newer holdfast wrote it")

// Bytes encodes the board, the same way every time.
func (b *Board) Bytes() ([]byte, error) {
	data, err := json.Marshal(b, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// History returns an item's receipts, with any later ones that only the board has.
func (b *Board) History(it Item) Receipts {
	own, shared := it.Receipts(), b.Receipts[it.Path]
	return append(own, shared[min(len(own), len(shared)):]...)
}

// QuarantinedFrom returns the path that an item had before its quarantine, if the board has
// yet to hear of the move, and else "".
func (b *Board) QuarantinedFrom(it Item) string {
	own := it.Receipts()
	for _, p := range slices.Sorted(maps.Keys(b.Receipts)) {
		shared := b.Receipts[p]
		if len(shared) < len(own) && strings.HasPrefix(it.Stem(), strings.TrimSuffix(path.Base(p), path.Ext(p))) &&
			!it.Tree().Snap.OnDisk(p) && slices.EqualFunc(shared, own[:len(shared)], func(a, b Receipt) bool {
			return a.At.Equal(b.At) && a.Actor == b.Actor && a.Verdict == b.Verdict
		}) {
			return p
		}
	}
	return ""
}

// Has reports whether work is claimed, or is admitted and not finished.
func (b *Board) Has(path string) bool {
	_, finished := b.Finished[path]
	return b.Claims.Get(path) != nil || (b.Manifest != nil && !finished &&
		slices.ContainsFunc(b.Manifest.Items, func(w Work) bool { return w.Path == path }))
}

// Finish takes work off the board.
func (b *Board) Finish(path string, f Finished) {
	b.Claims.Drop(path)
	delete(b.Receipts, path)
	b.Finished[path] = f
}

// obstacle says what the board has against starting some work, or returns "".
func (b *Board) obstacle(w Work) string {
	if f, ok := b.Finished[w.Path]; ok && (f.Receipts == 0 || w.Receipts < f.Receipts) {
		return fmt.Sprintf(`%s finished it on %s; pull that change, or undo it with "holdfast queue release --force"`,
			f.Actor, f.At.Format(time.DateOnly))
	}
	switch shared := b.Receipts[w.Path]; {
	case len(shared) <= w.Receipts:
	case shared.AuditDue() != "":
		return awaitsAudit
	case shared[len(shared)-1].Verdict == DeferredArchitecture:
		return "it was deferred for its architecture in another checkout; pull that change, or give it another verdict"
	}
	return ""
}
