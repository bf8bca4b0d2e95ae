package git

import (
	"fmt"
	"os/exec"
	"slices"
)

// minVersion is the major and minor number of the oldest supported git.
var minVersion = []int{2, 30}

// describeUnsupportedVersion returns a message if the installed git is older than minVersion, and otherwise "".
// It starts a process, so it is called only after a command has failed.
func describeUnsupportedVersion() string {
	output, _ := exec.Command("git", "version").Output() // an unknown version is not reported
	var major, minor int
	if _, err := fmt.Sscanf(string(output), "git version %d.%d", &major, &minor); err != nil {
		return ""
	}
	if slices.Compare([]int{major, minor}, minVersion) >= 0 {
		return ""
	}
	return fmt.Sprintf("lore requires git %d.%d or later, but found %d.%d", minVersion[0], minVersion[1], major, minor)
}
