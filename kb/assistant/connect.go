package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/lore/lore/kb"
)

// Files accesses a project's files by root-relative path. Nil data represents a nonexistent file.
type Files interface {
	Read(name string) ([]byte, error)
	Write(name string, data []byte) error
}

// A modifiedEntryError reports that an entry was not removed because the user has modified it.
type modifiedEntryError struct{ file string }

func (e *modifiedEntryError) Error() string {
	return fmt.Sprintf("The entry for lore in %s is not as lore writes it, so it stays; delete it manually if it is not needed.", e.file)
}

func newInvalidFileError(name string, cause error) error {
	return fmt.Errorf("%s: %w; fix that file and run the command again", name, cause)
}

// A ConnectResult lists what the user must know after Connect or Disconnect.
type ConnectResult struct {
	Steps  []string `json:"steps"`  // manual steps, such as approving a hook
	Limits []string `json:"limits"` // features that an assistant does not support
}

// Connect returns the write that installs the instructions, the MCP server, the skill and the hooks for each of
// hostNames, as far as it supports them. It upgrades an earlier connection, and leaves all other content unchanged.
// The parts in excludedPartNames (see ParseParts) are not installed, and are removed if present.
func Connect(base *kb.Base, hostNames, excludedPartNames []string) *kb.Write[ConnectResult] {
	return kb.NewWrite(base, kb.NeedsBase, func(_ context.Context, tx *kb.Tx) (ConnectResult, error) {
		hosts, hostErr := FindHosts(hostNames)
		excludedParts, partErr := ParseParts(excludedPartNames)
		if err := cmp.Or(hostErr, partErr); err != nil {
			return ConnectResult{}, err
		}
		tx.SetSummary("connect " + strings.Join(hostNames, " "))
		return connectHosts(tx, hosts, excludedParts)
	})
}

// Disconnect returns the write that removes what any release's Connect added for hostNames. An edited entry is kept.
func Disconnect(base *kb.Base, hostNames []string) *kb.Write[ConnectResult] {
	return kb.NewWrite(base, kb.NeedsNothing, func(_ context.Context, tx *kb.Tx) (ConnectResult, error) {
		hosts, err := FindHosts(hostNames)
		if err != nil {
			return ConnectResult{}, err
		}
		tx.SetSummary("connect --remove " + strings.Join(hostNames, " "))
		return applySettings(tx, hosts, ListParts())
	})
}

// connectHosts stages every part that each of hosts supports, removes excludedParts, and upgrades the entries of earlier
// releases.
func connectHosts(files Files, hosts []Host, excludedParts []Part) (ConnectResult, error) {
	hadAgents := hasOwnText(files, agentsFile)
	result, err := applySettings(files, hosts, excludedParts)
	if err != nil {
		return ConnectResult{}, err
	}
	for _, h := range hosts {
		for _, step := range h.manualSteps {
			result.Steps = append(result.Steps, h.Title+": "+step)
		}
		if h.Name == "opencode" && !hadAgents && hasOwnText(files, claudeFile) {
			result.Steps = append(result.Steps,
				"OpenCode: It reads AGENTS.md in place of CLAUDE.md; move there what it should still see.")
		}
		for _, limit := range h.listLimits() {
			result.Limits = append(result.Limits, h.Title+": "+limit)
		}
	}
	return result, nil
}

// applySettings adds and removes the settings of hosts. It removes in reverse order, which restores the original bytes.
func applySettings(files Files, hosts []Host, excludedParts []Part) (ConnectResult, error) {
	result := ConnectResult{Steps: []string{}, Limits: []string{}}
	for _, h := range hosts {
		settings := h.listSettings()
		for _, s := range slices.Backward(settings) {
			if s.isNeeded(excludedParts) || s.isUsedByOtherHosts(files, hosts) {
				continue
			}
			err := s.remove(files)
			if retained, ok := errors.AsType[*modifiedEntryError](err); ok {
				result.Steps = append(result.Steps, h.Title+": "+retained.Error())
			} else if err != nil {
				return ConnectResult{}, err
			}
		}
		for _, s := range settings {
			if !s.isNeeded(excludedParts) {
				continue
			}
			if err := s.add(files); err != nil {
				return ConnectResult{}, err
			}
		}
	}
	return result, updateImportingBlock(files)
}

// isUsedByOtherHosts reports whether a connected host outside excludedHosts shares s.
func (s setting) isUsedByOtherHosts(files Files, excludedHosts []Host) bool {
	return s.sharedFile != "" && slices.ContainsFunc(ListHosts(), func(other Host) bool {
		return !slices.ContainsFunc(excludedHosts, func(h Host) bool { return h.Name == other.Name }) &&
			slices.ContainsFunc(other.listSettings(), func(o setting) bool { return o.sharedFile == s.sharedFile }) &&
			other.hasOwnSetting(files)
	})
}

func (h Host) listSettings() []setting {
	return append(h.listNonHookSettings(h), h.listHookSettings()...)
}

// findSetting returns the setting that implements part, and whether h supports it.
func (h Host) findSetting(part Part) (setting, bool) {
	for _, s := range h.listSettings() {
		if slices.Equal(s.parts, []Part{part}) && s.supersededBy == "" {
			return s, true
		}
	}
	return setting{}, false
}

func (h Host) listLimits() []string {
	var unsupported []string
	for _, part := range ListParts() {
		if _, supported := h.findSetting(part); !supported {
			unsupported = append(unsupported, part.formatTitle())
		}
	}
	limits := slices.Clone(h.limits)
	if len(unsupported) > 0 {
		limits = append(limits, "Gets no "+strings.Join(unsupported, ", no ")+".")
	}
	return limits
}

// IsConnected reports whether project contains a setting that is specific to h.
func (h Host) IsConnected(project fs.FS) bool { return h.hasOwnSetting(readOnlyFiles{project}) }

func (h Host) hasOwnSetting(files Files) bool {
	return slices.ContainsFunc(h.listSettings(), func(s setting) bool { return s.sharedFile == "" && s.isPresent(files) })
}

// ListMissingParts returns the parts that h supports and the project lacks.
func (h Host) ListMissingParts(project fs.FS) []Part {
	return slices.DeleteFunc(ListParts(), func(part Part) bool {
		s, supported := h.findSetting(part)
		return !supported || s.isPresent(readOnlyFiles{project})
	})
}

// ListIndicatorPaths returns the files and directories that indicate that project uses h.
func (h Host) ListIndicatorPaths(project fs.FS) []string {
	paths := []string{}
	for _, name := range h.indicatorPaths {
		if _, err := fs.Stat(project, name); err == nil {
			paths = append(paths, name)
		}
	}
	return paths
}

// readOnlyFiles adapts an fs.FS to Files.
type readOnlyFiles struct{ fs.FS }

func (r readOnlyFiles) Read(name string) ([]byte, error) {
	data, err := fs.ReadFile(r.FS, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (readOnlyFiles) Write(string, []byte) error { return errors.ErrUnsupported }

// readFirstExisting returns the first of names that exists, or else fallback.
func readFirstExisting(files Files, names []string, fallback string) (name string, data []byte, err error) {
	for _, name := range names {
		if data, err := files.Read(name); data != nil || err != nil {
			return name, data, err
		}
	}
	return fallback, nil, nil
}
