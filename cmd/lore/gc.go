package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstGCThresholdBytes is the heap size of the first garbage collection. Most commands stay below it.
const firstGCThresholdBytes = 36 << 20

// deferFirstGC delays garbage collection until the heap reaches the threshold, which saves a short command about a
// sixth of its run time. The first collection restores the default settings.
func deferFirstGC() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(firstGCThresholdBytes)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
