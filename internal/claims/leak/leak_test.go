package leak_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"holdfast/internal/claims/leak"
	"holdfast/internal/test/ruletest"
	"holdfast/internal/test/secrettest"
)

// jwt returns a token that expires as a year starts.
func jwt(seed uint64, year int) string {
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	claims := fmt.Sprintf(`{"exp":%d}`, time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC).Unix())
	return encode(`{"alg":"HS256","typ":"JWT"}`) + "." + encode(claims) + "." +
		secrettest.Random(seed, secrettest.Base62, 43)
}

// TestFixtures puts made-up secrets into a copy of the fixtures, since no file
// of this repository may hold one.
func TestFixtures(t *testing.T) {
	secrets := strings.NewReplacer("{token}", secrettest.Token(1), "{another}", secrettest.Token(2),
		"{password}", secrettest.Random(1, secrettest.Base62, 10),
		"{lapsed}", jwt(1, 2020), "{lapsed too}", jwt(2, 2021), "{recent}", jwt(3, 2026))
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "testdata"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, path), []byte(secrets.Replace(string(content))), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	// The fixtures run in parallel, after this function, and have been read by then.
	back, _ := os.Getwd()
	if err := os.Chdir(dir); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chdir(back) }()
	ruletest.Run(t, leak.Analyzer)
}
