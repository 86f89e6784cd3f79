package site

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// Link is a destination, taken apart and decoded.
type Link struct {
	// Written is its path. It is "" for a link within the file.
	Written  string
	Fragment string

	query       string
	image, html bool
	stray       bool
}

// Parse takes a link apart.
func Parse(l doc.Link) Link {
	dest := l.Dest
	if l.HTML && strings.ContainsAny(dest, "\r\n") { // a browser drops them from an address
		dest = strings.NewReplacer("\r", "", "\n", "").Replace(dest)
	}
	written, rest := Split(dest)
	query, fragment, _ := strings.Cut(rest, "#")
	return Link{
		Written: Decode(strings.TrimSpace(written)), Fragment: Decode(fragment), query: query,
		image: l.Image, html: l.HTML, stray: doc.IsExternal(l.Dest),
	}
}

// Split cuts a destination before its query or fragment.
func Split(dest string) (written, rest string) {
	if i := strings.IndexAny(dest, "#?"); i >= 0 {
		return dest[:i], dest[i:]
	}
	return dest, ""
}

// Decode undoes percent-encoding, unless the text is not encoded so.
func Decode(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// Path returns where GitHub takes the link in the file at from, before symlinks are
// followed. It is clean and relative to the root, and may lie outside the repository.
func (l Link) Path(from string) string {
	switch {
	case l.FromRoot():
		return path.Clean(strings.TrimLeft(l.Written, "/"))
	case l.Written == "":
		return from
	}
	return pathset.Join(pathset.Dir(from), l.Written)
}

// FromRoot reports whether the path starts with a slash.
func (l Link) FromRoot() bool { return strings.HasPrefix(l.Written, "/") }

// MayBeRoute reports whether a link has the shape of a web address more than that of a file.
func (l Link) MayBeRoute() bool { return l.FromRoot() || l.namesPage() }

// namesPage reports whether the link ends as the address of a page does.
func (l Link) namesPage() bool {
	ext := l.ext()
	return ext == "" || ext == ".html" || strings.HasSuffix(l.Written, "/")
}

func (l Link) ext() string {
	if strings.HasSuffix(l.Written, "/") || strings.HasSuffix(l.Written, ".") {
		return strings.ToLower(path.Ext(l.tail()))
	}
	return strings.ToLower(path.Ext(l.Written))
}

// tail returns the path without what leads it: a slash, "./" and "../".
func (l Link) tail() string { return path.Clean("/" + l.Written)[1:] }

// isBare reports whether the path says nothing of where it starts.
func (l Link) isBare() bool {
	first, _, _ := strings.Cut(l.Written, "/")
	return first != "" && first != "." && first != ".."
}

func (l Link) climbs() bool { return strings.HasPrefix(strings.TrimPrefix(l.Written, "./"), "../") }

func (l Link) isMarkdown() bool { return record.IsMarkdown(l.Written) }

func (l Link) startsAtHome() bool { return strings.HasPrefix(l.Written, "~") }

var pictureTypes = []string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".mp4", ".webm"}

func (l Link) isPicture() bool { return slices.Contains(pictureTypes, l.ext()) }

var fileType = lazyre.New(`^\.(md|mdx|markdown|rst|adoc|txt|pdf|csv|json|ya?ml|toml|xml|ini|cfg|conf|zip|t?gz|ipynb|` +
	`go|rs|py|rb|java|kt|swift|php|cs|[ch](pp)?|cc|[cm]?[jt]sx?|vue|s?css|sh|ps1|sql|proto|lock)$`)

// namesFileType tells notes.txt from a dotted name such as expr.loop.
func (l Link) namesFileType() bool { return l.isPicture() || fileType().MatchString(l.ext()) }

// Fault is what is wrong with a destination, whatever a repository holds.
type Fault uint8

// The faults.
const (
	Sound Fault = iota
	// OnOwnDisk is a path in somebody's home folder, or on a drive.
	OnOwnDisk
	// Damaged is a web address whose scheme is mistyped or lost.
	Damaged
)

// Few folders are named for a host, and those that are exist. Endings that are
// also those of files, such as .sh and .md, are left out.
var hostName = lazyre.New(`^(?i)(www\.[\w.-]+|[\w.-]+\.(com|org|net|edu|gov|io|dev))(/|$)`)

// Fault says what is wrong with a link in a file, given that it leads to nothing.
func (l Link) Fault(f *record.File) Fault {
	switch {
	case doc.IsOnOwnDisk(l.Written):
		top, _, _ := strings.Cut(l.tail(), "/")
		if l.stray || !exists(f.Tree(), top) {
			return OnOwnDisk
		}
	case l.stray || doc.HasDamagedScheme(l.Written):
		return Damaged
	case l.isBare() && hostName().MatchString(l.Written) && !record.IsMarkdown(hostName().FindString(l.Written)):
		host, _, nested := strings.Cut(l.Written, "/")
		// Without a path, a name such as java.io may be a page or a label.
		if folder := path.Join(f.Dir(), host); (nested || strings.HasPrefix(host, "www.")) &&
			!exists(f.Tree(), folder) && !f.Tree().Fate(folder).Tracked && !f.Tree().Ignored(folder) &&
			len(namesOf.Of(f.Tree())[strings.ToLower(path.Base(l.Written))]) == 0 {
			return Damaged
		}
	}
	return Sound
}
