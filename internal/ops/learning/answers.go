package learning

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"holdfast/internal/agent/learn"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/git"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
	"holdfast/internal/kinds/queue"
	queueops "holdfast/internal/ops/queue"
	"holdfast/internal/ops/workspace"
)

// unproven is the code of the refusal to promote an answer.
const unproven fault.Code = "unproven"

const (
	// answeredBy starts the note of an attestation.
	answeredBy = "answered by "
	// tiedField holds a learn.Moment's Tied.
	tiedField     = "attested_after"
	promotedField = "promoted"
)

// namedOrder takes a work order's id, path or signature.
func namedOrder(w *workspace.Workspace, name string) (queue.Item, error) {
	items, _ := queueops.Items(w) // Item reports a failure
	if i := slices.IndexFunc(items, func(it queue.Item) bool { return isOrder(it) && it.Signature() == name }); i >= 0 {
		return items[i], nil
	}
	it, err := queueops.Item(w, name)
	if err == nil && !isOrder(it) {
		err = fault.New(fault.Usage, `%s is not a work order that learn filed; "holdfast learn status" lists those, `+
			`and "holdfast queue close" closes any other item`, it.ID)
	}
	return it, err
}

func isOrder(it queue.Item) bool { return strings.HasPrefix(it.Signature(), learn.SignaturePrefix) }

// Attested is the result of Attest.
type Attested struct {
	ID       string `json:"id"`
	Path     string `json:"path"`
	Artifact string `json:"artifact"`
	workspace.Written
}

// Attest closes a work order by naming the file that answers it.
func Attest(ctx context.Context, w *workspace.Workspace, d queueops.Decision, artifact string) (*Attested, error) {
	const purpose = "name the pattern, skill or rule that answers the work order"
	if err := workspace.Required("artifact", artifact, purpose); err != nil {
		return nil, err
	}
	it, err := namedOrder(w, d.Item)
	if err != nil {
		return nil, err
	}
	history, err := setbacks(ctx, w, Options{})
	if err != nil {
		return nil, err
	}
	path, err := w.RepoPath(artifact)
	if err != nil {
		return nil, err
	}
	t := it.Tree()
	path, presence := t.Resolve(path)
	if presence == git.Folder && t.File(path+"/SKILL.md") != nil {
		path += "/SKILL.md"
	}
	switch f := t.File(path); {
	case f == nil:
		return nil, fault.New(fault.NotFound,
			"%s is not a file that git would commit; write the pattern, skill or rule first", path)
	case f.RecordKind() == it.Kind || strings.TrimSpace(string(f.Source().Text)) == "":
		return nil, fault.New(fault.Usage,
			"%s is empty or a queue item, so it answers nothing; name a pattern, skill or rule", path)
	}
	d.Item, d.Note, d.Fields = w.Repo.Abs(it.Path), answeredBy+path, []doc.Field{
		{Path: []string{"artifact"}, Value: path}, {Path: []string{"artifact_sha"}, Value: doc.Quoted(t.SHA(path))},
		{Path: []string{tiedField}, Value: history.MomentOf(w.Now()).Tied},
	}
	closed, err := queueops.Close(ctx, w, d)
	if err != nil {
		return nil, err
	}
	return &Attested{closed.ID, closed.Path, path, closed.Written}, nil
}

// Answer is a work order, and how its answer has fared. It is a count, and no experiment:
// something else may be why the signature stopped.
type Answer struct {
	ID        string `json:"id"`
	Path      string `json:"path"`
	Title     string `json:"title"`
	Signature string `json:"signature"`
	// State is unanswered, watching, returned, eligible or promoted.
	State      string     `json:"state"`
	Artifact   string     `json:"artifact"`
	AttestedAt *time.Time `json:"attested_at"`
	learn.Tally
}

func answerTo(it queue.Item, history learn.History) Answer {
	a := Answer{ID: it.ID, Path: it.Path, Title: it.Title, Signature: it.Signature()}
	var m learn.Moment
	for _, r := range it.Receipts() {
		if it.Closed && r.Event == queue.Closed && strings.HasPrefix(r.Note, answeredBy) {
			m.At, a.AttestedAt, a.Artifact = r.At, &r.At, it.Field("artifact").String()
		}
	}
	if tied := it.Field(tiedField); tied != nil {
		m.Tied = append([]string{}, tied.Strings()...)
	}
	if _, here := it.Tree().Snap.Entry(a.Artifact); !here && a.Artifact != "" {
		a.Artifact = cmp.Or(it.Tree().Fate(a.Artifact).MovedTo(), a.Artifact)
	}
	a.Tally = history.Count(a.Signature, a.Title, m)
	holder, field := promotionMark(it, a.Artifact)
	promoted, notPromoted := holder.Front().Get(field...).Date()
	switch {
	case a.AttestedAt == nil:
		a.State = "unanswered"
	case a.After > 0:
		a.State = "returned"
	case notPromoted == nil && !promoted.Before(m.At.Truncate(24*time.Hour)):
		a.State = "promoted"
	case a.RunsAfter < learn.RunsToPromote:
		a.State = "watching"
	default:
		a.State = "eligible"
	}
	return a
}

// promotionMark returns the one field that promotion sets: in the answer, if that is a
// pattern, a card or a skill, and else in the work order.
func promotionMark(it queue.Item, artifact string) (*record.File, []string) {
	if r := it.Tree().Record(artifact); r != nil {
		switch r.Kind.Name {
		case "skill": // its format has no room for other keys at the top
			return r.File, []string{"metadata", promotedField}
		case "pattern", "card":
			return r.File, []string{promotedField}
		}
	}
	return it.File, []string{promotedField}
}

// Answers is the result of Status.
type Answers struct {
	Answers []Answer `json:"signatures"`
}

// Status counts each work order's signature before and after its answer was attested.
func Status(ctx context.Context, w *workspace.Workspace, o Options) (result Answers, _ error) {
	history, err := setbacks(ctx, w, o)
	if err != nil {
		return result, err
	}
	items, err := queueops.Items(w)
	for _, it := range items {
		if isOrder(it) {
			result.Answers = append(result.Answers, answerTo(it, history))
			if learn.NeedsTranscripts(it.Signature()) && o.Transcripts == "" {
				w.Noticef("%s is counted only with --transcripts DIR", it.ID)
			}
		}
	}
	return result, err
}

// Promoted is the result of Promote.
type Promoted struct {
	Answer
	workspace.Written
}

// Promote marks an answer as one that has held.
func Promote(ctx context.Context, w *workspace.Workspace, name string, o Options) (*Promoted, error) {
	it, err := namedOrder(w, name)
	if err != nil {
		return nil, err
	}
	history, err := setbacks(ctx, w, o)
	if err != nil {
		return nil, err
	}
	result := &Promoted{answerTo(it, history), workspace.Written{DryRun: w.DryRun}}
	switch a := result.Answer; {
	case a.State == "unanswered":
		return nil, fault.Refuse(unproven,
			`%s has no answer yet; run "holdfast learn attest %[1]s --artifact PATH" while it is open`, a.ID)
	case a.State == "returned":
		return nil, fault.Refuse(unproven,
			`it has come back %s since %s was attested; mend that, reopen the order with `+
				`"holdfast set %s status=open", and attest it again`, phrase.Count(a.After, "time"), a.Artifact, a.ID)
	case learn.NeedsTranscripts(a.Signature) && o.Transcripts == "" && a.State == "watching":
		return nil, fault.Refuse(unproven, "only transcripts can show that %s has stopped; add --transcripts DIR", a.ID)
	case it.Tree().File(a.Artifact) == nil:
		return nil, fault.Refuse(unproven, "its answer, %s, is gone; reopen %s, and attest another", a.Artifact, a.ID)
	case a.State == "watching":
		return nil, fault.Refuse(unproven,
			"%s has had %s that could have shown the problem, and needs %d; try again later",
			a.Artifact, phrase.Count(a.RunsAfter, "later run"), learn.RunsToPromote)
	case a.State == "promoted":
		return result, nil
	}
	holder, field := promotionMark(it, result.Artifact)
	change, err := w.Edit(holder, func(e *doc.Editor) { e.Set(w.Now().UTC().Format(time.DateOnly), field...) })
	if err != nil {
		return nil, err
	}
	result.State = "promoted"
	result.Written, err = w.Write(change)
	return result, err
}
