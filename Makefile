PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test test-slow lint templates bench

install: .venv/installed

demo: .venv/installed
	$(BIN)/kernelgrade demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadfile -m "not slow"

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto --dist loadfile -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m tests.benchmark $(ARGS)

templates: .venv/installed
	$(BIN)/python -m autograder.release.template assignments student_templates

.venv/installed: pyproject.toml
	@echo "Installing into .venv. This happens once, and can take a few minutes."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable .
	@# pip would compile on one core, and the libraries' own tests too. Some files are not Python 3.
	$(BIN)/python -W ignore -m compileall -qq -j 0 -x /tests/ autograder .venv/lib || true
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
