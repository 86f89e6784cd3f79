package cost

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"holdfast/internal/agent/registry"
	"holdfast/internal/agent/transcript"
	"holdfast/internal/base/store"

	json "github.com/go-json-experiment/json/v1"
)

// The sources of imported messages.
const (
	agentSource    = "agent"
	subagentSource = "subagent"
)

// unknownModel is booked where a transcript names none. It has no price.
const unknownModel = "unknown"

// Imported says what an import found.
type Imported struct {
	Files int `json:"files"`
	// Messages counts each once, however many lines and files repeat it.
	Messages int `json:"messages"`
	Added    int `json:"added"`
	// Updated were in the ledger with less of their usage, or with no session.
	Updated int `json:"updated"`
	// SkippedLines mention usage but cannot be read.
	SkippedLines int `json:"skipped_lines"`
}

// Import adds the messages in Claude Code transcripts: files, or folders of
// them. They are reported with the rest, and count against no cap.
func (l *Ledger) Import(paths []string, dryRun bool) (Imported, error) {
	files, err := transcript.Find(paths...)
	if err != nil {
		return Imported{}, err
	}
	found, skipped, err := readReplies(files)
	if err != nil {
		return Imported{}, err
	}
	result := Imported{Files: len(files), Messages: len(found), SkippedLines: skipped}
	merge := func() error {
		byDay, err := l.news(found, &result)
		if err != nil || dryRun {
			return err
		}
		for day, rows := range byDay {
			if err := l.file(day).Append(rows...); err != nil {
				return err
			}
		}
		return nil
	}
	if dryRun {
		err = merge()
	} else {
		err = store.WithLock(filepath.Join(l.Dir, "import.lock"), merge)
	}
	return result, err
}

// news returns, by day, the rows that the ledger lacks or has too small.
func (l *Ledger) news(messages replies, result *Imported) (map[string][]row, error) {
	rows, err := l.rowsSince("")
	booked := map[string]row{}
	for _, r := range rows {
		booked[r.ID] = r
	}
	byDay := map[string][]row{}
	for _, id := range slices.Sorted(maps.Keys(messages)) {
		r := messages[id]
		old, isBooked := booked[id]
		switch {
		case !isBooked:
			result.Added++
		case r.supersedes(old):
			r.Time, r.Source, r.Session = old.Time, old.Source, cmp.Or(old.Session, r.Session)
			result.Updated++
		case old.Session == "" && r.Session != "":
			old.Session = r.Session
			r = old
			result.Updated++
		default:
			continue
		}
		byDay[dayOf(r.Time)] = append(byDay[dayOf(r.Time)], r)
	}
	return byDay, err
}

// supersedes reports whether one sighting of a reply says more of its usage than another.
func (r row) supersedes(old row) bool {
	switch {
	case r.tokens() != old.tokens() || len(r.Uses) == 0 || len(old.Uses) == 0:
		return r.tokens() > old.tokens()
	case r.Uses[0].Unfinished != old.Uses[0].Unfinished:
		return r.Ended || (r.Uses[0].Unfinished && !old.Ended)
	}
	return old.Uses[0].Service == registry.Service{} && r.Uses[0].Service != old.Uses[0].Service
}

func (r row) tokens() (total int64) {
	for _, use := range r.Uses {
		total += use.Usage.Total()
	}
	return total
}

// placeholderOutput is the count that a reply has as it starts.
const placeholderOutput = 1

// replies is the replies in some transcripts, by id.
type replies map[string]row

// readReplies takes the transcripts in the order that they ended. So a reply that a resumed
// session has copied, with nothing to say from where, stays with the session that made it.
func readReplies(files []transcript.File) (all replies, skipped int, _ error) {
	type reading struct {
		replies replies
		ended   time.Time
	}
	readings := make([]reading, len(files))
	for i, f := range files {
		found := reading{replies: replies{}}
		torn, err := f.Scan(`"usage"`, func(line *transcript.Line) {
			if !line.IsReply() {
				return
			}
			r, ok := rowOf(f, line)
			if !ok {
				skipped++
				return
			}
			if found.replies.add(r); r.Time.After(found.ended) {
				found.ended = r.Time
			}
		})
		if err != nil {
			return nil, 0, err
		}
		readings[i], skipped = found, skipped+torn
	}
	slices.SortStableFunc(readings, func(a, b reading) int { return a.ended.Compare(b.ended) })
	all = replies{}
	for _, found := range readings {
		for _, r := range found.replies {
			all.add(r)
		}
	}
	return all, skipped, nil
}

func rowOf(f transcript.File, line *transcript.Line) (r row, ok bool) {
	var usage MessagesUsage
	id := cmp.Or(line.Message.ID, line.RequestID, line.UUID)
	if id == "" || (len(line.Message.Usage) > 0 && json.Unmarshal(line.Message.Usage, &usage) != nil) {
		return r, false
	}
	session, ofSubagent := f.Session()
	r = row{
		Version: rowVersion, Kind: imported, ID: id, Time: cmp.Or(line.Time(), f.Modified),
		Call:    Call{Source: agentSource, Model: cmp.Or(line.Message.Model, unknownModel)},
		Session: cmp.Or(line.Origin(), session),
	}
	if r.Uses = usage.Uses(r.Model); ofSubagent || line.IsSidechain {
		r.Source = subagentSource
	}
	// A subagent's transcript often never gets the reply's final count.
	stop := string(line.Message.StopReason)
	if r.Ended = strings.HasPrefix(stop, `"`); !r.Ended && len(r.Uses) > 0 {
		r.Uses[0].Unfinished = r.Uses[0].Usage.Output <= placeholderOutput || (stop != "" && r.Source == subagentSource)
	}
	return r, true
}

// add keeps a reply's largest usage and earliest time: one reply spans several
// lines, and a forked session copies them.
func (all replies) add(r row) {
	if old, seen := all[r.ID]; seen {
		if !r.supersedes(old) {
			r.Uses, r.Ended = old.Uses, old.Ended
		}
		if !r.Time.Before(old.Time) {
			r.Time, r.Session = old.Time, old.Session
		}
		if old.Source == agentSource {
			r.Source = agentSource // a subagent's transcript may start with a copy of its parent's
		}
	}
	all[r.ID] = r
}
