package export

import (
	"context"
	"crypto/rand"
	"net/url"
	"path"
	"strings"

	"holdfast/internal/base/httpx"
	"holdfast/internal/base/state"
	"holdfast/internal/ops/workspace"
	"holdfast/internal/plan/tracker"
	"holdfast/internal/plan/tracker/claim"
	"holdfast/internal/plan/tracker/service"
)

// storeName makes the ref refs/holdfast/export.
const storeName = "export"

// shared is a run's dealings with other clones. With no remote it is nil, and does nothing.
type shared struct {
	claims claim.Claims
	// local keeps the id by which this clone knows its own claims.
	local *state.Store
	to    *service.Destination
}

func share(w *workspace.Workspace, to *service.Destination, remote string) (*shared, error) {
	if remote == "" {
		return nil, nil
	}
	store, err := state.Open(w.Repo, storeName, remote)
	if err != nil {
		return nil, err
	}
	store.DryRun = w.DryRun
	claims := claim.Claims{Store: store, Holder: w.Repo.Identity(), Now: w.Now}
	return &shared{claims, state.Local(w.Repo, storeName), to}, nil
}

func (s *shared) path(from *source) string {
	return path.Join(s.to.Name, strings.ToLower(s.to.Cache.Repo), url.PathEscape(from.content.UID)+".json")
}

func (s *shared) inform(ctx context.Context, sources []*source) error {
	if s == nil {
		return nil
	}
	bundles := map[string]*tracker.Bundle{}
	for _, from := range sources {
		bundles[s.path(from)] = from.content
	}
	return s.claims.Inform(ctx, bundles)
}

// take claims the bundles that a plan would change, and says whether the plan is out of date.
func (s *shared) take(ctx context.Context, patience *httpx.Client, x *Exported) (moved bool, err error) {
	if s == nil || s.claims.Store.DryRun || !x.Differs() {
		return false, nil
	}
	if err := s.local.Swap(ctx, "", "clone", func(id []byte) ([]byte, error) {
		if id == nil {
			id = []byte(rand.Text())
		}
		s.claims.Clone = string(id)
		return id, nil
	}); err != nil {
		return false, err
	}
	var paths []string
	for _, b := range x.Bundles {
		if tracker.Differs(b.Tickets) {
			paths = append(paths, s.path(b.source))
		}
	}
	return s.claims.Take(ctx, patience, paths)
}

func (s *shared) note(ctx context.Context, from *source, key string, entry tracker.Cached) error {
	if s == nil {
		return nil
	}
	return s.claims.Note(ctx, s.path(from), key, entry)
}

func (s *shared) renew(ctx context.Context) error {
	if s == nil {
		return nil
	}
	return s.claims.Renew(ctx)
}

func (s *shared) release(ctx context.Context) error {
	if s == nil {
		return nil
	}
	return s.claims.Release(ctx)
}
