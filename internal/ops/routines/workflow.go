package routines

import (
	"fmt"
	"strings"

	"holdfast/internal/base/config"
	"holdfast/internal/base/fault"
	"holdfast/internal/base/proc"
	"holdfast/internal/ops/workflow"
)

const workflowPath = ".github/workflows/holdfast-routines.yml"

func workflowText(schedule string, secrets, outputs []string) (string, error) {
	var b strings.Builder
	fmt.Fprintf(&b, `name: holdfast routines

on:
  # GitHub turns off the schedule of a public repository after 60 days with no
  # activity. Turn it on again from the Actions tab.
  schedule:
    - cron: %q # how often to look for due routines, in UTC
  workflow_dispatch:

permissions:
  contents: write # the history is kept in refs/holdfast/routines

concurrency:
  group: holdfast-routines

jobs:
  tick:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
%s      # Install here whatever the routines' commands need.
      - name: Run the routines that are due
        run: holdfast routine tick --remote origin
`, schedule, workflow.Steps(false))
	if len(secrets) > 0 {
		b.WriteString("        env:\n")
	}
	for _, name := range secrets {
		fmt.Fprintf(&b, "          %s: ${{ secrets.%s }}\n", name, name)
	}
	if len(outputs) == 0 {
		return b.String(), nil
	}
	keep, err := keepStep(outputs)
	return b.String() + keep, err
}

// keepStep returns the step that commits some paths.
func keepStep(outputs []string) (string, error) {
	var b strings.Builder
	b.WriteString(`      - name: Keep what the sinks wrote
        if: ${{ !cancelled() }}
        run: |
`)
	for _, p := range outputs {
		if strings.Contains(p, "${{") || strings.ContainsAny(p, "\r\n\u0085\u2028\u2029") {
			return "", fault.New(fault.Config, "a workflow would read the path %q as more than a path; rename it in %s",
				p, config.FileName)
		}
		fmt.Fprintf(&b, "          if [ -e %[1]s ]; then git --literal-pathspecs add %[1]s; fi\n",
			proc.Join([]string{"./" + p}))
	}
	b.WriteString(`          git diff --cached --quiet && exit
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          git commit --quiet --message 'Record what the routines found'
          git pull --quiet --rebase --autostash
          git push --quiet
`)
	return b.String(), nil
}
