package llm

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/BurntSushi/toml"

	"holdfast/internal/agent/cost"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/store"
)

// newCodex runs "codex exec".
func newCodex(s Settings, model string) (*command, error) {
	c := newPreset("codex", s, model, parseCodex)
	c.args = slices.DeleteFunc(c.args, func(arg string) bool { return arg == "-" })
	if !c.has("exec") {
		c.args = append(c.args, "exec")
	}
	c.ensure("--json")
	if !c.has("-m") {
		c.ensure("--model", model)
	}
	c.ensure("--ephemeral")
	c.ensure("--skip-git-repo-check")
	settings, servers, err := readCodexSettings()
	c.steering = settings
	if c.noTools = !s.Tools && !c.has("-s", "--sandbox", "--full-auto"); c.noTools {
		c.args = append(c.args, "--sandbox", "read-only",
			"-c", "features.shell_tool=false", "-c", `web_search="disabled"`, "-c", "project_doc_max_bytes=0")
		// --ignore-user-config would turn these off too, but with them the user's own gateway.
		if !c.has("--ignore-user-config") {
			for _, name := range servers {
				c.args = append(c.args, "-c", "mcp_servers."+name+".enabled=false")
			}
		}
	}
	// With no prompt among its arguments, codex reads standard input.
	return c, err
}

func codexSettingsFile() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")
}

// readCodexSettings returns a digest of the user's settings that bear on an
// answer, if there are any, and the names of their MCP servers.
func readCodexSettings() (steering, servers []string, err error) {
	file := codexSettingsFile()
	var settings map[string]any
	if _, err := toml.DecodeFile(file, &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fault.New(fault.Config, "cannot read codex's settings (%w); correct %s", err, file)
	}
	table, _ := settings["mcp_servers"].(map[string]any)
	// Codex rewrites the last three as it is used.
	for _, name := range []string{"mcp_servers", "model", "projects", "notice", "tui"} {
		delete(settings, name)
	}
	if len(settings) > 0 {
		steering = []string{"config=" + ShortKey(digest(fmt.Sprint(settings)))}
	}
	return steering, slices.Sorted(maps.Keys(table)), nil
}

type codexEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Item    struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"item"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
	Usage *struct {
		Input  int64 `json:"input_tokens"`
		Cached int64 `json:"cached_input_tokens"`
		Output int64 `json:"output_tokens"`
	} `json:"usage"`
}

func parseCodex(stdout []byte, model string) (reply, error) {
	var r reply
	var completed bool
	var failure, notice string
	for _, event := range store.ParseRows[codexEvent](stdout) {
		switch event.Type {
		case "item.completed":
			if event.Item.Type == "agent_message" {
				r.text = event.Item.Text
			}
		case "turn.completed":
			completed = true
			if u := event.Usage; u != nil { // totals so far, with the cached tokens among the input
				r.uses = cost.Known(cost.Use{
					Model: model, Usage: cost.Usage{Input: u.Input - u.Cached, CacheRead: u.Cached, Output: u.Output},
				})
			}
		case "turn.failed":
			failure = cmp.Or(event.Error.Message, "the turn failed")
		case "error": // perhaps only a reconnection
			notice = event.Message
		}
	}
	switch {
	case failure != "":
		return reported(r, "codex", failure)
	case completed:
		return r, nil
	case notice != "":
		return reported(r, "codex", notice)
	}
	return reply{}, failed("codex's output was cut off before its turn was complete")
}
