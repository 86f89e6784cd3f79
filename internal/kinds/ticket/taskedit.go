package ticket

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/record"
)

// taskNames maps a ticket's fields to those of a task that have another name.
var taskNames = map[string]string{
	"blocked_by": "dependencies", "parent": "parent_task_id", "owner": "assignee", "phase": "milestone",
}

// The fields that Backlog.md keeps when it next writes a task.
var (
	taskLists = []string{
		"assignee", "labels", "dependencies", "references", "documentation", "modified_files", "subtasks",
	}
	taskTexts = []string{
		"id", "title", "status", "reporter", "created_date", "updated_date", "due_date", "milestone", "parent_task_id",
		"priority", "type", "ordinal",
	}
)

// UnfitError is an edit that Backlog.md's format has no place for.
type UnfitError struct{ error }

// Editing returns an edit of a ticket's fields as the ticket's file needs it. For a Backlog.md
// task, the edit is made to a copy that has a ticket's fields too, and what it changed is then
// written in the task's own.
func (t *Ticket) Editing(now time.Time, edit func(*doc.Editor)) func(*doc.Editor) {
	if t.Board == nil {
		return edit
	}
	return func(e *doc.Editor) {
		original := e.Source()
		e.Replace(original.QuotePeople()...)
		quoted := e.Source()
		copied := doc.NewEditor(quoted.Text)
		copied.SetAll(asTicket(e)...)
		before := copied.Front()
		edit(copied)
		if _, err := copied.Bytes(); err != nil {
			e.Fail(err)
			return
		}
		for _, key := range changedKeys(before, copied.Front()) {
			if err := t.writeField(e, key, copied.Front().Get(key)); err != nil {
				e.Fail(UnfitError{err})
			}
		}
		if string(e.Source().Text) != string(quoted.Text) {
			touch(e, now)
		}
		unquote(e, original, quoted)
	}
}

// asTicket returns the fields of a ticket that a task keeps under another name, or in its body.
func asTicket(e *doc.Editor) []doc.Field {
	fields := []doc.Field{{Path: []string{"acceptance"}, Value: criteriaList.texts(e.Source())}}
	for _, name := range slices.Sorted(maps.Keys(taskNames)) {
		if value := e.Front().Get(taskNames[name]); value != nil {
			fields = append(fields, doc.Field{Path: []string{name}, Value: value.Plain()})
		}
	}
	return fields
}

func changedKeys(before, after doc.Front) []string {
	var keys []string
	for _, field := range slices.Concat(after.Root.Fields(), before.Root.Fields()) {
		if key := strings.ToLower(field.Key); !slices.Contains(keys, key) &&
			!reflect.DeepEqual(before.Get(key).Plain(), after.Get(key).Plain()) {
			keys = append(keys, key)
		}
	}
	return keys
}

// writeField gives a task the value that an edit gave a field, which is nil if it was removed.
func (t *Ticket) writeField(e *doc.Editor, key string, value *doc.Value) error {
	if name, renamed := taskNames[key]; renamed {
		key = name
	}
	switch {
	case key == "status" && value.String() == t.Status && t.Dir() != t.Board.Dir+"/tasks": // its folder says so
	case key == "status":
		status, err := t.statusToWrite(value.String())
		if err == nil && !strings.EqualFold(status, e.Front().Get(key).String()) {
			e.Set(status, key)
		}
		return err
	case key == "acceptance":
		writeCriteria(e, value.Strings())
	case key == VerifiedField: // the tool would drop it
	case slices.Contains(taskLists, key):
		e.Set(t.itemsToWrite(key, value), key)
	case !slices.Contains(taskTexts, key):
		if value != nil {
			return fmt.Errorf("a Backlog.md task has no field %q, and that tool would drop it; use one such as %s", key,
				phrase.Or([]string{
					"title", "status", "priority", "assignee", "labels", "dependencies", "milestone", "acceptance",
				}))
		}
		e.Delete(key)
	case key == "id":
		return errors.New("the id of a Backlog.md task is also in its file's name; leave it to that tool")
	case value.IsNothing() && key == "title":
		return errors.New("a Backlog.md task needs its title")
	case value.IsNothing() || (key == "priority" && value.String() == "0"):
		e.Delete(key)
	case key == "priority":
		priority := t.Board.priorityFor(value.String())
		if priority == "" {
			return fmt.Errorf("the priority is %q; use %s, or 1 to 4", value.String(), phrase.Or(t.Board.priorities))
		}
		e.Set(priority, key)
	case !value.IsScalar():
		return fmt.Errorf("%s takes one value; put it in quotes if it starts with a bracket", key)
	case key == "parent_task_id":
		e.Set(t.spelled(value.String()), key)
	case strings.HasSuffix(key, "_date") && !isDate(value.String()):
		return fmt.Errorf("%s is %q; write it like 2026-03-02, or 2026-03-02 17:00", key, value.String())
	default:
		e.Set(value.Plain(), key)
	}
	return nil
}

func isDate(text string) bool {
	_, asTime := time.Parse(taskTime, text)
	_, asDay := time.Parse(time.DateOnly, text)
	return asTime == nil || asDay == nil
}

// statusToWrite refuses a status that the board has no column for, or that the task's folder would overrule.
func (t *Ticket) statusToWrite(status string) (string, error) {
	written := t.Board.statusFor(status)
	switch folder := strings.TrimPrefix(t.Dir(), t.Board.Dir+"/"); {
	case folder == "drafts":
		return "", fmt.Errorf(`%s is a draft for as long as it lies in %s; run "backlog draft promote %s" first`, t.ID,
			t.Dir(), t.ID)
	case written == "":
		return "", fmt.Errorf("this backlog has no status %q; use %s, or add it to the statuses in its config.yml",
			status,
			phrase.Or(t.Board.statuses))
	case folder != "tasks" && t.Board.meaning(written) != t.Status:
		return "", fmt.Errorf("%s is %s for as long as it lies in %s; move it to %s/tasks first", t.ID,
			t.Status, t.Dir(),
			t.Board.Dir)
	}
	return written, nil
}

// Holds reports whether the ticket's file can say that a field has a value. A Backlog.md task
// may have no column for a status, no such priority, or more than one assignee.
func (t *Ticket) Holds(field, value string) bool {
	if t.Board == nil {
		return true
	}
	switch field {
	case "status":
		_, err := t.statusToWrite(value)
		return err == nil
	case "priority":
		return strconv.Itoa(t.Board.rank(t.Board.priorityFor(value))) == value
	case "owner":
		return len(t.Front().Get("assignee").Strings()) <= 1
	}
	return slices.Contains(taskTexts, field) || slices.Contains(taskLists, field)
}

func (t *Ticket) itemsToWrite(key string, value *doc.Value) []string {
	items := []string{}
	for _, item := range value.Strings() {
		if key != "dependencies" {
			items = append(items, item)
			continue
		}
		for id := range strings.SplitSeq(item, ",") {
			items = append(items, t.spelled(strings.TrimSpace(id)))
		}
	}
	return items
}

// spelled returns another task's id as that task has it.
func (t *Ticket) spelled(id string) string {
	if other := t.folder.Ticket(t.Board.withPrefix(id)); other != nil {
		return other.ID
	}
	return id
}

// writeCriteria keeps the ticks of the criteria that stay, and any other lines in their list.
func writeCriteria(e *doc.Editor, criteria []string) {
	if first, _ := criteriaList.lines(e.Source()); first == 0 {
		e.AppendBlock("## Acceptance Criteria\n<!-- AC:BEGIN -->\n<!-- AC:END -->")
	} else if text := e.Source().Text; text[len(text)-1] != '\n' {
		e.Replace(doc.Insert(e.Source().Pos(len(text)), "\n"))
	}
	src, marks := e.Source(), map[string]string{}
	first, last := criteriaList.lines(src)
	var items []int
	for n := first; n <= last; n++ {
		if m := checkItemPattern().FindStringSubmatch(src.Line(n)); m != nil {
			items, marks[strings.TrimSpace(m[2])] = append(items, n), m[1]
		}
	}
	// Without markers, the tool would take a number for a part of the text.
	numbered := strings.Contains(src.Line(first-1), "<!--")
	line := func(i int) string {
		text, mark := phrase.OneLine(criteria[i]), " "
		if marks[text] != "" {
			mark = marks[text]
		}
		if numbered {
			text = fmt.Sprintf("#%d %s", i+1, text)
		}
		return "- [" + mark + "] " + text + "\n"
	}
	start := func(n int) doc.Pos { return src.Pos(src.LineStart(n)) }
	var edits []doc.Edit
	after, added := first, ""
	for i, n := range items {
		edit := doc.Edit{Span: doc.Span{Start: start(n), End: start(n + 1)}}
		if i < len(criteria) {
			edit.Text = line(i)
		}
		for after = n + 1; after <= last && strings.HasPrefix(src.Line(after), " "); {
			after++ // the rest of that item
		}
		edits = append(edits, edit)
	}
	for i := len(items); i < len(criteria); i++ {
		added += line(i)
	}
	e.Replace(append(edits, doc.Insert(start(after), added))...)
}

// taskTime is how the tool writes a time, in UTC.
const taskTime = "2006-01-02 15:04"

// touch dates a change, as the tool does.
func touch(e *doc.Editor, now time.Time) {
	e.Set(doc.Quoted(now.UTC().Format(taskTime)), "updated_date")
}

// unquote puts back the lines that were quoted only so that the file could be edited.
func unquote(e *doc.Editor, original, quoted *doc.Source) {
	src := e.Source()
	var edits []doc.Edit
	for _, made := range original.QuotePeople() {
		n := made.Span.Start.Line
		for line := 1; line < src.LineOf(src.BodyStart()); line++ {
			if start := src.LineStart(line); src.Line(line) == quoted.Line(n) {
				edits = append(edits,
					doc.Edit{Span: src.Span(start, start+len(src.Line(line))), Text: original.Line(n)})
			}
		}
	}
	e.Replace(edits...)
}

// IsTask reports whether a record is a Backlog.md task.
func IsTask(r *record.Record) bool {
	return r != nil && r.Kind.Name == KindName && boardOf(r.File) != nil
}
