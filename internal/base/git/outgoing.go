package git

import (
	"slices"
	"strings"
)

// Outgoing is what a push sends for one ref.
type Outgoing struct {
	Commit string
	// Bases are the latest commits below it that a remote has. There are none when
	// all of its history is new.
	Bases []string
}

// Outgoing returns what a push sends when it moves a ref from one object to
// another, which is nothing for a deletion, or a commit that some remote has.
// Any remote counts, so that a fork is not blamed for what its upstream wrote.
func (r *Repo) Outgoing(from, to string) (out Outgoing, sends bool, err error) {
	if strings.Trim(to, "0") == "" {
		return out, false, nil
	}
	if out.Commit, err = r.lookupCommit(to); out.Commit == "" || err != nil { // a tag may name a blob
		return out, false, err
	}
	had, err := r.KnownCommit(from)
	if err != nil {
		return out, false, err
	}
	except := slices.DeleteFunc([]string{"--remotes", had}, func(arg string) bool { return arg == "" })
	rows, err := r.ancestry([]string{out.Commit}, except)
	sent := map[string]bool{}
	var below []string
	for _, row := range rows {
		sent[row[0]], below = true, append(below, row[1:]...)
	}
	if below = slices.DeleteFunc(below, func(commit string) bool { return sent[commit] }); len(below) > 0 {
		var latest string
		latest, err = r.output(append([]string{"merge-base", "--independent"}, below...)...)
		out.Bases = strings.Fields(latest)
	}
	return out, len(rows) > 0, err
}
