package roadmap

import (
	"bytes"
	"slices"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/core/record"
)

// glance is all that most runs need of a roadmap.
type glance struct {
	_                    struct{} `cbor:",toarray"`
	HasSteps, HasMarkers bool
}

var glanceFact = record.NewFact("roadmap glance", glanceAt)

// HasMarkers reports whether a file names any ticket in a marker.
func HasMarkers(f *record.File) bool { return glanceFact.Of(f).HasMarkers }

var boxes = []string{"[ ]", "[x]", "[X]", "[~]", "[-]"}

func glanceAt(src *doc.Source) glance {
	has := func(mark string) bool { return bytes.Contains(src.Text, []byte(mark)) }
	mayMark := has("<!--") && markerPattern().Match(src.Text)
	if src.IsBinary() || (!mayMark && !slices.ContainsFunc(boxes, has)) {
		return glance{}
	}
	if !mayMark && !src.MayNestTooDeep() {
		// Roadmaps are long, and nothing before a phase or below its first step can undo it.
		if p := parseBoxes(firstPhase(src).Outline(boxes...), nil); p.phased && len(p.Phases) > 0 {
			return glance{HasSteps: true}
		}
		src = src.Outline(boxes...)
	}
	// Many a document has a numbered list, so one is a roadmap only once it has tickets.
	p := parseBoxes(src, nil)
	if len(p.Markers) > 0 {
		p = Parse(src)
	}
	return glance{HasSteps: len(p.Phases) > 0, HasMarkers: len(p.Markers) > 0}
}

var firstStep = lazyre.New(`\n[-*] \[[ xX~-]\].*`)

// firstPhase returns a roadmap's first phase as far as the first line of its first step, or nothing.
func firstPhase(src *doc.Source) *doc.Source {
	if phase := bytes.Index(src.Text, []byte("# Phase ")); phase >= 0 {
		if step := firstStep().FindIndex(src.Text[phase:]); step != nil {
			return src.Between(phase, phase+step[1])
		}
	}
	return new(doc.Source)
}
