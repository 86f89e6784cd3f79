package tokens

import (
	"fmt"
	"strings"
	"testing"
)

func TestCSS(t *testing.T) {
	for name, c := range map[string]struct {
		files         []string
		want, leftOut string
	}{
		"a later file has the last word": {
			files: []string{
				`{"_comment": "base", "color": {"ink": "#000", "paper": {"value": "#fff", "type": "color"}}}`,
				"\ufeff{\r\n// ours\r\n\"color\": {\"$type\": \"color\", \"ink\": {\"$value\": \"#123\"},}}",
			},
			want: "color-ink: #123|color-paper: #fff",
		},
		"a theme gives a value to a group": {
			files: []string{`{"shade": {"deep": {"$value": "#111"}}}`, `{"shade": {"$value": "#000", "alpha": 1}}`},
			want:  "shade: #000|shade-deep: #111",
		},
		"aliases": {
			files: []string{`{"a": {"$root": {"$value": 1.50}}, "b": "calc({a.$root} * 2)", "c": {"value": "{b.value}"},
				"d": {"$ref": "#/c/$value"}}`},
			want: "a: 1.50|b: calc(var(--dt-a) * 2)|c: var(--dt-b)|d: var(--dt-c)",
		},
		"typed values": {
			files: []string{`{"gap": {"$value": {"value": 4, "unit": "px"}}, "ease": {"$value": [0, 0.5, 1, 1]},
				"font": ["Source Sans 3", "sans-serif"],
				"red": {"$value": {"colorSpace": "srgb", "components": [1, 0, 0], "alpha": 0.5, "hex": "#f00"}},
				"sky": {"$value": {"colorSpace": "oklch", "components": [0.7, 0.1, 230]}},
				"lift": {"$value": [{"color": "{red}", "offsetX": "0", "offsetY": "{gap}", "inset": true}]}}`},
			want: `gap: 4px|ease: cubic-bezier(0, 0.5, 1, 1)|font: "Source Sans 3", sans-serif|` +
				"red: color(srgb 1 0 0 / 0.5)|sky: oklch(0.7 0.1 230)|lift: inset 0 var(--dt-gap) 0 0 var(--dt-red)",
		},
		"a composite has a property for each part": {
			files: []string{
				`{"body": {"$value": {"fontSize": "1rem", "lineHeight": 1.4}}, "note": {"$value": "{body}"}}`,
			},
			want: "body-fontSize: 1rem|body-lineHeight: 1.4|note-fontSize: 1rem|note-lineHeight: 1.4",
		},
		"text stays text": {
			files: []string{`{"x; y": "red; } body { color: red", "b": "a)(", "c": "</style>",
				"d": "url(data:image/png;base64,AA==)"}`},
			want: `x-y: "red; } body { color: red"|b: "a)("|c: "\3c /style>"|d: url(data:image/png;base64,AA==)`,
		},
		"a composite that holds itself": {
			files: []string{`{"a": {"$value": {"b": "1px", "c": "{a}"}}}`}, want: "a-b: 1px",
			leftOut: "a.c refers to itself",
		},
		"what cannot be written": {
			files: []string{`{"a": "{b}", "b": "{a}", "c": "{gone}", "d": {"e": 1}, "d-e": 2}`},
			want:  "d-e: 1",
			leftOut: "a refers to itself|b refers to itself|c refers to gone, which is no token with one value|" +
				"d-e has the name of d.e in CSS",
		},
	} {
		var set, again Set
		for _, file := range c.files {
			if err := set.Add([]byte(file)); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		css, flaws := set.CSS()
		want := ":root {\n  --dt-" + strings.ReplaceAll(c.want, "|", ";\n  --dt-") + ";\n}\n"
		var leftOut []string
		for _, flaw := range flaws {
			leftOut = append(leftOut, strings.TrimPrefix(flaw.Error(), "the token "))
		}
		if string(css) != want || strings.Join(leftOut, "|") != c.leftOut {
			t.Errorf("%s: got\n%s%q\nwant\n%s%q", name, css, leftOut, want, c.leftOut)
		}
		merged, err := set.JSON()
		if err == nil {
			err = again.Add(merged)
		}
		if same, _ := again.CSS(); err != nil || string(same) != want {
			t.Errorf("%s: the merged JSON gives %v and\n%s", name, err, same)
		}
	}
}

func TestLimits(t *testing.T) {
	var set Set
	if err := set.Add([]byte(strings.Repeat("[", 1<<20))); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("deep nesting gives %v", err)
	}
	file := `{"k": {"$value": {"none": null}}`
	for name := 'a'; name < 'k'; name++ { // each is ten of the next
		file += fmt.Sprintf(`, "%c": {"$value": {%s}}`, name,
			strings.ReplaceAll(`"0":@,"1":@,"2":@,"3":@,"4":@,"5":@,"6":@,"7":@,"8":@,"9":@`, "@",
				`"{`+string(name+1)+`}"`))
	}
	if err := set.Add([]byte(file + "}")); err != nil {
		t.Fatal(err)
	}
	if _, leftOut := set.CSS(); len(leftOut) == 0 || !strings.Contains(leftOut[0].Error(), "limit") {
		t.Errorf("%d are left out, and none for the limit", len(leftOut))
	}
}
