package render

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
)

// The parts of SARIF 2.1.0 that GitHub's code scanning requires.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       string            `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        check.Severity    `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    [1]sarifLocation  `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

// GitHub's limits.
const (
	maxSARIFResults     = 25_000
	maxSARIFDescription = 1024
)

// SARIF returns a result as a SARIF log, worst findings first.
func SARIF(result *check.Result, version string) ([]byte, error) {
	run := sarifRun{ColumnKind: "unicodeCodePoints"}
	run.Tool.Driver = sarifDriver{Name: "holdfast", Version: version}
	for _, r := range result.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules,
			sarifRule{r.ID, sarifText{r.Summary}, sarifText{phrase.Clip(r.Doc, maxSARIFDescription)}, sarifText{r.Doc}})
	}
	copies := map[[32]byte]int{}
	for _, f := range WorstFirst(result.Findings)[:min(len(result.Findings), maxSARIFResults)] {
		// The finding's identity, so that an alert survives the moving of its line. GitHub's
		// uploader works out primaryLocationLineHash itself, and warns of any other value.
		identity := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", f.Rule, f.Path, f.Subject))
		copies[identity]++
		rule := slices.IndexFunc(result.Rules, func(r *check.Rule) bool { return r.ID == f.Rule })
		r := sarifResult{
			RuleID: f.Rule, RuleIndex: rule, Level: f.Severity, Message: sarifMessage(f.Message),
			Fingerprints: map[string]string{
				"holdfastFinding/v1": fmt.Sprintf("%x:%d", identity[:8], copies[identity]),
			},
		}
		r.Locations[0].Physical.Artifact.URI = (&url.URL{Path: f.Path}).String()
		r.Locations[0].Physical.Region = sarifRegion{f.Line, f.Column, f.EndLine, f.EndColumn}
		run.Results = append(run.Results, r)
	}
	log := sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
	out, err := json.Marshal(log, jsonOptions, jsontext.WithIndent("  "))
	return append(out, '\n'), err
}

var sarifBracket = lazyre.New(`(\\*)([\[\]])`)

// sarifMessage keeps a record's words text. In a message, SARIF reads [a](b) as a link
// and {0} as a placeholder.
func sarifMessage(text string) sarifText {
	return sarifText{
		strings.NewReplacer("{", "{{", "}", "}}").Replace(sarifBracket().ReplaceAllString(text, `$1$1\$2`)),
	}
}
