// Package wire encodes the numbers and strings that the cache is made of.
// A number is a varint; a string is its length and its bytes.
package wire

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed reports data that no Writer wrote.
var ErrMalformed = errors.New("malformed cache data")

// A Writer collects encoded values.
type Writer []byte

// Int appends a number that is not negative.
func (w *Writer) Int(n int) { w.Int64(int64(n)) }

// Int64 appends any number. Negative ones take ten bytes.
func (w *Writer) Int64(n int64) { *w = binary.AppendUvarint(*w, uint64(n)) }

// Bool appends a boolean.
func (w *Writer) Bool(b bool) {
	if b {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Text appends a string.
func (w *Writer) Text(s string) {
	w.Int(len(s))
	*w = append(*w, s...)
}

// Bytes appends what Reader.Text reads.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	*w = append(*w, b...)
}

// Texts appends a list of strings.
func (w *Writer) Texts(list []string) {
	w.Int(len(list))
	for _, s := range list {
		w.Text(s)
	}
}

// A Reader decodes values without copying. After a failure it yields zero
// values, so that a caller checks Err once, at the end.
type Reader struct {
	data   string
	offset int
	failed bool
}

// NewReader returns a Reader of data.
func NewReader(data string) Reader { return Reader{data: data} }

// More reports whether anything is left to read.
func (r *Reader) More() bool { return r.offset < len(r.data) }

// Err reports whether any read failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

func (r *Reader) fail() int {
	r.offset, r.failed = len(r.data), true
	return 0
}

// DecodeVarint decodes the number at data[i:], and returns where the next value starts.
// It is small enough to be inlined in the loops that read posting lists.
func DecodeVarint(data string, i int) (n uint64, next int) {
	for shift := uint(0); i < len(data); shift += 7 {
		b := data[i]
		i++
		if n |= uint64(b&0x7f) << (shift & 63); b < 0x80 {
			break
		}
	}
	return n, i
}

// Int reads a number that is not negative.
func (r *Reader) Int() int {
	if n := int(r.Int64()); n >= 0 {
		return n
	}
	return r.fail()
}

// Int64 reads any number.
func (r *Reader) Int64() int64 {
	if !r.More() {
		return int64(r.fail())
	}
	var n uint64
	n, r.offset = DecodeVarint(r.data, r.offset)
	return int64(n)
}

// Bool reads a boolean.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// readLength reads the length of a list, which the remaining bytes bound.
func (r *Reader) readLength() int {
	if n := r.Int(); n <= len(r.data)-r.offset {
		return n
	}
	return r.fail()
}

// Text reads a string.
func (r *Reader) Text() string {
	n, start := DecodeVarint(r.data, r.offset)
	if start == r.offset || n > uint64(len(r.data)-start) {
		r.fail()
		return ""
	}
	r.offset = start + int(n)
	return r.data[start:r.offset]
}

// Texts reads a list of strings.
func (r *Reader) Texts() []string { return List(r, (*Reader).Text) }

// List reads a count and that many values. An empty list is nil.
func List[T any](r *Reader, read func(*Reader) T) []T {
	n := r.readLength()
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := range list {
		list[i] = read(r)
	}
	return list
}
