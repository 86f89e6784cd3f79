package grade

import (
	"cmp"
	"errors"
	"slices"

	"holdfast/internal/agent/judge"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/bundle"
)

// change is the work for a ticket: some paths of a diff that ends in the working tree.
type change struct {
	diff  *git.Diff
	paths []string
	// what says in words how it was chosen.
	what string
}

// historyLimit is more commits than any ticket has.
const historyLimit = 1000

// findChange takes the first of these that has any work: the branch, what is
// uncommitted, and what has been committed since the ticket was.
func findChange(w *workspace.Workspace, t *ticket.Ticket, since, rubric string) (*change, error) {
	snap := t.Tree().Snap
	from := func(commit, what string) (*change, error) {
		base := snap.Head
		if commit != base.Commit {
			var err error
			if base, err = w.Repo.Commit(commit); err != nil {
				return nil, err
			}
		}
		diff, err := git.Compare(base, snap)
		if err != nil {
			return nil, err
		}
		return &change{diff, slices.DeleteFunc(diff.Paths(), func(p string) bool {
			return p == rubric || bundle.Of(t).Follows(t, p) || ticket.Of(t.Tree().Record(p)) != nil
		}), what}, nil
	}
	head := snap.Head.Commit
	if since != "" {
		bases, err := w.Repo.MergeBases(since, cmp.Or(head, "HEAD"))
		if err != nil {
			return nil, err
		}
		return from(bases[0], "the change since "+since)
	}
	if trunk, unknown := w.Repo.Trunk(false); unknown == nil && head != "" {
		if bases, err := w.Repo.MergeBases(trunk.Commit, head); err == nil && bases[0] != head {
			if c, err := from(bases[0], "the change since the default branch"); err != nil || len(c.paths) > 0 {
				return c, err
			}
		}
	}
	inBounds := func(p string) bool { return t.Boundaries.Breach(p) == "" }
	uncommitted, err := from(head, "the uncommitted change")
	if err != nil || head == "" || slices.ContainsFunc(uncommitted.paths, inBounds) {
		return uncommitted, err
	}
	versions, err := w.Repo.Versions(head, historyLimit, t.Path)
	if err != nil || len(versions) == 0 {
		return uncommitted, err
	}
	c, err := from(versions[len(versions)-1].SHA, "the change within its boundaries since the ticket was committed")
	if err != nil {
		return nil, err
	}
	// Other tickets' work lies in those commits too.
	if c.paths = slices.DeleteFunc(c.paths, func(p string) bool { return !inBounds(p) }); len(c.paths) == 0 {
		return uncommitted, nil
	}
	return c, nil
}

// maxFileBytes is the largest file that is compared.
const maxFileBytes = 4 << 20

// describe returns each file's diff, and the files that have none to show.
func (c *change) describe(w *workspace.Workspace) (changes []judge.Change, unseen []string, err error) {
	renames, err := c.diff.Renames()
	if err != nil {
		return nil, nil, err
	}
	moved := map[string]bool{}
	for _, p := range c.paths {
		moved[renames[p]] = true
	}
	for _, p := range c.paths {
		if moved[p] {
			continue
		}
		before := cmp.Or(renames[p], p)
		old, oldErr := textOf(c.diff.Old, before)
		now, nowErr := textOf(c.diff.New, p)
		next := judge.Change{Target: p, Note: "changed"}
		_, was := c.diff.Old.Entry(before)
		switch _, is := c.diff.New.Entry(p); {
		case !is:
			next.Note = "was deleted"
		case !was:
			next.Note = "was added"
		case before != p:
			next.Note = "was moved from " + before
		}
		if err := cmp.Or(oldErr, nowErr); errors.Is(err, errNoText) {
			next.Note, unseen = next.Note+", and is not shown: it is not text, or is too large", append(unseen, p)
		} else if err != nil {
			return nil, nil, err
		} else {
			diff := doc.Diff("a/"+before, "b/"+p, old, now)
			if err := w.Screen(workspace.Outgoing{Name: "the diff of " + p, Text: diff}); err != nil {
				return nil, nil, err
			}
			// A hunk may show the middle of a key, which only the whole file gives away.
			w.Mask.Learn([]byte(old))
			w.Mask.Learn([]byte(now))
			next.Diff = w.Mask.Text(diff)
		}
		changes = append(changes, next)
	}
	return changes, unseen, nil
}

var errNoText = fault.New(fault.Input, "not text")

// textOf is "" for a file that is not there.
func textOf(snap *git.Snapshot, p string) (string, error) {
	e, ok := snap.Entry(p)
	if !ok {
		return "", nil
	} else if !e.Mode.IsFile() {
		return "", errNoText
	}
	content, err := snap.Read(e, maxFileBytes)
	src := doc.NewSource(content)
	if errors.Is(err, git.ErrTooLarge) || (err == nil && src.IsBinary()) {
		return "", errNoText
	}
	return string(src.Text), err
}
