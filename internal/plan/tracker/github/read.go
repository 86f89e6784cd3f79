package github

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/auth"
	"holdfast/internal/base/httpx"
	"holdfast/internal/base/phrase"
	"holdfast/internal/plan/tracker"
)

const everyPage = "?per_page=100"

// Repository is a connection to one repository's issues.
type Repository struct {
	*client
	// listed has the issues read so far, newest first, and nextPage the rest.
	listed   []node
	nextPage string
	trusted  map[string]bool
	// viewer is the token's user, once asked for. An app's token has none.
	viewer *user
	// labels, milestones and assignable are nil until they are needed.
	labels     []string
	milestones []milestone
	assignable []user
}

// Connect prepares a connection to "owner/name". It sends nothing.
func Connect(http *httpx.Client, endpoint *url.URL, token auth.Secret, repo string) *Repository {
	r := &Repository{
		client: &client{http: http, endpoint: endpoint, token: token, repo: repo}, trusted: map[string]bool{},
	}
	r.nextPage = r.newestIssues()
	return r
}

// newestIssues has no label filter, and search is not used: both can lag.
func (r *Repository) newestIssues() string { return r.at("issues") + everyPage + "&state=all" }

// board is one bundle in a repository.
type board struct {
	*Repository
	bundle   *tracker.Bundle
	issues   map[string]*tracker.Issue // by key
	ids      map[string]int64          // by number
	unlinked map[string][]unlinked     // by key
}

// Read implements tracker.Tracker.
func (r *Repository) Read(ctx context.Context, bundle *tracker.Bundle) (tracker.Board, error) {
	b := &board{
		Repository: r, bundle: bundle, issues: map[string]*tracker.Issue{}, ids: map[string]int64{},
		unlinked: overLimits(bundle),
	}
	oldest := math.MaxInt
	for _, t := range bundle.Tickets {
		number, _ := strconv.Atoi(t.Cached.ID)
		oldest = min(oldest, number)
	}
	// With every number known, older pages have nothing to add.
	for r.nextPage != "" && (len(r.listed) == 0 || r.listed[len(r.listed)-1].Number > oldest) {
		nodes, next, err := page[node](ctx, r.client, r.nextPage)
		if err != nil {
			return nil, err
		}
		r.listed, r.nextPage = append(r.listed, nodes...), next
	}
	claims, err := b.claims(ctx, r.listed)
	if err != nil {
		return nil, err
	}
	for _, t := range bundle.Tickets {
		if b.issues[t.Key], err = b.choose(ctx, t, claims[t.Key]); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// claims returns, by key, the issues that carry this bundle's marker.
func (b *board) claims(ctx context.Context, nodes []node) (map[string][]*tracker.Issue, error) {
	claims, seen := map[string][]*tracker.Issue{}, map[int]bool{}
	for _, n := range nodes {
		// An issue opened during the listing pushes another onto two pages.
		if encoded, _ := n.split(); n.PullRequest != nil || seen[n.Number] || !strings.Contains(encoded, b.bundle.UID) {
			continue
		}
		seen[n.Number] = true
		if trusted, err := b.trusts(ctx, n); err != nil {
			return nil, err
		} else if !trusted {
			continue
		}
		issue, err := b.issue(n)
		if err != nil {
			return nil, err
		}
		if t := b.bundle.Named(issue.Record); t != nil {
			claims[t.Key] = append(claims[t.Key], issue)
		}
	}
	return claims, nil
}

// trusts reports whether an issue's author could have exported it. Anyone can
// paste a marker into an issue of their own.
func (r *Repository) trusts(ctx context.Context, n node) (bool, error) {
	login := n.User.Login
	if n.User.Type == "Bot" || r.trusted[login] || slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"},
		n.AuthorAssociation) {
		return true, nil
	} else if _, asked := r.trusted[login]; asked {
		return false, nil
	}
	if r.viewer == nil {
		r.viewer = &user{}
		if err := r.call(ctx, http.MethodGet, r.endpoint.JoinPath("user").String(), nil,
			r.viewer); err != nil && tracker.StatusOf(err) == 0 {
			return false, err
		}
	}
	// A private member's association is hidden from most tokens.
	var access struct{ Permission string }
	if login != r.viewer.Login {
		if err := r.call(ctx, http.MethodGet, r.at("collaborators", login, "permission"), nil,
			&access); err != nil && tracker.StatusOf(err) == 0 {
			return false, err
		}
	}
	r.trusted[login] = (login != "" && login == r.viewer.Login) || access.Permission == "admin" ||
		access.Permission == "write"
	return r.trusted[login], nil
}

// choose settles a ticket's issue from the markers and the manifest.
func (b *board) choose(ctx context.Context, t *tracker.Ticket, claims []*tracker.Issue) (*tracker.Issue, error) {
	if t.Cached.ID != "" && !slices.ContainsFunc(claims, func(i *tracker.Issue) bool { return i.ID == t.Cached.ID }) {
		issue, err := b.byNumber(ctx, t)
		if err != nil || (issue != nil && len(claims) == 0) {
			return issue, err
		} else if issue != nil && issue.Standing == tracker.Live && issue.Record != nil {
			claims = append(claims, issue)
		}
	}
	switch {
	case len(claims) == 1:
		return claims[0], nil
	case len(claims) > 1:
		var numbers []string
		for _, issue := range slices.Backward(claims) {
			numbers = append(numbers, "#"+issue.ID)
		}
		return tracker.Contested(phrase.And(numbers) +
			" each claim it; delete the holdfast comment from the description of all but one"), nil
	case t.Cached.InDoubt:
		return tracker.Doubtful("GitHub"), nil
	}
	return nil, nil
}

// byNumber returns nil if the number is that of another ticket, which once had this one's id.
func (b *board) byNumber(ctx context.Context, t *tracker.Ticket) (*tracker.Issue, error) {
	var n node
	err := b.call(ctx, http.MethodGet, b.at("issues", t.Cached.ID), nil, &n)
	gone := map[int]string{
		http.StatusMovedPermanently: "was transferred to another repository",
		http.StatusGone:             "was deleted",
		http.StatusNotFound:         "does not exist, or this token cannot see it",
	}[tracker.StatusOf(err)]
	if gone != "" {
		return &tracker.Issue{
			ID: t.Cached.ID, Standing: tracker.Gone, Reason: fmt.Sprintf("%s#%s %s", b.repo, t.Cached.ID, gone),
		}, nil
	} else if err != nil {
		return nil, err
	}
	issue, err := b.issue(n)
	if err != nil {
		return nil, err
	}
	r := issue.Record
	foreign := r != nil && b.bundle.Named(r) != t
	if foreign && r.Bundle == b.bundle.UID && (r.Key != "" || t.Key != t.ID) {
		return nil, nil
	} else if foreign || n.PullRequest != nil {
		issue = tracker.Contested(
			issue.Identifier + " is not this ticket's; remove its entry from github_state in the manifest")
	}
	return issue, nil
}

// URL is empty: a bundle has no page of its own.
func (b *board) URL() string { return "" }

func (b *board) Issue(t *tracker.Ticket) *tracker.Issue { return b.issues[t.Key] }

// Members goes by the login.
func (r *Repository) Members(ctx context.Context, name string) ([]string, error) {
	if r.assignable == nil {
		users, err := list[user](ctx, r.client, r.at("assignees")+everyPage)
		if err != nil {
			return nil, err
		}
		r.assignable = append([]user{}, users...)
	}
	if i := slices.IndexFunc(r.assignable, func(u user) bool { return strings.EqualFold(u.Login, name) }); i >= 0 {
		return []string{r.assignable[i].Login}, nil
	}
	return nil, nil
}

// Admit finds nothing: GitHub requires only a title.
func (b *board) Admit(context.Context, []*tracker.Ticket) error { return nil }
