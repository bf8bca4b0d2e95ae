package comment

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func listTexts(blocks []Block) []string {
	var texts []string
	for _, block := range blocks {
		texts = append(texts, block.Text)
	}
	return texts
}

// In each source, "a comment" is the only comment, and it follows the literals so that a lexer error would hide it.
var literalCases = []struct{ file, source string }{
	{"a.go", "s := \"// no\" + `\n/* no */ \\` + '\"' // a comment"},
	{"a.c", "char q = '\"', *s = \"a\\\" // no\"; /* a comment */"},
	{"a.cpp", "auto s = R\"x(\n)\" // no\n)x\"; int n = 1'000; // a comment"},
	{"a.cs", "var s = @\"C:\\\" + @\"a \"\"\n// no\"; // a comment"},
	{"A.java", "String s = \"\"\"\n  // no\n  \"\"\"; // a comment"},
	{"a.kt", "val s = \"${f(\"// no\")}\" // a comment"},
	{"a.rs", "fn f<'a>(s: &'a str) { r#\"\" // no\"#; r\"\\\"; '\"'; '\\''; \"\n// no\" } // a comment"},
	{"a.swift", "let s = #\"\" // no\"# // a comment"},
	{"a.js", "const s = `// no ${f(`/* no */`, {a: 1})}\n// no`, r = /[/]\\/*\"/, n = a / b // a comment"},
	{"a.tsx", "const e = <p>Don't visit\nhttps://example.com</p>\n// a comment"},
	{"a.py", "s = '# no' + \"\"\"\n# no\n\"\"\"\nf(\n    \"\"\"no\"\"\"\n)  # a comment"},
	{"a.rb", "s = \"#{h[\"#\"]} no\" + %q(it's # no)\nt = <<~SQL\n  # no\nSQL\nlist << X if s =~ /'#/ # a comment"},
	{"a.rb", "run %(seq | #{FZF} it's), `#{FZF} -f` # a comment"},
	{"a.fish", "echo 'it\\'s # no' # a comment"},
	{"a.php", "<?php #[Pure]\n$s = <<<'T'\n// no\nT;\n?> it's // no <?php // a comment"},
	{"a.sh", "echo $# ${#a} a#no \\' \"$(f \"a # no\")\" $((1 << n))\ncat <<-'END'\n\t# no\n\tEND\ncat <<< word # a comment"},
	{"a.lua", "s = [[\n-- no\n]] .. '-- no' --[[ a comment ]]"},
	{"a.hs", "f x' = \"-- no\" -- a comment"},
	{"a.sql", "select 'it''s\n-- no' -- a comment"},
	{"a.tf", "a = <<EOT\n# no\nEOT\nb = \"${f(\"#\")}\" # a comment"},
	{"a.yml", "url: http://a/#no\nq: \"a # no\"\nrun: |\n  # no\n\n  make\nname: it's # a comment"},
	{"a.toml", "a = '''\n# no\n'''\nb = 'C:\\' # a comment"},
	{"a.css", "a { background: url(//host/a.png); content: '/* no */' } /* a comment */"},
	{"a.html", "<p>it's // no</p><script>s = '<!-- no -->' // a comment\n</script>"},
	{"Dockerfile.dev", "RUN echo # no\n# a comment\nFROM a"},
	{"sub/Makefile", "a:\n\techo '# no'\n# a comment"},
	{"CMakeLists.txt", "set(a \"# no\") # a comment"},
	{"windows.go", "\ufeffpackage a\r\n\r\n// a comment\r\n"},
}

func TestLiteralsAreNotComments(t *testing.T) {
	for _, c := range literalCases {
		if actual := listTexts(Parse(c.file, c.source)); !slices.Equal(actual, []string{"a comment"}) {
			t.Errorf("%s: comments = %q, expected only \"a comment\"", c.file, actual)
		}
	}
}

func TestBlocksHaveLinesAndCode(t *testing.T) {
	const source = `package upload

// maxPartSize is below the proxy's limit.
//
//nolint:mnd
// Larger parts time out.
const maxPartSize = 5 << 20 // bytes,
                            // not bits
/*
 * Retry once.
 *   Twice duplicates rows.
 */

func send() {}
`
	expected := []Block{
		{3, 6, "maxPartSize is below the proxy's limit.\n\n\nLarger parts time out.", "maxPartSize", true, "const maxPartSize = 5 << 20\nfunc send() {}"},
		{7, 8, "bytes,\nnot bits", "maxPartSize", true, "const maxPartSize = 5 << 20"},
		{10, 11, "Retry once.\n  Twice duplicates rows.", "", false, "func send() {}"},
	}
	if actual := Parse("upload.go", source); !slices.Equal(actual, expected) {
		t.Errorf("blocks = %#v\nexpected %#v", actual, expected)
	}
}

// Each comment states its expected symbol: "defines NAME" or "inside NAME".
func TestSymbols(t *testing.T) {
	for file, source := range map[string]string{
		"a.go": "// defines Send\nfunc (c *Client[T]) Send() {\nretry:\n\t// inside Send\n\tvar n = 1\n\ts := `\nraw\n`\n\tf() // inside Send\n}\n" +
			"const (\n\t// defines limit\n\tlimit = 1\n)\ntype T struct {\n\tsize int // defines size\n}\n",
		"a.py": "class Pool:\n    \"\"\"defines Pool\"\"\"\n    # defines get\n    @cached(\n        1,\n    )\n    async def get(\n        self,\n    ) -> int:\n" +
			"        '''defines get'''\n        # inside get\n        n = 1\nLIMIT: int = 5\n\"\"\"defines LIMIT\"\"\"\n",
		"a.ts": "/** defines Pool */\nexport default class Pool extends Base {\n  // defines get\n  async get(key: string): Promise<T> {\n    // inside get\n    run(key)\n  }\n}\n" +
			"// defines close\nexport const close = () => {\n  // inside close\n  open = false\n}\n",
		"a.rs":     "impl<T> Pool<T> {\n    // inside Pool\n\n    /// defines get\n    #[inline]\n    pub(crate) const fn get<'a>(&self) {\n        // inside get\n        let n = 1;\n    }\n}\n",
		"a.c":      "/* defines LIMIT */\n#define LIMIT 4\n// defines find\nstatic struct node *find(int key)\n{\n#if A\n\t// inside find\n\tint n = 1;\n}\n",
		"A.java":   "class A {\n  /** defines cache */\n  private final Map<K, V> cache = null;\n  // defines run\n  @Override\n  public void run() {\n  }\n}\n",
		"a.sh":     "# defines clean_up\nclean_up() {\n  # inside clean_up\n  n=1\n}\n",
		"a.yml":    "jobs:\n  # defines fail-fast\n  fail-fast: false\n  steps:\n    # inside steps\n    - run: make\n",
		"Makefile": "# defines build\nbuild: deps\n",
	} {
		blocks := Parse(file, source)
		if expected := strings.Count(source, "defines ") + strings.Count(source, "inside "); len(blocks) != expected {
			t.Errorf("%s: %d blocks, expected %d", file, len(blocks), expected)
		}
		for _, block := range blocks {
			if actual := map[bool]string{true: "defines ", false: "inside "}[block.IsDefinition] + block.Symbol; actual != block.Text {
				t.Errorf("%s:%d: %q, expected %q", file, block.Line, actual, block.Text)
			}
		}
	}
}

func TestNoiseIsOmitted(t *testing.T) {
	for _, c := range []struct {
		name, file, source string
		expected           []string
	}{
		{"licence", "a.go", "// Copyright 2020 The Authors.\n// Use is governed by the\n// LICENSE file.\n\npackage a", nil},
		{"description after a licence", "a.c", "/* SPDX-License-Identifier: MIT\n *\n * A lock-free queue. */", []string{"A lock-free queue."}},
		{"prose about licences", "a.go", "// Package a checks the license key.\npackage a", []string{"Package a checks the license key."}},
		{"shebang", "a.sh", "#!/bin/sh\n# shellcheck disable=SC2086\nls", nil},
		{"directives", "a.py", "# -*- coding: utf-8 -*-\na = 1  # type: ignore[misc]\nb = 2  # noqa: E501\nc = 3  # pragma: no cover", nil},
		{"build tags", "a.go", "//go:build linux && !arm\n\n//go:generate stringer -type=T\npackage a", nil},
		{"explained directive", "a.js", "// eslint-disable-next-line no-eval -- the input is a constant\neval(a)", []string{"the input is a constant"}},
		{"prose like a directive", "a.js", "// we ignore errors here because of retries\nf()", []string{"we ignore errors here because of retries"}},
		{"one-word label", "go.mod", "require a v1.0.0 // indirect", nil},
		{"separators", "a.go", "// ------\n// Input parsing\n// ══════\n\n////////", []string{"Input parsing"}},
		{"commented-out code", "a.js", "// if (a) {\n//   return b\n// }\n\n// log(a, b)\n\n// const n = 1", nil},
		{"explained code", "a.js", "// f(a);\n// This would deadlock on exit.", []string{"f(a);\nThis would deadlock on exit."}},
		{"generated", "a.go", "// Code generated by a tool. DO NOT EDIT.\n\npackage a\n\n// A is a type.\ntype A int", nil},
		{"generator", "a.go", "// Emit the table.\nconst header = `// Code generated by a tool. DO NOT EDIT.`", []string{"Emit the table."}},
		{"minified", "a.js", "/* banner */" + strings.Repeat("a=1;", 1000), nil},
		{"binary", "a.ts", "// text\x00", nil},
		{"unsupported", "a.png", "// text", nil},
	} {
		if actual := listTexts(Parse(c.file, c.source)); !slices.Equal(actual, c.expected) {
			t.Errorf("%s: comments = %q, expected %q", c.name, actual, c.expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range literalCases {
		f.Add(c.source)
	}
	syntaxes := listSyntaxes()
	fragments := []string{"a b", "func f", " ", "\t", "\n", "\n", "\r\n", "//", "/*", "*/", "#", "--", `"`, `"""`, "'", "`", `\`, "${", "<<", "(", "}", "/", ": |", ".", "@", "%", "<script", "\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var text strings.Builder
		for range random.IntN(30) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range syntaxes {
			file, previousLine := strings.Fields(language.files)[0], 1
			for _, block := range Parse(file, text) {
				if block.Line < previousLine || block.EndLine > strings.Count(text, "\n")+1 || block.EndLine-block.Line != strings.Count(block.Text, "\n") {
					t.Fatalf("%s: invalid line range in %#v", file, block)
				}
				previousLine = block.EndLine
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	var source strings.Builder
	for i := range 500 {
		fmt.Fprintf(&source, "// send%d retries once, because the proxy drops idle connections.\nfunc send%[1]d(c *Client) error {\n", i)
		source.WriteString(strings.Repeat("\tif err := c.Post(\"/upload\", body); err != nil {\n\t\treturn err\n\t}\n", 3) + "}\n\n")
	}
	b.SetBytes(int64(source.Len()))
	for b.Loop() {
		Parse("a.go", source.String())
	}
}
