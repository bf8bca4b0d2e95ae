VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
BIN     ?= bin
MANDIR  ?= $(HOME)/.local/share/man
TOOLS   := $(CURDIR)/.tools
BUILDFLAGS = -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
RELEASE := go run ./cmd/internal/release

# The absolute path of the real models, for test-models and bench. Set it to nothing to leave them out.
LORE_TEST_MODELS ?= $(TOOLS)/models

GOLANGCI_VERSION := v2.15.0
GOLANGCI         := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

.PHONY: build install install-man demo test test-models test-arm64 test-mcp-client models lint bench docs dist screenshot

build:
	CGO_ENABLED=0 go build $(BUILDFLAGS) -o "$(BIN)/" ./cmd/lore

install:
	CGO_ENABLED=0 go install $(BUILDFLAGS) ./cmd/lore

install-man:
	$(RELEASE) man "$(MANDIR)/man1" $(VERSION)

demo: build
	$(BIN)/lore demo

# TESTFLAGS=-race adds the race detector, which needs a C compiler.
test:
	go test -timeout 30m $(TESTFLAGS) ./...

models:
	$(if $(LORE_TEST_MODELS),LORE_MODELS="$(LORE_TEST_MODELS)" go run ./cmd/lore models get)

# All tests again, with those that need the models. The first run downloads them.
test-models: models
	LORE_TEST_MODELS="$(LORE_TEST_MODELS)" go test -timeout 30m ./...

# The arm64 assembly, on another processor. This alone needs qemu-user.
test-arm64:
	GOARCH=arm64 go vet ./search/internal/model/...
	GOARCH=arm64 go test -exec qemu-aarch64 ./search/internal/model/kernel

# The TypeScript MCP SDK drives every tool of the built program. This alone needs Node.
test-mcp-client: build
	cd testdata/mcp-client && npm ci --no-audit --no-fund && LORE_BIN="$(abspath $(BIN))/lore" npm test

# "./..." passes over testdata, where the benchmarks' generator is.
lint: $(GOLANGCI)
	@unformatted=$$(gofmt -l cmd kb search themes ui testdata/benchbase); test -z "$$unformatted" || { echo "run gofmt on: $$unformatted"; exit 1; }
	go vet ./... ./testdata/benchbase
	$(GOLANGCI) run ./... ./testdata/benchbase

$(GOLANGCI):
	CGO_ENABLED=0 GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)

# One package at a time, so that benchmarks do not share the processor.
bench: models
	LORE_TEST_MODELS="$(LORE_TEST_MODELS)" go test -p 1 -run '^$$' -bench . -benchtime 2s -timeout 60m ./...

# The references that are generated from the commands' help and the key table.
docs:
	go test ./cmd/lore ./ui -run 'ReferenceIsCurrent' -update

dist:
	$(RELEASE) dist dist $(VERSION)

# The README's picture: the real program on its demo.
screenshot: build
	go run ./cmd/internal/screenshot bin/lore docs/screenshot.svg
