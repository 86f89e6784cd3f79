package runner

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/lazyre"
)

// Files is a snapshot, as far as this package needs one.
type Files interface {
	// Text returns a file's decoded text, or nil if it is not there.
	Text(file string) []byte
	// Glob returns the files that match a pattern.
	Glob(pattern string) []string
}

// Command is a script, target, recipe or task.
type Command struct {
	// File defines it, and Body is what it does.
	File, Body string
}

// Commands is what a tool's file, with those that it includes, can run.
type Commands struct {
	ByName map[string]Command
	// Open means that there may be others: the file cannot be read, makes names
	// as it runs, or includes what is not in the repository.
	Open bool
	// wildcards match names, and programs are the dependencies, which pnpm, yarn
	// and bun run when no script has the name.
	wildcards, programs []string
}

// MayRun reports whether a name that is not listed could work all the same.
func (c *Commands) MayRun(program, name string) bool {
	return c.Open || (program != "npm" && slices.Contains(c.programs, name)) ||
		slices.ContainsFunc(c.wildcards, func(pattern string) bool {
			ok, _ := path.Match(pattern, name)
			return ok
		})
}

type loader struct {
	*Commands
	tool  *Tool
	files Files
	// dir is where the tool runs.
	dir   string
	count int
}

// maxIncludes ends a cycle.
const maxIncludes = 200

// Load reads one of the tool's files.
func (t *Tool) Load(files Files, file string) *Commands {
	l := &loader{Commands: &Commands{ByName: map[string]Command{}}, tool: t, files: files, dir: path.Dir(file)}
	l.include(file, "")
	return l.Commands
}

func (l *loader) include(file, prefix string) {
	if l.count++; l.count > maxIncludes {
		l.Open = true
	} else if content := l.files.Text(file); content == nil {
		l.Open = true
	} else {
		l.tool.read(l, file, prefix, content)
	}
}

func readPackage(l *loader, file, _ string, content []byte) {
	var manifest struct {
		Scripts         map[string]jsontext.Value `json:"scripts"`
		Dependencies    map[string]jsontext.Value `json:"dependencies"`
		DevDependencies map[string]jsontext.Value `json:"devDependencies"`
	}
	l.Open = json.Unmarshal(content, &manifest, jsontext.AllowDuplicateNames(true)) != nil
	for name, body := range manifest.Scripts {
		l.ByName[name] = Command{file, string(body)}
	}
	for _, list := range []map[string]jsontext.Value{manifest.Dependencies, manifest.DevDependencies} {
		for name := range list {
			l.programs = append(l.programs, path.Base(name))
		}
	}
}

// eachRule visits the lines at the margin, each with the indented ones below it.
func eachRule(content []byte, visit func(head, body string)) {
	var head string
	var body strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(string(content), "\\\n", " ") + "\n.") {
		switch text := strings.TrimSpace(line); {
		case text == "" || text[0] == '#':
		case line[0] == '\t' || line[0] == ' ':
			body.WriteString(line)
		default:
			visit(head, body.String())
			head, body = text, strings.Builder{}
		}
	}
}

var (
	makeRule     = lazyre.New(`^([^:=#]+?)\s*&?::?([^=].*|)$`)
	makeInclude  = lazyre.New(`^(-?|s)include\s+([^#]+)`)
	makeVariable = lazyre.New(`\$[({][^)}]*[)}]+`)
)

func readMakefile(l *loader, file, _ string, content []byte) {
	bodies, hasVariables := map[string]*strings.Builder{}, false // a target may have many rules
	var rule func(head, body string)
	rule = func(head, body string) {
		for line := range strings.Lines(body) { // inside a conditional, rules may be set in with spaces
			if line[0] == ' ' && !strings.Contains(line, "=") {
				rule(strings.TrimSpace(line), "")
			}
		}
		if m := makeInclude().FindStringSubmatch(head); m != nil {
			for pattern := range strings.FieldsSeq(m[2]) {
				found := l.files.Glob(path.Join(l.dir, pattern))
				l.Open = l.Open || strings.Contains(pattern, "$") ||
					(len(found) == 0 && m[1] == "" && !strings.Contains(pattern, ".env"))
				for _, included := range found {
					l.include(included, "")
				}
			}
			return
		}
		l.Open = l.Open || strings.Contains(head, "$(eval")
		m := makeRule().FindStringSubmatch(makeVariable().ReplaceAllString(head, "%"))
		if m == nil || strings.HasPrefix(m[2], ":=") {
			return
		}
		needs, _, _ := strings.Cut(m[2], "#")
		for name := range strings.FieldsSeq(m[1]) {
			switch {
			case name == "%" && strings.HasPrefix(head, "$"):
				hasVariables = true
			case name == ".DEFAULT":
				l.Open = true
			case strings.Contains(name, "%"):
				l.wildcards = append(l.wildcards, strings.ReplaceAll(name, "%", "*"))
			default:
				if bodies[name] == nil {
					bodies[name] = new(strings.Builder)
					bodies[name].WriteString(l.ByName[name].Body)
				}
				bodies[name].WriteString(strings.TrimSpace(needs) + "\n" + body)
				l.ByName[name] = Command{file, bodies[name].String()}
			}
		}
	}
	if eachRule(content, rule); !hasVariables {
		return
	}
	// Some names are in a variable, and so are spelled out in the file.
	for line := range strings.Lines(string(content)) {
		if _, value, ok := strings.Cut(line, "="); ok && line[0] != '\t' && line[0] != '#' {
			l.wildcards = append(l.wildcards, strings.Fields(value)...)
		}
	}
}

var (
	justRecipe = lazyre.New(`^@?([A-Za-z_][\w-]*)((?:\s+(?:[^:'"]|'[^']*'|"[^"]*")*)?:(?:[^=].*|))$`)
	justAlias  = lazyre.New(`^(?:alias|mod\??)\s+([\w-]+)(.*)`)
	justImport = lazyre.New(`^import\??\s+['"](.+)['"]`)
)

func readJustfile(l *loader, file, _ string, content []byte) {
	eachRule(content, func(head, body string) {
		if m := justImport().FindStringSubmatch(head); m != nil {
			l.include(path.Join(path.Dir(file), m[1]), "")
		} else if m := justAlias().FindStringSubmatch(head); m != nil {
			l.ByName[m[1]] = Command{file, m[2]}
		} else if m := justRecipe().FindStringSubmatch(head); m != nil {
			l.ByName[m[1]] = Command{file, m[2] + "\n" + body}
		}
		l.Open = l.Open || strings.HasPrefix(head, "set fallback")
	})
}

func readTaskfile(l *loader, file, prefix string, content []byte) {
	front := doc.NewSource(content).YAML()
	l.Open = l.Open || front.Problem != nil
	for _, t := range front.Get("tasks").Fields() {
		body, _ := json.Marshal(t.Plain(), json.Deterministic(true))
		l.ByName[prefix+t.Key] = Command{file, string(body)}
		for _, alias := range t.Get("aliases").Strings() {
			l.ByName[prefix+alias] = Command{File: file}
		}
		if t.Key == "default" && prefix != "" {
			l.ByName[strings.TrimSuffix(prefix, ":")] = Command{File: file}
		} else if strings.Contains(t.Key, "*") {
			l.wildcards = append(l.wildcards, prefix+t.Key)
		}
	}
	for _, inc := range front.Get("includes").Fields() {
		included := path.Join(path.Dir(file), inc.String()+inc.Get("taskfile").String())
		for _, name := range l.tool.Files {
			if l.files.Text(path.Join(included, name)) != nil {
				included = path.Join(included, name)
			}
		}
		for _, namespace := range append(inc.Get("aliases").Strings(), inc.Key) {
			if inc.Get("flatten").True() {
				l.include(included, prefix)
			} else {
				l.include(included, prefix+namespace+":")
			}
		}
	}
}
