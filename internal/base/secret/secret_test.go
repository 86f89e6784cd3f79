package secret_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"holdfast/internal/base/secret"
	"holdfast/internal/test/secrettest"
)

func detectors(hits []secret.Hit) string {
	var names []string
	for _, h := range hits {
		names = append(names, h.Detector)
	}
	return strings.Join(names, " ")
}

func url(scheme, user, password, host string) string {
	return fmt.Sprintf("%s://%s:%s@%s/app", scheme, user, password, host)
}

func pemKey(t *testing.T, seed uint64) string {
	der, err := x509.MarshalPKCS8PrivateKey(
		ed25519.NewKeyFromSeed([]byte(secrettest.Random(seed, secrettest.Base62, 32))))
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func samples(t *testing.T, seed uint64) map[string]string {
	b := func(n int) string { return secrettest.Random(seed, secrettest.Base62, n) }
	h := func(n int) string { return secrettest.Random(seed, secrettest.Hex, n) }
	u := func(n int) string { return secrettest.Random(seed, secrettest.Base32, n) }
	d := func(n int) string { return secrettest.Random(seed, "0123456789", n) }
	uuid := h(8) + "-" + h(4) + "-4" + h(3) + "-" + h(4) + "-" + h(12)
	return map[string]string{
		"1password-token": "ops_eyJ" + b(260), "age-key": "AGE-SECRET-KEY-1" + u(58),
		"anthropic-key": "sk-ant-api03-" + b(93) + "AA", "atlassian-token": "ATATT3" + b(186),
		"aws-access-key": "AKIA" + u(16), "aws-bedrock-key": "ABSK" + b(128),
		"aws-secret-key": `aws_secret_access_key = "` + b(40), "azure-key": "AccountKey=" + b(86) + "==",
		"database-url": url("postgresql+asyncpg", "app", b(14), "db.shop.io"), "databricks-token": "dapi" + h(32),
		"digitalocean-token": "dop_v1_" + h(64), "discord-webhook": "discord.com/api/webhooks/" + d(18) + "/" + b(68),
		"docker-token": "dckr_pat_" + b(27), "doppler-token": "dp.st.prod." + b(43),
		"github-token": "github_pat_" + b(22) + "_" + b(59), "gitlab-token": "glpat-" + b(20),
		"google-key": "AIza" + b(35), "grafana-token": "glsa_" + b(32) + "_" + h(8), "groq-key": "gsk_" + b(52),
		"huggingface-token": "hf_" + b(34), "jwt": "eyJ" + b(33) + ".eyJ" + b(50) + "." + b(43),
		"linear-key": "lin_api_" + b(40), "notion-token": "ntn_" + d(11) + b(35), "npm-token": "npm_" + b(36),
		"openai-key": "sk-proj-" + b(156), "openrouter-key": "sk-or-v1-" + h(64), "perplexity-key": "pplx-" + b(48),
		"planetscale-token": "pscale_pw_" + b(43), "postman-key": "PMAK-" + h(24) + "-" + h(34),
		"private-key": pemKey(t, seed), "pulumi-token": "pul-" + h(40), "pypi-token": "pypi-AgE" + b(150),
		"rubygems-key": "rubygems_" + h(48), "sendgrid-key": "SG." + b(22) + "." + b(43),
		"sentry-token":  "sntryu_" + h(64),
		"shopify-token": "shpat_" + h(32), "slack-token": "xoxb-" + d(12) + "-" + d(13) + "-" + b(24),
		"slack-webhook":  "hooks.slack.com/services/T" + u(8) + "/B" + u(10) + "/" + b(24),
		"stripe-key":     "sk_live_" + b(24),
		"supabase-token": "sbp_" + h(40), "url-password": url("https", "deploy", b(14), "git.shop.io"),
		"vault-token": "hvs." + b(90), "xai-key": "xai-" + b(80),

		"adobe-secret": "p8e-" + b(32), "airtable-token": "pat" + b(14) + "." + h(64), "alibaba-key": "LTAI" + b(20),
		"artifactory-token": "AKCp" + b(69), "authress-key": "sc_" + b(12) + "." + b(4) + ".acc_" + h(12) + "." + b(64),
		"brevo-key": "xkeysib-" + h(64) + "-" + b(16), "clickhouse-key": "4b1d" + b(38),
		"clojars-token": "CLOJARS_" + h(60), "cloudflare-key": "v1.0-" + h(24) + "-" + h(146),
		"duffel-token": "duffel_live_" + b(43), "dynatrace-token": "dt0c01." + u(24) + "." + u(64),
		"easypost-key": "EZAK" + b(54), "entra-secret": b(3) + "8Q~" + b(12) + "~." + b(20),
		"facebook-token": "EAAM" + b(180), "flutterwave-key": "FLWSECK-" + h(32) + "-X", "fly-token": "fm2_" + b(200),
		"frameio-token": "fio-u-" + b(64), "harness-key": "pat." + b(22) + "." + h(24) + "." + b(20),
		"heroku-key": "HRKU-AA" + b(58), "infracost-key": "ico-" + b(32), "intra42-secret": "s-s4t2ud-" + h(64),
		"maxmind-key": b(6) + "_" + b(29) + "_mmk", "octopus-key": "API-" + u(26),
		"openshift-token": "sha256~" + b(43), "prefect-key": "pnu_" + b(36), "readme-key": "rdme_" + b(70),
		"scalingo-token": "tk-us-" + b(48), "settlemint-token": "sm_pat_" + b(16),
		"shippo-token": "shippo_live_" + h(40), "sourcegraph-token": "sgp_" + h(16) + "_" + h(40),
		"square-token": "sq0atp-" + b(22), "terraform-token": b(14) + ".atlasv1." + b(67), "twilio-key": "SK" + h(32),
		"teams-webhook": "shop.webhook.office.com/webhookb2/" + uuid + "@" + uuid + "/IncomingWebhook/" +
			h(32) + "/" + uuid,
		"vercel-token": "vcp_" + b(56),
	}
}

func TestEveryDetectorFindsItsKeysAndMasksThem(t *testing.T) {
	frames := []string{
		"%s", "key: `%s`.", `{"note":"first\n%s"}`, "| _%s |", "https://shop.io/?q=a%%20%s&b", "клю́ч=%s\r\n",
	}
	for seed := range uint64(200) {
		keys := samples(t, seed)
		for _, name := range secret.Names() {
			frame := frames[seed%uint64(len(frames))]
			if strings.Contains(keys[name], "://") && strings.Contains(frame, "://") {
				continue
			}
			text := fmt.Sprintf(frame, keys[name])
			hits := secret.Find([]byte(text))
			if detectors(hits) != name {
				t.Fatalf("%s: found %q in %q", name, detectors(hits), text)
			}
			if end := hits[0].End; strings.Contains(fmt.Sprintf("%#v", hits[0]), text[end-8:end-3]) {
				t.Fatalf("%s: %#v shows the value", name, hits[0])
			}
		}
	}
}

func TestKeysAsTheyArePasted(t *testing.T) {
	key, b := pemKey(t, 1), func(n int) string { return secrettest.Random(1, secrettest.Base62, n) }
	for text, want := range map[string]string{
		"bedrock-api-key-" + "YmVkcm9jay5hbWF6b25hd3MuY29t" + b(400): "aws-bedrock-key",
		url("https", "ann", "hunter2", "shop.io"):                    "url-password",
		url("ftp", "ann", "purple-otter-lamp", "shop.io"):            "url-password",
		"glcbt-64_" + b(20):                                                            "gitlab-token",
		"glpat-" + b(40) + ".01.1b0c2k9x4":                                             "gitlab-token",
		"hooks.slack.com/triggers/T04K8Q2ZL/7305918264731/" + b(32):                    "slack-webhook",
		"logic.azure.com/workflows/1/triggers/manual/paths/invoke?sv=1.0&sig=" + b(43): "teams-webhook",
		`{"a":"aws_secret_access_key = \"` + b(40) + `\""}`:                            "aws-secret-key",
		`\u003c` + secrettest.Token(1):                                                 "github-token",

		strings.ReplaceAll(key, "\n", `\n`):                                                   "private-key",
		strings.ReplaceAll(key, "\n", "\n>   "):                                               "private-key",
		strings.Replace(key, "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES-CBC,0A1B\n\n", 1): "private-key",
		url("redis", "", "k8Vq2zLw", "cache.shop.io:6379"):                                    "database-url",
		url("MySQL", "root", "hunter2", "localhost"):                                          "database-url",
		url("postgres", "app", "horsebattery", "db.shop.io"):                                  "database-url",
		url("postgres", "app", "k8@Vq2!zLw", "db.shop.io"):                                    "database-url",
		"jdbc:postgresql://db.shop.io/app?user=app&password=" + "k8Vq2zLw":                    "database-url",
		secrettest.Token(1) + "," +
			secrettest.Token(2): "github-token github-token",
		url("https", "bot", secrettest.Token(1), "github.com"): "github-token",
	} {
		if got := detectors(secret.Stopped([]byte(text))); got != want {
			t.Errorf("found %q in %q, want %q", got, text, want)
		}
	}
}

func TestAPrivateKeyIsRedactedToItsLastLine(t *testing.T) {
	line := func(n int) string { return secrettest.Random(1, secrettest.Base62, n) }
	lines := []string{
		"-----BEGIN RSA " + "PRIVATE KEY-----", line(64), line(63), line(18) + "==", "=" + line(4),
		"-----END RSA PRIVATE KEY-----",
	}
	for _, between := range []string{"\n", "\r\n", `\n`, "\n>   ", "\\n\" +\n\t\""} {
		for _, key := range [][]string{lines, slices.Delete(slices.Clone(lines), 4,
			5), slices.Delete(slices.Clone(lines), 2, 5)} {
			got := secret.Redact(strings.Join(key, between))
			if slices.ContainsFunc(lines[1:5], func(l string) bool { return strings.Contains(got, l) }) ||
				!strings.Contains(got, lines[5]) {
				t.Errorf("%d lines joined by %q leave %q", len(key), between, got)
			}
		}
	}
	if got := secret.Redact(strings.Join(lines[:2], "\n") + "\nand so on"); !strings.HasSuffix(got, "\nand so on") {
		t.Errorf("the words after a key that is cut short are lost: %q", got)
	}
}

func TestWhatIsNotASecret(t *testing.T) {
	header := "-----BEGIN RSA " + "PRIVATE KEY-----"
	texts := []string{
		"AKIA" + "IOSFODNN7EXAMPLE", "aws_secret_access_key=" + "wJalrXUtnFEMI/K7MDENG/bPxRfiCY" + "EXAMPLEKEY",
		"ghp_" + strings.Repeat("x", 36), "ghp_" + "1234567890abcdefghijklmnopqrstuvwxyz",
		"gho_" + "16C7e42F292c6912E771" + "0c838347Ae178B4a",
		"sk-ant-api03-...", "glpat-" + "put-the-token-in-this-place", "xoxb-" + "your-bot-token", "ghp_[A-Za-z0-9]{36}",
		"commit " + secrettest.Random(1, secrettest.Hex, 40), "sha: " + secrettest.Random(1, secrettest.Hex, 64),
		"task-" + secrettest.Random(1, secrettest.Base62, 48), secrettest.Random(1, secrettest.Base62,
			90) + "/AKIA" + secrettest.Random(1, secrettest.Base32, 16) + "+",
		header, header + "\nMIIE...\n", header + "\n" + strings.Repeat("A", 64), "https://shop.io:8080/a@b",
		header + `\nMII` + secrettest.Random(1, secrettest.Base62, 61) + `\n...\n`,
		"postgres://[^:]*:[^@]*@",
		url("https", "kim", "p%40ss%21w0rd", "proxy.shop.io"), url("https", "kim", "ab%2F%3Fc", "shop.io"),
		url("postgres", "app", "12345678", "localhost"), url("sqlserver", "kim", "Password%231", "db.shop.io"),
		url("postgres", "shop", "shop", "db.shop.io"), url("postgres", "app", "letmein", "localhost"),
		"postgres://db.shop.io/app?password=$PGPASSWORD",
		url("https", "guest", "otter", "shop.io"), url("https", "git", "PersonalAccessToken", "shop.io"),
		url("https", "git", "github_pat_abc", "shop.io"), url("http", "ann", "abc123", "proxy.example.com"),
	}
	for _, password := range []string{
		"password", "pass", "${DB_PASSWORD}", "$PGPASS", "<password>", "{{pw}}", "****", "mysecretpassword",
		"YOUR_PASSWORD", "[PASSWORD]", "%s", "secret123",
	} {
		texts = append(texts, url("postgres", "app", password, "db.shop.io"))
	}
	for _, text := range texts {
		if hits := secret.Find([]byte(text)); len(hits) > 0 {
			t.Errorf("found %v in %q", hits, text)
		}
	}
}

func TestSettings(t *testing.T) {
	text := []byte(secrettest.Token(1) + " " + url("https", "deploy", "k8Vq2zLw", "shop.io"))
	if got := detectors(secret.Stopped(text)); got != "github-token url-password" {
		t.Errorf("by default: %q", got)
	}
	if got := detectors(secret.Settings{Disable: []string{"github-token"}}.Keep(
		secret.Find(text), time.Time{})); got != "url-password" {
		t.Errorf("switched: %q", got)
	}
	if err := (secret.Settings{Disable: []string{"github"}}).Validate(); err == nil {
		t.Error("an unknown detector passed")
	}
}

func TestAWriteMayKeepOrMoveASecretButNotAddOne(t *testing.T) {
	old, other := []byte("key: "+secrettest.Token(1)+"\n"), []byte("\n"+secrettest.Token(2))
	for name, c := range map[string]struct {
		texts []secret.Outgoing
		place string
	}{
		"an edit": {[]secret.Outgoing{{"a", append([]byte("more\n"), old...), old}}, ""},
		"a move":  {[]secret.Outgoing{{"b", old, nil}, {"a", nil, old}}, ""},
		"a copy":  {[]secret.Outgoing{{"a", old, old}, {"b", old, nil}}, "b:1"},
		"another": {[]secret.Outgoing{{"a", other, old}}, "a:2 (github-token ghp_****)"},
	} {
		if err := secret.Screen(c.texts...); (err == nil) != (c.place == "") ||
			!strings.Contains(fmt.Sprint(err), c.place) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestPrivateDetails(t *testing.T) {
	for text, want := range map[string]string{
		"ask ops@shop.io.": "email", "see /Users/kim/src": "home-path", `in C:\Users\kim\src`: "home-path",
		"file:///home/kim/a": "home-path",
		"at db1.internal.":   "internal-host", "https://wiki.corp.shop.com/a": "internal-host",
		"ping 10.2.3.4:80": "internal-host",
		"BlueHeronClient":  "confidential-word", "the blue-heron\n": "confidential-word",
		"ACME_URL": "confidential-word", "for Blue\nHeron": "confidential-word",
		"a@example.com git@github.com react@18.2.0 icon@2x.png": "", "https://shop.io/home/news ~/src /home/user/a": "",
		".env.local settings.local.json jdk.internal.misc v10.2.3.4 localhost": "", "pharmacme acmeist": "",
	} {
		if got := detectors(secret.FindPrivate([]byte(text), []string{"Blue Heron", "acme", " "})); got != want {
			t.Errorf("found %q in %q, want %q", got, text, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add([]byte("a " + secrettest.Token(1) + url("redis", "", "k8Vq2zLw", "h")))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, h := range slices.Concat(secret.Find(text), secret.FindPrivate(text, []string{"a"})) {
			if h.Start < 0 || h.Start >= h.End || h.End > len(text) {
				t.Fatalf("%#v lies outside %q", h, text)
			}
		}
	})
}

func BenchmarkFind(b *testing.B) {
	text := []byte(strings.Repeat(
		"The task-list at https://shop.io/docs/a.md is pinned to 9fceb02d0ae598e95dc970b7, and adapts.\n", 10_000))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		secret.Find(text)
	}
}
