package segment

import (
	"encoding/binary"
	"hash/fnv"
)

// A Digest is the hash of a text, and the key of its vectors.
type Digest uint64

// ComputeDigest returns the digest of the concatenation of parts.
func ComputeDigest(parts ...string) Digest {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = h.Write([]byte(part)) // a hash never fails
		_, _ = h.Write([]byte{0})
	}
	return Digest(h.Sum64())
}

const digestBytes = 8

// Digests is a packed list of digests.
type Digests string

// Len returns the number of digests.
func (d Digests) Len() int { return len(d) / digestBytes }

// At returns the digest at index i.
func (d Digests) At(i int) Digest {
	return Digest(binary.LittleEndian.Uint64([]byte(d[i*digestBytes:][:digestBytes])))
}

// AppendTo adds the digest to a packed list.
func (d Digest) AppendTo(encodedEntry []byte) []byte {
	return binary.LittleEndian.AppendUint64(encodedEntry, uint64(d))
}
