package record

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/secret"
)

// File is one file of a Tree. It is read and parsed only as far as someone asks,
// and is safe for concurrent use. A file that cannot be read looks empty, and
// fails the whole operation through Loader.Err.
type File struct {
	Path string

	tree    *Tree
	entry   git.Entry
	checked bool

	mu       sync.Mutex
	blob     string
	src      *doc.Source
	unread   bool // the content could not be had, so nothing may be cached
	tooLarge bool
	facts    []knownFact
	secret   *bool // nil until the file is read
	lent     *File // the twin, once it has been used

	classify, describe sync.Once

	kind   *Kind
	record *Record
}

// Tree returns the tree that the file is in.
func (f *File) Tree() *Tree { return f.tree }

// Checked reports whether this is Markdown that check judges.
func (f *File) Checked() bool { return f.checked }

// Name returns the last part of the path.
func (f *File) Name() string { return f.Path[strings.LastIndexByte(f.Path, '/')+1:] }

// Stem returns the name without its extension.
func (f *File) Stem() string { return strings.TrimSuffix(f.Name(), path.Ext(f.Path)) }

// Dir returns the file's folder.
func (f *File) Dir() string {
	if i := strings.LastIndexByte(f.Path, '/'); i >= 0 {
		return f.Path[:i]
	}
	return "."
}

// Source returns the file's text. Rules should prefer a Fact, which is cached.
func (f *File) Source() *doc.Source {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.source()
}

func (f *File) source() *doc.Source {
	if f.src != nil {
		return f.src
	}
	content, err := f.tree.Snap.ReadUnseen(f.entry, doc.MaxFileBytes)
	if f.tooLarge = errors.Is(err, git.ErrTooLarge); err != nil {
		f.unread, f.blob, content = true, "", nil
		if !f.tooLarge {
			f.tree.Fail(fmt.Errorf("read %s: %w", f.Path, err))
		}
	} else if f.entry.Blob == "" && f.tree.loader.facts != nil {
		f.blob = f.tree.Snap.Repo.HashBlob(content)
	}
	if f.src = doc.NewSource(content); isMDX(f.Path) {
		f.src = f.src.AsMDX()
	}
	// One scan serves the mask, the cache and the rule. Stored content needs no second.
	if f.secret == nil || f.entry.Blob == "" {
		f.secret = new(len(secret.Find(f.src.Text)) > 0)
	}
	if *f.secret {
		f.tree.Snap.Repo.Show(f.src.Text)
	}
	return f.src
}

// Release lets go of the text and its syntax tree, keeping the facts.
func (f *File) Release() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.src = nil
	if f.lent != nil {
		f.lent.Release()
	}
}

// traits is what a glance at the bytes shows.
type traits uint8

const (
	isBinary traits = 1 << iota
	hasFront
	mayLink
	mayIgnore
	mayNest
)

var (
	traitsFact = NewFact("traits", func(src *doc.Source) traits {
		if src.IsBinary() {
			return isBinary
		}
		var t traits
		for trait, has := range [...]bool{src.HasFront(), src.MayLink(), src.MayIgnore(), src.MayNestTooDeep()} {
			if has {
				t |= hasFront << trait
			}
		}
		return t
	})
	frontFact  = NewFact("front", (*doc.Source).Front)
	cursorFact = NewFact("cursor", (*doc.Source).CursorFront)
	yamlFact   = NewFact("yaml", (*doc.Source).YAML)
	bodyFact   = NewFact("body", (*doc.Source).Body)
	// linksFact repeats a part of bodyFact, since most runs need no more of it.
	linksFact = NewFact("links", func(src *doc.Source) Links {
		list, problem := src.Links()
		return Links{List: list, Strays: src.Strays(), Problem: problem}
	})
)

func (f *File) has(t traits) bool { return traitsFact.Of(f)&t != 0 }

// Binary reports whether the content is not text. Such a file has no
// frontmatter and no body.
func (f *File) Binary() bool { return f.has(isBinary) }

// TooLarge reports whether the file is past the size limit, and so looks empty.
func (f *File) TooLarge() bool {
	f.has(isBinary) // never cached for such a file, so this has read it
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.tooLarge || (f.lent != nil && f.lent.TooLarge())
}

// HasFront reports, without parsing it, whether there is frontmatter.
func (f *File) HasFront() bool { return f.has(hasFront) }

// Front returns a Markdown file's frontmatter.
func (f *File) Front() doc.Front {
	if !f.HasFront() {
		return doc.Front{}
	} else if isCursorRule(f.Path) {
		return cursorFact.Of(f)
	}
	if BacklogID(f.Path) != "" {
		return backlogFrontFact.Of(f)
	}
	return frontFact.Of(f)
}

// YAML returns the content of a YAML file.
func (f *File) YAML() doc.Front { return yamlFact.Of(f) }

// Body returns a Markdown file's headings, links and code spans.
func (f *File) Body() *doc.Body {
	if f.Binary() {
		return new(doc.Body)
	}
	return bodyFact.Of(f)
}

// Links is a file's links, or the limit that kept them from being read.
type Links struct {
	_       struct{} `cbor:",toarray"`
	List    doc.LinkList
	Strays  []doc.Link
	Problem *doc.Problem
}

// MayLink reports, without parsing, whether the file could have a link.
func (f *File) MayLink() bool { return f.has(mayLink) }

// Links returns the body's links, without parsing a file that can have none.
func (f *File) Links() Links {
	if !f.MayLink() {
		return Links{}
	}
	return linksFact.Of(f)
}

// Ignores returns the file's holdfast-ignore comments.
func (f *File) Ignores() []doc.Ignore {
	if !IsMarkdown(f.Path) || !f.has(mayIgnore) {
		return nil
	}
	return f.Body().Ignores
}

// Unreadable reports whether what the file says is unknown, which another rule
// reports. Rules about its fields should then stay silent.
func (f *File) Unreadable() bool { return f.Binary() || f.TooLarge() || f.Front().Unreadable() }

// BodyProblem returns the limit that the body is past, if any. A file with no
// links needs no parse, so it is looked at only if it could nest too deep.
func (f *File) BodyProblem() *doc.Problem {
	if f.has(mayNest) {
		return f.Body().Problem
	}
	return f.Links().Problem
}
