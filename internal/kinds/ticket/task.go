package ticket

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
	"holdfast/internal/base/pathset"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// taskDialect is a Backlog.md task, which is a ticket as it stands. That tool decides what
// is valid, so what holdfast would add to that is only a warning.
var taskDialect = &record.Kind{
	Name:     KindName,
	Noun:     "task",
	At:       func(f *record.File) bool { return boardOf(f) != nil },
	Shape:    func(f *record.File) bool { return f.Unreadable() || f.Front().Get("id") != nil },
	Markers:  []string{"config.yml", "config.yaml", rootBoardConfig},
	Advisory: []string{"link/*", "cite/*", "ref/*", "id/*", "ticket/cycle", "frontmatter/schema"},
	Describe: describeTask,
	Refers:   refers,
	Files:    taskFiles,
}

// formerSuffix ends the id of an archived task whose number the tool has given to another.
const formerSuffix = "-ARCHIVED"

func describeTask(r *record.Record) {
	b := boardOf(r.File)
	r.ID = strings.ToUpper(b.withPrefix(cmp.Or(r.Front().Get("id").String(), record.BacklogID(r.Path))))
	if b.inArchive(r.Path) && b.live[record.FoldID(r.ID)] {
		r.ID += formerSuffix
	}
	r.Aliases = []string{BacklogName + "/" + r.ID}
	switch r.Status = b.meaning(r.Front().Get("status").String()); strings.TrimPrefix(r.Dir(), b.Dir+"/") {
	case "tasks":
	case "drafts":
		r.Status = Draft
	case "completed":
		if r.Status != Cancelled {
			r.Status = Done
		}
	default: // the archive
		if r.Status != Done {
			r.Status = Cancelled
		}
	}
}

func (b *Board) withPrefix(id string) string {
	if id != "" && id[0] >= '0' && id[0] <= '9' {
		return b.prefix + "-" + id
	}
	return id
}

// taskFiles returns the files that a task lists. They are named from the folder that holds the board.
func taskFiles(r *record.Record) []record.NamedFile {
	var files []record.NamedFile
	for _, key := range []string{"references", "documentation", "modified_files"} {
		for _, item := range r.Front().Get(key).List() {
			if name, _, _ := strings.Cut(strings.ReplaceAll(item.String(), "#", ":"), ":"); name != "" &&
				!doc.IsExternal(item.String()) {
				p := path.Join(path.Dir(boardOf(r.File).Dir), pathset.Clean(name))
				if _, found := r.Tree().Snap.Entry(p); !found {
					p = pathset.Clean(name)
				}
				files = append(files, record.NamedFile{Path: p, At: item.Where()})
			}
		}
	}
	return files
}

func readTask(r *record.Record, b *Board) *Ticket {
	front, lists := r.Front(), checklistsFact.Of(r.File)
	return &Ticket{
		Record: r, Board: b, Phase: b.Milestone(front.Get("milestone").String()).ID,
		Priority: b.rank(front.Get("priority").String()), Labels: front.Get("labels").Strings(),
		Owner: cmp.Or(front.Get("assignee").Strings()...),
		Work:  Work{Tier: r.Tree().Config.Tickets.Tier, Acceptance: slices.Concat(lists[0], lists[1])},
	}
}

// taskKey outlasts a change of the board's prefix. It has the time that the task was made,
// since the tool gives an archived task's number to the next.
func (t *Ticket) taskKey() string {
	prefix, number, _ := strings.Cut(strings.ToLower(strings.TrimSuffix(t.ID, formerSuffix)), "-")
	if prefix != "draft" {
		prefix = "task"
	}
	return record.FoldID(prefix+number) + t.KeyEnd()
}

// KeyEnd returns the end of a task's key, which stays when the tool gives it another id, as
// it does to a draft that it promotes. Any other ticket has none.
func (t *Ticket) KeyEnd() string {
	if t.Board == nil {
		return ""
	}
	made := strings.Map(func(c rune) rune {
		if c < '0' || c > '9' {
			return -1
		}
		return c
	}, t.Front().Get("created_date").String())
	const toTheMinute = "200601021504"
	return "-" + (made + strings.Repeat("0", len(toTheMinute)))[:len(toTheMinute)]
}

// compareTasks puts tasks before drafts, and 2.9 before 2.10.
func compareTasks(a, b *Ticket) int {
	place := func(t *Ticket) []int {
		prefix, number, _ := strings.Cut(t.ID, "-")
		parts := []int{0}
		if prefix == "DRAFT" {
			parts[0] = 1
		}
		for part := range strings.SplitSeq(number, ".") {
			n, _ := strconv.Atoi(part)
			parts = append(parts, n)
		}
		return parts
	}
	return slices.Compare(place(a), place(b))
}

// checklist is the acceptance criteria of a task, or its definition of done.
type checklist struct{ heading, marker string }

var (
	criteriaList = checklist{"Acceptance Criteria", "AC"}
	doneList     = checklist{"Definition of Done", "DOD"}

	checklistsFact = record.NewFact("task checklists", func(src *doc.Source) [2][]string {
		return [2][]string{criteriaList.texts(src), doneList.texts(src)}
	})
	checkItemPattern = lazyre.New(`^- \[([ xX])\] (?:#\d+ )?(.+)`)
)

// lines returns the first and last line of the list: those between its markers, or else those
// under its heading. The first is 0 if there is none.
func (c checklist) lines(src *doc.Source) (first, last int) {
	begin := 0
	for n := src.LineOf(src.BodyStart()); n <= src.LineCount(); n++ {
		switch line := strings.TrimSpace(src.Line(n)); {
		case line == "<!-- "+c.marker+":BEGIN -->":
			begin = n
		case line == "<!-- "+c.marker+":END -->" && begin > 0:
			return begin + 1, n - 1
		}
	}
	if h, found := src.Body().Section(c.heading); found {
		return h.Line + 1, h.LastLine
	}
	return 0, -1
}

func (c checklist) texts(src *doc.Source) []string {
	var texts []string
	for n, last := c.lines(src); n <= last; n++ {
		if m := checkItemPattern().FindStringSubmatch(src.Line(n)); m != nil {
			texts = append(texts, strings.TrimSpace(m[2]))
		}
	}
	return texts
}

// taskMarkerPattern fits the comments that the tool finds sections by.
var taskMarkerPattern = lazyre.New(`(?m)^<!-- [A-Z_:]+:(?:BEGIN|END) -->\n?`)

// InColumn reports whether it is a task on its board, with that status in the board's own words.
func (t *Ticket) InColumn(status string) bool {
	return t.Board != nil && t.Dir() == t.Board.Dir+"/tasks" &&
		squeeze(t.Front().Get("status").String()) == squeeze(status)
}

// Columns returns the statuses in the board's own words.
func (b *Board) Columns() []string { return b.statuses }

// addTasks gives each board a folder. An archived task that cannot be told from another is of
// that folder, and not among its tickets.
func (x *index) addTasks(tasks []*Ticket) {
	place := func(t *Ticket) int { return slices.Index([]bool{!t.Closed, !record.IsArchived(t.Path), true}, true) }
	slices.SortStableFunc(tasks, func(a, b *Ticket) int { return place(a) - place(b) })
	keys := map[string]bool{}
	for _, t := range tasks {
		folder := x.folder(t.Board.Dir)
		folder.Board, t.folder = t.Board, folder
		if key := folder.Dir + "/" + t.Key(); !t.Board.inArchive(t.Path) || (folder.Ticket(t.ID) == nil && !keys[key]) {
			keys[key] = true
			folder.add(t)
		}
	}
}

func (t *Ticket) taskMentions() []mention {
	var all []mention
	for _, field := range []string{"parent", "blocked_by"} {
		for _, item := range t.Front().Get(taskNames[field]).List() {
			if !item.IsNothing() {
				all = append(all, mention{field, t.Board.withPrefix(item.String()), item.Where()})
			}
		}
	}
	return all
}

// checkTask leaves finished tasks alone: a board that changes its prefix leaves their ids behind.
func checkTask(p *check.Pass, t *Ticket) {
	if t.Closed {
		return
	}
	for _, m := range t.mentions() {
		if t.folder.Ticket(m.id) == nil {
			p.Reportf(Unknown, t.Path, m.at, m.field+" "+m.id, "%s names %s, which is no task of this backlog; "+
				"correct the id, or remove it", taskNames[m.field], m.id)
		}
	}
	status := t.Front().Get("status")
	if t.InColumn(status.String()) && !status.IsNothing() && among(t.Board.statuses, status.String()) == "" {
		p.Reportf(check.FrontmatterSchema, t.Path, status.Where(), "status", "status is %q; use %s", status.String(),
			phrase.Or(t.Board.statuses))
	}
}
