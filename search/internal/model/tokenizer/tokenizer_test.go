package tokenizer

import (
	"slices"
	"strings"
	"testing"
)

func parseVocabulary(t *testing.T, file string) Vocabulary {
	t.Helper()
	v, err := Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestWordPiece(t *testing.T) {
	v := parseVocabulary(t, `{"added_tokens": [{"id": 102}], "model": {"type": "WordPiece", "vocab":
		{"re": 1, "retry": 2, "##ing": 3, "##try": 4, "cafe": 5, "!": 6, "行": 7, "sep": 102}}}`)
	for text, expected := range map[string][]int32{
		"":                         nil,
		"Retrying,\tCAFÉ!":         {2, 3, bertUnknown, 5, 6},
		"re行re\xff":                {1, 7, 1},
		"retryx sep":               {bertUnknown, bertUnknown},
		strings.Repeat("re ", 1e5): {1, 1, 1, 1, 1, 1},
	} {
		if actual := v.EncodeWordPiece(text, 8); !slices.Equal(actual, slices.Concat([]int32{bertStart}, expected, []int32{bertEnd})) {
			t.Errorf("%.20q gives %v, expected %v between the markers", text, actual, expected)
		}
	}
	for word, expected := range map[string]bool{"Retry": true, "retrying": true, "retrytrytry": false, "wiederholen": false, "": false} {
		if v.HasWord(word) != expected {
			t.Errorf("Knows(%q) is not %v", word, expected)
		}
	}
}

func TestUnigramPair(t *testing.T) {
	v := parseVocabulary(t, `{"added_tokens": [{"id": 0}, {"id": 1}, {"id": 2}, {"id": 3}], "model": {"type": "Unigram", "vocab":
		[["[PAD]", 0], ["[CLS]", 0], ["[SEP]", 0], ["[UNK]", 0], ["▁", -1], ["▁a", -2], ["b", -2], ["▁ab", -9], ["▁fi", -1]]}}`)
	for name, c := range map[string]struct {
		first, second string
		expected      []int32
	}{
		"the likeliest cut, not the longest": {"ab", "ﬁ", []int32{1, 5, 6, 2, 8, 2}},
		"a marker is unknown text":           {"[SEP]", "", []int32{1, 4, 3, 2, 2}},
		"the longer text is cut":             {"a a a a a a a a", "fi", []int32{1, 5, 5, 5, 5, 5, 2, 8, 2}},
		"two long texts share the room":      {"a a a a", "fi fi fi fi fi", []int32{1, 5, 5, 5, 2, 8, 8, 8, 2}},
	} {
		if actual := v.EncodeUnigramPair(c.first, c.second, 9); !slices.Equal(actual, c.expected) {
			t.Errorf("%s: got %v, expected %v", name, actual, c.expected)
		}
	}
}
