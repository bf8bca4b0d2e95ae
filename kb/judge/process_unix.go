//go:build unix

package judge

import (
	"os/exec"
	"syscall"
)

// runInProcessGroup runs cmd, and kills its descendants when it exits or is cancelled. cmd has no controlling terminal, so a
// login prompt fails instead of waiting for input.
func runInProcessGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	killGroup := func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.Cancel = killGroup
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = killGroup() // fails if the group is empty, as it usually is
	return err
}
