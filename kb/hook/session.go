package hook

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lore/lore/kb"
	"github.com/lore/lore/kb/assistant"
	"github.com/lore/lore/kb/internal/recall"
	"github.com/lore/lore/kb/internal/store"
	"github.com/lore/lore/kb/record"
)

// A session is a directory of marker files. Hooks run concurrently, and exclusive file creation
// makes each action happen once without a lock. No marker contains a user's text.
type session struct {
	dir        string
	contextDir string // the subdirectory of dir that lists the items sent to the main model, or to one subagent
}

const (
	sessionsDir = store.MarksDir + "/sessions"

	openedMarker      = "began"
	startMarker       = "start"   // contains the name of the host whose start hook ran last
	editedMarker      = "edited"  // the session has edited a project file
	requestDoneMarker = "settled" // the stop hook has made its request, or none is needed

	mainContextDir  = "told"
	briefingIDsFile = "briefing" // in a context directory

	// duplicateStartWindow is the interval within which the start hooks of two configurations count as one start.
	duplicateStartWindow = 30 * time.Second
	// sessionRetention is how long hosts keep a resumable session.
	sessionRetention = 30 * 24 * time.Hour
)

var errNoSessionID = errors.New("the hook's input has no session id")

func openSession(base *kb.Base, call assistant.Call) (session, error) {
	if call.SessionID == "" {
		return session{}, errNoSessionID
	}
	markerPath, err := base.Dir.PrepareLocalPath(path.Join(sessionsDir, record.DeriveID(call.SessionID), openedMarker))
	s := session{dir: filepath.Dir(markerPath), contextDir: mainContextDir}
	if call.SubagentID != "" {
		s.contextDir += "-" + record.DeriveID(call.SubagentID)
	}
	if err == nil {
		s.createMarker(openedMarker)
	}
	return s, err
}

// createMarker reports whether it created the marker name. It returns false if the marker exists or cannot be written.
func (s session) createMarker(name string) bool {
	file, err := os.OpenFile(filepath.Join(s.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return err == nil && file.Close() == nil
}

func (s session) readMarkerTime(name string) (time.Time, error) {
	info, err := os.Lstat(filepath.Join(s.dir, name))
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

func (s session) hasMarker(name string) bool {
	_, err := s.readMarkerTime(name)
	return err == nil
}

// claimStart reports whether the start hook of host is the first to handle this start of the session.
func (s session) claimStart(host assistant.Host) bool {
	markerPath := filepath.Join(s.dir, startMarker)
	if !s.createMarker(startMarker) {
		previousName, _ := os.ReadFile(markerPath) // empty while the other hook is writing it
		previousHost, _ := assistant.Find(string(previousName))
		startedAt, err := s.readMarkerTime(startMarker)
		if err == nil && time.Since(startedAt) < duplicateStartWindow && (len(previousName) == 0 || host.SharesHooksWith(previousHost)) {
			return false
		}
	}
	_ = os.WriteFile(markerPath, []byte(host.Name), 0o666) // on failure, the briefing may be sent twice
	return true
}

func (s session) saveBriefingIDs(ids []string) error {
	if err := os.MkdirAll(filepath.Join(s.dir, s.contextDir), 0o777); err != nil {
		return err
	}
	previousIDs, _ := s.readBriefingIDs() // a resumed session still has its first briefing
	ids = slices.Compact(slices.Sorted(slices.Values(append(ids, previousIDs...))))
	return os.WriteFile(filepath.Join(s.dir, s.contextDir, briefingIDsFile), []byte(strings.Join(ids, "\n")), 0o666)
}

func (s session) readBriefingIDs() (ids []string, hasBriefing bool) {
	data, err := os.ReadFile(filepath.Join(s.dir, s.contextDir, briefingIDsFile))
	return strings.Fields(string(data)), err == nil
}

// resetContext clears the list of items that were sent to the model.
func (s session) resetContext() error { return os.RemoveAll(filepath.Join(s.dir, s.contextDir)) }

// formatNewFacts returns a message with those of facts that the model has not received. Each list of facts is
// handled once, because a hook that two configurations run would otherwise send those that did not fit.
func (s session) formatNewFacts(facts []recall.Fact) string {
	var ids []string
	for _, fact := range facts {
		ids = append(ids, fact.ID)
	}
	if len(ids) == 0 || os.MkdirAll(filepath.Join(s.dir, s.contextDir), 0o777) != nil {
		return ""
	}
	if !s.createMarker(filepath.Join(s.contextDir, "offered-"+record.DeriveID(ids...))) {
		return ""
	}
	briefingIDs, hasBriefing := s.readBriefingIDs()
	return recall.FormatMessage(facts, func(fact recall.Fact) bool {
		isBriefed := slices.Contains(briefingIDs, fact.ID) || fact.IsPromoted && hasBriefing
		return !isBriefed && record.IsID(fact.ID) && s.createMarker(filepath.Join(s.contextDir, fact.ID))
	})
}

// pruneSessions deletes the sessions that are older than sessionRetention. A failed deletion is retried at the next start.
func pruneSessions(base *kb.Base) {
	entries, _ := fs.ReadDir(base.Dir, path.Join(store.LocalDir, sessionsDir))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > sessionRetention {
			_ = base.Dir.RemoveLocal(path.Join(sessionsDir, entry.Name()))
		}
	}
}
