package kbtest

import (
	"os"
	"testing"
)

// RequireModels returns the model directory in $LORE_TEST_MODELS, or skips the test. No other test may depend on installed models.
func RequireModels(t testing.TB) string {
	t.Helper()
	directory := os.Getenv("LORE_TEST_MODELS")
	if directory == "" {
		t.Skip("LORE_TEST_MODELS is not set")
	}
	return directory
}
