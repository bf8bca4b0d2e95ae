package savefile

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/lore/lore/kb/internal/git"
	"github.com/lore/lore/kb/record"
)

// maxStemBytes keeps a file name well under the 255 bytes that file systems allow.
const maxStemBytes = 120

// ResolveName returns the save file's name: requested if it is not blank, else the branch, else "default".
func ResolveName(ctx context.Context, repo git.Repo, requested string) string {
	if requested = strings.TrimSpace(requested); requested != "" {
		return requested
	}
	return cmp.Or(repo.GetBranch(ctx), "default")
}

// GetPath returns the file for a name. It is always directly in state/, and no two
// names share one, even where the file system ignores case or normalises Unicode.
//
// A slash becomes "+" and other punctuation is percent-encoded. A name that could still collide, or that Windows reserves, gets
// the suffix "~" and its hash.
func GetPath(name string) string {
	var stem strings.Builder
	needsHash := name == "" || isReservedOnWindows(name)
	for i, r := range name {
		if stem.Len() >= maxStemBytes {
			needsHash = true
			break
		}
		needsHash = needsHash || r > unicode.MaxASCII || unicode.IsUpper(r)
		switch {
		case r == '/':
			stem.WriteByte('+')
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' || r == '.' && i > 0:
			stem.WriteRune(r)
		default:
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&stem, "%%%02X", b)
			}
		}
	}
	text := stem.String()
	if isReservedOnWindows(name) {
		text = strings.Replace(text, ".", "%2E", 1)
	}
	if needsHash {
		text += "~" + record.DeriveID(name)
	}
	return record.StateDir + "/" + text + ".md"
}

// ParseName is the inverse of Path, except for a name that Path truncated.
func ParseName(path string) string {
	stem, _, _ := strings.Cut(record.GetStem(path), "~")
	if name, err := url.PathUnescape(strings.ReplaceAll(stem, "+", "/")); err == nil {
		return name
	}
	return stem
}

func isReservedOnWindows(name string) bool {
	device, _, _ := strings.Cut(strings.ToLower(name), ".")
	return slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"}, strings.TrimRight(device, "0123456789"))
}
