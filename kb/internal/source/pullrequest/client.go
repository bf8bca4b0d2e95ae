package pullrequest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/textproto"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/lore/lore/kb/markdown"
)

const (
	// requestTimeout bounds one gh process. GitHub itself ends a query after 10 seconds.
	requestTimeout = time.Minute
	// defaultRetryDelay is GitHub's documented minimum after a secondary rate limit without Retry-After. It doubles with each retry.
	defaultRetryDelay = time.Minute
	// exitCodeNoLogin is gh's documented exit code for a command that requires authentication.
	exitCodeNoLogin = 4
)

// errQueryFailed reports that GitHub could not answer one query. A smaller query may succeed.
var errQueryFailed = errors.New("the GitHub query failed")

// A client sends GraphQL queries through gh, which holds the credentials. It sends one at a time, as GitHub asks.
type client struct {
	host       string
	maxRetries int       // of a query that a secondary rate limit rejects
	resetTime  time.Time // of the primary rate limit, once it is exhausted
}

// A response is the output of "gh api --include".
type response struct {
	statusCode string
	header     textproto.MIMEHeader
	Data       json.RawMessage
	Message    string
	Errors     []struct{ Message string }
}

// runGH returns the standard output of gh, also after an error.
func (c *client) runGH(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	requestContext, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	cmd := exec.CommandContext(requestContext, "gh", args...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(input), time.Second
	cmd.Env = append(os.Environ(), "GH_HOST="+c.host, "GH_FORCE_TTY=", "CLICOLOR_FORCE=0", "GH_DEBUG=0", "GH_NO_UPDATE_NOTIFIER=1")
	output, err := cmd.Output()
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case requestContext.Err() != nil:
		return nil, fmt.Errorf("gh timed out after %v", requestTimeout)
	case hasExited && exit.ExitCode() == exitCodeNoLogin:
		return nil, c.newLoginError()
	case hasExited:
		return output, fmt.Errorf("gh failed: %.200s (%w)", markdown.CollapseWhitespace(string(exit.Stderr)), err)
	}
	return output, err
}

func (c *client) newLoginError() error {
	return fmt.Errorf(`gh is not logged in to %s; run "gh auth login --hostname %[1]s"`, c.host)
}

// checkPrerequisites requires gh, and either github.com or a host that gh has a login for, so that no token goes to another forge.
func (c *client) checkPrerequisites(ctx context.Context) error {
	if _, err := exec.LookPath("gh"); err != nil {
		return fmt.Errorf("fetching pull requests requires the GitHub CLI (https://cli.github.com): %w", err)
	}
	if c.host == "github.com" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", "auth", "status", "--hostname", c.host) // without GH_HOST, which would make the host known
	if cmd.Run() != nil {
		return fmt.Errorf(`the remote is on %s; only GitHub is supported, and GitHub Enterprise needs "gh auth login --hostname %[1]s"`, c.host)
	}
	return nil
}

func (c *client) sendRequest(ctx context.Context, body []byte) (r response, err error) {
	output, runErr := c.runGH(ctx, body, "api", "graphql", "--include", "--input", "-")
	reader := textproto.NewReader(bufio.NewReader(bytes.NewReader(output)))
	statusLine, _ := reader.ReadLine()
	fields := strings.Fields(statusLine)
	if r.header, err = reader.ReadMIMEHeader(); err != nil || len(fields) < 2 {
		return r, cmp.Or(runErr, errors.New("gh printed no HTTP response"))
	}
	r.statusCode = fields[1]
	if err := json.NewDecoder(reader.R).Decode(&r); err != nil { // such as a gateway's HTML page
		r.Message = "the response is not valid JSON"
	} else if r.Message == "" && (r.Data == nil || string(r.Data) == "null") {
		r.Message = "the response has no data"
	}
	if len(r.Errors) > 0 {
		r.Message = cmp.Or(r.Errors[0].Message, "unknown error")
	}
	resetSeconds, err := strconv.ParseInt(r.header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && r.header.Get("X-Ratelimit-Remaining") == "0" {
		c.resetTime = time.Unix(resetSeconds, 0)
	}
	return r, nil
}

// runQuery decodes the data of a GraphQL query into result. It waits out a secondary rate limit. It does not wait for the
// primary one, which can take an hour to reset.
func (c *client) runQuery(ctx context.Context, query string, variables map[string]any, result any) error {
	body, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	for retryCount := 0; !time.Now().Before(c.resetTime); retryCount++ {
		r, err := c.sendRequest(ctx, body)
		retryAfter, parseErr := strconv.Atoi(r.header.Get("Retry-After"))
		switch {
		case err != nil:
			return err
		case r.statusCode == "200" && r.Message == "":
			return json.Unmarshal(r.Data, result)
		case r.statusCode == "401":
			return c.newLoginError()
		case time.Now().Before(c.resetTime):
			continue
		case parseErr != nil && r.statusCode != "429" && !strings.Contains(r.Message, "rate limit"):
			return fmt.Errorf("%w with HTTP status %s: %.200q", errQueryFailed, r.statusCode, r.Message)
		}
		delay := time.Duration(retryAfter) * time.Second
		if parseErr != nil {
			delay = defaultRetryDelay << retryCount
		}
		if retryCount == c.maxRetries {
			return newRateLimitError(time.Now().Add(delay))
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return newRateLimitError(c.resetTime)
}

func newRateLimitError(retryTime time.Time) error {
	return fmt.Errorf("the GitHub rate limit is reached; fetch again after %s", retryTime.Format(time.TimeOnly))
}
