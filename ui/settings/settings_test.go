package settings

import "testing"

func TestSetValuePreservesOtherBytes(t *testing.T) {
	for before, expected := range map[string]string{
		"": "theme = \"fjord\"\n",
		"# mine\r\ntheme='ember' # warm\r\nmouse = false\r\n": "# mine\r\ntheme=\"fjord\" # warm\r\nmouse = false\r\n",
		"[keys]\ntheme = [\"T\"]\n":                           "theme = \"fjord\"\n[keys]\ntheme = [\"T\"]\n",
		"\ufeffmouse = false\n":                               "\ufefftheme = \"fjord\"\nmouse = false\n",
	} {
		if actual := setValue(before, "theme", `"fjord"`); actual != expected {
			t.Errorf("%q becomes %q, expected %q", before, actual, expected)
		}
	}
}
