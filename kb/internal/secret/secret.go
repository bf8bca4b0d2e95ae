// Package secret finds credentials and internal addresses in text.
//
// Credentials are detected by gitleaks' rules, by rules for passwords in prose, and by a value's randomness and context. Words
// such as "key" and "token" are frequent in notes, so a rule runs only on the spans where it can match. All functions are safe for
// concurrent use.
package secret

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/plaintext"
)

// Placeholder replaces a redacted value.
const Placeholder = "[redacted]"

// hashBytes is the length of Finding.Hash before hex encoding: short enough to copy, and long enough to avoid collisions.
const hashBytes = 6

// A Finding is the location of one secret. It never contains the value.
type Finding struct {
	Rule       string
	Start, End int    // the byte range of the value
	Line       int    // 1-based
	Hash       string // identifies the value in the allow list of lore.toml
	IsAddress  bool   // an internal address, not a credential
}

// Scan returns the non-overlapping secrets in text, in order, except those whose hash is in allowedHashes.
func Scan(text string, allowedHashes []string) []Finding {
	s := &scanner{text: text, lower: plaintext.LowerASCII(text)}
	s.findTokens()
	s.findAnchored()
	s.findPasswordLikeWords()
	s.findTableCredentials()
	s.findAddresses()

	var findings []Finding
	line, countedEnd := 1, 0
	for _, f := range mergeOverlaps(s.findings) {
		sum := sha256.Sum256([]byte(text[f.Start:f.End]))
		f.Hash = hex.EncodeToString(sum[:hashBytes])
		line += strings.Count(text[countedEnd:f.Start], "\n")
		f.Line, countedEnd = line, f.Start
		if !slices.Contains(allowedHashes, f.Hash) {
			findings = append(findings, f)
		}
	}
	return findings
}

// Redact replaces each of findings in text with Placeholder. It preserves the line count.
func Redact(text string, findings []Finding) string {
	var out strings.Builder
	copiedEnd := 0
	for _, f := range findings {
		out.WriteString(text[copiedEnd:f.Start])
		out.WriteString(Placeholder)
		for _, c := range []byte(text[f.Start:f.End]) {
			if c == '\n' || c == '\r' {
				out.WriteByte(c)
			}
		}
		copiedEnd = f.End
	}
	return out.String() + text[copiedEnd:]
}

type scanner struct {
	text     string
	lower    string // text with ASCII letters in lowercase; offsets are the same in both
	findings []Finding
}

// mergeOverlaps merges overlapping findings, and keeps the id of the most specific rule.
func mergeOverlaps(found []Finding) []Finding {
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Rule, b.Rule))
	})
	var joined []Finding
	for _, f := range found {
		if len(joined) == 0 || joined[len(joined)-1].End <= f.Start {
			joined = append(joined, f)
			continue
		}
		last := &joined[len(joined)-1]
		last.End = max(last.End, f.End)
		if rankGenerality(f) < rankGenerality(*last) {
			last.Rule, last.IsAddress = f.Rule, f.IsAddress
		}
	}
	return joined
}

func rankGenerality(f Finding) int {
	if f.IsAddress {
		f.Rule = ruleHost
	}
	return slices.Index([]string{
		rulePrefixedKey, ruleConnection, rulePassword, ruleGeneric, ruleStatedKey, ruleURLKey, ruleTableCell, ruleHost,
	}, f.Rule)
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isLower(c) || isDigit(c) || isUpper(c) }
