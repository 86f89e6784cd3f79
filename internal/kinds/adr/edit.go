package adr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/link"
	"holdfast/internal/core/header"
	"holdfast/internal/core/record"
)

// writeRelation writes r's side of a supersession, in r's dialect. A note makes
// it partial, which leaves the older record's status alone.
func writeRelation(r *record.Record, e *doc.Editor, other *record.Record, isOlder bool, note string) {
	closes := isOlder && note == ""
	if note != "" {
		note = " (" + note + ")"
	}
	status, inBody := header.Read(e.Source()).Find("status")
	side := mention{older: isOlder}.side()
	_, hasField := header.Read(e.Source()).Find(side)
	isTable := status.Style == header.InTable || status.Style == header.InTableHistory
	if e.Front().Get("status") != nil || !inBody || (isTable && !hasField) {
		writeFrontRelation(e, side, nameFrom(r, other)+note)
		if closes && !header.SetField(e, "status", "superseded") {
			e.Set("superseded", "status")
		}
		return
	}
	verb, link := "Supersedes", linkFrom(r, other, status.Style)+note
	if isOlder {
		verb = "Superseded by"
	}
	existing, hasLabel := header.Read(e.Source()).Find(verb)
	switch {
	case hasLabel && doc.MeansNothing(existing.Text):
		header.SetField(e, verb, link)
	case hasLabel:
		e.Replace(doc.Insert(existing.End, ", "+link))
	case closes && header.StatusWord(status.Text) != "superseded":
		header.SetStatus(e, status, "superseded by "+link)
		return
	case status.Style == header.InSection || status.Style == header.InHistory:
		e.Replace(doc.Insert(status.End, "\n\n"+verb+" "+link))
	default:
		e.Replace(doc.Insert(endOfLine(e.Source(), status.End.Line), "\n"+labelLike(e.Source(), status, verb)+link))
	}
	if closes {
		header.SetField(e, "status", "superseded")
	}
}

func writeFrontRelation(e *doc.Editor, key, name string) {
	for _, v := range e.Front().Root.Fields() {
		if header.Key(v.Key) == key {
			key = v.Key
		}
	}
	if old := e.Front().Get(key); old.IsNothing() && !old.Is(doc.List) {
		e.Set(name, key)
	} else {
		e.Append(name, key)
	}
}

func endOfLine(src *doc.Source, line int) doc.Pos {
	return doc.Pos{Line: line, Col: utf8.RuneCountInString(src.Line(line)) + 1}
}

// labelLike returns a label with the bullet, quote and bold of the status's.
func labelLike(src *doc.Source, status header.Label, name string) string {
	lead := src.Slice(doc.Span{Start: doc.Pos{Line: status.Value.Start.Line, Col: 1}, End: status.Value.Start})
	if i := strings.Index(strings.ToLower(lead), "status"); i >= 0 && !strings.ContainsAny(lead[:i], "#:") {
		return lead[:i] + name + strings.TrimRight(lead[i+len("status"):], " ") + " "
	}
	return "\n" + name + ": "
}

// nameFrom returns a name for other that is unambiguous in r.
func nameFrom(r, other *record.Record) string {
	sameID := slices.ContainsFunc(byName.Of(r.Tree())[record.FoldID(other.ID)], func(twin *record.Record) bool {
		return twin.Path != other.Path && (twin.Dir() == r.Dir() || other.Dir() != r.Dir())
	})
	if sameID {
		return pathset.Rel(r.Dir(), other.Path)
	}
	return other.ID
}

func linkFrom(r, other *record.Record, s header.Style) string {
	text := other.ID
	if number := nameOf(other.File).number(); s == header.InSection && number != "" {
		text = number + ". " + strings.NewReplacer("[", "", "]", "", `\`, "").Replace(other.Title)
	}
	return fmt.Sprintf("[%s](%s)", text, link.To(r.Path, other.Path))
}
