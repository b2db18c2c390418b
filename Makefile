# `make demo` and `make test` need only the Python of .python-version: they set up .venv themselves.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := IDGRAPH_RENDERED_SQL=build/sql $(BIN)/pytest -n 2 --dist loadgroup -rs

# Without cached bytecode, each command that a test or a benchmark starts takes seconds longer.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test bench lint lint-sql format

demo: $(VENV)/.installed
	$(BIN)/idgraph demo

test: $(VENV)/.installed-dev
	$(PYTEST) $(ARGS)

bench: $(VENV)/.installed
	$(INSTALL) --editable '.[bench]'
	$(BIN)/python -m benchmarks.speed $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lint-sql: build/sql/.recorded
	find build/sql -name '*.sql' | xargs -n 30 -P 2 $(BIN)/sqlfluff lint --disable-progress-bar

# The templates as the tests render them for BigQuery. `make test` records them too.
build/sql/.recorded: $(shell find sql) | $(VENV)/.installed-dev
	$(PYTEST) idgraph_assets_tests/googlesql/test_pipeline.py -k 'every_table or every_sql_file'

format: $(VENV)/.installed-dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) --version | grep -qF 'Python $(PYTHON_VERSION).' || \
		{ echo "idgraph needs Python $(PYTHON_VERSION). Install it, or name it: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing idgraph into $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing idgraph and its test tools into $(VENV). The first time takes a few minutes."
	$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.installed
