package bundle

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
	"holdfast/internal/claims/link"
	"holdfast/internal/claims/pin"
	"holdfast/internal/kinds/roadmap"
	"holdfast/internal/kinds/ticket"
)

// briefHead is what no brief goes without.
func briefHead(t *ticket.Ticket, issues []Issue) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s — %s\n\n", t.ID, roadmap.Escape(phrase.OneLine(t.Title)))
	fmt.Fprintf(&b, "- File: %s\n", doc.Code(t.Path))
	fmt.Fprintf(&b, "- Status: %s, tier %s\n", t.Status, cmp.Or(string(t.Tier), "not set"))
	for _, issue := range issues {
		fmt.Fprintf(&b, "- Tracker: %s\n", strings.TrimSpace(issue.Identifier+" "+issue.URL))
	}
	for _, reason := range Of(t).Waits()[t] {
		if reason.Code != started {
			fmt.Fprintf(&b, "- Cannot start yet: %s\n", reason.Message)
		}
	}
	if len(t.Gates()) > 0 && !t.Closed {
		fmt.Fprintf(&b, "- Finish with: `holdfast done %s --verify`\n", t.Name())
	} else if !t.Closed {
		fmt.Fprintf(&b, "- Finish with: `holdfast done %s`\n", t.Name())
	}
	for _, asset := range t.Assets {
		fmt.Fprintf(&b, "- Asset: %s\n", doc.Code(asset))
	}
	if len(t.Acceptance) > 0 {
		b.WriteString("\n## Acceptance criteria\n\n- " + strings.Join(t.Acceptance, "\n- ") + "\n")
	}
	b.WriteString("\n## Boundaries\n\n")
	for _, line := range t.Boundaries.Lines() {
		fmt.Fprintf(&b, "- %s\n", line)
	}
	if len(t.Boundaries.Allowed()) > 0 {
		fmt.Fprintf(&b, "- Change nothing else: `holdfast check --staged --ticket %s`\n\n", t.Name())
	} else {
		b.WriteString("- No files are named to touch.\n\n")
	}
	return b.String()
}

// bodyParts splits the ticket at its second-level headings. Its links are made to
// lead from the root, where a builder works.
func bodyParts(t *ticket.Ticket) []*part {
	e := doc.NewEditor(t.Source().Text)
	var edits []doc.Edit
	for _, l := range t.Links().List {
		if target := link.Parse(t.Path, l.Dest); target.Written != "" {
			if edit, ok := link.Retarget(l, "BRIEF.md", target.Path); ok {
				edits = append(edits, edit)
			}
		}
	}
	e.Replace(edits...)
	ticket.DropCopies(e, t.ReplacedAcceptance())
	src := e.Source()
	var parts []*part
	name, first := "", src.LineOf(src.BodyStart())
	cut := func(last int) {
		if p := sectionPart(t, name, src.Lines(first, last)); p != nil {
			parts = append(parts, p)
		}
	}
	for i, h := range src.Body().Headings {
		if h.Level == 1 && i == 0 {
			cut(h.Line - 1)
			first = h.Line + 1 // the head has the title
		} else if h.Level <= 2 {
			cut(h.Line - 1)
			name, first = h.Text, h.Line
		}
	}
	cut(src.LineCount())
	return parts
}

// sectionPart returns nil for a section that adds nothing to the head. The name is "" for
// what comes before any heading.
func sectionPart(t *ticket.Ticket, name, text string) *part {
	text, rank := t.Shown(text), rankBody
	switch heading, isTask := strings.ToLower(name), t.Board != nil; {
	case heading == "do", isTask && heading == "description":
		rank = rankTask
	case isTask && (heading == "acceptance criteria" || heading == "definition of done"):
		if len(t.Acceptance) > 0 && strings.Count(strings.TrimSpace(text), "\n") <= strings.Count(text, "\n- [") {
			return nil
		}
	case heading == "acceptance":
		lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
			criterion, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
			return isItem && slices.Contains(t.Acceptance, criterion)
		})
		text = strings.ReplaceAll(strings.Join(lines, "\n"), "\n\n\n", "\n\n")
	}
	if text = strings.TrimSpace(text); text == "" || (name != "" && !strings.Contains(text, "\n")) {
		return nil
	}
	return &part{name: "the ticket's " + cmp.Or(name, "opening"), text: text + "\n\n", rank: rank}
}

// pinParts returns the decisions, and then the sources, as they are today.
func pinParts(t *ticket.Ticket) []*part {
	var parts []*part
	for _, p := range pin.Of(t.File) {
		next, label := &part{name: doc.Code(p.Target()), rank: rankSource}, "Source"
		if p.IsDecision() {
			next.rank, label = rankDecision, "Decision"
		}
		heading, verdict := "## "+label+": "+next.name+"\n\n", pin.Judge(t.Tree(), p)
		switch verdict.State {
		case pin.Changed:
			heading += "This has changed since the ticket was written.\n\n"
		case pin.Moved, pin.Missing:
			heading += "This is now at " + doc.Code(verdict.Path) + ".\n\n"
		}
		var content string
		if content, next.absent = pinned(t, p, verdict.Path); next.absent == "" {
			next.text = heading + content + "\n\n"
		}
		parts = append(parts, next)
	}
	slices.SortStableFunc(parts, func(a, b *part) int { return a.rank - b.rank })
	return parts
}

// maxListed is how many of a pinned folder's files a brief names.
const maxListed = 200

// pinned returns what a pin selects at a path, or else why it cannot.
func pinned(t *ticket.Ticket, p pin.Pin, at string) (content, absent string) {
	tree := t.Tree()
	file := tree.File(at)
	if _, presence := tree.Resolve(at); at != "" && presence == git.Folder {
		entries := tree.Snap.Under(at)
		var names []string
		for _, e := range entries[:min(len(entries), maxListed)] {
			names = append(names, e.Path)
		}
		if len(entries) > maxListed {
			names = append(names, fmt.Sprintf("and %d more", len(entries)-maxListed))
		}
		return "A folder, with these files:\n\n" + doc.Fence("text", strings.Join(names, "\n")), ""
	} else if file == nil {
		return "", "not in the repository"
	} else if file.Binary() || file.TooLarge() {
		return "", "not text, or over 16 MiB"
	}
	language := strings.TrimPrefix(path.Ext(at), ".")
	if !p.IsPart() {
		return doc.Fence(language, string(file.Source().Text)), ""
	}
	found, ok := p.Find(file.Source())
	if p.Path = at; !ok { // it has changed, so go by its name or its lines
		today, err := pin.Make(tree, p)
		if err != nil {
			return "", "that part is no longer there"
		}
		found, _ = today.Find(file.Source())
	}
	return "Lines " + found.Range() + ":\n\n" + doc.Fence(language, file.Source().Lines(found.First, found.Last)), ""
}

// maxNeighbours is how many tickets on each side of its own a brief names.
const maxNeighbours = 10

// neighbourParts names the work around a ticket, which a terse step takes for
// granted and which its builder should leave to others.
func neighbourParts(t *ticket.Ticket) []*part {
	b := Of(t)
	phase := slices.DeleteFunc(slices.Clone(b.Tickets), func(other *ticket.Ticket) bool {
		return b.Rank(other) != b.Rank(t)
	})
	i := slices.Index(phase, t)
	if i < 0 {
		return nil // an archived task whose id another has
	}
	near := slices.Concat(phase[max(i-maxNeighbours, 0):i], phase[i+1:min(i+1+maxNeighbours, len(phase))])
	for _, blocker := range t.Blockers {
		if !slices.Contains(near, blocker) {
			near = append(near, blocker)
		}
	}
	if len(near) == 0 {
		return nil
	}
	var text strings.Builder
	text.WriteString("## Other tickets nearby\n\nThese are not part of this one.\n\n")
	for _, other := range near {
		fmt.Fprintf(&text, "- %s (%s): %s\n", other.ID, other.Status, roadmap.Escape(other.Title))
	}
	return []*part{{name: "the other tickets nearby", text: text.String() + "\n", rank: rankBackground}}
}
