PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)

.PHONY: demo serve golden lint bench fuzz corpus browser bytecode test test-long test-conformance test-server test-postgres \
	test-caches test-browsers test-arcade-toolchains test-languages test-learning test-platforms

demo: .venv/installed
	$(BIN)/foray simulate --red fuel-probe --blue greedy-raider --out replay.json --record build/record.json
	$(BIN)/foray verify replay.json
	$(BIN)/foray export replay.json --record build/record.json --out build/match.html --open

PORT ?= 8000
serve: .venv/installed-server build/contest/contest.toml
	$(BIN)/foray serve build/contest --port $(PORT)

build/contest/contest.toml:
	mkdir -p $(@D)
	sed 's/^public_standings = false/public_standings = true/' src/foray/server/contest.toml > $@

# These compile many whole programs and compare each with CPython, which takes minutes.
CONFORMANCE := $(patsubst %,tests/compiler/test_%.py,programs library generated natural_bots)
# These build many bots and blobs, or run whole searches.
LONG := tests/manual/test_pages.py tests/arcade/test_planted.py tests/arcade/test_twin.py \
	tests/authoring/test_budget.py tests/authoring/test_tune.py

test: browser bytecode
	$(BIN)/pytest --numprocesses 2 $(addprefix --ignore=,$(CONFORMANCE) $(LONG))

test-long: browser bytecode
	$(BIN)/pytest --numprocesses 2 $(LONG)

test-conformance: bytecode
	$(BIN)/pytest --numprocesses 2 $(CONFORMANCE)

# The tests start many processes, which would each compile the source again where Python may not write bytecode.
bytecode: .venv/installed-dev
	$(BIN)/python -m compileall -q src

test-server: browser bytecode
	$(BIN)/pytest --numprocesses 2 tests/server/check_*.py

test-caches: .venv/installed-dev
	$(BIN)/pytest tests/golden/check_caches.py

# This needs Debian.
test-browsers: browser build/jupyter/installed build/marionette
	command -v firefox-esr || \
		{ $(AS_ROOT) apt-get update && $(AS_ROOT) apt-get install --yes --no-install-recommends firefox-esr; }
	PYTHONPATH=build/marionette $(BIN)/pytest tests/viewer/check_browsers.py

build/marionette: constraints.txt | $(BIN)/python
	rm -rf $@
	$(PIP) --no-compile --target $@ marionette-driver

build/jupyter/installed: constraints.txt
	$(PYTHON) -m venv build/jupyter
	build/jupyter/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt jupyterlab
	touch $@

# This needs Node, and micromamba to fetch Rust.
test-arcade-toolchains: .venv/installed-dev build/rust/bin/rustc
	RUSTC=$(CURDIR)/build/rust/bin/rustc $(BIN)/pytest tests/arcade/check_toolchains.py

# This needs Node, and micromamba to fetch Rust and Go.
test-languages: .venv/installed-dev build/rust/bin/rustc build/go/bin/go build/assemblyscript/node_modules/.bin/asc
	PATH="$(CURDIR)/build/rust/bin:$(CURDIR)/build/go/bin:$(CURDIR)/build/assemblyscript/node_modules/.bin:$$PATH" \
		$(BIN)/pytest tests/languages/check_*.py

build/assemblyscript/node_modules/.bin/asc:
	npm install --prefix build/assemblyscript --no-package-lock assemblyscript@0.28.20

build/go/bin/go:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/go --channel conda-forge go-nocgo=1.26

build/rust/bin/rustc:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/rust --channel conda-forge rust=1.96 rust-std-wasm32-unknown-unknown

# This needs Debian.
test-postgres: bytecode
	ls /usr/lib/postgresql/*/bin/initdb || \
		{ $(AS_ROOT) apt-get update && $(AS_ROOT) apt-get install --yes --no-install-recommends postgresql; }
	$(BIN)/python -m tools.postgres $(BIN)/pytest tests/server/test_*.py tests/server/check_work.py tests/server/check_crashes.py

test-learning: .venv/installed-train
	$(BIN)/pytest $(wildcard tests/env/check_*.py tests/networks/check_*.py)

# This needs Debian on x86-64, and micromamba.
test-platforms: .venv/installed-dev
	command -v wine && command -v qemu-aarch64-static || \
		{ $(AS_ROOT) apt-get update && $(AS_ROOT) apt-get install --yes --no-install-recommends qemu-user-static wine wine64; }
	nice $(BIN)/pytest tests/golden/check_platforms.py

golden: .venv/installed-dev
	$(BIN)/python -m tests.golden.results

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes --package typescript@7.1.2 tsc --project src/foray/viewer/page

bench: browser
	$(BIN)/python -m benchmarks

MINUTES ?= 10
fuzz: .venv/installed
	$(BIN)/python -m tools.conformance.generator --minutes $(MINUTES)

corpus: build/corpus/packages
	$(BIN)/python -m tools.conformance.corpus

build/corpus/packages: tools/conformance/packages.txt .venv/installed
	rm -rf $@
	$(PIP) --no-deps --no-compile --ignore-requires-python --target $@ --requirement $<

browser: .venv/installed-dev
	$(BIN)/python -m tools.browser

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/installed-server: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[server]'
	touch $@ .venv/installed

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	touch $@ .venv/installed .venv/installed-server

# PyTorch comes first and alone, so that nothing else picks its version.
.venv/installed-train: .venv/installed-dev
	$(PIP) torch==2.13.0
	$(PIP) --editable '.[dev,train]' supersuit
	touch $@
