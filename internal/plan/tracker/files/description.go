package files

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/link"
	"holdfast/internal/kinds/ticket"
	"holdfast/internal/plan/tracker"
)

// description is a ticket's text for a tracker.
type description struct {
	// text has its links as they are written.
	text   string
	assets []tracker.Asset
	links  []expansion
}

// expansion is what a link's destination becomes.
type expansion struct {
	start, end int
	// asset is the Digest of the file that it names, if that is uploaded.
	asset string
	url   string
}

func (d *description) render(uploads map[string]string) string {
	var b strings.Builder
	at := 0
	for _, l := range d.links {
		b.WriteString(d.text[at:l.start])
		b.WriteString(cmp.Or(uploads[l.asset], l.url, d.text[l.start:l.end]))
		at = l.end
	}
	return b.String() + d.text[at:]
}

func describe(t *ticket.Ticket, permalinks Permalinks) (*description, error) {
	listed := listedAssets(t)
	d := &description{text: compose(t, listed)}
	// The line break keeps a leading rule from being read as frontmatter.
	source := doc.NewSource([]byte("\n" + d.text))
	for _, l := range source.Body().Links {
		target := link.Parse(t.Path, l.Dest)
		resolved, presence := t.Tree().Resolve(target.Path)
		if pathset.Escapes(resolved) || l.Span.Start == l.Span.End {
			continue
		}
		e := expansion{
			start: source.Offset(l.Span.Start) - 1, end: source.Offset(l.Span.End) - 1,
			url: permalinks.pinned(resolved),
		}
		if e.url != "" && l.Image {
			e.url += "?raw=true"
		} else if e.url != "" && target.Fragment != "" {
			e.url += "#" + git.EscapePath(target.Fragment)
		}
		// A tracker cannot show a private repository's images, so they are uploaded too.
		if presence == git.File && (l.Image || slices.Contains(listed, resolved)) {
			asset, err := readAsset(t, resolved)
			if err != nil {
				return nil, err
			}
			if e.asset = asset.Digest(); !slices.ContainsFunc(d.assets,
				func(a tracker.Asset) bool { return a.Digest() == e.asset }) {
				d.assets = append(d.assets, asset)
			}
		}
		d.links = append(d.links, e)
	}
	slices.SortFunc(d.links, func(a, b expansion) int { return a.start - b.start })
	return d, nil
}

// listedAssets returns the real files that a ticket's assets name.
func listedAssets(t *ticket.Ticket) []string {
	var paths []string
	for _, asset := range t.Assets {
		switch resolved, presence := t.Tree().Resolve(asset); presence {
		case git.File:
			paths = append(paths, resolved)
		case git.Folder:
			for _, e := range t.Tree().Snap.Under(resolved) {
				if e.Mode.IsFile() && !strings.HasPrefix(path.Base(e.Path), ".") {
					paths = append(paths, e.Path)
				}
			}
		}
	}
	return paths
}

func readAsset(t *ticket.Ticket, file string) (tracker.Asset, error) {
	data, err := t.Tree().Snap.ReadFile(file, doc.MaxFileBytes)
	if errors.Is(err, git.ErrTooLarge) {
		err = fault.New(fault.Input, "%s, an asset of %s, is over the limit of 16 MiB; shrink it", file, t.ID)
	}
	return tracker.Asset{Name: path.Base(file), Path: file, Data: data}, err
}

// compose returns the body without its title, and with what the frontmatter
// says that a reader of the issue needs.
func compose(t *ticket.Ticket, assets []string) string {
	source := t.Source()
	text := strings.TrimLeft(source.BodyText(), "\n")
	if strings.HasPrefix(text, "# ") {
		_, text, _ = strings.Cut(text, "\n")
	}

	text = t.Shown(text)

	var acceptance, attached []string
	for _, item := range t.Acceptance {
		if !strings.Contains(text, item) {
			acceptance = append(acceptance, strings.ReplaceAll(item, "\n", "\n  "))
		}
	}
	for _, asset := range assets {
		if !slices.ContainsFunc(t.Body().Links,
			func(l doc.Link) bool { return link.Parse(t.Path, l.Dest).Path == asset }) {
			attached = append(attached, linkTo(pathset.Rel(t.Dir(), asset)))
		}
	}
	text = addItems(text, "Acceptance", acceptance)
	text = addItems(text, "Boundaries", t.Boundaries.Lines())
	return strings.Trim(addItems(text, "Assets", attached), "\n")
}

var brackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

func linkTo(file string) string {
	text := fmt.Sprintf("[%s](./%s)", brackets.Replace(path.Base(file)), git.EscapePath(file))
	// Not the system's table of types: the text must be the same on every machine.
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg"}, strings.ToLower(path.Ext(file))) {
		return "!" + text
	}
	return text
}

// addItems puts a list in a section, before any subsection. It adds the section
// if need be.
func addItems(text, section string, items []string) string {
	if len(items) == 0 {
		return text
	}
	list := "- " + strings.Join(items, "\n- ") + "\n"
	source := doc.NewSource([]byte("\n" + text))
	before, after := text, ""
	if h, found := source.Body().Section(section); found {
		line, headings := h.LastLine+1, source.Body().Headings
		if next := slices.Index(headings, h) + 1; next < len(headings) {
			line = headings[next].Line
		}
		end := source.LineStart(line) - 1
		before, after = text[:end], "\n"+text[end:]
	} else {
		list = "## " + section + "\n\n" + list
	}
	return strings.TrimRight(before, "\n") + "\n\n" + list + after
}
