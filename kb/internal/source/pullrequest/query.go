package pullrequest

import (
	"context"
	"fmt"
	"time"
)

// The selections. A connection takes at most 100 nodes per page. GitHub charges for each nested connection that it may have to
// load, so the reviews, which contain one, have a smaller page.
const (
	pageFields   = `pageInfo { hasNextPage endCursor }`
	postFields   = `id url createdAt body author { __typename login }`
	commitFields = `commit { oid authoredDate }`
	// The comments of a review have a path, and those of a pull request do not.
	commentFields       = postFields + ` isMinimized`
	reviewCommentFields = commentFields + ` path`
	reviewFields        = postFields + ` state comments(first: 50) { ` + pageFields + ` nodes { ` + reviewCommentFields + ` } }`
)

// listQuery lists the merged and closed pull requests, most recently updated first.
const listQuery = `query List($owner: String!, $name: String!, $cursor: String) { repository(owner: $owner, name: $name) {
	pullRequestTemplates { body }
	pullRequests(states: [MERGED, CLOSED], orderBy: {field: UPDATED_AT, direction: DESC}, first: 100, after: $cursor) {
		totalCount ` + pageFields + ` nodes { id updatedAt } } } }`

// commitQuery lists the pull requests of one commit.
const commitQuery = `query Commit($owner: String!, $name: String!, $hash: GitObjectID!) { repository(owner: $owner, name: $name) {
	pullRequestTemplates { body }
	object(oid: $hash) { ... on Commit { associatedPullRequests(first: 10) { nodes { id state } } } } } }`

// detailQuery returns pull requests with the first page of each connection.
const detailQuery = `query Detail($ids: [ID!]!) { nodes(ids: $ids) { ... on PullRequest {
	` + postFields + ` number title state updatedAt mergeCommit { oid }
	commits(first: 100) { ` + pageFields + ` nodes { ` + commitFields + ` } }
	comments(first: 100) { ` + pageFields + ` nodes { ` + commentFields + ` } }
	reviews(first: 20) { ` + pageFields + ` nodes { ` + reviewFields + ` } } } } }`

// pageQueryFormat returns a further page of a connection. Its operands are the parent's type, the field and the selection.
const pageQueryFormat = `query Page($id: ID!, $cursor: String) { node(id: $id) { ... on %s {
	page: %s(first: 100, after: $cursor) { ` + pageFields + ` nodes { %s } } } } }`

// A node is a pull request, a review, a comment or a pull request's commit. It has the fields that its query selected.
type node struct {
	ID, URL, Title, Body, State, Path string
	Number                            int
	CreatedAt, UpdatedAt              time.Time
	IsMinimized                       bool // hidden by a maintainer, for example as spam
	Author                            struct {
		Type  string `json:"__typename"`
		Login string
	}
	Commit, MergeCommit struct {
		OID          string
		AuthoredDate time.Time
	}
	Commits, Comments, Reviews connection
}

// A connection is a page of nodes.
type connection struct {
	TotalCount int
	Nodes      []node
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
}

// A repositoryResult is the repository in the result of listQuery or commitQuery.
type repositoryResult struct {
	PullRequestTemplates []struct{ Body string }
	PullRequests         connection
	Object               struct{ AssociatedPullRequests connection }
}

// fetchRemainingPages completes every connection of pullRequest.
func (c *client) fetchRemainingPages(ctx context.Context, pullRequest *node) (err error) {
	complete := func(parent *node, nodes *connection, parentType, field, selection string) {
		query := fmt.Sprintf(pageQueryFormat, parentType, field, selection)
		for err == nil && nodes.PageInfo.HasNextPage {
			var result struct{ Node struct{ Page connection } }
			err = c.runQuery(ctx, query, map[string]any{"id": parent.ID, "cursor": nodes.PageInfo.EndCursor}, &result)
			nodes.Nodes, nodes.PageInfo = append(nodes.Nodes, result.Node.Page.Nodes...), result.Node.Page.PageInfo
		}
	}
	complete(pullRequest, &pullRequest.Commits, "PullRequest", "commits", commitFields)
	complete(pullRequest, &pullRequest.Comments, "PullRequest", "comments", commentFields)
	complete(pullRequest, &pullRequest.Reviews, "PullRequest", "reviews", reviewFields)
	for i := range pullRequest.Reviews.Nodes {
		review := &pullRequest.Reviews.Nodes[i]
		complete(review, &review.Comments, "PullRequestReview", "comments", reviewCommentFields)
	}
	return err
}
