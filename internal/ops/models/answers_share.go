package models

import (
	"context"
	"fmt"

	"holdfast/internal/agent/llm"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/base/secret"
	"holdfast/internal/ops/workspace"
)

func answerSharing(w *workspace.Workspace, remote string) (llm.Sharing, error) {
	ref, err := w.Repo.Shared(remote, llm.SharedName)
	return llm.Sharing{Repo: w.Repo, Cache: answerCache(w), Ref: ref, Now: w.Now(), DryRun: w.DryRun}, err
}

// PushAnswers shares the answers made in this clone, unless one holds a secret.
func PushAnswers(
	ctx context.Context, w *workspace.Workspace, remote string, filter AnswerFilter,
) (llm.Exchange, error) {
	if _, err := w.Config(); err != nil {
		return llm.Exchange{}, err
	}
	sharing, err := answerSharing(w, remote)
	if err != nil {
		return llm.Exchange{}, err
	}
	return sharing.Push(ctx, filter.match, screenAnswers)
}

func screenAnswers(leaving []llm.Entry) error {
	var places []string
	for _, e := range leaving {
		if len(e.Masked) > 0 {
			places = append(places, fmt.Sprintf("%s (%s)", llm.ShortKey(e.Key), phrase.And(e.Masked)))
		}
		text := doc.Decode(fmt.Appendf(nil, "%s\n%s\n%s\n%s\n%v", e.Answer, e.Task, e.Model, e.Author, e.Scope))
		for _, hit := range secret.Stopped(text) {
			places = append(places, secret.Place(llm.ShortKey(e.Key), text, hit))
		}
	}
	return secret.Refusal(places,
		`run "holdfast cache forget KEY", or name a mistaken detector in [secrets] disable and ask again`)
}

// PullAnswers copies a remote's shared answers into this clone. With restore, it
// also takes those that were forgotten here.
func PullAnswers(
	ctx context.Context, w *workspace.Workspace, remote string, filter AnswerFilter, restore bool,
) (llm.Exchange, error) {
	sharing, err := answerSharing(w, remote)
	if err != nil {
		return llm.Exchange{}, err
	}
	sharing.Restore = restore
	return sharing.Pull(ctx, filter.match)
}
