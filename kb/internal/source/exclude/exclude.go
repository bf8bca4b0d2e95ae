// Package exclude identifies, by path alone, the files whose text the project's authors did not write.
package exclude

import (
	"path"
	"slices"
	"strings"
)

var (
	// vendoredDirectories contain other projects' files, or copies of this project's.
	vendoredDirectories = strings.Fields(`node_modules bower_components site-packages __pycache__ pods carthage .yarn .venv
		vendor vendors vendored _vendor third_party third-party thirdparty 3rdparty extern external deps _deps versioned_docs`)
	// dataDirectories contain build output or test data.
	dataDirectories = strings.Fields("dist generated __generated__ testdata test-data test_data fixtures __fixtures__ __snapshots__")
	// generatedPatterns match the names of lock files, minified files, generated code and build tool wrappers.
	generatedPatterns = strings.Fields(`*.lock *-lock.json *-lock.yaml *.lock.hcl *[.\-]min.js *[.\-]min.css *.bundle.js
		*.pb.* *_pb2.py *_pb2_grpc.py *[._]generated.* *.g.dart *.designer.cs gradlew gradlew.bat mvnw mvnw.cmd ltmain.sh`)
)

// IsVendored reports whether file, a slash-separated path from the project root, is vendored, generated, minified,
// a lock file or test data.
func IsVendored(file string) bool {
	directory, name := path.Split(strings.ToLower(file))
	for component := range strings.SplitSeq(directory, "/") {
		if IsVendoredDirectory(component) || slices.Contains(dataDirectories, component) {
			return true
		}
	}
	return slices.ContainsFunc(generatedPatterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // The patterns are valid.
		return matched
	})
}

// IsVendoredDirectory reports whether name, one path component, is a conventional name for a directory of copied files.
func IsVendoredDirectory(name string) bool {
	return slices.Contains(vendoredDirectories, strings.ToLower(name))
}
