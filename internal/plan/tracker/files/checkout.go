package files

import (
	"context"
	"io/fs"
	"iter"
	"slices"
	"sync"

	"holdfast/internal/base/git"
	"holdfast/internal/core/record"
	"holdfast/internal/plan/bundle"
	"holdfast/internal/plan/tracker"
)

const (
	// maxVersions is how far back one ticket is followed.
	maxVersions = 50
	// maxDepth is how many commits are fetched for a shallow clone.
	maxDepth = 1000
)

// History is the commits behind a working tree. Nothing is read until it is asked for.
type History struct {
	tree *record.Tree
	// repo is the tree's, until a shallow clone has been deepened.
	repo     *git.Repo
	deepened bool
	noticef  func(string, ...any)
	head     func() tracker.Head
	partial  func() bool

	trees     map[string]*record.Tree
	relations map[string]tracker.Relation
	forks     map[string]string
}

// NewHistory opens that of a working tree, which stands on head.
func NewHistory(tree, head *record.Tree, noticef func(string, ...any)) *History {
	repo, commit := tree.Snap.Repo, head.Snap.Commit
	return &History{
		tree: tree, repo: repo, noticef: noticef, partial: sync.OnceValue(repo.Partial),
		trees: map[string]*record.Tree{commit: head}, relations: map[string]tracker.Relation{},
		forks: map[string]string{},
		head: sync.OnceValue(func() tracker.Head {
			if commit == "" {
				return tracker.Head{}
			}
			header, err := repo.Header(commit)
			tree.Fail(err)
			trunk, _ := repo.Trunk(false) // with none, nothing counts as published
			return tracker.Head{
				Commit: commit, Time: header.Time, Parents: header.Parents, Published: trunk.Commit == commit,
			}
		}),
	}
}

// Of returns one bundle's part of it.
func (h *History) Of(b *bundle.Bundle) tracker.Checkout { return checkout{h, b} }

type checkout struct {
	*History
	bundle *bundle.Bundle
}

func (c checkout) Head() tracker.Head { return c.head() }

func (c checkout) Committed(t *tracker.Ticket) (*tracker.Ticket, error) {
	now, _ := c.tree.Snap.Entry(t.Path)
	if then, found := c.tree.Snap.Head.Entry(t.Path); found && then.Blob == now.Blob && len(t.Assets) == 0 {
		return new(*t), nil
	}
	return c.at(c.tree.Snap.Head.Commit, t)
}

// at returns a ticket as a commit has it, wherever its file and its bundle then were.
func (c checkout) at(commit string, t *tracker.Ticket) (*tracker.Ticket, error) {
	if c.trees[commit] == nil {
		if c.partial() {
			return nil, nil
		}
		snap, err := c.repo.Commit(commit)
		if err != nil {
			return nil, err
		}
		c.trees[commit] = c.tree.At(snap)
	}
	for _, b := range bundle.All(c.trees[commit]) {
		if b.UID() != c.bundle.UID() && (b.UID() != "" || b.Dir != c.bundle.Dir) {
			continue
		}
		for _, then := range b.Tickets {
			if then.Key() == t.Key {
				// A version that cannot be exported was never sent.
				version, _ := readTicket(b, then, Permalinks{head: c.trees[commit]})
				return version, nil
			}
		}
	}
	return nil, nil
}

func (c checkout) Relate(abbreviated string) (tracker.Relation, error) {
	if relation, known := c.relations[abbreviated]; known {
		return relation, nil
	}
	relation, head := tracker.Unknown, c.head().Commit
	commit, err := c.repo.KnownCommit(abbreviated)
	if err == nil && commit != "" && head != "" {
		// With no common ancestor, the two say nothing of each other.
		if bases, _ := c.repo.MergeBases(commit, head); slices.Contains(bases, commit) {
			relation = tracker.Contains
		} else if len(bases) > 0 {
			relation, c.forks[abbreviated] = tracker.Lacks, bases[0]
		}
	}
	c.relations[abbreviated] = relation
	return relation, err
}

func (c checkout) Fork(t *tracker.Ticket, commit string) (*tracker.Ticket, error) {
	return c.at(c.forks[commit], t)
}

func (c checkout) Versions(t *tracker.Ticket, formerPath, after string) iter.Seq2[tracker.Version, error] {
	return func(yield func(tracker.Version, error) bool) {
		tip, paths := c.head().Commit, []string{t.Path}
		if tip == "" {
			return
		} else if after != "" {
			tip = after + ".." + tip
		}
		if fs.ValidPath(formerPath) { // anyone who can edit an issue can write its record
			paths = append(paths, formerPath)
		}
		for _, a := range t.Assets {
			paths = append(paths, a.Path)
		}
		commits, err := c.repo.Versions(tip, maxVersions, paths...)
		if err != nil {
			yield(tracker.Version{}, err)
			return
		}
		for _, commit := range commits {
			version, err := c.at(commit.SHA, t)
			var header git.Header
			if err == nil && version == nil {
				continue
			} else if err == nil {
				header, err = c.repo.Header(commit.SHA)
			}
			if !yield(tracker.Version{Ticket: version, Time: header.Time}, err) {
				return
			}
		}
	}
}

func (c checkout) Complete(ctx context.Context) bool {
	if c.repo.Shallow && !c.deepened && !c.partial() {
		c.deepened = true
		if deep, err := c.repo.Deepened(ctx, maxDepth); err != nil {
			c.noticef("this clone is shallow, and its history cannot be fetched (%s); "+
				"the times of commits decide which side is newer", err)
		} else {
			c.repo = deep
			clear(c.relations)
		}
	}
	return !c.repo.Shallow && !c.partial()
}
