package cite

import (
	"path"
	"strings"

	"holdfast/internal/base/git"
	"holdfast/internal/base/pathset"
	"holdfast/internal/claims/cite/runner"
)

// manifests returns the files that a command in a document may be run from, the nearest first.
func (v *view) manifests(document string, m Mention) []string {
	tool := runner.Of(m.Program)
	var files []string
	for _, dir := range foldersAbove(document) {
		dir = path.Join(dir, v.withoutClone(m.Dir))
		if pathset.Escapes(dir) || !v.has(dir) {
			continue
		}
		for ; ; dir = path.Dir(dir) {
			if file := v.manifestIn(dir, tool); file != "" {
				files = append(files, file)
				break
			} else if !tool.Climbs || dir == "." {
				break
			}
		}
	}
	return files
}

func (v *view) manifestIn(dir string, tool *runner.Tool) string {
	for _, name := range tool.Files {
		if file := path.Join(dir, name); v.has(file) {
			return file
		}
	}
	return ""
}

func (v *view) commands(program, manifest string) *runner.Commands {
	if v.loaded == nil {
		v.loaded = map[string]*runner.Commands{}
	}
	if v.loaded[manifest] == nil {
		v.loaded[manifest] = runner.Of(program).Load(v, manifest)
	}
	return v.loaded[manifest]
}

func (v *view) canRun(program, manifest, name string) bool {
	_, ok := v.commands(program, manifest).ByName[name]
	return ok
}

func (v *view) manifestFor(document string, m Mention) string {
	for _, manifest := range v.manifests(document, m) {
		if v.canRun(m.Program, manifest, m.Text) {
			return manifest
		}
	}
	return ""
}

func commandStanding(j *judge, c *claim) standing {
	if j.now.manifestFor(c.file.Path, c.Mention) != "" {
		return holds
	}
	for _, manifest := range j.now.manifests(c.file.Path, c.Mention) {
		if j.now.commands(c.Program, manifest).MayRun(c.Program, c.Text) {
			return noClaim
		}
	}
	if c.Dir == unknownDir {
		return noClaim
	}
	return inQuestion
}

func lookUpCommand(v *view, c *claim) string { return v.manifestFor(c.then.Doc, c.Mention) }

func explainCommand(j *judge, c *claim) *lapse {
	tool, manifest := runner.Of(c.Program), c.then.Path
	if j.now.has(manifest) && j.now.canRun(c.Program, manifest, c.Text) {
		return nil // the document moved away from it
	}
	l := &lapse{Subject: c.Program + " " + c.Text, moot: c.Dir == "" && j.isForAnotherFolder(c)}
	then := j.viewAt(c.then.Commit)
	file := then.commands(c.Program, manifest).ByName[c.Text].File
	var step *git.Step
	for name, hops := c.Text, 0; hops < maxRenames && name != ""; hops++ {
		lost, before, after := j.departure(file, func(e git.Entry) bool {
			return then.with(e).canRun(c.Program, manifest, name)
		})
		if hops == 0 {
			step = lost
		}
		if lost == nil || after.Path == "" {
			break
		}
		name = j.renamedCommand(name, then.with(before).commands(c.Program, manifest),
			then.with(after).commands(c.Program, manifest))
		renamed := c.Mention
		if renamed.Text = name; j.now.manifestFor(c.file.Path, renamed) != "" {
			if l.successor = name; runsAsScript(c, name) {
				l.Edits = c.respell(name)
			}
			break
		}
	}
	what := removedOrRenamed(step, file, l.successor)
	if fate := j.tree.Fate(file); !j.now.has(file) && fate.Tracked {
		what = "was in " + strings.TrimPrefix(goneMessage(file, fate), "names ")
		if to := fate.MovedTo(); to != "" && file == manifest && !j.now.canRun(c.Program, to, c.Text) {
			step, _, _ = j.departure(to, func(e git.Entry) bool { return j.now.with(e).canRun(c.Program, to, c.Text) })
			what = removedOrRenamed(step, to, "")
		}
	}
	l.Message = "runs the " + tool.Noun + " " + c.Text + ", which " + what
	return l
}

// maxRenames bounds the renames of one thing that are followed.
const maxRenames = 8

// newcomers is the commands that one edit added, by what they do.
type newcomers struct {
	before, after *runner.Commands
	byBody        map[string][]string
}

// renamedCommand returns the one new name that an edit gave to what a command did, or "".
func (j *judge) renamedCommand(name string, before, after *runner.Commands) string {
	if j.newcomers.before != before || j.newcomers.after != after {
		j.newcomers = newcomers{before, after, map[string][]string{}}
		for other, command := range after.ByName {
			if _, old := before.ByName[other]; !old {
				body := squeezed(command.Body)
				j.newcomers.byBody[body] = append(j.newcomers.byBody[body], other)
			}
		}
	}
	if body := squeezed(before.ByName[name].Body); body != "" && len(j.newcomers.byBody[body]) == 1 {
		return j.newcomers.byBody[body][0]
	}
	return ""
}

// runsAsScript reports whether a command line would run another name in the
// cited one's place. "npm test" is short for "npm run test", but "npm check" is nothing.
func runsAsScript(c *claim, name string) bool {
	before := strings.Fields(c.file.Source().Line(c.At.Line)[:c.file.Source().Offset(c.At)-
		c.file.Source().LineStart(c.At.Line)])
	words := []string{c.Program, name}
	if len(before) > 0 && strings.HasPrefix(before[len(before)-1], "run") {
		words = []string{c.Program, "run", name}
	}
	return !strings.ContainsAny(name, " \t`'\"$") && len(runner.Parse(words).Names) > 0
}

// isForAnotherFolder reports whether the words around a command name a folder in which it runs.
func (j *judge) isForAnotherFolder(c *claim) bool {
	w := wordingOf(c.file, c.Mention)
	for _, name := range runner.Of(c.Program).Files {
		for _, manifest := range j.now.endingIn(name) {
			if dir := path.Dir(manifest); dir != "." && (w.names(path.Base(dir)) || entersEarlier(c, dir)) &&
				j.now.canRun(c.Program, manifest, c.Text) {
				return true
			}
		}
	}
	return false
}

// entersEarlier reports whether an earlier step of the same section goes into a folder.
func entersEarlier(c *claim, dir string) bool {
	first := 1
	for _, h := range c.file.Body().Headings {
		if h.Line <= c.At.Line {
			first = h.Line
		}
	}
	return hasWord([]byte(c.file.Source().Lines(first, c.At.Line)), dir)
}
