package queue

import (
	"cmp"
	"context"
	"strings"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/fault"
	"holdfast/internal/kinds/queue"
	"holdfast/internal/ops/workspace"
)

// ItemClosed is the code of the refusal to work on an item that is closed or
// quarantined.
const ItemClosed fault.Code = "closed"

// Decision is what someone has to say about an item.
type Decision struct {
	// Item is its id or its path.
	Item  string
	Actor string
	// Note is an audit's evidence.
	Note    string
	Verdict string
	// Proof shows that the item is fixed.
	Proof string
	// Failing, unless nil, is all the criteria that the attempt did not meet.
	Failing []string
	// Remote is where the claims are kept, if not where the item was claimed.
	Remote string
	// Force takes the item off the board although another actor holds it.
	Force bool
	// Fields are set in the item's frontmatter too.
	Fields []doc.Field
}

// Decided is a decision as it was recorded.
type Decided struct {
	ID string `json:"id"`
	// Path is where the item is now.
	Path   string       `json:"path"`
	Action queue.Action `json:"action"`
	queue.Way
	// AuditDue means that no more of that verdict is taken before an audit.
	AuditDue bool `json:"audit_due"`
	// Count is how often the item has had this verdict since it was last closed
	// or quarantined. It is 0 once the item is closed.
	Count   int           `json:"count"`
	Receipt queue.Receipt `json:"receipt"`
	// Receipts are the Count that had this verdict.
	Receipts queue.Receipts `json:"receipts"`
	workspace.Written
}

// Close closes an item with a receipt, or adds the proof to one that is closed.
// The actor defaults to git's user.
func Close(ctx context.Context, w *workspace.Workspace, d Decision) (*Decided, error) {
	if strings.TrimSpace(d.Actor) == "" {
		d.Actor, _, _ = strings.Cut(w.Repo.Identity(), " <")
	}
	return decide(ctx, w, queue.Closed, d,
		workspace.Required("note", d.Note+d.Proof, "say why the item is closed, and how you know"))
}

// Verdict records the outcome of one attempt, and says what to do next.
func Verdict(ctx context.Context, w *workspace.Workspace, d Decision) (*Decided, error) {
	usage := workspace.Required("verdict", d.Verdict, `give "fixed", or a word for what went wrong`)
	switch fixed := queue.FoldVerdict(d.Verdict) == queue.Fixed; {
	case usage != nil:
	case !fixed && d.Proof != "":
		usage = fault.New(fault.Usage, `--proof goes with the verdict "fixed"; put anything else in --note`)
	case fixed && len(queue.Criteria(d.Failing...)) > 0:
		usage = fault.New(fault.Usage,
			`an item is not fixed while a criterion fails; give "partial", or drop --failing`)
	}
	return decide(ctx, w, queue.Judged, d, usage)
}

// Audit records the second opinion that a repeated verdict calls for.
func Audit(ctx context.Context, w *workspace.Workspace, d Decision) (*Decided, error) {
	return decide(ctx, w, queue.Audited, d,
		workspace.Required("evidence", d.Note, "say what you looked at, and what you found"))
}

func requireActor(actor string) error {
	return workspace.Required("actor", actor, "give the name of the person or agent")
}

func (d Decision) receipt(event queue.Event, now time.Time, commit string) queue.Receipt {
	r := queue.Receipt{
		Event: event, Verdict: queue.FoldVerdict(d.Verdict), Actor: strings.TrimSpace(d.Actor),
		Note: strings.TrimSpace(d.Note), Proof: strings.TrimSpace(d.Proof),
		At: now.UTC().Truncate(time.Second), Commit: doc.Quoted(commit),
	}
	if d.Failing != nil {
		r.Failing = new(queue.Criteria(d.Failing...))
	}
	return r
}

func decide(ctx context.Context, w *workspace.Workspace, event queue.Event, d Decision, usage error) (*Decided, error) {
	if err := cmp.Or(usage, requireActor(d.Actor)); err != nil {
		return nil, err
	}
	if d.Proof != "" && doc.MeansNothing(strings.TrimSpace(d.Proof)) {
		return nil, fault.New(fault.Usage, "--proof says nothing; name the test, command or commit that shows the fix")
	}
	result := new(Decided)
	var b board
	var was string
	var count int
	err := w.InTurn(func() error {
		it, err := Item(w, d.Item)
		if err != nil {
			return err
		}
		if it.HasNewerReceipts() {
			return fault.New(fault.Input, "a newer holdfast wrote the receipts in %s; upgrade holdfast", it.Path)
		}
		if b, err = boardOfItem(ctx, w, it.Path, d); err != nil {
			return err
		}
		next := d.receipt(event, w.Now(), it.Tree().Snap.Head.Commit)
		if proving := event == queue.Closed && next.Proof != ""; (it.Closed && !proving) ||
			(it.Quarantined() && !next.Closes()) {
			if was, count = it.Path, len(it.Receipts()); it.Quarantined() {
				if former, from := beforeQuarantine(ctx, w, it, d.Remote); from != "" {
					b, was = former, from
				}
			}
			return fault.Refuse(ItemClosed, `%s is %s already; to reopen it, run "holdfast set %s status=open"`, it.ID,
				cmp.Or(it.Status, "archived"), it.ID)
		}
		history, err := b.admit(ctx, it, next, d.Force)
		if err != nil {
			return err
		}
		next = history[len(history)-1]
		*result = Decided{
			ID: it.ID, Path: it.Path, Action: next.Action, Receipt: next,
			Way: history.Way(), AuditDue: history.AuditDue() != "",
		}
		if next.Action != queue.Close {
			result.Receipts = history.Like(next.Verdict)
			result.Count = len(result.Receipts)
		}
		if next.Action == queue.Quarantine {
			result.Path = it.FollowUp()
		}
		result.Written, err = writeReceipts(w, it, result.Path, history[len(it.Receipts()):], d.Fields)
		if err == nil && next.EndsWork() {
			was, count = it.Path, len(history)
		}
		return err
	})
	// The file comes first, so that a kill in between loses no work. Running the
	// command again then completes this step.
	if was != "" {
		err = cmp.Or(b.finish(ctx, was, d.Actor, count), err)
	}
	return result, err
}
