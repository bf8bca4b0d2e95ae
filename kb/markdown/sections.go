package markdown

// A Section is a heading and the lines up to the next heading of the same or a higher level.
type Section struct {
	Title string // "" for text above the first heading
	Start int    // index of the heading, or of the first line where there is none
	Body  int    // index of the first line after the heading
	End   int    // index after the last line that is not blank
}

// SplitSections splits lines at the document title and at the top-level headings below it.
func SplitSections(lines []string, outline Outline) []Section {
	splitLevel := 6
	for i, h := range outline.Headings {
		if i > 0 || h.Level > 1 {
			splitLevel = min(splitLevel, max(h.Level, 2))
		}
	}
	sections := []Section{{}}
	for _, h := range outline.Headings {
		if h.Level > splitLevel {
			continue
		}
		sections = append(sections, Section{Title: h.Text, Start: h.Index, Body: h.Body()})
	}
	for i := range sections {
		next := len(lines)
		if i+1 < len(sections) {
			next = sections[i+1].Start
		}
		sections[i].End = FindContentEnd(lines, sections[i].Body, next)
	}
	if sections[0].End == 0 {
		return sections[1:]
	}
	return sections
}
