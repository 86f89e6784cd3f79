package check

import (
	"slices"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
)

// Syntax reports Markdown that cannot be read.
var Syntax = &Analyzer{
	Rules:   []*Rule{FrontmatterSyntax, FileLimit},
	OwnFile: true,
	File: func(p *Pass, f *record.File) {
		isRecord := f.RecordKind() != nil && !f.RecordKind().FreeForm
		switch {
		case f.TooLarge():
			p.ReportProblem(f.Path, &doc.Problem{
				Limit: true, Subject: "file size",
				Message: "the file is over the limit of 16 MiB, and was not checked; split it",
			}, isRecord)
		case f.Binary():
			if isRecord {
				p.ReportProblem(f.Path,
					&doc.Problem{Subject: "binary", Message: "the file is not text; save it as UTF-8"}, true)
			}
		default:
			p.ReportProblem(f.Path, f.Front().Problem, isRecord)
			for _, cut := range f.Front().Cuts {
				p.ReportProblem(f.Path, &cut, false) // it could be a comment, so it is no error
			}
			p.ReportProblem(f.Path, f.BodyProblem(), isRecord)
		}
	},
}

// Fields holds every record to its kind's schema, sections and settings.
var Fields = &Analyzer{
	Rules:   []*Rule{FrontmatterSchema, SectionMissing},
	OwnFile: true,
	File: func(p *Pass, f *record.File) {
		if r := f.Record(); r != nil && !f.Unreadable() {
			checkFields(p, r)
			checkSections(p, r)
		}
	},
}

func checkFields(p *Pass, r *record.Record) {
	settings := r.Kind.Settings
	if !fitsOwnSchema(r) {
		p.ReportSchema(r.Path, r.Kind.Schema, r.Front().Root)
	}
	p.ReportSchema(r.Path, r.Kind.TeamSchema, r.Front().Root)
	required := slices.Clip(settings.Required)
	if settings.ID != "" {
		required = append(required, settings.ID)
	}
	for _, key := range required {
		if field := r.Field(key); field.IsNothing() {
			advice := "add it to the frontmatter"
			if strings.EqualFold(key, "status") && len(settings.Statuses) > 0 {
				advice = "set it to " + phrase.Or(settings.Statuses)
			}
			p.Reportf(FrontmatterSchema, r.Path, field.Where(), key, "%s is missing; %s", key, advice)
		}
	}
	if !r.Kind.AllowsStatus(r.Status) {
		p.Reportf(FrontmatterSchema, r.Path, r.Field("status").Where(), "status", "status is %q; use %s", r.Status,
			phrase.Or(settings.Statuses))
	}
}

// fitsOwnSchema spares a warm run the compiling of the built-in schemas. The path says how
// the frontmatter is read.
func fitsOwnSchema(r *record.Record) bool {
	s := r.Kind.Schema
	return s == nil || r.Recall([]string{"fits", s.Name, r.Path}, func() (yes, sure bool) {
		return len(s.Check(r.Front().Root)) == 0, true
	})
}

func checkSections(p *Pass, r *record.Record) {
	sections := r.Kind.Sections
	if r.Kind.Settings.Sections != nil {
		sections = r.Kind.Settings.Sections
	}
	if r.Closed || len(sections) == 0 || r.Body().Problem != nil {
		return
	}
	for _, name := range sections {
		if _, ok := r.Body().Section(name); !ok {
			p.Reportf(SectionMissing, r.Path, doc.Pos{}, name, `this %s has no %q section; add a "## %s" heading`,
				r.Kind.Noun, name, name)
		}
	}
}

// TeamIDs keeps the id field of a team's own kind unique.
var TeamIDs = &Analyzer{
	Rules: []*Rule{IDDuplicate},
	Tree: func(p *Pass) {
		for _, k := range p.Tree.Kinds {
			if k.Settings.ID != "" && k.At == nil {
				p.ReportDuplicates(p.Tree.Records(k.Name), func(r *record.Record) string {
					return strings.ToLower(r.Front().Get(k.Settings.ID).String())
				})
			}
		}
	},
}
