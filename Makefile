# The neural runtime needs this toolchain's vector instructions. Any Go from
# 1.21 on fetches it by itself.
export GOTOOLCHAIN := go1.27.3
export GOEXPERIMENT := simd
export CGO_ENABLED := 0
export GOFLAGS += -trimpath
export RAPID_SEED ?= 1

PREFIX ?= $(HOME)/.local
# The public data sets that eval, bench and weights read.
DATA ?= ../shared/data
# Python runs only the peers and their linters. Name another PYTHON that has
# bench/requirements.txt installed to spare the download.
ifndef PYTHON
PYTHON := .venv/peers/bin/python
PEERS := .venv/peers/installed
endif

.PHONY: build demo install dist test test-race test-cluster test-arm64 lint weights eval eval-peers bench

build:
	go build -o bin/whosays ./cmd/whosays

demo: build
	bin/whosays demo

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/whosays "$(DESTDIR)$(PREFIX)/bin/whosays"

dist:
	go run ./tools/dist

test:
	go test -timeout 30m ./...

test-race:
	CGO_ENABLED=1 go test -race -short -timeout 45m ./...

test-cluster:
	go test -tags cluster -count=1 ./internal/cluster/...
	go test -tags cluster -count=1 -run '^TestWorkers' ./cmd/whosays

# Without and with dot products, then with I8MM and SME at two vector lengths.
test-arm64:
	GOARCH=arm64 go test -c -o bin/neural-arm64.test ./internal/neural
	cd internal/neural && for cpu in cortex-a72 neoverse-n1 max max,sme-default-vector-length=64; do \
		qemu-aarch64 -cpu $$cpu ../../bin/neural-arm64.test -test.short -test.run Matches || exit; \
	done

lint: .venv/lint/installed
	go vet -tags cluster ./...
	go tool -modfile=tools/lint/go.mod golangci-lint run
	cd bench && ../.venv/lint/bin/ruff check && ../.venv/lint/bin/ruff format --check && ../.venv/lint/bin/mypy

weights:
	go run ./tools/train -data $(DATA)

eval: build
	go run ./tools/eval/votes -data $(DATA)
	go run ./tools/eval/articles -data $(DATA) -every 8
	go run ./tools/eval/paper -data $(DATA)
	go run ./tools/eval/credibility -data $(DATA)
	go run ./tools/eval/study -data $(DATA)
	go run ./tools/eval/pages -data $(DATA)
	$(MAKE) eval-peers

# Last and apart, because the peers take gigabytes to install.
eval-peers: build $(PEERS)
	$(PYTHON) bench/parity.py $(DATA)
	$(PYTHON) bench/entities.py $(DATA) | go run ./tools/eval/text -data $(DATA) -names /dev/stdin

bench: build $(PEERS)
	$(PYTHON) bench/entail.py $(DATA)
	$(PYTHON) bench/embed.py $(DATA)
	$(PYTHON) bench/similarity.py $(DATA)
	$(PYTHON) bench/match.py $(DATA) --only peer
	$(PYTHON) bench/articles.py $(DATA)
	$(PYTHON) bench/scale.py $(DATA)
	$(PYTHON) bench/votes.py
	$(PYTHON) bench/start.py
	$(PYTHON) bench/reading.py
	go run ./tools/bench/reading
	go run ./tools/bench/workspace -data $(DATA)
	go test -run '^$$' -bench 'Analyze$$|FiftyClients' -benchtime 1x ./internal/study/analysis ./internal/web
	go test ./internal/web ./internal/report -p 1 -run '^$$' -bench 'Pages|Write' -benchtime 8s
	GOMAXPROCS=1 go test -p 1 -run '^$$' -bench 'Entail|Search|Judge' ./internal/neural ./internal/credibility ./trust
	go test -tags cluster -run '^$$' -bench Workers -benchtime 1x -timeout 30m ./cmd/whosays -data $(abspath $(DATA)) -every 4

.venv/peers/installed: bench/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet -r $<
	touch $@

.venv/lint/installed: bench/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet -c $< ruff mypy
	touch $@
