package once

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/proc"
	"holdfast/internal/base/store"
)

const defaultShareFor = time.Minute

// policy is what the registry says of one request. What it does not list may
// change anything.
type policy struct {
	registered, readOnly bool
	shareFor             time.Duration
	// key is the same for the requests that one run could answer.
	key string
}

// classify finds the longest entry that the request starts with. Of two as long,
// the mutating one counts.
func classify(registry []config.OnceEntry, r Request) (policy, error) {
	args := located(r.Args, r.Dir)
	p, dir, longest := policy{}, r.Dir, 0
	for _, e := range registry {
		prefix, err := wordsOf(e)
		if err != nil {
			return p, err
		}
		if n := len(prefix); n > len(args) || !slices.Equal(located(prefix, r.Dir), args[:n]) ||
			n < longest || (n == longest && !*e.Mutating) {
			continue
		}
		p = policy{registered: true, readOnly: !*e.Mutating, shareFor: defaultShareFor}
		dir, longest = r.Dir, len(prefix)
		if e.ShareFor != nil {
			p.shareFor = time.Duration(*e.ShareFor)
		}
		if e.AnyFolder {
			dir = ""
		}
	}
	p.key = store.Digest(fmt.Appendf(nil, "%q %q", dir, args))
	return p, nil
}

func wordsOf(e config.OnceEntry) ([]string, error) {
	if len(e.Command) > 1 {
		return e.Command, nil
	}
	words, err := proc.Split(e.Command[0])
	if err != nil || len(words) == 0 {
		return nil, fault.New(fault.Config, "[[host.once]] %q is not one plain command; write it as a list of words",
			e.Command[0])
	}
	return words, nil
}

// located names a command's program by its file, since a name means what PATH says.
func located(args []string, dir string) []string {
	program := args[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	if file, err := exec.LookPath(program); err == nil {
		program = file
	}
	// Only the folder: one file may be several programs, by the names of its links.
	if folder, err := filepath.EvalSymlinks(filepath.Dir(program)); err == nil {
		program = filepath.Join(folder, filepath.Base(program))
	}
	return append([]string{program}, args[1:]...)
}
