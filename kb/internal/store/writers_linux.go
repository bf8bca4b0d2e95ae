package store

import (
	"os"
	"syscall"
	"time"
)

// awaitWriters waits briefly for other programs to close their write descriptors of file, and reports whether none remains.
// Linux grants a read lease only when there are none. The lease ends when file is closed.
func awaitWriters(file *os.File) (isClosed bool) {
	for delay := time.Millisecond; delay < 200*time.Millisecond; delay *= 2 {
		if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, file.Fd(), syscall.F_SETLEASE, syscall.F_RDLCK); errno != syscall.EAGAIN {
			return errno == 0
		}
		time.Sleep(delay)
	}
	return false
}
