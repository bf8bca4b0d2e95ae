package record

import (
	"crypto/sha256"
	"encoding/base32"
	"strings"
)

// idAlphabet omits i, l, o and u, which are easily misread or form words.
const idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz"

// IDLength gives 40 bits: a base of 10,000 items has a collision with probability 1 in 20,000.
const IDLength = 8

var idEncoding = base32.NewEncoding(idAlphabet)

// DeriveID returns the id for parts. It is identical on every machine and in every release.
func DeriveID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return idEncoding.EncodeToString(sum[:IDLength*5/8])
}

// IsID reports whether s has the syntax of an id.
func IsID(s string) bool {
	return len(s) == IDLength && strings.Trim(s, idAlphabet) == ""
}
