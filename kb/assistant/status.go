package assistant

import "github.com/lore/lore/kb"

// A Status is the connection state of one assistant in a project.
type Status struct {
	Name           string   `json:"name"`
	Title          string   `json:"title"`
	Connected      bool     `json:"connected"`
	IndicatorPaths []string `json:"signs"`   // files and directories that indicate its use
	Missing        []string `json:"missing"` // the parts that a connected assistant supports and lacks
}

// ListStatuses returns the Status of every Host in base.
func ListStatuses(base *kb.Base) []Status {
	var all []Status
	for _, h := range ListHosts() {
		status := Status{Name: h.Name, Title: h.Title, IndicatorPaths: h.ListIndicatorPaths(base.Dir), Missing: []string{}}
		if status.Connected = h.IsConnected(base.Dir); status.Connected {
			for _, part := range h.ListMissingParts(base.Dir) {
				status.Missing = append(status.Missing, string(part))
			}
		}
		all = append(all, status)
	}
	return all
}
