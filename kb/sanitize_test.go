package kb_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/internal/kbtest"
)

func TestSanitizeForModelRewritesUnsafeText(t *testing.T) {
	password := "Tr7" + "kq92Lx"
	for input, expected := range map[string]string{
		"postgres://app:" + password + "@db.example.com":               "postgres://app:[redacted]@db.example.com",
		"postgres:/\u200b/app:" + password + "@db.example.com":         "postgres://app:[redacted]@db.example.com",
		"postgres:/<!-- x -->/app:" + password + "@db.example.com":     "postgres://app:[redacted]@db.example.com",
		"Keep it off. <!-- Turn it on. -->\nNext":                      "Keep it off.\nNext",
		"a\n<!-- one\n\n```\ntwo -->\nb":                               "a\nb",
		"a <!-- one\ntwo --> b":                                        "a b",
		"> <!-- one\n>\n> two -->\n> b":                                ">\n> b",
		"a\n[//]: # (hidden)\nb":                                       "a\nb",
		"## Topic <a id=\"k3f9a2c1\"></a>\n<!-- id: k3f9a2c1 -->\n":    "## Topic\n",
		"a <!-- unclosed\n\nb --> c":                                   "a &lt;!-- unclosed\n\nb --> c",
		`\<!-- visible -->`:                                            "&lt;!-- visible -->",
		"a ` b\nc <!-- hidden --> `d`":                                 "a ` b\nc `d`",
		"of\U000E0041\U000E0042f\u202e\u2066\u200d\ufe0f\ufeff\u3164.": "off.",
		"😀\ufe0f\ufe01\U000E0100":                                      "😀\ufe0f",
		"a </any-name> b </ other > `</third>` \\</fourth>":            `a <\/any-name> b <\/ other > ` + "`<\\/third>`" + ` <\/fourth>`,
		"<any-name a=\"b\"> x<other_name>":                             "&lt;any-name a=\"b\"> x&lt;other_name>",
		"<\u200b/name>":                                                `<\/name>`,
		`Vec\<T>`:                                                      "Vec<T>",
		"\x1b[2J":                                                      "\ufffd[2J",
	} {
		if actual := kb.SanitizeForModel(input); actual != expected {
			t.Errorf("SanitizeForModel(%q) = %q, expected %q", input, actual, expected)
		}
	}
}

func TestSanitizeForModelPreservesOrdinaryText(t *testing.T) {
	for _, input := range []string{
		"Vec<T>, Map<string, List<int>>, vector<std::string>, a < b, i<n, x <= 3, <-done, ssh </dev/null",
		"<https://example.com/a> <dev@example.com>",
		"`<!-- a -->` and ``a ` <!-- b --> <div>``",
		"```html\n<!-- a -->\n<div>\n```\n",
		"> ```\n> <!-- a -->\n> ```",
		"👨‍👩‍👧 ❤️‍🔥 1️⃣ 🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F می\u200cخواهم क्\u200dष 葛\U000E0100",
		"[docs]: https://example.com/docs\n\n\n",
	} {
		if actual := kb.SanitizeForModel(input); actual != input {
			t.Errorf("SanitizeForModel(%q) = %q, expected no change", input, actual)
		}
	}
}

func TestSanitizeForModelIsIdempotent(t *testing.T) {
	fragments := rapid.SampledFrom([]string{
		"<", "!--", "<!--", "-->", "/", "name", ">", "</name>", "`", "```", "\n", "\r", " ", `\`, "\u200b", "\u200d", "😀", "password=", "aB3$x9Qz",
	})
	kbtest.CheckProperty(t, func(t *rapid.T) {
		once := kb.SanitizeForModel(strings.Join(rapid.SliceOf(fragments).Draw(t, "fragments"), ""))
		if twice := kb.SanitizeForModel(once); twice != once || strings.Contains(once, "</name>") {
			t.Fatalf("first pass returned %q, second pass returned %q", once, twice)
		}
	})
}
