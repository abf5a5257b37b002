PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: corpus demo test lint bench browser

demo: .venv/installed
	$(BIN)/foray simulate --red fuel-probe --blue greedy-raider --out replay.json --record build/record.json
	$(BIN)/foray verify replay.json
	$(BIN)/foray export replay.json --record build/record.json --out build/match.html --open

test: browser
	$(BIN)/pytest --numprocesses 2

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes --package typescript@7.1.2 tsc --project src/foray/viewer/page

bench: browser
	$(BIN)/python -m benchmarks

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

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	touch $@ .venv/installed
