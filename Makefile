PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-windows lint bench docs snapshots lock

demo: .venv/run.stamp
	$(BIN)/tracker demo $(SYSTEM)

test: .venv/dev.stamp
	$(BIN)/pytest -n auto

# Windows Python under Wine: see docs/windows.md.
test-windows: .venv/dev.stamp
	scripts/windows/setup
	scripts/windows/pytest
	$(BIN)/pytest tests/windows/journey.py

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# All parts, or some: make bench PARTS="start keys". See docs/benchmark.md.
bench: .venv/dev.stamp
	$(BIN)/python -m tests.bench $(PARTS)

# Rewrites the generated pages, the README's picture and the example saves.
docs: .venv/dev.stamp
	$(BIN)/python -m scripts.generate

snapshots: .venv/dev.stamp
	TRACKER_WRITE_SNAPSHOTS=1 $(BIN)/pytest -q tests/ui/test_snapshots.py tests/ui/test_seat_screen.py

# Needs uv. The locks hold versions and hashes, and name no package index.
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
lock:
	$(LOCK) --extra dev -o requirements/dev.txt
	$(LOCK) --constraint requirements/dev.txt -o requirements/run.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tracker needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/%.stamp: requirements/%.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -r $<
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps -e .
	$(BIN)/python -m compileall -q tracker
	touch $@
