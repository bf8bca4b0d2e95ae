package comment

import (
	"cmp"
	"path"
	"strings"
	"sync"
)

// A syntax describes a language, or several that have the same comments and literals.
type syntax struct {
	files        string // lower-case extensions, with the dot, and file names
	declarations declarationStyle
	rules        []rule    // in order of precedence
	triggers     [256]bool // the first bytes of the rules
}

func newSyntax(files string, declarations declarationStyle, rules ...rule) *syntax {
	language := &syntax{files: files, declarations: declarations, rules: rules}
	for _, r := range rules {
		language.triggers[r.open[0]] = true
	}
	return language
}

func newLineComment(marker string) rule { return rule{kind: lineComment, open: marker} }

func newBlockComment(opener, closer string) rule {
	return rule{kind: blockComment, open: opener, close: closer, isMultiline: true}
}

func newString(quote string) rule { return rule{open: quote, close: quote, hasEscapes: true} }

func newRawString(opener, closer string) rule {
	return rule{open: opener, close: closer, isMultiline: true}
}

func newDocstring(prefix, quote string) rule {
	return rule{kind: docstring, open: prefix + quote, close: quote, isMultiline: true, hasEscapes: true, applies: isAtStatementStart}
}

func (r rule) allowNesting() rule { r.isNestable = true; return r }

func (r rule) allowLineBreaks() rule { r.isMultiline = true; return r }

func (r rule) allowInterpolation(opener string) rule { r.interpolation = opener; return r }

func (r rule) restrictTo(context func(text string, offset int) bool) rule {
	r.applies = context
	return r
}

// listSyntaxes returns the table of supported languages.
func listSyntaxes() []*syntax {
	var (
		slashes, slashStar = newLineComment("//"), newBlockComment("/*", "*/")
		nestedSlashStar    = slashStar.allowNesting()
		hash, dashes       = newLineComment("#"), newLineComment("--")
		wordHash, lineHash = hash.restrictTo(isAtWordStart), hash.restrictTo(isFirstOnLine)
		markupComment      = newBlockComment("<!--", "-->")

		double, single             = newString(`"`), newString("'")
		longDouble, longSingle     = double.allowLineBreaks(), single.allowLineBreaks()
		tripleDouble, tripleSingle = newString(`"""`).allowLineBreaks(), newString("'''").allowLineBreaks()
		rawTriple, rawSingle       = newRawString(`"""`, `"""`), newRawString("'", "'")
		character                  = rule{open: "'", findEnd: findCharacterEnd}
		escape                     = rule{open: `\`, findEnd: findEscapeEnd}
		hashedString               = rule{open: `"`, findEnd: findHashedStringEnd}
		regexpLiteral              = rule{open: "/", applies: isAtOperandStart, findEnd: findRegexpEnd}
		heredoc, shellHeredoc      = newHeredoc("<<", `-~'"`), newHeredoc("<<", `- \'"`)
		hereString                 = rule{open: "<<<", findEnd: func(_ string, offset int) int { return offset + len("<<<") }}
	)
	script := newSyntax(".js .jsx .mjs .cjs .ts .tsx .mts .cts .jsonc .json5", keywordFirst, slashes.restrictTo(isOutsideURL), slashStar,
		double, single, newString("`").allowLineBreaks().allowInterpolation("${"), regexpLiteral)
	style := newSyntax(".css .scss .sass .less", noDeclarations, slashes.restrictTo(isAtWordStart), slashStar, double, single)
	return []*syntax{
		script, style,
		newSyntax(".go go.mod go.work", nameFirst, slashes, slashStar, double, character, newRawString("`", "`")),
		newSyntax(".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .glsl", typeFirst, slashes, slashStar,
			rule{open: `"`, findEnd: findRawStringEnd}, double, character),
		newSyntax(".java .groovy .gradle .dart .proto .sol jenkinsfile", typeFirst, slashes, slashStar,
			tripleDouble, tripleSingle, double, single),
		newSyntax(".cs", typeFirst, slashes, slashStar, rawTriple, rule{open: `@"`, findEnd: findVerbatimStringEnd}, double, character),
		newSyntax(".kt .kts .scala .sbt", keywordFirst, slashes, nestedSlashStar, rawTriple, double.allowInterpolation("${"), character),
		newSyntax(".swift", keywordFirst, slashes, nestedSlashStar, hashedString, tripleDouble, double),
		newSyntax(".rs", keywordFirst, slashes, nestedSlashStar, hashedString, longDouble, character),
		newSyntax(".zig", keywordFirst, slashes, rule{open: `\\`}, double, character),
		newSyntax(".php", keywordFirst, slashes, slashStar, rule{open: "#[", findEnd: findEscapeEnd}, hash,
			longDouble, longSingle, newHeredoc("<<<", ` '"`), newRawString("?>", "<?")),
		newSyntax(".py .pyi .pyx .bzl .bazel .star", keywordFirst, hash, newDocstring("", `"""`), newDocstring("", "'''"),
			newDocstring("r", `"""`), tripleDouble, tripleSingle, double, single),
		newSyntax(".rb .rake .gemspec .cr gemfile rakefile vagrantfile", keywordFirst,
			rule{open: "#{", findEnd: findEscapeEnd}, hash, newString("`"),
			newBlockComment("=begin", "\n=end").restrictTo(isAtColumnZero), longDouble.allowInterpolation("#{"), longSingle,
			heredoc, regexpLiteral, escape, rule{open: "$", findEnd: findEscapeEnd},
			rule{open: "%", findEnd: findPercentLiteralEnd}),
		newSyntax(".pl .pm", keywordFirst, wordHash, newBlockComment("=pod", "\n=cut").restrictTo(isAtColumnZero),
			newBlockComment("=head1", "\n=cut").restrictTo(isAtColumnZero), double, single, heredoc, regexpLiteral, escape),
		newSyntax(".sh .bash .zsh .ksh .bats", keywordFirst, wordHash, escape, longDouble.allowInterpolation("$("),
			rule{open: "$'", close: "'", isMultiline: true, hasEscapes: true}, rawSingle, hereString, shellHeredoc),
		newSyntax(".fish", keywordFirst, wordHash, escape, longDouble, longSingle),
		newSyntax(".ps1 .psm1", keywordFirst, newBlockComment("<#", "#>"), wordHash, rule{open: "`", findEnd: findEscapeEnd},
			newRawString(`@"`, "\n\"@"), newRawString("@'", "\n'@"), newRawString(`"`, `"`), rawSingle),
		newSyntax(".lua", keywordFirst, newBlockComment("--[[", "]]"), newBlockComment("--[=[", "]=]"), dashes,
			newRawString("[[", "]]"), newRawString("[=[", "]=]"), double, single),
		newSyntax(".ex .exs", keywordFirst, hash, newBlockComment(`@doc """`, `"""`), newDocstring("@moduledoc ", `"""`),
			tripleDouble, longDouble.allowInterpolation("#{"), single, rule{open: "?", findEnd: findEscapeEnd}),
		newSyntax(".jl", keywordFirst, newBlockComment("#=", "=#").allowNesting(), hash,
			newBlockComment(`"""`, `"""`).restrictTo(isAtColumnZero), tripleDouble, longDouble, character),
		newSyntax(".r .graphql .gql", keywordFirst, hash, tripleDouble, longDouble, longSingle),
		newSyntax(".hs .elm .purs", nameFirst, newBlockComment("{-", "-}").allowNesting(), dashes, tripleDouble, double, character),
		newSyntax(".ml .mli", keywordFirst, newBlockComment("(*", "*)").allowNesting(), longDouble, character),
		newSyntax(".erl .hrl", noDeclarations, newLineComment("%"), longDouble, single, rule{open: "$", findEnd: findEscapeEnd}),
		newSyntax(".clj .cljs .cljc .el .lisp .scm", noDeclarations, newLineComment(";"), longDouble, escape),
		newSyntax(".vim", keywordFirst, newLineComment(`"`).restrictTo(isFirstOnLine)),
		newSyntax(".sql", noDeclarations, dashes, slashStar, rawSingle, double),
		newSyntax(".tf .tfvars .hcl", keywordFirst, hash, slashes, slashStar, double.allowInterpolation("${"), heredoc),
		newSyntax(".nix", keywordFirst, hash, slashStar, longDouble, newRawString("''", "''")),
		newSyntax(".yml .yaml", keywordFirst, wordHash, double.restrictTo(isAtScalarStart), rule{open: "'", close: "'", applies: isAtScalarStart},
			rule{open: "|", applies: isAtScalarStart, findEnd: findBlockScalarEnd},
			rule{open: ">", applies: isAtScalarStart, findEnd: findBlockScalarEnd}),
		newSyntax(".toml", keywordFirst, hash, tripleDouble, newRawString("'''", "'''"), double, rawSingle),
		newSyntax(".mk makefile gnumakefile justfile", keywordFirst, wordHash, double, single),
		newSyntax(".cmake cmakelists.txt", noDeclarations, newBlockComment("#[[", "]]"), hash, longDouble, escape),
		newSyntax(".dockerfile dockerfile containerfile", noDeclarations, lineHash, hereString, heredoc),
		newSyntax(".ini .cfg .conf .properties .editorconfig .gitignore .gitattributes .dockerignore .npmrc codeowners requirements.txt",
			noDeclarations, lineHash, newLineComment(";").restrictTo(isFirstOnLine)),
		newSyntax(".xml .xsd .xsl .csproj .props .targets .plist", noDeclarations, markupComment, newRawString("<![CDATA[", "]]>")),
		newSyntax(".html .htm .vue .svelte .astro", noDeclarations, markupComment,
			rule{open: "<script", close: "</script", isMultiline: true, embedded: script},
			rule{open: "<style", close: "</style", isMultiline: true, embedded: style}),
	}
}

// indexSyntaxes maps each extension and file name to its syntax.
var indexSyntaxes = sync.OnceValue(func() map[string]*syntax {
	index := map[string]*syntax{}
	for _, language := range listSyntaxes() {
		for key := range strings.FieldsSeq(language.files) {
			index[key] = language
		}
	}
	return index
})

// findSyntax returns the syntax of file by its name, its extension or its stem (Dockerfile.dev), or nil.
func findSyntax(file string) *syntax {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	index := indexSyntaxes()
	return cmp.Or(index[name], index[extension], index[strings.TrimSuffix(name, extension)])
}
