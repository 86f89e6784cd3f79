package records

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/search"
	"holdfast/internal/base/secret"
	"holdfast/internal/claims/pin"
	"holdfast/internal/core/record"
	"holdfast/internal/ops/workspace"
)

// SearchResult is the best matches, best first.
type SearchResult struct {
	Records []Hit `json:"records"`
	// Total counts the matches beyond the limit too.
	Total int `json:"total"`
}

// Hit is a record that a search found.
type Hit struct {
	record.Summary
	Drifted bool    `json:"drifted"`
	Score   float64 `json:"score"`
	Snippet string  `json:"snippet"`
}

// Search ranks the records that have all of the words or, if none has, the most
// of them. A record that the words name, as they would for Show, comes first. A
// limit of 0 is none.
func Search(w *workspace.Workspace, text string, filter Filter, limit int) (*SearchResult, error) {
	if err := workspace.CheckLimit(limit); err != nil {
		return nil, err
	}
	query := search.NewQuery(text)
	if len(query) == 0 {
		return nil, fault.New(fault.Usage, "there is nothing to look for; give one or more words")
	}
	records, err := Filtered(w, filter)
	if err != nil {
		return nil, err
	}
	t, err := w.Tree()
	if err != nil {
		return nil, err
	}
	atPath := w.FileNamed(t, text)
	type match struct {
		*record.Record
		search.Match
		naming int
	}
	var matches []match
	var mu sync.Mutex
	files, byFile := make([]*record.File, len(records)), make(map[*record.File]*record.Record, len(records))
	for i, r := range records {
		files[i], byFile[r.File] = r.File, r
	}
	record.Each(files, func(f *record.File) {
		r := byFile[f]
		names, title, naming := NamesOf(r), r.Title+" "+r.ID, 0
		for _, word := range query {
			if slices.Contains(names, record.FoldID(word)) {
				title += " " + word
			}
		}
		if f == atPath || slices.Contains(names, record.FoldID(text)) {
			title, naming = title+" "+text, 2
			if r.Kind.FreeForm {
				naming = 1
			}
		}
		m := query.Match(search.Document{Title: title, Fields: valuesOf(f.Front().Root), Body: f.Source().BodyText()})
		if r.Closed {
			m.Score *= 0.75 // of two equal matches, the one in force comes first
		}
		if m.Words > 0 {
			mu.Lock()
			defer mu.Unlock()
			matches = append(matches, match{r, m, naming})
		}
	})
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(b.naming-a.naming, a.Compare(b.Match), strings.Compare(a.Path, b.Path))
	})
	result := new(SearchResult)
	for _, m := range matches {
		if m.Words < matches[0].Words {
			break
		}
		if result.Total++; limit == 0 || result.Total <= limit {
			result.Records = append(result.Records, Hit{
				record.Summarize(m.Record), pin.HasDrifted(m.File), m.Score,
				query.Snippet(secret.Redact(m.Source().BodyText())),
			})
		}
	}
	return result, nil
}

// NamesOf returns a record's id and aliases, each as record.FoldID spells it.
func NamesOf(r *record.Record) []string {
	names := []string{record.FoldID(r.ID)}
	for _, alias := range r.Aliases {
		if name := record.FoldID(alias); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// valuesOf joins the text of every field, without the keys.
func valuesOf(v *doc.Value) string {
	if v == nil {
		return ""
	}
	texts := []string{v.Literal}
	for _, item := range v.Items {
		texts = append(texts, valuesOf(item))
	}
	return strings.Join(texts, " ")
}
