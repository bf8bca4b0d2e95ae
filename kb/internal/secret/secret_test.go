package secret

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

const (
	alnum       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	base32      = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	hexAlphabet = "0123456789abcdef"
	exampleUUID = "7d1f3b9e-52c4-4a86" + "-9e07-c3b8a1f6d245"
)

func generateRandomString(alphabet string, n int) string {
	source := rand.New(rand.NewPCG(uint64(n), 7))
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(out)
}

func buildPEMBlock(closed bool) string {
	block := "-----BEGIN RSA PRIVATE" + " KEY-----\n" + generateRandomString(alnum, 64) + "\n" + generateRandomString(alnum, 63)
	if closed {
		block += "\nAb==\n-----END RSA PRIVATE" + " KEY-----"
	}
	return block
}

// Each text has its secret in place of "%".
var secretCases = []struct{ rule, text, value string }{
	{"github-pat", "CI pushes with %.", "ghp" + "_" + generateRandomString(alnum, 36)},
	{"github-pat", "GITHUB_TOKEN=%", "ghp" + "_" + generateRandomString(alnum, 36)},
	{"aws-access-token", "Uploads use % for now", "AK" + "IA" + generateRandomString(base32, 16)},
	{"stripe-access-token", "Billing (%) is live", "sk_" + "live_" + generateRandomString(alnum, 24)},
	{"stripe-access-token", "支付用%，别提交", "sk_" + "live_" + generateRandomString(alnum, 24)},
	{"gcp-api-key", "Maps needs %, for now", "AI" + "za" + generateRandomString(alnum, 35)},
	{"slack-bot-token", "bot: %", "xox" + "b-" + generateRandomString("123456789", 12) + "-" + generateRandomString("123456789", 13) + "-" + generateRandomString(alnum, 24)},
	{"slack-webhook-url", "Alerts go to % daily", "https://hooks.slack" + ".com/services/" + generateRandomString(base32, 9) + "/" + generateRandomString(base32, 11) + "/" + generateRandomString(alnum, 24)},
	{"jwt", "It sent %.", "ey" + generateRandomString(alnum, 30) + ".ey" + generateRandomString(alnum, 40) + "." + generateRandomString(alnum, 43)},
	{"datadog-access-token", "DATADOG_KEY: %", generateRandomString(hexAlphabet, 40)},
	{ruleGeneric, `api_key = "%"`, generateRandomString(alnum, 32)},
	{ruleGeneric, "client_secret:\n  %\n", generateRandomString(alnum, 28)},
	{ruleStatedKey, "The API key for staging is %.", generateRandomString(alnum, 32)},
	{ruleStatedKey, "- **Token**: `%`", generateRandomString(hexAlphabet, 40)},
	{ruleStatedKey, "Send Authorization: Bearer % with it", generateRandomString(alnum, 30)},
	{ruleStatedKey, "Authorization: Basic %", generateRandomString(alnum, 22) + "=="},
	{ruleStatedKey, "The queue needs AUTH % first", generateRandomString(alnum, 26)},
	{ruleStatedKey, "Our upload key became % last week", generateRandomString(alnum, 25)},
	{ruleStatedKey, "Paste % as the bot's token", generateRandomString(alnum, 27)},
	{ruleStatedKey, "Cookie: lang=en; remember=%", generateRandomString(alnum, 29)},
	{ruleStatedKey, "It sends PHPSESSID=% twice", generateRandomString(hexAlphabet, 26)},
	{rulePrefixedKey, "The worker has % now", "qrs_" + generateRandomString(alnum, 41)},
	{ruleURLKey, "https://files.example.com/a.zip?expires=1&sig=%&v=2", generateRandomString(alnum, 20) + "%2B" + generateRandomString(alnum, 22) + "%3D"},
	{ruleURLKey, "Builds post to https://chat.example.com/api/webhooks/4711/%.", generateRandomString(alnum, 50)},
	{ruleURLKey, "Errors go to https://%@errors.example.com/7", generateRandomString(hexAlphabet, 32)},
	{ruleURLKey, "It calls https://chat.example.com/bot4711:%/send", generateRandomString(alnum, 35)},
	{ruleURLKey, "The job requests https://ping.example.com/% at the end", exampleUUID},
	{ruleURLKey, "The monitor is https://example.com/api/beat/%?up=1", generateRandomString(alnum, 24)},
	{ruleURLKey, "Subscribe to https://example.com/feed/%/all.xml", generateRandomString(alnum, 32)},
	{ruleURLKey, "POST https://example.com/deploy_hooks/%", generateRandomString(hexAlphabet, 24)},
	{ruleURLKey, "Forms go to https://hooks.example.com/in/4711/%/", "q7x" + "k2mz"},
	{ruleURLKey, "https://example.com/trigger/key/%", generateRandomString(alnum, 22)},
	{ruleStatedKey, "The registry token is %", exampleUUID},
	{ruleStatedKey, "Authorization: Custom %", exampleUUID},
	{ruleTableCell, "| user | **Password** |\n|---|:-:|\n| bob | see the vault |\n| eve | `%` |", "maple" + "#41"},
	{ruleTableCell, "name | token\n--- | ---\nci | %", generateRandomString(alnum, 18)},
	{rulePrivateKey, "The key:\n%\nand more", buildPEMBlock(true)},
	{rulePrivateKey, "Half of it:\n%\nand more", buildPEMBlock(false)},
	{ruleConnection, "Use postgres://app:%@db.example.com/app", "sword" + "fish"},
	{ruleConnection, "redis://:%@localhost:6379", "p@ss" + "w0rd!"},
	{ruleConnection, "app:%@tcp(localhost:3306)/app", "sword" + "fish"},
	{rulePassword, "Server=db;User Id=sa;Password=%;", "sword" + "fish"},
	{rulePassword, "The password is %.", "hunter" + "2"},
	{rulePassword, "The password for the admin account was changed to %, sadly", "Tr0ub" + "4dor"},
	{rulePassword, "Log in with password % today", "Winter" + "2026!"},
	{rulePassword, `The passphrase is "%"`, "correct horse " + "battery"},
	{rulePassword, "password: %", "s3cret" + "-horse"},
	{rulePassword, "jdbc:mysql://h/db?password=%&ssl=true", "Tr0ub" + "4dor&3"},
	{rulePassword, `password = "%"`, "Aa(1)" + "xyz"},
	{rulePassword, "password: %", "correct-horse" + "-battery"},
	{rulePassword, "mysql -uroot -p% app", "sword" + "fish"},
	{ruleConnection, "mongodb+srv://app:%@c.example.net/a@b", "Xy#9" + "/kk"},
	{ruleConnection, "postgres://admin:%@db/app", "sec" + "ret"},
	{rulePrefixedKey, "Use % here", "sk" + "-proj-" + generateRandomString(alnum, 40)},
	{ruleHost, "DB host: %", "pg.prod" + ".local"},
	{rulePassword, "We changed the admin password to % today", "winter" + "2026"},
	{rulePassword, "Set the router's password to %.", "marma" + "lade"},
	{rulePassword, "The password is now %", "tangerine-walrus" + "-pocket"},
	{rulePassword, "The password we use for the shared sandbox tenant is %", "sandbox" + "77"},
	{rulePassword, "Use % as the guest password.", "visitor" + "42"},
	{rulePassword, "Rotated the broker's password, and the new one is %", "r4bb1t" + "H0le"},
	{rulePassword, "Sign in with tester@example.com and %", "T3ster" + "!pw"},
	{rulePassword, "Log in as admin / % there", "admin" + "123"},
	{rulePassword, `{"user": "api", "pass": "%"}`, "json" + "pass5"},
	{rulePassword, "The PIN for the card is %.", "739" + "204"},
	{rulePassword, `It opens with the passphrase "%"`, "purple " + "monkey soap"},
	{rulePassword, "The archive is protected with %", "Invoice$" + "2025Q3"},
	{rulePassword, "The wifi is Guest, key %", "Bl4ck" + "b1rd2024"},
	{rulePassword, "Das Passwort ist %", "geheim" + "23"},
	{rulePassword, "sshpass -p % ssh deploy@example.com", "sword" + "fish"},
	{rulePassword, "`redis-cli -h cache -a % info`", "sword" + "fish"},
	{rulePassword, "anytool --host db -u root -p % --verbose", "root" + "pw1"},
	{rulePassword, "anytool -p % status", "Tr41n" + "Yard"},
	{rulePassword, "keytool -list -storepass %", "keys" + "tore1"},
	{rulePassword, "smbclient //files/share -U bob:%", "share" + "pw7"},
	{rulePassword, `echo "%" | sudo -S reboot`, "sword" + "fish"},
	{rulePassword, "ALTER USER app IDENTIFIED BY '%';", "sword" + "fish"},
	{rulePassword, "CREATE USER app WITH PASSWORD '%';", "sword" + "fish"},
	{ruleHost, "The client class calls % twice", "billing-api" + ".internal"},
	{ruleHost, "The package mirror is at %", "mirror" + ".internal"},
	{rulePassword, "DB_PASS=%", "sword" + "fish"},
	{rulePassword, "数据库密码是%，不要外传", "abc" + "12345"},
	{"curl-auth-user", "curl -s -u admin:% https://example.com", "sword" + "fish"},
	{ruleIP, "The replica is at %.", "10.2" + ".3.4"},
	{ruleIP, "Upgraded the box at % today", "192.168" + ".1.20"},
	{ruleIP, "http://%:8080/x", "172.20" + ".0.9"},
	{ruleIP, "The subnet is %/24", "10.0" + ".3.0"},
	{ruleIP, "listen on [%]:80", "fd12:3456" + "::1"},
	{ruleHost, "Ask % first.", "billing-db.prod" + ".internal"},
	{ruleHost, "见%。", "Wiki" + ".corp"},
	{ruleHost, "https://%/job/1", "ci.corp" + ".acme.com"},
	{ruleHost, "ssh deploy@%", "nas" + ".local"},
	{ruleHost, "calls % directly", "pay.prod.svc" + ".cluster.local"},
}

func TestSecretsAreFoundAndRedacted(t *testing.T) {
	for _, c := range secretCases {
		text := "First line.\n" + strings.Replace(c.text, "%", c.value, 1)
		found := Scan(text, nil)
		if len(found) != 1 || found[0].Rule != c.rule || text[found[0].Start:found[0].End] != c.value {
			t.Errorf("%q: found %+v, expected one %s", text, found, c.rule)
			continue
		}
		f := found[0]
		before, _, _ := strings.Cut(c.text, "%")
		if expected := 2 + strings.Count(before, "\n"); f.Line != expected {
			t.Errorf("%q: line %d, expected %d", c.text, f.Line, expected)
		}
		if f.IsAddress != (c.rule == ruleIP || c.rule == ruleHost) {
			t.Errorf("%q: Address is %v", c.text, f.IsAddress)
		}
		expected := "First line.\n" + strings.Replace(c.text, "%", Placeholder+strings.Repeat("\n", strings.Count(c.value, "\n")), 1)
		if actual := Redact(text, found); actual != expected {
			t.Errorf("blanked to %q, expected %q", actual, expected)
		}
		if again := Scan(expected, nil); again != nil {
			t.Errorf("%q: blanked text has %+v", expected, again)
		}
		if remaining := Scan("Moved. "+text, []string{f.Hash}); remaining != nil {
			t.Errorf("%q: allowed, yet found %+v", c.text, remaining)
		}
	}
}

func TestNoFalsePositives(t *testing.T) {
	for _, text := range []string{
		"Fixed the auth bug in commit: " + generateRandomString(hexAlphabet, 40),
		"Token refresh broke, " + generateRandomString(hexAlphabet, 40) + " mends it; sourcegraph shows it",
		"The cache key is " + generateRandomString(hexAlphabet, 64), "Idempotency key: 550e8400-e29b-41d4-a716-446655440000",
		"The idempotency token is 550e8400-e29b-41d4-a716-446655440000",
		"https://login.example.com/" + exampleUUID + "/oauth2", "https://example.com/api/order/" + exampleUUID,
		"https://example.com/document/d/" + generateRandomString(alnum, 44), "https://example.com/file/" + generateRandomString(alnum, 22),
		"https://example.com/api/trace/" + generateRandomString(hexAlphabet, 32), "Pod token-renewer-7c9f6d8b54-x2k9q restarted",
		"https://example.com/v2/app/blobs/sha256:" + generateRandomString(hexAlphabet, 64), "https://example.com/docs/webhooks/oauth2",
		"- 2026-04-22 | The key was not rewritten | etag / " + generateRandomString(hexAlphabet, 32) + " / replicas",
		"http://localhost:8080, 127.0.0.1, 0.0.0.0, ::1, 8.8.8.8 and host.docker.internal",
		"v10.2.3.4, version 10.2.3.4, Version: 10.0.0.1, lib-10.2.3.4, 1.10.2.3.4, bumped the driver to 10.2.0.4, pkg==10.1.2.3",
		"Block 10.0.0.0/8 and 192.168.0.0/16, and names in .internal or *.corp",
		"kb/internal/x, jdk.internal.misc, jdk.internal.net, com.acme.internal, opts.internal(), .env.local, CLAUDE.local.md, user.home",
		"postgres://user:password@localhost/db, postgres://app:${DB_PASSWORD}@db/app, amqp://u:<password>@mq, mysql://u:****@h",
		"https://example.com:8443/users/@me and git@github.com:acme/app.git",
		"password=$DB_PASSWORD, password: <yours>, password=os.environ['PW'], PASSWORD=changeme, password: `DB_PASSWORD`, PWD=/srv/app",
		"The password is hashed. The password is SHA-256 hashed. Password: argon2id. The password is 12 characters. Password reset works.",
		"The password is base64-encoded; the password is (still) required; password_hash=bcrypt; see the password `reset_link`",
		"API_KEY=your-api-key-here, token: ghp_" + strings.Repeat("x", 36) + ", AK" + "IAIOSFODNN7EXAMPLE",
		"The token is refreshOAuth2TokenHandler; secret: payments-db-credentials-v2; Bearer authentication",
		"A file starts with -----BEGIN PRIVATE KEY----- and, after a great many lines that hold the key itself in base64, ends with -----END PRIVATE KEY-----",
		"Keywords: api / key / token-rotation\n<a id=\"k3f9a2c1\"></a>\n<!-- id: k3f9a2c1, commit: 3f2a1c9 -->",
		`"password": **Optional** the password, at $service.$stack.internal. Upgrade org.apache.derby:derby to 10.17.1.0`,
		"The password i18n strings, sk-learn-pipeline-for-ranking, host key SHA256:" + generateRandomString(alnum, 43) + ", set in settings.local",
		"Keywords: password\n<!-- id: k3f9a2c1, commit: 3f2a1c9 -->",
		"- **Supersedes**: [Rotate the API key](2026-04-22-key-every-import.md#k3f9a2c1), api key: 2026-04-22-q2-keys.md",
		"grpc.internal\nimports", "Keywords: imports / grpc.internal", "- 2026-04-20 | Imports | grpc.internal / java",
		"Avoid okhttp3.internal classes", "The trace ends in kotlinx.coroutines.internal", "The field user.corp holds the company",
		"The emulator reaches the host at 10.0.2.2, Docker's bridge is 172.17.0.1, and Lima has host.lima.internal",
		"It fails on Oracle 10.2.0.4, and MariaDB 10.6.12.1 is fine; see db.example.internal",
		"We changed the password policy to 12chars, moved the password to 1Password, and set the password to something longer",
		"Set the password to expire. The password is AES256-encrypted. The secret is k8s-managed. The password is out-of-date.",
		"The login uses OAuth2Client, Log4jConfig and S3AFileSystem; see PR#1234, React@18 and Outer$Inner1Class",
		"sshpass -p shows up in ps; use sshpass -p \"$PW\" or sshpass -f ~/.pw, and redis-cli -a warns about it",
		"ssh -p 2222 host; docker run -u 1000 -p 8080:80 nginx; psql -U app -p 5433; mvn -U -P release21; Tests pass: 1432",
		"Auth fails for customer " + generateRandomString(alnum, 21), "If the key is too long, NewDecapsulationKey1024 fails",
		"The token bug has trace id " + generateRandomString(hexAlphabet, 32), "Invoice in_" + generateRandomString(alnum, 24) + " is open",
		"https://example.com/v1/files/" + generateRandomString(alnum, 33) + "?page=" + generateRandomString(alnum, 20), "The public key is " + generateRandomString(alnum, 44),
		"| key | password |\n|---|---|\n| retry.max_count | required |", "integrity sha384-" + generateRandomString(alnum, 64),
		"A user is identified by 'email', and the pin is GPIO17",
		"- 2026-04-22 | Reset the password | auth / password / oauth2",
	} {
		for _, f := range Scan(text, nil) {
			t.Errorf("%s: false positive on %q in %q", f.Rule, text[f.Start:f.End], text)
		}
	}
}

func TestConcurrentScans(t *testing.T) {
	var text strings.Builder
	for _, c := range secretCases {
		text.WriteString(strings.Replace(c.text, "%", c.value, 1) + "\r\n\r\nNext.\r\n")
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if found := Scan(text.String(), nil); len(found) != len(secretCases) {
				t.Errorf("found %d secrets, expected %d", len(found), len(secretCases))
			}
		})
	}
	group.Wait()
}

func FuzzRedactPreservesLineCount(f *testing.F) {
	for _, c := range secretCases {
		f.Add(strings.Replace(c.text, "%", c.value, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		found, end := Scan(text, nil), 0
		for _, finding := range found {
			if finding.Start < end || finding.End <= finding.Start {
				t.Fatalf("out of order: %+v", found)
			}
			end = finding.End
		}
		if actual, expected := strings.Count(Redact(text, found), "\n"), strings.Count(text, "\n"); actual != expected {
			t.Fatalf("%d lines became %d", expected, actual)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	entry := "## 14:37 | Rotate the API key\n- **Conclusion**: The auth token is renewed by `refreshToken` in api/auth2/keys.go, " +
		"and the password is never logged; see https://example.com/docs/secrets.\n\nKeywords: api / key / token-rotation\n" +
		"<!-- id: k3f9a2c1, commit: 3f2a1c9 -->\n\n"
	text := strings.Repeat(entry, 4<<20/len(entry))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Scan(text, nil)
	}
}
