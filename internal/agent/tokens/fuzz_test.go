package tokens

import (
	"bytes"
	"strings"
	"testing"
)

// FuzzCSS requires that no token can end its declaration or the style sheet, and that
// the merged file gives the same sheet as its layers.
func FuzzCSS(f *testing.F) {
	f.Add([]byte(`{"a": {"$value": "{b.c} 1px"}, "b": {"c": {"value": ["Open Sans", "serif"]}}, // d
		"e": {"$value": {"color": "url(x;y)", "x": {"value": 1, "unit": "px"}}}, "f": {"$ref": "#/a/$value"}}`),
		[]byte(`{"b": {"$value": {"colorSpace": "hsl", "components": [1, 2, 3], "alpha": 0.5}}, "g": "'};"}`))
	f.Fuzz(func(t *testing.T, base, theme []byte) {
		var layers, merged Set
		if layers.Add(base) != nil {
			return
		}
		_ = layers.Add(theme)
		css, _ := layers.CSS()
		lines := strings.Split(strings.TrimSuffix(string(css), "\n"), "\n")
		for _, line := range lines[1 : len(lines)-1] {
			if !isOneDeclaration(line) {
				t.Fatalf("%q is not one declaration", line)
			}
		}
		file, err := layers.JSON()
		if err == nil {
			err = merged.Add(file)
		}
		if again, _ := merged.CSS(); err != nil || !bytes.Equal(again, css) {
			t.Fatalf("%s gives\n%s\nand its layers\n%s(%v)", file, again, css, err)
		}
	})
}

// isOneDeclaration reads strings, addresses, comments and brackets as a browser does.
func isOneDeclaration(line string) bool {
	value, ends := strings.CutSuffix(line, ";")
	if !ends || !strings.HasPrefix(line, "  --dt-") || strings.Contains(line, "</") {
		return false
	}
	depth := 0
	for i := 0; i < len(value); i++ {
		switch c, rest := value[i], value[i:]; {
		case c == '"' || c == '\'':
			for i++; i < len(value) && value[i] != c; i++ {
				if value[i] == '\\' {
					i++
				}
			}
			if i >= len(value) {
				return false
			}
		case strings.HasPrefix(rest, "url(") && strings.IndexByte(" ,(/", value[i-1]) >= 0 &&
			!strings.ContainsAny(rest[:strings.IndexByte(rest+")", ')')], `"'`):
			if i += strings.IndexByte(rest+")", ')'); i >= len(value) {
				return false
			}
		case c == '(':
			depth++
		case c == ')':
			depth--
		case strings.IndexByte(`;{}\`, c) >= 0 || strings.HasPrefix(rest, "/*"):
			return false
		}
		if depth < 0 {
			return false
		}
	}
	return depth == 0
}
