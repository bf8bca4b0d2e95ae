package markdown

// The marker lines around the block that "lore connect" generates in an instruction file.
const (
	BlockBegin = "<!-- lore:begin" // followed by the names of the assistants that read the block
	BlockEnd   = "<!-- lore:end -->"
)
