package judge

import (
	"os/exec"
	"strconv"
)

// runInProcessGroup runs cmd, and kills its descendants when it is cancelled.
func runInProcessGroup(cmd *exec.Cmd) error {
	cmd.Cancel = func() error { return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() }
	return cmd.Run()
}
