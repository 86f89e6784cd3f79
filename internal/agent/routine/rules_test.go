package routine

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	json "github.com/go-json-experiment/json/v1"

	"holdfast/internal/base/doc"
	"holdfast/internal/base/proc"
	"holdfast/internal/test/secrettest"
)

func TestOrders(t *testing.T) {
	orders := []string{
		"Commit the result.", "Then push to main.", "1. Deploy it.", "- **Edit** `README.md`",
		"Write a summary of the findings.",
		"Run the script and commit the changes.", "If nothing is broken, push the branch.",
		"You must update the index.",
		"Never push; commit the file instead.", "Do not push, but commit the file.",
		"Don't forget to commit the report.",
		"Afterwards, summarize what changed.", "Run `git push origin main`.", "## Commit the results",
		"Commit and push.",
		"When it is done, then deploy.", "If there are no errors:\n\n- Commit the report",
		"Edit docs/index.md to match.",
		"The script never fails. Push the tag.", "Run the script, commit, and stop.",
	}
	for _, text := range orders {
		if len(readBody(doc.NewSource([]byte(text))).Orders) == 0 {
			t.Errorf("%q is an order", text)
		}
	}
	descriptions := []string{
		"It never pushes.", "Never commit the report.", "Do not commit, push or deploy the site.",
		"Don’t edit the file.", "You must not push the branch.",
		"The script commits the report and pushes it.", "Commit messages are checked.",
		"Push notifications go to the team.",
		"It counts each commit, push and deploy.", "Write access is not needed.", "Deploy logs are scanned for errors.",
		"## Deploy", "# Update the index",
		"To change the time, edit the frontmatter.", "The script is there to build and deploy the site.",
		"Commit: the one that was checked.",
		"It will never:\n\n- commit the report\n- push the branch", "## What it does not do\n\n- Edit the files",
		"> Commit the result.",
		`It prints "Commit the result" when done.`, "<!-- Commit the result. -->", "```text\nCommit the result.\n```",
		"~~Push the tag.~~",
		"Commit nothing.", "Run it, and do not edit the files or push the branch.", "Changes to `main` are reported.",
		"Commit `abc123` is the baseline.",
		"Read the log for each commit, push and deploy.", "It watches these events:\n\n- push\n- deploy",
		"Check the last commit and push dates.",
	}
	for _, text := range descriptions {
		if found := readBody(doc.NewSource([]byte(text))).Orders; len(found) > 0 {
			t.Errorf("%q is no order, but gave %+v", text, found)
		}
	}
}

func TestScriptOf(t *testing.T) {
	for command, want := range map[string]string{
		"./a.sh x": "a.sh", "scripts/a": "scripts/a", "node scripts/a.js b.js": "scripts/a.js", "bash -eu a.sh": "a.sh",
		"python3.12 -u a.py":         "a.py",
		"env A=1 /usr/bin/perl a.pl": "a.pl", "npx tsx a.ts": "a.ts", "go run ./cmd/a": "cmd/a",
		"uv run tools/a.py": "tools/a.py",
		"make x/y":          "", "sh -c 'a/b.sh'": "", "python -m a.b": "", "node -e a.js": "", "node -r a.js b.js": "",
		"node scripts/a": "", "/bin/ls": "",
		"../a.sh": "", "go run example.com/a@v1": "", "go run example.com/a": "", "npx @scope/a": "",
		"node_modules/.bin/a": "", "grep x a.sh": "",
	} {
		args, err := proc.Split(command)
		if got := scriptOf(args); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}

func TestALongNoticeFitsDiscordAndLosesNothing(t *testing.T) {
	for _, piece := range []string{"a", "😀", "@here ", "a line\n"} {
		notice, joined := strings.Repeat(piece, 5000), ""
		for i, part := range parts("scan", notice) {
			if size := len(utf16.Encode([]rune(part))); size > maxMessage || strings.Contains(part, "@here") ||
				!utf8.ValidString(part) {
				t.Errorf("%q gave a part of %d units", piece, size)
			}
			joined += strings.TrimPrefix(part, fmt.Sprintf("Routine scan (part %d)\n", i+1))
		}
		if strings.ReplaceAll(joined, "\u200b", "") != notice {
			t.Errorf("the parts of %q do not add up to the notice", piece)
		}
	}
}

func TestWhichVariablesAreCredentials(t *testing.T) {
	credentials := []string{
		"ANTHROPIC_API_KEY=x", "GH_TOKEN=x", "PGPASSWORD=x", "MYSQL_PWD=x", "AWS_SECRET_ACCESS_KEY=x", "npm_token=x",
		"HOLDFAST_WEBHOOK_TEAM=x", "SSH_AUTH_SOCK=/run/agent", "DATABASE_URL=postgres://app:x@db/app",
		"PLAIN=" + secrettest.Token(3), "ACME=" + strings.Repeat("a1B2", 9),
		"GIT_CONFIG_VALUE_0=Authorization: basic x",
	}
	settings := []string{
		"PATH=/usr/bin:/bin", "PWD=/srv/app", "OLDPWD=/", "GIT_AUTHOR_NAME=Ada", "MAX_TOKENS=4000", "LANG=C.UTF-8",
		"GIT_CONFIG_KEY_0=init.defaultBranch", "GITHUB_SHA=" + strings.Repeat("a1", 20), "KEYBOARD=us",
		"DATABASE_URL=postgres://db/app", "REMOTE=ssh://git@example.com/a", "HOLDFAST_HOME=/home/ada/.config/holdfast",
	}
	for _, variable := range slices.Concat(credentials, settings) {
		name, _, _ := strings.Cut(variable, "=")
		if got := credentialsBut(nil, []string{variable}); (got != nil) != slices.Contains(credentials, variable) {
			t.Errorf("for %s, %q is withheld", name, got)
		}
		if got := credentialsBut([]string{name}, []string{variable}); got != nil {
			t.Errorf("%s is named, and yet %q is withheld", name, got)
		}
	}
}

func TestEachServiceGetsItsOwnFields(t *testing.T) {
	for host, want := range map[string]string{
		"hooks.slack.com": `{"text":"hi"}`,
		"discord.com":     `{"content":"hi","allowed_mentions":{"parse":[]}}`,
		"chat.example":    `{"text":"hi","content":"hi","allowed_mentions":{"parse":[]}}`,
	} {
		if got, err := json.Marshal(newMessage(&url.URL{Host: host}, "hi")); err != nil || string(got) != want {
			t.Errorf("%s gets %s, %v; want %s", host, got, err, want)
		}
	}
}

func TestCutPayloads(t *testing.T) {
	const ask = "{\n \"needs_judgment\": [1]\n}\n"
	for _, noise := range []string{"", "log\n", "{\n", "{not json}\n", "{\"a\": 1}\n", strings.Repeat("{\"a\":[\n",
		20_000) + "end\n"} {
		payloads, rest, err := cutPayloads(noise + ask)
		if err != nil || len(payloads) != 1 || payloads[0] != "[1]" ||
			strings.TrimSpace(rest) != strings.TrimSpace(noise) {
			t.Errorf("after %.20q: got %q and %.40q, %v", noise, payloads, rest, err)
		}
	}
	if _, _, err := cutPayloads(`{"n": 1, "needs_judgment": [1`); err == nil {
		t.Error("a request that was cut off passed unseen")
	}
}
