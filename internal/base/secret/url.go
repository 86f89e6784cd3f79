package secret

import (
	"bytes"
	"slices"
	"strings"

	"holdfast/internal/base/lazyre"
)

const (
	databaseURL = "database-url"
	urlPassword = "url-password"
)

var databaseSchemes = []string{
	"postgres", "postgresql", "mysql", "mysql2", "mariadb", "mongodb", "redis", "rediss", "valkey", "amqp", "amqps",
	"mssql", "sqlserver", "oracle", "cockroachdb", "clickhouse", "cassandra", "neo4j", "bolt", "snowflake", "redshift",
}

var (
	userInfo       = lazyre.New(`^://([^\s:/@"'` + "`" + `]*):([^\s/"` + "`" + `]+)@([\w.-]+|\[[0-9a-fA-F:]+\]|[$<{])`)
	queryPassword  = lazyre.New(`^://([\w.-]*)[^\s"'` + "`" + `]*?[?&;](?i:password|pwd)=([^\s&;"'` + "`" + `]+)`)
	plainWord      = lazyre.New(`^[a-z_-]+$`)
	lettersOnly    = lazyre.New(`^[A-Za-z_.-]+$`)
	credentialWord = lazyre.New(`(?i)token|pass|pwd|secret|key|auth|credential|(?:^|[_-])pat(?:$|[_-])`)
	// The word itself, with some letters as escapes, shows how to percent-encode a password.
	showsEncoding = lazyre.New(`(?i)^p(?:[as]|%[[:xdigit:]]{2}){3,5}(?:w(?:[o0]|%[[:xdigit:]]{2})?rd)?$`)
	// A host that is nobody's: this machine, a container's name or a reserved one.
	nobodysHost = lazyre.New(`(?i)^(?:[^.]*|127\.0\.0\.1|0\.0\.0\.0|host\.docker\.internal|(?:.*\.)?example\.(?:com|` +
		`org|net)|.*\.(?:example|test|invalid|localhost))$`)
)

// examineURL looks at the URL whose "://" is at the offset.
func examineURL(text []byte, at int) (Hit, bool) {
	start := at
	for start > 0 && at-start < 40 && (isAlnum(text[start-1]) || text[start-1] == '+') {
		start--
	}
	if start > 0 && start < at && text[start-1] == '\\' {
		start++ // the letter of an escape
	}
	scheme := string(text[start:at])
	engine, _, _ := strings.Cut(strings.ToLower(scheme), "+")
	database := slices.Contains(databaseSchemes, engine)
	rest := window(text, at, 1024)
	if end := bytes.IndexAny(rest, " \t\n"); end >= 0 {
		rest = rest[:end]
	}
	if bytes.IndexByte(rest, '@') >= 0 {
		if m := userInfo().FindSubmatch(rest); m != nil && isPassword(string(m[1]), string(m[2]), string(m[3])) &&
			(database || !isIllustration(string(m[2]), string(m[3]))) {
			name := urlPassword
			if database {
				name = databaseURL
			}
			return newHit(name, text, start, at+len(m[0])-len(m[3]), scheme+"://"+stars+":"+stars+"@"), true
		}
	}
	if database {
		if m := queryPassword().FindSubmatch(rest); m != nil && isPassword("", string(m[2]), string(m[1])) {
			return newHit(databaseURL, text, start, at+len(m[0]), scheme+"://…password="+stars), true
		}
	}
	return Hit{}, false
}

func isPassword(user, password, host string) bool {
	if password == user || len(password) < 4 || isStandInPassword(password) {
		return false
	}
	return !plainWord().MatchString(password) || !nobodysHost().MatchString(host)
}

// isIllustration is the further doubt that a web address earns. Manuals show how
// to log in through one far more often than anyone leaks a password that way.
func isIllustration(password, host string) bool {
	if showsEncoding().MatchString(password) || isShortOnceDecoded(password) {
		return true
	}
	if lettersOnly().MatchString(password) {
		return credentialWord().MatchString(password) || nobodysHost().MatchString(host) ||
			(len(password) < 12 && plainWord().MatchString(password))
	}
	return len(password) < 8 && nobodysHost().MatchString(host)
}

// isShortOnceDecoded reports whether a password is too short for any service but for its escapes.
func isShortOnceDecoded(password string) bool {
	escapes := strings.Count(password, "%")
	return escapes > 0 && len(password)-2*escapes < 6
}
