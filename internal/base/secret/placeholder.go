package secret

import (
	"strings"

	"holdfast/internal/base/lazyre"
)

// standIns are words that people put where a key would be. Each is long enough
// that a real key all but never holds it.
var standIns = []string{
	"example", "placeholder", "redacted", "changeme", "replace", "sample", "dummy", "insert", "notareal", "xxxxxx",
	"your_", "your-", "_here", "-here", "yourkey", "yourtoken", "yourapi", "fakefake", "fakekey", "faketoken",
	"fake_", "fake-",
}

// published are parts of the keys that documentation and emulators print.
var published = []string{
	"16C7e42F292c6912E771",         // GitHub's access tokens
	"1B4a2e77838347a7E420",         // GitHub's refresh token
	"SyDaGmWKa4JsXZ-HjGw7",         // Google Cloud's API key
	"SyDOCAbC123dEf456",            // Firebase's
	"Eby8vdM02xNOcqFlqUwJ",         // the Azure Storage emulator
	"C2y6yDjf5/R+ob0N8A7C",         // the Cosmos DB emulator
	"eyJzdWIiOiIxMjM0NTY3ODkw",     // jwt.io
	"eyJpc3MiOiJqb2Ui",             // RFC 7519
	"eyJpc3MiOiJzdXBhYmFzZS1kZW1v", // Supabase's local stack
}

func containsAny(text string, parts []string) bool {
	for _, part := range parts {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

var (
	// wordsOnly is words joined by hyphens or underscores, in one letter case.
	wordsOnly = lazyre.New(`^(?:[a-z]{1,12}\d{0,3}(?:[_-](?:[a-z]{1,12}\d{0,3}|\d{1,4})){2,}|` +
		`[A-Z]{1,12}\d{0,3}(?:[_-](?:[A-Z]{1,12}\d{0,3}|\d{1,4})){2,})$`)

	// A password is a stand-in if it is a variable, a blank or made of stock words.
	variable = lazyre.New(
		`^[$%:][A-Za-z_]+%?$|^\$[A-Z_\d]+$|^[A-Z]+(?:_[A-Z]+)+$|^\$\(|^[(\[]|[{}<>…]|\*\*|\.\.\.|^[xX*#.•_-]+$`)
	stockPassword = lazyre.New(`(?i)^(?:(?:my|your|the|a|some|super|top|very|strong|secure|new|db|database|app|user|` +
		`dev|local|test|testing|demo|fake|` +
		`p[a@]ss(?:w[o0]?r?d)?|pwd?|p|secret|s3cret|token|key|api|here|change|me|it|admin|root|guest|default|` +
		`postgres|mysql|redis|mongo|foo|bar|baz|tiger)[_-]?)+(?:[#@!]|%2[13]|%40)?(?:1|12|123|1234|12345|123456)?!?$`)
)

// looksRandom reports whether a machine could have made the value. Typed
// stand-ins repeat a few characters, count upwards or spell words.
func looksRandom(value string) bool {
	if containsAny(strings.ToLower(value), standIns) || containsAny(value, published) ||
		wordsOnly().MatchString(value) {
		return false
	}
	var seen [256]bool
	distinct, surprises := 0, 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
		if i == 0 || value[i]-value[i-1] > 1 {
			surprises++
		}
	}
	return distinct >= 6 && surprises*2 >= len(value)
}

func isStandInPassword(password string) bool {
	const counting = "1234567890"
	return containsAny(strings.ToLower(password), standIns) || variable().MatchString(password) ||
		stockPassword().MatchString(password) || strings.HasPrefix(counting, password)
}
