package pullrequest_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// mockHost is the one host that gh reaches over plain HTTP, and therefore through a proxy on loopback.
const mockHost = "github.localhost"

// An object is a GraphQL object. A field of type []object is a connection.
type object = map[string]any

// A mockGitHub answers GraphQL queries with the types, connections and errors of GitHub's published schema.
type mockGitHub struct {
	mu           sync.Mutex
	pullRequests []object // most recently updated first
	template     string
	operations   []string // the name of each query received
	// intercept may answer a query in place of the mock, and reports whether it did.
	intercept func(w http.ResponseWriter, variables object) bool
}

func (m *mockGitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	var request struct {
		Query     string
		Variables object
	}
	if r.Host != "api."+mockHost {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	if !strings.HasSuffix(r.Header.Get("Authorization"), " made-up") {
		http.Error(w, `{"message":"Requires authentication"}`, http.StatusUnauthorized)
		return
	}
	if json.NewDecoder(r.Body).Decode(&request) != nil || strings.Contains(request.Query, "viewer") { // gh auth status
		fmt.Fprint(w, `{"data":{"viewer":{"login":"user"}}}`)
		return
	}
	operation := regexp.MustCompile(`query (\w+)`).FindStringSubmatch(request.Query)[1]
	m.operations = append(m.operations, operation)
	if m.intercept == nil || !m.intercept(w, request.Variables) {
		_ = json.NewEncoder(w).Encode(object{"data": m.resolveQuery(operation, request.Query, request.Variables)})
	}
}

func (m *mockGitHub) resolveQuery(operation, query string, variables object) object {
	repository := object{"pullRequestTemplates": []object{{"body": m.template}}}
	switch operation {
	case "List":
		repository["pullRequests"] = paginate(query, "pullRequests", m.pullRequests, variables["cursor"])
	case "Commit":
		associated := slices.DeleteFunc(slices.Clone(m.pullRequests), func(o object) bool { return o["associatedHash"] != variables["hash"] })
		repository["object"] = object{"associatedPullRequests": paginate(query, "associatedPullRequests", associated, nil)}
	case "Detail":
		var nodes []object
		for _, id := range variables["ids"].([]any) {
			nodes = append(nodes, renderObject(query, findObject(m.pullRequests, id)))
		}
		return object{"nodes": nodes}
	case "Page":
		field := regexp.MustCompile(`page: (\w+)`).FindStringSubmatch(query)[1]
		nodes := findObject(m.pullRequests, variables["id"])[field].([]object)
		return object{"node": object{"page": paginate(query, field, nodes, variables["cursor"])}}
	}
	return object{"repository": repository}
}

func findObject(objects []object, id any) object {
	for _, o := range objects {
		reviews, _ := o["reviews"].([]object)
		if o["id"] == id {
			return o
		} else if review := findObject(reviews, id); review != nil {
			return review
		}
	}
	return nil
}

// renderObject returns the fields of o that query names, with the first page of each connection.
func renderObject(query string, o object) object {
	rendered := maps.Clone(o)
	for field, value := range o {
		if !strings.Contains(query, field) {
			delete(rendered, field)
		} else if nodes, isConnection := value.([]object); isConnection {
			rendered[field] = paginate(query, field, nodes, nil)
		}
	}
	return rendered
}

// paginate returns the page of nodes after cursor, with the size that query requests for field.
func paginate(query, field string, nodes []object, cursor any) object {
	match := regexp.MustCompile(field + `\(.*?first: (\d+)`).FindStringSubmatchIndex(query)
	size, _ := strconv.Atoi(query[match[2]:match[3]])
	start, _ := strconv.Atoi(fmt.Sprint(cursor))
	end := min(start+size, len(nodes))
	page := []object{}
	for _, o := range nodes[start:end] {
		page = append(page, renderObject(query[match[1]:], o))
	}
	return object{"totalCount": len(nodes), "nodes": page, "pageInfo": object{"hasNextPage": end < len(nodes), "endCursor": strconv.Itoa(end)}}
}

var startTime = time.Date(2026, 4, 22, 12, 0, 0, 0, time.UTC)

func newPost(id, login, body string) object {
	return object{
		"id": id, "url": "https://github.com/acme/app/pull/" + id, "createdAt": startTime, "body": body,
		"author": object{"__typename": "User", "login": login},
	}
}

// addPullRequest adds a merged pull request that is newer than all others, and overrides its defaults with fields.
func (m *mockGitHub) addPullRequest(body string, fields object) {
	number := len(m.pullRequests) + 1
	o := newPost(strconv.Itoa(number), "author", body)
	maps.Copy(o, object{
		"number": number, "title": "Tune uploads", "state": "MERGED", "mergeCommit": nil,
		"updatedAt": startTime.Add(time.Duration(number) * time.Minute),
	})
	maps.Copy(o, fields)
	m.pullRequests = slices.Insert(m.pullRequests, 0, o)
}

// runScriptedGH stands in for gh: it forwards a query to the mock, and prints the response as "gh api --include" does.
func runScriptedGH() (exitCode int) {
	if os.Args[1] == "auth" {
		if os.Args[len(os.Args)-1] != mockHost {
			return 1
		}
		return 0
	}
	if os.Getenv("GH_TOKEN") == "" {
		return 4
	}
	request, _ := http.NewRequest(http.MethodPost, os.Getenv("HTTP_PROXY"), os.Stdin)
	request.Host = "api." + os.Getenv("GH_HOST")
	request.Header.Set("Authorization", "token "+os.Getenv("GH_TOKEN"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer response.Body.Close()
	fmt.Println(response.Proto, response.Status)
	_ = response.Header.Write(os.Stdout)
	fmt.Print("\r\n")
	_, _ = io.Copy(os.Stdout, response.Body)
	return min(response.StatusCode-http.StatusOK, 1)
}
