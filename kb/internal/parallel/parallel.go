// Package parallel runs loop iterations concurrently.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// GetWorkerCount returns the concurrency of Each. More than four workers contend for the same kernel locks.
func GetWorkerCount() int { return min(runtime.GOMAXPROCS(0), 4) }

// ForEach calls work for each index in [0, n). The calling goroutine is one of the workers, so progress never waits for the
// scheduler.
func ForEach(n int, work func(i int)) {
	var nextIndex atomic.Int64
	runWorker := func() {
		for i := int(nextIndex.Add(1)) - 1; i < n; i = int(nextIndex.Add(1)) - 1 {
			work(i)
		}
	}
	var workers sync.WaitGroup
	for range min(GetWorkerCount(), n) - 1 {
		workers.Go(runWorker)
	}
	runWorker()
	workers.Wait()
}
