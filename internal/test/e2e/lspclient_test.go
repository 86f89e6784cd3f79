package e2e

import (
	"fmt"
	"os"
	"testing"

	"holdfast/internal/test/lsptest"
)

// answer waits for the server to ask something, and replies with some JSON.
func (d *desk) answer(method, result string) (params string) {
	d.t.Helper()
	asked := d.Await(method, func(m lsptest.Message) bool { return m.Method == method })
	d.SendRaw(fmt.Sprintf(`{"jsonrpc": "2.0", "id": %s, "result": %s}`, asked.ID, result))
	return string(asked.Params)
}

// No open file refers to the twin, so only the editor's word can show that it has come or gone.
func TestLSPHearsOfWatchedFiles(t *testing.T) {
	t.Parallel()
	p := newFeeds(t)
	d := &desk{p, lsptest.Start(t, p.command("lsp")), t, map[string]string{}}
	d.Initialize(object{"workspace": object{"didChangeWatchedFiles": object{"dynamicRegistration": true}}}, p.Dir)
	d.holds("the registration", d.answer("client/registerCapability", "null"), "didChangeWatchedFiles", "**/*")
	const open, twin = "docs/adr/0002-zones.md", "docs/adr/0002-twin.md"
	changed := object{"changes": []object{{"uri": lsptest.URI(d.Path(twin))}}}
	d.open(open)
	d.marked(open)
	d.Write(twin, d.Read(open))
	d.Notify("workspace/didChangeWatchedFiles", changed)
	d.holds("the message", d.Diagnostics(d.Path(open), 1)[0].Message, "0002-twin.md")
	d.Must(os.Remove(d.Path(twin)))
	d.Notify("workspace/didChangeWatchedFiles", changed)
	d.marked(open)
}

func TestLSPOpensTheChosenRecordOfALens(t *testing.T) {
	t.Parallel()
	d := newDesk(t, newFeeds(t))
	d.open("feed/date.go")
	var lenses []struct{ Command object }
	d.Call("textDocument/codeLens", d.at("feed/date.go", ""), &lenses)
	id := d.Request("workspace/executeCommand", lenses[1].Command)
	d.holds("the question", d.answer("window/showMessageRequest", `{"title": "Guide (AGENTS.md)"}`), "0001-days.md")
	d.holds("the place", d.answer("window/showDocument", `{"success": true}`), "/AGENTS.md", `"line":2`)
	if d.Reply(id).Error != nil {
		t.Errorf("the command failed:\n%s", d.Heard.String())
	}
}
