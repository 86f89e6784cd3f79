package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"holdfast/internal/base/pathset"
)

// world is a repository that changes at random within a few names, so that
// links, pins and supersessions are often made and broken.
type world struct {
	*project
	rng *rand.Rand
	// ids follows each Markdown file through renames.
	ids    map[string]int
	nextID int
}

var (
	worldDocs = []string{
		"README.md", "AGENTS.md", "docs/a.md", "docs/b.md", "docs/archive/a.md", "docs/adr/0001-a.md",
		"docs/adr/0001-b.md",
		"docs/adr/0002-c.md", "docs/adr/0003-d.md", "arch/0001-e.md", "skills/test/SKILL.md", "skills/test/notes.md",
	}
	worldCode    = []string{"src/a.go", "src/A.go", "src/b.go", "src/deep/c.go", "build/out.txt", "mkdocs.yml"}
	worldFolders = []string{"src", "src/deep", "docs/b", "alias/a.go", "alias"}
)

func pick[T any](rng *rand.Rand, items []T) T { return items[rng.IntN(len(items))] }

func (w *world) exists(p string) bool {
	_, err := os.Lstat(w.Path(p))
	return err == nil
}

func (w *world) change() {
	from, to := pick(w.rng, worldDocs), pick(w.rng, worldDocs)
	code, otherCode := pick(w.rng, worldCode), pick(w.rng, worldCode)
	switch w.rng.IntN(20) {
	case 0, 1, 2:
		w.writeDoc(from)
	case 3:
		if w.exists(from) {
			w.Write(from, w.Read(from)+w.line(from))
		}
	case 4:
		_ = os.Remove(w.Path(from))
		delete(w.ids, from)
	case 5:
		w.moveDoc(from, to)
	case 6, 7:
		w.Write(code, fmt.Sprintf("%s %d\n", code, w.rng.IntN(2)))
	case 8:
		_ = os.Remove(w.Path(code))
	case 9:
		w.move(code, otherCode)
	case 10:
		file, content := pick(w.rng, [][2]string{{".gitignore", "gone/\n"}, {".adr-dir", "arch\n"}}), ""
		if w.rng.IntN(2) == 0 {
			content = file[1]
		}
		w.Write(file[0], content)
	case 11:
		if os.Remove(w.Path("alias")) != nil {
			_ = os.Symlink(pick(w.rng, []string{"src", "docs", "src/b.go"}), w.Path("alias"))
		}
	default:
		w.changeRecord()
	}
}

func (w *world) moveDoc(from, to string) {
	if from != to && w.exists(from) && w.rng.IntN(3) == 0 { // it takes the other's place
		_ = os.Remove(w.Path(to))
	}
	if w.move(from, to) {
		w.ids[to] = w.ids[from]
		delete(w.ids, from)
	}
}

func (w *world) move(from, to string) bool {
	if !w.exists(from) || w.exists(to) {
		return false
	}
	w.Must(os.MkdirAll(filepath.Dir(w.Path(to)), 0o755))
	w.Must(os.Rename(w.Path(from), w.Path(to)))
	return true
}

func (w *world) writeDoc(p string) {
	pinned := pick(w.rng, worldCode)
	front := pick(w.rng, []string{
		"", "title: a: b\n", "status: rejected\n", "name: other\n",
		fmt.Sprintf("supersedes: ADR-%d\n", 1+w.rng.IntN(4)), fmt.Sprintf("superseded_by: ADR-%d\n", 1+w.rng.IntN(4)),
		fmt.Sprintf("pins: [{path: %s, sha: %s}]\n", pinned, w.blob(pinned+" 0\n")),
		fmt.Sprintf("pins: [{path: %s, sha: 1234567}]\n", pick(w.rng, slices.Concat(worldDocs, worldFolders))),
	})
	w.writeWith(p, front, "")
}

func (w *world) writeWith(p, front, body string) {
	if w.ids[p] == 0 {
		w.nextID++
		w.ids[p] = w.nextID
	}
	// The filler is most of the file, so a rename is known however the rest changes.
	content := fmt.Sprintf("---\n%s---\n# Title\n\n%s\n\n%s", front,
		strings.Repeat(fmt.Sprintf("File %d says a lot, and then some more of it.\n", w.ids[p]), 100), body)
	for range w.rng.IntN(5) {
		content += w.line(p)
	}
	w.Write(p, content)
}

func (w *world) blob(content string) string {
	file := filepath.Join(w.Dir, ".git", "blob")
	w.Must(os.WriteFile(file, []byte(content), 0o644))
	return w.Git("hash-object", file)
}

func (w *world) line(in string) string {
	target := pick(w.rng, slices.Concat(worldDocs, worldCode, worldFolders, []string{"gone/a.md"}))
	anchor := pick(w.rng, []string{"one", "two", "one-two"})
	return "\n" + pick(w.rng, []string{
		fmt.Sprintf("[x](%s)", pathset.Rel(path.Dir(in), target)), fmt.Sprintf("[x](/%s)", target),
		fmt.Sprintf("[x](%s#%s)", pathset.Rel(path.Dir(in), pick(w.rng, worldDocs)), anchor), "[x](#" + anchor + ")",
		"## " + strings.ReplaceAll(anchor, "-", " / "), "`" + target + "`", "`" + path.Base(target) + "`",
		"<!-- holdfast-ignore link/missing: a test -->",
	}) + "\n"
}

// worldKinds has, for each kind, its places and a choice for each part of a record.
// In a part, CODE stands for a file of code, DECISION for an ADR and NUM for a number.
var worldKinds = []struct {
	paths       []string
	front, body [][]string
}{
	{
		paths: []string{
			"agents/tickets/feeds/T-001-a.md", "agents/tickets/feeds/T-002-b.md", "agents/tickets/feeds/T-003-c.md",
			"agents/tickets/feeds/T-002-twin.md", "agents/tickets/other/T-001-a.md",
		},
		front: [][]string{
			{"id: T-00NUM"}, {"title: A"}, {"roadmap: feeds", "roadmap: feeds", "roadmap: nowhere"},
			{"phase: 1", "phase: 2"}, {"status: ready", "status: draft", "status: done"},
			{"model_tier: lite", "model_tier: high"}, {"", "blocked_by: [T-00NUM]", "parent: T-00NUM"},
			{"", "acceptance: '`go test` passes'"}, {"", "boundaries: {must_touch: [CODE]}"},
			{"", "adr_refs: [{path: DECISION, sha: pending}]"}, {"", "assets: [../../../CODE]"},
		},
	},
	{
		paths: []string{"agents/roadmaps/feeds.md", "agents/roadmaps/archive/feeds.md"},
		body: [][]string{
			{"## Phase 1"}, {"- [ ] One <!-- ticket: T-001 -->", "- [x] One <!-- ticket: T-001 -->"},
			{"- [ ] Two <!-- ticket: T-00NUM -->", "- [ ] Two"},
		},
	},
	{
		paths: []string{"agents/knowledge/a.md", "agents/knowledge/b.md"},
		front: [][]string{
			{"kind: external"}, {"", "links: {authoritative: CODE}", "links: {authoritative: 'CODE:NUM'}"},
			{"observed_at: 2026-03-01", "observed_at: 2025-01-01"},
		},
		body: [][]string{{"## Positive structure"}, {"", "- `A` — observed_at: 2026-03-02 · source=CODE:NUM"}},
	},
	{
		paths: []string{"skills/sweep/SKILL.md", "skills/count/SKILL.md"},
		front: [][]string{
			{"name: sweep"}, {"description: Sweeps."}, {"mode: deterministic", "mode: hybrid"},
			{"", "steps: [{command: ./CODE}]", "steps: [{command: sh CODE, sink: nowhere}]"},
		},
		body: [][]string{{"", "Commit the report."}},
	},
	{
		paths: []string{"agents/queue/a.md", "agents/queue/b.md", "agents/queue/archive/a.md"},
		front: [][]string{
			{"id: Q-NUM"}, {"status: open", "status: opne", "status: done"}, {"", "files_touched: [CODE]"},
		},
		body: [][]string{{"See `CODE`."}},
	},
}

// worldBundleFiles are the copies that follow tickets, and often lag or are absent.
var worldBundleFiles = map[string]string{
	"agents/tickets/feeds/manifest.yml": "status: ready\nplanner_tier: high\nbuilder_tier: lite\n" +
		"dependency_graph:\n  T-00NUM: {status: ready, blocks: []}\n",
	"agents/tickets/_registry.yml": "bundles:\n  feeds: {manifest_path: agents/tickets/feeds/manifest.yml, " +
		"status: ready}\n",
}

func (w *world) changeRecord() {
	kind := worldKinds[max(w.rng.IntN(len(worldKinds)+2)-2, 0)] // tickets have the most to get wrong
	p := pick(w.rng, kind.paths)
	switch w.rng.IntN(9) {
	case 0:
		_ = os.Remove(w.Path(p))
		delete(w.ids, p)
	case 1:
		w.moveDoc(p, pick(w.rng, kind.paths))
	case 2:
		if p = pick(w.rng, slices.Sorted(maps.Keys(worldBundleFiles))); os.Remove(w.Path(p)) != nil {
			w.Write(p, w.fill([][]string{{worldBundleFiles[p]}}))
		}
	default:
		w.writeWith(p, w.fill(kind.front), w.fill(kind.body))
	}
}

func (w *world) fill(parts [][]string) string {
	var text strings.Builder
	for _, choices := range parts {
		if part := pick(w.rng, choices); part != "" {
			text.WriteString(strings.NewReplacer("CODE", pick(w.rng, worldCode), "NUM", fmt.Sprint(1+w.rng.IntN(3)),
				"DECISION", pick(w.rng, worldDocs[5:9])).Replace(part) + "\n")
		}
	}
	return text.String()
}
