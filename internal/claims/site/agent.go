package site

import (
	"path"
	"slices"
	"strings"

	"holdfast/internal/base/pathset"
	"holdfast/internal/core/record"
)

// An agent reads links as paths on the machine that it runs on, so "~/" is its user's home.

var (
	agentFiles     = []string{"agents.md", "agent.md", "gemini.md", "skill.md", "warp.md"}
	copilotEndings = []string{".agent.md", ".prompt.md", ".instructions.md", ".chatmode.md"}
	agentFolders   = []string{"agents", "skills", "commands", "prompts", "rules"}
	toolFolders    = []string{
		".claude", ".codex", ".cursor", ".gemini", ".agent", ".agents", ".windsurf", ".kiro",
		".opencode", ".clinerules", ".roo", ".augment",
	}
)

func isForAgents(f *record.File) bool {
	name := strings.ToLower(f.Name())
	if slices.Contains(agentFiles, name) || record.InFolder(f.Path, agentFolders...) ||
		record.InFolder(f.Path, toolFolders...) || isRuleFile(f.Path) || IsImported(f) || isCopilotFile(f) {
		return true
	}
	return skillOf(f) != ""
}

// skillOf returns the folder of the skill that a file belongs to, or "".
func skillOf(f *record.File) string {
	for dir := f.Dir(); ; dir = pathset.Dir(dir) {
		if exists(f.Tree(), pathset.Join(dir, "SKILL.md")) {
			return dir
		} else if dir == "." {
			return ""
		}
	}
}

// asAgent reads a link from where an agent is told to: a skill's own folder, or for a tool's
// rules and commands, the project that it has open. The README of a tool's folder is for people.
func asAgent(f *record.File, l Link) Answer {
	if !l.isBare() && !isRuleFile(f.Path) {
		return Answer{}
	}
	var bases []string
	if skill := skillOf(f); l.isBare() && skill != "" && skill != "." {
		bases = []string{skill}
	}
	for _, folder := range toolFolders {
		if project, ok := above(f.Path, folder); ok && l.isBare() && f.Path != path.Join(project, folder, "README.md") {
			bases = append(bases, project)
		}
	}
	if isRuleFile(f.Path) || (l.isBare() && isCopilotFile(f)) {
		bases = append(bases, ".")
	}
	for _, base := range bases {
		if p := path.Join(base, l.Written); l.Written != "" && p != l.Path(f.Path) && exists(f.Tree(), p) {
			resolved, _ := f.Tree().Resolve(p)
			return Answer{Verdict: Found, Targets: []string{resolved}}
		}
	}
	return Answer{}
}

func isCopilotFile(f *record.File) bool {
	name := strings.ToLower(f.Name())
	return name == "copilot-instructions.md" ||
		slices.ContainsFunc(copilotEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func isRuleFile(p string) bool {
	ext := path.Ext(p)
	return ext == ".mdc" || strings.HasSuffix(ext, "rules")
}
