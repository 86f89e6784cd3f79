package git

// Touch is a commit and the paths that it changed. A merge is not one.
type Touch struct {
	_      struct{} `cbor:",toarray"`
	Commit string
	// The times are in Unix seconds.
	Committed, Authored int64
	// Added includes the new path of a rename, and Others the old one.
	Added, Others []string
}

// Touches returns what each commit that the tips reach changed, newest first. It
// reads only the commits that knownTips, whose touches are known, do not reach.
// With no knownTips the same pass gives the Removals too.
func (r *Repo) Touches(tips, knownTips []string, known []Touch) ([]Touch, []Removal, error) {
	way, err := r.route(knownTips, tips)
	if err != nil {
		return nil, nil, err
	}
	commits, err := r.log(tips, knownTips, "ADMRT")
	if err != nil {
		return nil, nil, err
	}
	touches := make([]Touch, len(commits))
	for i, c := range commits {
		t := Touch{Commit: c.sha, Committed: c.committed, Authored: c.authored, Others: c.modified}
		for _, e := range c.added {
			t.Added = append(t.Added, e.Path)
		}
		for _, e := range c.deleted {
			t.Others = append(t.Others, e.Path)
		}
		touches[i] = t
	}
	var removals []Removal
	if len(knownTips) == 0 {
		var merges mergeDeletions
		if merges, err = r.deletedByMerges(way); err == nil {
			removals, err = r.removalsAlong(way, commits, merges, nil)
		}
	}
	return arrange(way, touches, known, func(t Touch) string { return t.Commit }), removals, err
}
