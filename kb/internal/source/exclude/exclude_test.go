package exclude

import (
	"strings"
	"testing"
)

func TestIsVendored(t *testing.T) {
	for expected, files := range map[bool]string{
		true:  "vendor/a/b.go web/node_modules/a/README.md ios/Pods/a.m a/testdata/b.md dist/a.js a.min.js api/a.pb.go pnpm-lock.yaml Cargo.lock gradlew",
		false: "README.md vendor.go docs/vendoring.md tests/test_a.py examples/a.rs src/admin.js file-lock.ts build/release.sh",
	} {
		for file := range strings.FieldsSeq(files) {
			if IsVendored(file) != expected {
				t.Errorf("IsVendored(%q) = %t, expected %t", file, !expected, expected)
			}
		}
	}
}
