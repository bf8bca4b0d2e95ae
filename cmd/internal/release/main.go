// Command release builds the release artifacts.
//
//	release man DIR VERSION     man pages
//	release dist DIR VERSION    an archive for each platform, and their checksums
//
// It is written in Go so that a release does not depend on tar, zip or sha256sum.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra/doc"

	"github.com/lore/lore/cmd/internal/cli"
)

func main() {
	subcommands := map[string]func(outputDirectory, version string) error{"man": writeManPages, "dist": writeArchives}
	if len(os.Args) != 4 || subcommands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: release man|dist DIR VERSION")
		os.Exit(2)
	}
	if err := subcommands[os.Args[1]](os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func writeManPages(outputDirectory, version string) error {
	if err := os.MkdirAll(outputDirectory, 0o755); err != nil {
		return err
	}
	header := &doc.GenManHeader{Section: "1", Source: "lore " + version, Manual: "lore manual"}
	return doc.GenManTree(cli.NewRootCommand(version), header, outputDirectory)
}

func writeArchives(outputDirectory, version string) error {
	if err := os.MkdirAll(outputDirectory, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, goarch := range []string{"amd64", "arm64"} {
			name, archive, err := buildArchive(goos, goarch, version)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", goos, goarch, err)
			}
			if err := os.WriteFile(filepath.Join(outputDirectory, name), archive, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
			fmt.Println(filepath.Join(outputDirectory, name))
		}
	}
	return os.WriteFile(filepath.Join(outputDirectory, "SHA256SUMS"), checksums.Bytes(), 0o644)
}

func buildArchive(goos, goarch, version string) (name string, archive []byte, err error) {
	stagingDirectory, err := os.MkdirTemp("", "lore-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stagingDirectory)

	name = fmt.Sprintf("lore_%s_%s_%s", version, goos, goarch)
	packageDirectory := filepath.Join(stagingDirectory, name)
	build := exec.Command("make", "--no-print-directory", "--silent", "build", "BIN="+packageDirectory, "VERSION="+version)
	build.Env, build.Stderr = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	if err := writeDocumentation(packageDirectory, version); err != nil {
		return "", nil, err
	}
	if goos == "windows" {
		archive, err = createZip(os.DirFS(stagingDirectory))
		return name + ".zip", archive, err
	}
	archive, err = createTarGz(os.DirFS(stagingDirectory))
	return name + ".tar.gz", archive, err
}

func writeDocumentation(packageDirectory, version string) error {
	for _, name := range []string{"README.md", "LICENSE"} {
		data, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(packageDirectory, name), data, 0o644); err != nil {
			return err
		}
	}
	return errors.Join(
		os.CopyFS(filepath.Join(packageDirectory, "docs"), os.DirFS("docs")),
		writeManPages(filepath.Join(packageDirectory, "man", "man1"), version),
	)
}

func createZip(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}

func createTarGz(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return out.Bytes(), err
}
