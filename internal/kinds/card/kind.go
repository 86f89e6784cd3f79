package card

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/core/record"
	"holdfast/internal/core/schema"
)

const usualFolder = "agents/knowledge"

// Kind is a card, of either variant.
var Kind = &record.Kind{
	Name: "card",
	Noun: "card",
	At: func(f *record.File) bool {
		return f.Dir() == usualFolder || strings.HasSuffix(f.Dir(), "/"+usualFolder)
	},
	Shape:  isCard,
	Schema: schema.Builtin("card"),
	Describe: func(r *record.Record) {
		r.Aliases = []string{r.Stem()}
	},
	Place: func(_ *record.Tree, request record.Request) (record.Draft, error) {
		return record.Draft{
			Path: path.Join(cmp.Or(request.Dir, usualFolder), request.Slug+".md"), ID: request.Slug,
		}, nil
	},
}

// isCard leaves alone the plain notes that a knowledge folder may also hold.
func isCard(f *record.File) bool {
	front := f.Front()
	if f.Unreadable() || isExperience(front) || front.Get("kind").Word() == "external" ||
		front.Get("type").Word() == "anti-hallucination" ||
		slices.ContainsFunc([]*doc.Value{front.Get("trust"), front.Get("links",
			"authoritative"), front.Get("observed_at")}, func(v *doc.Value) bool { return v != nil }) {
		return true
	}
	_, negative := f.Body().Section(negativeSection)
	_, positive := f.Body().Section(positiveSection)
	return negative || positive
}

var cardFact = record.NewFact("card", Read)
