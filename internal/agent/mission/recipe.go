package mission

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/digraph"
	"holdfast/internal/base/doc"
	"holdfast/internal/base/phrase"
	"holdfast/internal/core/check"
	"holdfast/internal/core/record"
)

// recipe is a YAML file, or Markdown with the same fields as its frontmatter.
type recipe struct {
	file *record.File
	// name is its file's, or its folder's for NAME/recipe.yaml.
	name   string
	fields *doc.Value
	// judged is false for a file that is excluded, archived or unreadable.
	judged bool

	calls []call
	// barred are the skills that it calls itself and may not.
	barred []string
}

// call is a step that names another recipe.
type call struct {
	to *recipe
	at doc.Pos
}

func findRecipes(p *check.Pass) []*recipe {
	var recipes []*recipe
	dir, files := filesUnder(p.Tree, p.Tree.Config.Missions.Recipes)
	for _, f := range files {
		r := &recipe{file: f, name: f.Stem(), judged: p.Tree.InScope(f.Path) && !record.IsArchived(f.Path)}
		if slices.Contains([]string{"recipe", "mission"}, strings.ToLower(r.name)) && f.Dir() != dir {
			r.name = path.Base(f.Dir())
		}
		switch {
		case record.IsIndex(f.Name()):
		case !isYAML(f.Path):
			// Other notes may list steps, but not of calls.
			if r.fields = f.Front().Root; slices.ContainsFunc(r.fields.Get("steps").List(),
				func(step *doc.Value) bool { return hasAny(step, targets...) }) {
				recipes = append(recipes, r)
			}
		case f.YAML().Unreadable() || hasAny(f.YAML().Root, "steps", "recipe", "mission", "extends"):
			if r.judged {
				p.ReportProblem(f.Path, f.YAML().Problem, true)
			}
			r.fields, r.judged = f.YAML().Root, r.judged && !f.YAML().Unreadable()
			recipes = append(recipes, r)
		}
	}
	return recipes
}

var (
	// targets are the keys that say what a step calls.
	targets = []string{"mission", "recipe", "skill"}
	// insertions are the first words of keys that would reach into a mission.
	insertions = []string{
		"insert", "inject", "before", "after", "between", "inside", "into", "within", "at", "pre", "post",
		"phase", "phases", "steps", "hooks", "extends", "override", "overrides", "replace",
	}
)

// catalog is everything that a recipe can name.
type catalog struct {
	*check.Pass
	missions []string
	recipes  map[string]*recipe
	skills   skills
}

func checkRecipes(p *check.Pass, recipes []*recipe, missions []string) {
	c := &catalog{Pass: p, missions: missions, recipes: map[string]*recipe{}, skills: findSkills(p.Tree)}
	for _, r := range recipes {
		if alias := cmp.Or(r.fields.Get("recipe").Word(), r.fields.Get("name").Word()); alias != "" {
			c.recipes[alias] = r
		}
	}
	for _, r := range recipes {
		c.recipes[strings.ToLower(r.name)] = r
	}
	for _, r := range recipes {
		if r.judged {
			reportSchema(p, r.file.Path, recipeSchema, r.fields)
		}
		c.checkInsertions(r, r.fields, "steps")
		for _, step := range r.fields.Get("steps").List() {
			c.checkStep(r, step)
		}
	}
	c.checkCalls(recipes)
}

func (c *catalog) reportf(r *recipe, at doc.Pos, subject, format string, args ...any) {
	if r.judged {
		c.Reportf(privilege, r.file.Path, at, subject, format, args...)
	}
}

func (c *catalog) checkInsertions(r *recipe, fields *doc.Value, allowed string) {
	for _, field := range fields.Fields() {
		key := strings.ToLower(field.Key)
		first, _, _ := strings.Cut(strings.ReplaceAll(key, "-", "_"), "_")
		if key != allowed && slices.Contains(insertions, first) {
			c.reportf(r, field.KeyPos, "insert "+key, "a recipe cannot put a step inside a mission, as %q would; "+
				"list the step before or after the whole mission", field.Key)
		}
	}
}

func (c *catalog) checkStep(r *recipe, step *doc.Value) {
	if !step.Is(doc.Map) {
		return // the schema reports it
	}
	c.checkInsertions(r, step, "")
	named := 0
	for _, target := range targets {
		field := step.Get(target)
		if field.IsNothing() {
			continue
		}
		if named++; field.IsScalar() {
			c.checkTarget(r, target, field)
		}
	}
	if named != 1 {
		c.reportf(r, step.Where(), "step",
			"a step names exactly one mission, recipe or skill, and this names %d; write it like {skill: NAME}", named)
	}
}

func (c *catalog) checkTarget(r *recipe, target string, field *doc.Value) {
	name, at := field.Word(), field.Where()
	var known []string
	switch target {
	case "mission":
		has := func(name string) bool {
			return slices.ContainsFunc(c.missions, func(m string) bool { return strings.EqualFold(m, name) })
		}
		if known = c.missions; has(name) {
			return
		}
		if i := strings.IndexAny(name, "/#.:"); i > 0 && has(name[:i]) {
			c.reportf(r, at, "mission "+name,
				"a recipe cannot call a part of a mission, or put a step inside one; write %q", name[:i])
			return
		}
	case "recipe":
		if to := c.recipes[name]; to != nil {
			r.calls = append(r.calls, call{to, at})
			return
		}
		known = slices.Sorted(maps.Keys(c.recipes))
	case "skill":
		if why, found := c.skills.barring(name); found {
			if why != "" {
				r.barred = append(r.barred, name)
				c.reportf(r, at, "skill "+name, "a recipe may not call the skill %q: %s", name, why)
			}
			return
		}
		known = slices.Sorted(maps.Keys(c.skills))
	}
	c.reportf(r, at, target+" "+name, "there is no %s %q%s", target, field.String(),
		cmp.Or(phrase.Suggest(name, known), "; correct the name, or remove the step"))
}

// checkCalls reports loops, and each barred skill that a call leads to.
func (c *catalog) checkCalls(recipes []*recipe) {
	next := func(r *recipe) []*recipe {
		var called []*recipe
		for _, call := range r.calls {
			called = append(called, call.to)
		}
		return called
	}
	loops := digraph.Loops(recipes, next)
	offenders := slices.DeleteFunc(slices.Clone(recipes), func(r *recipe) bool { return r.barred == nil })
	for _, r := range recipes {
		for _, call := range r.calls {
			if loops[r] != 0 && loops[r] == loops[call.to] {
				c.reportf(r, call.at, "loop "+call.to.name,
					"the recipe %q leads back to this one; break the loop", call.to.name)
			}
			for _, offender := range offenders {
				if offender != r && (offender == call.to || digraph.Path(call.to, offender, next) != nil) {
					for _, skill := range offender.barred {
						c.reportf(r, call.at, call.to.name+" "+skill, "the recipe %q leads to the skill %q (in %s), "+
							"which lacks user_invokable: true; call neither",
							call.to.name, skill, offender.file.Path)
					}
				}
			}
		}
	}
}
