package classify

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/record"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestClausesAreAssignedToFields(t *testing.T) {
	for note, expected := range map[string]record.Fields{
		"Log this: imports wrote rows twice, so each batch carries a key; verified by a replay; next add a contract test": {
			Background: "Imports wrote rows twice.", Conclusion: "Each batch carries a key.", Evidence: "Verified by a replay.",
			NextSteps: "Add a contract test.",
		},
		"Use Postgres because we need transactions":         {Background: "We need transactions.", Conclusion: "Use Postgres."},
		"Because the API is rate limited, we batch lookups": {Background: "The API is rate limited.", Conclusion: "We batch lookups."},
		"Switched to libvips; p95 dropped from 900 ms to 140 ms": {
			Conclusion: "Switched to libvips.", Evidence: "p95 dropped from 900 ms to 140 ms.",
		},
		"Problem: uploads stall. Fix: raise the buffer. Every stall followed a reconnect": {
			Background: "Uploads stall.", Conclusion: "Raise the buffer.", Evidence: "Every stall followed a reconnect.",
		},
		"Close the body, otherwise the socket leaks": {Background: "Otherwise the socket leaks.",
			Conclusion: "Close the body."},
		"Ids are random, as they appear in links": {Background: "They appear in links.", Conclusion: "Ids are random."},
		"Replaced the icon font, the page is 90 KB smaller": {Conclusion: "Replaced the icon font.",
			Evidence: "The page is 90 KB smaller."},
		"Tried YAML but it broke on colons, so dropped it; next try TOML": {
			Conclusion: "Tried YAML but it broke on colons, so dropped it.", NextSteps: "Try TOML."},
		"TODO: remove the checkout flag": {NextSteps: "Remove the checkout flag."},
		"Background: exports timed out\nConclusion: stream the rows\nNext steps:\n- add back-pressure\n- document it": {
			Background: "Exports timed out.", Conclusion: "Stream the rows.", NextSteps: "- add back-pressure\n- document it",
		},
		"因为导入会重复写入，所以每个批次都带幂等键，实测没有重复，下一步补充契约测试": {
			Background: "导入会重复写入。", Conclusion: "每个批次都带幂等键。", Evidence: "实测没有重复。", NextSteps: "补充契约测试。",
		},
	} {
		if actual := ParseNote(note).Fields; actual != expected {
			t.Errorf("%q:\n got %+v\nexpected %+v", note, actual, expected)
		}
	}
}

func TestNoteWithoutCuesIsNotSplit(t *testing.T) {
	for _, note := range []string{
		"Tried Redis for sessions but it lost data",
		"Pin the base image by digest, so builds don't drift",
		"It is slow not because of the index but because of the join",
		"The flag is off, since 2021",
		"Tiles are prebuilt since the renderer needs a GPU",
		"Pin the image so that builds don't drift",
		"Builds are slow since we upgraded the compiler",
		"Tried YAML but it broke on colons, so dropped it",
		"Tried YAML but it broke on colons, so we gave up",
		"The vendored parser leaked, so I ended up removing it",
		"Dropped it because YAML broke on colons",
		"The migration locks the table, so run it at night",
		"The clock was wrong, so that was the cause",
		"Keep one queue. Every job is retried",
		"After talking to Legal, we will keep audit logs for seven years",
		"The build says `failed, so stopping; next: none` (because of -mod, see below)",
		"Next.js runs on the edge; next release has no date",
		"Node 18 ends in April, so we upgrade before then",
		"Upgrade notes:\n- drain first, because jobs get lost\n- next bump the schema\n\n```yaml\nreason: x\n```",
		"Log levels: debug is off in production",
		"Wir nutzen Postgres, so ist es einfacher, weil wir die Daten nicht verlieren",
	} {
		if actual := ParseNote(note).Fields; actual != (record.Fields{Conclusion: note}) {
			t.Errorf("%q: got %+v", note, actual)
		}
	}
}

func TestTopicExtraction(t *testing.T) {
	for _, tc := range [][2]string{
		{"We decided to use Postgres instead of MongoDB because we need transactions", "Use Postgres instead of MongoDB"},
		{"decided not to adopt GraphQL for the public API, as caching is too weak",
			"Do not adopt GraphQL for the public API, as caching is too weak"},
		{"Tiles are prebuilt at night since the renderer needs a dedicated GPU", "Tiles are prebuilt at night"},
		{"Ids are " + strings.Repeat("very ", 30) + "long", "Ids are " + strings.Repeat("very ", 18) + "…"},
		{"Use pnpm because it's faster", "Use pnpm because it's faster"},
		{"Migration 0042 locks the users table, so run it at night", "Migration 0042 locks the users table"},
		{"Spent all morning on this. Turns out Safari drops cookies inside iframes", "Safari drops cookies inside iframes"},
		{"ok so I spent all morning on this and it turns out the runner's clock is wrong", "Runner's clock is wrong"},
		{"`parseConfig()` ignores unknown keys (see https://example.com/a/b)", "parseConfig() ignores unknown keys"},
		{"nginx strips the prefix before proxying", "nginx strips the prefix before proxying"},
		{"A/B assignments are sticky per device", "A/B assignments are sticky per device"},
		{"记一下：订单服务改用 PostgreSQL，因为需要跨表事务", "订单服务改用 PostgreSQL"},
		{"Met with the vendor. Sandbox keys expire monthly", "Sandbox keys expire monthly"},
		{"Watch out: the parser drops unknown keys", "Parser drops unknown keys"},
		{"Be careful, the parser drops unknown keys", "Parser drops unknown keys"},
		{"**Gotcha:** the parser drops unknown keys", "Parser drops unknown keys"},
		{"Lesson learned! The parser drops unknown keys", "Parser drops unknown keys"},
		{"注意：解析器会丢弃未知字段", "解析器会丢弃未知字段"},
		{"Watch out for nulls in joins", "Watch out for nulls in joins"},
		{"Warning, error and fatal go to stderr", "Warning, error and fatal go to stderr"},
		{"Always run go vet ./... before pushing", "Always run go vet ./... before pushing"},
		{"Ferries leave from St. Mary's pier, because the old quay is too shallow", "Ferries leave from St. Mary's pier"},
		{"Backups succeed. However, restores fail", "Backups succeed; However, restores fail"},
		{"!!!", "Note"},
	} {
		if actual := ParseNote(tc[0]).Topic; actual != tc[1] {
			t.Errorf("%q: got %q, expected %q", tc[0], actual, tc[1])
		}
	}
}

func TestTopicKeepsContrastsAndConditions(t *testing.T) {
	for _, note := range []string{
		"Tried Redis for session storage but it lost data on every failover",
		"When a worker is restarted in the middle of a batch, the offsets are committed too early",
		"All timestamps are stored in UTC and converted to local time only for display",
		"It is not possible to run the integration tests in parallel on one machine",
		"Todo el tráfico pasa por el proxy porque el proveedor exige una IP fija",
		"Users blocked by an admin can't log in until they are unblocked",
		"If the migration hangs, check for idle transactions on orders today",
		"Backups succeed every night but restores fail on the second volume",
		"Backups are safe to delete, the archive has them, unless it is March",
		"Die Sicherung läuft jede Nacht durch, aber die Wiederherstellung ist kaputt",
		"Backups succeed on my own machine, the restore job crashes in production",
	} {
		if actual := ParseNote(note).Topic; actual != note {
			t.Errorf("%q: got %q", note, actual)
		}
	}
}

func TestKinds(t *testing.T) {
	for note, expected := range map[string]record.Kind{
		"The cache key includes the locale":                        record.KindNote,
		"Removed the workaround for the old SDK":                   record.KindNote,
		"We chose Postgres":                                        record.KindDecision,
		"Tried Redis but it lost data, so we use signed cookies":   record.KindDecision,
		"Tried Redis for sessions but it lost data":                record.KindRejected,
		"Tried Kafka but it was heavy, so we kept RabbitMQ":        record.KindDecision,
		"Tried gRPC but it failed, so the API is plain JSON":       record.KindDecision,
		"Tried Bun, it segfaulted, so we reverted to Node":         record.KindDecision,
		"Tried Tailwind but it was slow; back to CSS modules":      record.KindDecision,
		"Tried a cache but it leaked, so we rolled it back":        record.KindRejected,
		"Tried sharding but it failed, so we dropped the idea":     record.KindRejected,
		"Tried YAML but it broke on colons, so we gave up":         record.KindRejected,
		"试过用 Redis 存会话，放弃了":                                        record.KindRejected,
		"Never call billing inside a transaction":                  record.KindConstraint,
		"The parser silently ignores unknown keys":                 record.KindPitfall,
		"Pinned urllib3 until botocore supports v2":                record.KindShim,
		"Pinned the driver to 2.1 for now":                         record.KindShim,
		"Can't drop the old column yet":                            record.KindBlocker,
		"The diagram is out of date":                               record.KindNote,
		"Looked into why the build is slow":                        record.KindNote,
		"Orders that the bank rejected are kept for 30 days":       record.KindNote,
		"Payments declined by the bank are retried once":           record.KindNote,
		"Customers who tried the beta keep their discount":         record.KindNote,
		"Not using retries was a mistake":                          record.KindNote,
		"Polling was a mistake, we now use webhooks":               record.KindNote,
		"Removed the retry wrapper because the SDK retries":        record.KindNote,
		"We rejected Kafka as it is too heavy":                     record.KindRejected,
		"Jobs stuck on the queue are cancelled":                    record.KindNote,
		"We had a mistake in the fee rounding":                     record.KindNote,
		"Decided to keep Rails, not worth rewriting":               record.KindNote,
		"Guests don't have to confirm their address":               record.KindNote,
		"The release is blocked on a review":                       record.KindBlocker,
		"Invoices that were declined return to the sender":         record.KindNote,
		"Rejected uploads go to quarantine":                        record.KindNote,
		"Discarded mail goes to the spam folder":                   record.KindNote,
		"Orders rejected by the bank return to the cart":           record.KindNote,
		"The bank declined the test card":                          record.KindNote,
		"Rejected feature flags because nobody removes them":       record.KindRejected,
		"Sharding was abandoned after a week":                      record.KindRejected,
		"We keep the old endpoint, two partners are blocked on it": record.KindDecision,
		"The missing font is not a blocker":                        record.KindNote,
		"No workaround is needed for the old SDK":                  record.KindNote,
		"Blocked on the new OAuth scopes":                          record.KindBlocker,
	} {
		if actual := InferKind(note); actual != expected {
			t.Errorf("%q: got %s, expected %s", note, actual, expected)
		}
	}
	if actual := ExtractEndCondition("Pinned urllib3 until botocore supports v2, then unpin"); actual != "botocore supports v2" {
		t.Errorf("until %q", actual)
	}
}

func TestNarration(t *testing.T) {
	for note, expected := range map[string]bool{
		"Renamed UserService to AccountService":     true,
		"I added a --verbose flag":                  true,
		"Added a lock to avoid a double upload":     false,
		"Fixed-point numbers are used for all sums": false,
	} {
		if actual := IsChangeNarration(note); actual != expected {
			t.Errorf("%q: got %v", note, actual)
		}
	}
}

func TestKeywordsPutNamesAndTheTopicFirst(t *testing.T) {
	var actual []string
	for _, c := range ExtractKeywords("Session storage",
		"Tried Redis for session storage but it lost the user_id, see https://example.com/x") {
		actual = append(actual, c.Word)
	}
	if expected := []string{"redis", "user_id", "session", "storage"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestKeywordsPreferSubject(t *testing.T) {
	for text, expected := range map[string]string{
		"Large imports wrote some rows twice":  "imports",
		"The API client got a checksum error":  "checksum",
		"An upstream bug hit libfoo 2.1":       "libfoo",
		"Digests are made with SHA-256 or not": "sha-256",
	} {
		if actual := ExtractKeywords("", text); actual[0].Word != expected {
			t.Errorf("%q: got %v, expected %q first", text, actual, expected)
		}
	}
}

func TestPaths(t *testing.T) {
	actual := ExtractPaths("See `./cmd/main.go:12`, the Makefile and docs\\a.md. Not https://example.com/b.go; 修改config.yaml之后")
	if expected := []string{"cmd/main.go", "Makefile", "docs/a.md", "config.yaml"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestNoContentWordIsLost(t *testing.T) {
	contentWords := []string{"kafka", "retry_limit", "42", "not", "Zürich", "缓存"}
	pieces := slices.Concat(contentWords, contentWords, []string{
		"because", "so", "so that", "it", "since", "next", "next:", "TODO", "evidence:", "see", "and", "we", "the", "is", "turns out",
		"need to", "因为", "所以", "下一步",
		",", ".", ";", "?", "\n", "-", "—", "，", "。", "(", ")", "`", "```", `"`, "1.", ":",
	})
	rapid.Check(t, func(t *rapid.T) {
		note := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(t, "words"), " ")
		r := ParseNote(note)
		f := r.Fields
		kept := strings.ToLower(strings.Join([]string{f.Background, f.Conclusion, f.Evidence, f.NextSteps}, " "))
		for _, word := range contentWords {
			if strings.Count(kept, strings.ToLower(word)) != strings.Count(note, word) {
				t.Fatalf("%q became %+v", note, f)
			}
		}
		if r.Topic == "" || strings.Contains(r.Topic, "\n") || !utf8.ValidString(r.Topic+kept) {
			t.Fatalf("%q has the topic %q", note, r.Topic)
		}
		InferKind(note)
		ExtractKeywords(r.Topic, note)
	})
}
