package benchbase

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// HistoryFile exists in every repository that NewRepository generates, and has historyLineCount lines.
const HistoryFile = "src/0.txt"

const historyFileCount, historyLineCount = 100, 40

// NewRepository generates a git repository with commitCount commits and no base, and returns its root. A message is as long as an
// entry from New. Each commit changes one line of one file, and the last also adds sourceFileCount files of about 5 KB.
// One in ten of those is a document, and the others are code, of which a quarter is comments.
func NewRepository(tb testing.TB, commitCount, sourceFileCount int) string {
	tb.Helper()
	root := tb.TempDir()
	RunGit(tb, root, nil, "init", "--initial-branch=main")
	pipeReader, pipeWriter := io.Pipe()
	defer pipeReader.Close()
	go func() {
		pipeWriter.CloseWithError(writeHistory(bufio.NewWriter(pipeWriter), commitCount, sourceFileCount))
	}()
	RunGit(tb, root, pipeReader, "fast-import", "--quiet")
	RunGit(tb, root, nil, "reset", "--hard")
	return root
}

// RunGit runs git with args in root, without the user's configuration. stdin may be nil.
func RunGit(tb testing.TB, root string, stdin io.Reader, args ...string) {
	tb.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Env = root, stdin, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// writeHistory writes the input of git fast-import.
func writeHistory(out *bufio.Writer, commitCount, sourceFileCount int) error {
	random := rand.New(rand.NewPCG(uint64(commitCount), 0))
	w := textGenerator{random, rand.NewZipf(random, 1.01, 2, vocabularySize-1)}
	var files [historyFileCount][historyLineCount]string
	for n := range commitCount {
		commitTime := LastDay.Add(time.Duration(n-commitCount) * time.Hour)
		message := fmt.Sprintf("%s\n\n%s. %s.\n\n%s. %s.\n\nSigned-off-by: bench <bench@example.com>\n",
			w.generateSentence(4, 7), w.generateSentence(11, 15), w.generateSentence(11, 15), w.generateSentence(11, 15), w.generateSentence(11, 15))
		file := &files[n%historyFileCount]
		file[random.IntN(historyLineCount)] = w.generateSentence(4, 7)
		text := strings.Join(file[:], "\n") + "\n"
		fmt.Fprintf(out, "commit refs/heads/main\ncommitter bench <bench@example.com> %d +0000\n", commitTime.Unix())
		fmt.Fprintf(out, "data %d\n%s", len(message), message)
		fmt.Fprintf(out, "M 644 inline src/%d.txt\ndata %d\n%s\n", n%historyFileCount, len(text), text)
	}
	for n := range sourceFileCount {
		name, text := w.generateSourceFile(n)
		fmt.Fprintf(out, "M 644 inline %s\ndata %d\n%s\n", name, len(text), text)
	}
	return out.Flush()
}

func (w textGenerator) generateSourceFile(n int) (name, text string) {
	const size = 5000
	var file strings.Builder
	if n%10 == 0 {
		for file.Len() < size {
			fmt.Fprintf(&file, "## %s\n\n%s.\n%s.\n\n", w.generateSentence(2, 4), w.generateSentence(25, 35), w.generateSentence(25, 35))
		}
		return fmt.Sprintf("docs/%d/%d.md", n/200, n), file.String()
	}
	getName := func() string { return GetWord(FirstContentWordRank + int(w.ranks.Uint64())/2) }
	for file.Len() < size {
		fmt.Fprintf(&file, "// %s.\n// %s.\nfunc %s%d() {\n", w.generateSentence(9, 13), w.generateSentence(9, 13), getName(), file.Len())
		for range 14 {
			fmt.Fprintf(&file, "\t%s := %s.%s(%s)\n", getName(), getName(), getName(), getName())
		}
		file.WriteString("}\n\n")
	}
	return fmt.Sprintf("src/%d/%d.go", n/20, n), file.String()
}
