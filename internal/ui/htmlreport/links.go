package htmlreport

import (
	"html"
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/ops/report"
)

// places knows where a reader can be sent for a path.
type places struct {
	// index has the position of each entry of the page, by its path.
	index     map[string]int
	permalink func(path string) string
}

var lineFragment = lazyre.New(`^L(\d+)`)

// address is that of an entry's view, at a heading, an anchor or a line such as L12.
func address(path, fragment string) string {
	u := url.URL{Path: "/records/" + path}
	if m := lineFragment().FindStringSubmatch(fragment); m != nil {
		u.RawQuery = "line=" + m[1]
	} else if fragment != "" {
		u.RawQuery = url.Values{"at": {foldAnchor(fragment)}}.Encode()
	}
	return "#" + u.String()
}

func (p *prose) link(n ast.Node) (before, after string) {
	return p.anchor(doc.Link{Dest: string(util.URLEscape(n.(*ast.Link).Destination, true))}, "", p.src.PlainText(n))
}

func (p *prose) autoLink(n ast.Node) (before, after string) {
	auto := n.(*ast.AutoLink)
	dest, label := string(auto.URL(p.src.Text)), string(auto.Label(p.src.Text))
	if auto.AutoLinkType == ast.AutoLinkEmail {
		dest = "mailto:" + dest
	}
	before, after = p.anchor(doc.Link{Dest: dest}, "", label)
	return before + html.EscapeString(label), after
}

// anchor links to the web, to mail, to the page's own entries and to the origin's
// files. Any other path is named after the label.
func (p *prose) anchor(l doc.Link, attributes, label string) (before, after string) {
	tag := func(href, class, title string) string {
		opening := "<a" + attributes + attribute("href", href) + attribute("class", class) + attribute("title", title)
		if href != "" && href[0] != '#' {
			opening += ` target="_blank" rel="noopener noreferrer"`
		}
		return opening + ">"
	}
	if u, err := url.Parse(l.Dest); err == nil && (u.Scheme == "https" || u.Scheme == "http" || u.Scheme == "mailto") {
		return tag(l.Dest, "", ""), "</a>"
	}
	if l.Dest == "" || (doc.IsExternal(l.Dest) && !doc.IsStray(l.Dest)) {
		return tag("", "", ""), "</a>"
	}
	to := report.Follow(p.file, l)
	href := p.href(to)
	switch {
	case to.Broken:
		lost := strings.TrimSuffix(to.Path+"#"+to.Fragment, "#")
		return tag(href, "broken", ""),
			`</a><small class="path bad"> broken link: ` + html.EscapeString(lost) + "</small>"
	case href != "":
		return tag(href, "", to.Path), "</a>"
	case strings.TrimSuffix(label, "/") == to.Path:
		return tag("", "file", ""), "</a>"
	}
	return tag("", "file", ""), `</a><small class="path"> ` + html.EscapeString(to.Path) + "</small>"
}

func (p *places) href(to report.Destination) string {
	if _, ok := p.index[to.Path]; ok {
		return address(to.Path, to.Fragment)
	}
	web := p.permalink(to.Path)
	if web == "" || to.Fragment == "" {
		return web
	}
	return web + (&url.URL{Fragment: to.Fragment}).String()
}

// picture opens what stands in for an image.
func (p *prose) picture(l doc.Link) string {
	if l.Dest != "" && !doc.IsExternal(l.Dest) && report.Follow(p.file, l).Broken {
		return `<span class="image broken">`
	}
	return `<span class="image">`
}

// attribute is "" for no value.
func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + html.EscapeString(value) + `"`
}
