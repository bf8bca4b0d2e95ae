package markdown

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lore/lore/kb/internal/kbtest"
)

func TestAppendPreservesEncodingAndLineEndings(t *testing.T) {
	for name, c := range map[string]struct{ stored, expected string }{
		"UTF-8":            {"café\n", "café\nné 中\n"},
		"no final newline": {"café", "café\nné 中\n"},
		"BOM and CRLF":     {"\xef\xbb\xbfcafé\r\n", "\xef\xbb\xbfcafé\r\nné 中\r\n"},
		"CR":               {"café\r", "café\rné 中\r"},
		"Windows-1252":     {"caf\xe9\r\n", "caf\xe9\r\nn\xe9 &#x4E2D;\r\n"},
		"UTF-16 LE": {"\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00",
			"\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00n\x00\xe9\x00 \x00\x2d\x4e\r\x00\n\x00"},
		"UTF-16 BE": {"\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\n", "\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\n\x00n\x00\xe9\x00 \x4e\x2d\x00\n"},
	} {
		f := Parse([]byte(c.stored))
		f.Append("né 中")
		if actual := string(f.Bytes()); actual != c.expected {
			t.Errorf("%s: stored %q, expected %q", name, actual, c.expected)
		}
		if actual := Parse(f.Bytes()).Lines; !slices.Equal(actual, []string{"café", "né 中"}) {
			t.Errorf("%s: reads back as %q", name, actual)
		}
	}
}

func TestFirstUndecodableLine(t *testing.T) {
	for encoded, expected := range map[string]int{
		"café\n": -1, "\xff\xfea\x00\n\x00": -1, "a\ncaf\xe9\n": 1, "café\na\n\xb6\xa9\n": 2, "a\x00\n\x00": 0,
	} {
		if actual := Parse([]byte(encoded)).FindUndecodableLine(); actual != expected {
			t.Errorf("%q: got index %d, expected %d", encoded, actual, expected)
		}
	}
}

func TestUnalignedLineFeedByteDoesNotSplitUTF16(t *testing.T) {
	if actual := Parse([]byte("\xff\xfe\x0a\x4e\x00\x0a\x00\x4e")).Lines; len(actual) != 1 {
		t.Errorf("got %q, expected one line", actual)
	}
}

func TestEditPreservesOtherBytes(t *testing.T) {
	fragments := rapid.SampledFrom([]string{"a", "é", "\xe9", "\x00", " ", "\n", "\r\n", "\r", "\xef\xbb\xbf", "\xff\xfe", "\n\x00"})
	kbtest.CheckProperty(t, func(t *rapid.T) {
		encoded := []byte(strings.Join(rapid.SliceOf(fragments).Draw(t, "pieces"), ""))
		f := Parse(encoded)
		if !bytes.Equal(f.Bytes(), encoded) {
			t.Fatalf("reading changed the bytes to %q", f.Bytes())
		}
		at := rapid.IntRange(0, len(f.Lines)).Draw(t, "at")
		before, after := f.bom+strings.Join(f.raw[:at], ""), strings.Join(f.raw[at:], "")
		f.Splice(at, at, "new")
		if actual := string(f.Bytes()); !strings.HasPrefix(actual, before) || !strings.HasSuffix(actual, after) {
			t.Fatalf("inserting at line %d gave %q", at, actual)
		}
	})
}

func TestTextReflectsEdits(t *testing.T) {
	for _, encoded := range []string{"a\nb\n", "a\r\nb\r\n", "a\nb", "\xef\xbb\xbfa\nb\n", "a\rb\r"} {
		for expected, edit := range map[string]func(*File){
			"a\nb\n":    func(*File) {},
			"a\nc\n":    func(f *File) { f.SetLine(1, "c") },
			"a\nb\nc\n": func(f *File) { f.Append("c") },
			"":          func(f *File) { f.Cut(0, 2) },
		} {
			f := Parse([]byte(encoded))
			if edit(f); f.Text() != expected {
				t.Errorf("%q: got %q, expected %q", encoded, f.Text(), expected)
			}
		}
	}
}
