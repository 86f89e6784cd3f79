package ticket

import "testing"

func TestAPointerToTheFrontmatterIsDropped(t *testing.T) {
	for section, want := range map[string]string{
		"See frontmatter.\n":                    "",
		"\n_see the front matter_\n":            "\n",
		"See frontmatter. The bundle passes.\n": "The bundle passes.\n",
		"See frontmatter\nfor the keys.\n":      "See frontmatter\nfor the keys.\n",
		"See frontmatter.go for the parser.\n":  "See frontmatter.go for the parser.\n",
		"```\nSee frontmatter.\n```\n":          "```\nSee frontmatter.\n```\n",
		"":                                      "",
	} {
		for _, after := range []string{"", "## Notes\nSee frontmatter.\n"} {
			if got := dropPointer("## Acceptance\n"+section+after, "Acceptance"); got != "## Acceptance\n"+want+after {
				t.Errorf("%q became %q", section+after, got)
			}
		}
	}
}
