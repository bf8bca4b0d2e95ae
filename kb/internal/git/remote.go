package git

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/lore/lore/kb/internal/lazy"
)

// A Remote is a repository on a forge. It holds no credentials.
type Remote struct {
	Host string // in lower case, with the port of an HTTP URL
	Path string // such as "owner/name"
}

var (
	scpAddressPattern = lazy.Regexp(`^([^/:]{2,}):(.+)$`) // a single letter is a Windows drive
	remotePattern     = lazy.Regexp(`^[\w.-]+(:\d+)?(/[\w.~-]+)+$`)
)

// FindRemote returns the forge repository of the first remote that has one, in the order upstream, origin, others. It uses no network.
func (r Repo) FindRemote(ctx context.Context) (Remote, bool) {
	names := strings.Fields(r.runOptional(ctx, "remote"))
	for _, name := range append([]string{"upstream", "origin"}, names...) {
		if !slices.Contains(names, name) {
			continue
		}
		if remote, ok := ParseRemote(r.runOptional(ctx, "remote", "get-url", "--", name)); ok {
			return remote, true
		}
	}
	return Remote{}, false
}

// ParseRemote parses address, a URL or "user@host:path". It returns false for a local path.
func ParseRemote(address string) (Remote, bool) {
	if !strings.Contains(address, "://") {
		address = scpAddressPattern().ReplaceAllString(address, "ssh://$1/$2")
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return Remote{}, false
	}
	host := parsed.Hostname()
	if strings.HasPrefix(parsed.Scheme, "http") {
		host = parsed.Host
	}
	remote := Remote{Host: strings.ToLower(host), Path: strings.TrimSuffix(strings.Trim(parsed.Path, "/"), ".git")}
	if !remotePattern().MatchString(remote.Host + "/" + remote.Path) {
		return Remote{}, false
	}
	return remote, true
}

// FormatCommitURL returns the web page of the commit with hash.
func (r Remote) FormatCommitURL(hash string) string {
	if r.Host == "bitbucket.org" {
		return r.formatURL("commits/" + hash)
	}
	return r.formatURL("commit/" + hash)
}

// FormatIssueURL returns the web page that "#number" refers to. GitHub and Gitea redirect it if number is a pull request.
func (r Remote) FormatIssueURL(number string) string {
	if r.Host == "bitbucket.org" {
		return r.formatURL("pull-requests/" + number)
	}
	return r.formatURL("issues/" + number)
}

func (r Remote) formatURL(page string) string {
	if strings.Contains(r.Host, "gitlab") {
		page = "-/" + page
	}
	return "https://" + r.Host + "/" + r.Path + "/" + page
}
