package knowledge

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"holdfast/internal/base/fault"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/search"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/card"
	"holdfast/internal/kinds/memory"
	"holdfast/internal/kinds/pattern"
	"holdfast/internal/ops/workspace"
)

// Task is what someone is about to build.
type Task struct {
	Title, Text string
	// Files are the files, folders and globs that it edits.
	Files []string
}

// Note is a pattern, a card or a memory that fits a task.
type Note struct {
	// Kind is Pattern, Card or Memory.
	Kind, Name string
	// Caution says how far to trust it.
	Caution string
	Text    string

	score int
}

// maxNotes is how many of each kind a builder is given.
const maxNotes = 5

// fitter scores what is known against one task.
type fitter struct {
	files []string
	// subject is the words of the task's title and paths, and words those and all the rest.
	subject, words search.Keywords
}

func newFitter(task Task) fitter {
	subject := []string{task.Title}
	for _, file := range task.Files {
		subject = append(subject, strings.TrimSuffix(file, path.Ext(file)))
	}
	return fitter{task.Files, search.KeywordsOf(subject...), search.KeywordsOf(append(subject, task.Text)...)}
}

var pathInText = lazyre.New(`[\w.-]+(?:/[\w.-]+)+|\b[\w-]+\.[a-z]\w*`)

// score is 0 for a note that does not fit. To fit, it names one of the task's files, or
// its heading has a word of the task, or its text has two of the task's subject.
func (f fitter) score(heading, text string) (score int) {
	if slices.ContainsFunc(pathInText().FindAllString(text, -1), func(p string) bool {
		return pathset.Set(f.files).Match(strings.TrimRight(p, "."))
	}) {
		score += 10
	}
	named := search.KeywordsOf(heading)
	score += 4*len(f.subject.Shared(named)) + 2*len(f.words.Shared(named))
	if inText := len(f.subject.Shared(search.KeywordsOf(text))); score > 0 || inText >= min(2, len(f.subject)) {
		score += inText
	}
	return score
}

func best(notes []Note) []Note {
	notes = slices.DeleteFunc(notes, func(n Note) bool { return n.score == 0 })
	slices.SortStableFunc(notes, func(a, b Note) int { return b.score - a.score })
	return notes[:min(len(notes), maxNotes)]
}

// Fitting returns the patterns, cards and memories that fit a task, the best of each kind
// first. A store of the user's that cannot be read is passed over with a notice.
func Fitting(w *workspace.Workspace, task Task) ([]Note, error) {
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	f := newFitter(task)
	patterns, err := f.patterns(w, t)
	if err != nil {
		return nil, err
	}
	cards, cardsErr := f.cards(w, t)
	memories, memoriesErr := f.memories(w, t)
	if err := cmp.Or(cardsErr, memoriesErr); err != nil {
		w.Noticef("warning: some of your cards or memories are left out: %v", err)
	}
	return slices.Concat(best(patterns), best(cards), best(memories)), nil
}

// Surfaced notes that a builder was given some notes, so that no pattern among them counts as unused.
func Surfaced(w *workspace.Workspace, notes []Note) {
	var given []pattern.Suggestion
	t, _ := w.Tree()
	for _, n := range notes {
		if n.Kind == patternNote {
			given = append(given, pattern.Suggestion{Pattern: pattern.Read(t.Record(n.Name))})
		}
	}
	if len(given) > 0 && !w.DryRun {
		_ = patternUsage(w).Record(w.Now().Format(time.DateOnly), given) // a brief can do without
	}
}

const patternNote = "Pattern"

func (f fitter) patterns(w *workspace.Workspace, t *record.Tree) (notes []Note, _ error) {
	all, err := allPatterns(w)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	// With no files to go by, any stack of the repository will do, but the words must fit.
	paths := []string{"."}
	if len(f.files) > 0 {
		paths = slices.Clone(f.files)
		for _, e := range t.Snap.Entries {
			if pathset.Set(f.files).Match(e.Path) {
				paths = append(paths, e.Path)
			}
		}
	}
	stack, err := pattern.DetectStack(t.Snap, paths)
	for _, s := range pattern.Rank(all, stack) {
		r := t.Record(s.Path)
		n := Note{
			patternNote, s.Path, "Its reliability is " + cmp.Or(s.Reliability, "not stated") + ".",
			r.Source().BodyText(), 0,
		}
		if s.Promoted {
			n.Caution = "It has been promoted: the problem that it answers has stayed away."
		}
		if n.score = f.score(s.Name+" "+s.Title, n.Text); len(s.Matched) > 0 && len(f.files) > 0 {
			n.score++
		}
		notes = append(notes, n)
	}
	return notes, err
}

func (f fitter) cards(w *workspace.Workspace, t *record.Tree) (notes []Note, _ error) {
	const assumed = "What a card says is only assumed; check it against its source."
	own := map[string]bool{}
	for _, r := range t.Records(card.Kind.Name) {
		if own[strings.ToLower(r.Stem())] = true; r.Closed || r.Unreadable() {
			continue
		}
		n := Note{Kind: "Card", Name: r.Path, Caution: assumed, Text: string(r.Source().Text)}
		c := card.Read(r.Source())
		if c.Aged(w.Now()) {
			n.Caution = "It is stale. " + assumed
		}
		n.score = f.score(r.ID+" "+r.Title, said(c, r.Source().BodyText()))
		notes = append(notes, n)
	}
	store, err := globalCards(w.Env)
	if err != nil && fault.Of(err).Code == CardsOff {
		return notes, nil
	} else if err != nil {
		return notes, err
	}
	names, err := store.Names()
	for _, name := range names {
		g, getErr := store.Get(name)
		if err = cmp.Or(err, getErr); getErr == nil && !own[name] && g.Freshness != card.Stale {
			// Its footer names other projects, and its paths are theirs.
			text := card.WithoutFooter(g.Text)
			notes = append(notes, Note{
				"Card", name, "It is global, and unverified here. " + assumed, text,
				fitter{nil, f.subject, f.words}.score(name+" "+g.Title, strings.Join(g.Card.Hypotheses(), "\n")),
			})
		}
	}
	return notes, err
}

// said is a card's text without the names of its fields, which every card has.
func said(c *card.Card, body string) string {
	return strings.Join(slices.Concat([]string{body, c.Source(), c.Front.Get("trigger_context").String()},
		c.Hypotheses(), c.Front.Get("links", "local").Strings()), "\n")
}

func (f fitter) memories(w *workspace.Workspace, t *record.Tree) (notes []Note, _ error) {
	add := func(name, heading, caution, description, body string) {
		if !strings.Contains(body, strings.TrimSuffix(description, "…")) {
			body = description + "\n\n" + body
		}
		notes = append(notes, Note{"Memory", name, caution, body, f.score(heading+" "+description, body)})
	}
	for _, r := range t.Records(memory.Kind.Name) {
		if !r.Closed && !r.Unreadable() && !memory.IsMap(r.Path) {
			add(r.Path, r.ID, "It is this repository's.", r.Field("description").String(), r.Source().BodyText())
		}
	}
	s, err := memoryStore(w, MemoryOptions{})
	if err != nil {
		return notes, err
	}
	all, err := s.All()
	for _, m := range all {
		caution := "It was written in this project."
		if m.Validated {
			caution = "It has held in " + phrase.Count(m.Repos, "repo") + "."
		} else if m.Elsewhere {
			caution = "It is from another project, and has not been validated."
		}
		add(m.Name, m.Name, caution, m.Description, m.Body)
	}
	return notes, err
}
