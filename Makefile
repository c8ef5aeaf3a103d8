PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test test-windows lint bench stubs

demo: $(INSTALLED)
	$(BIN)/homework demo

test: $(INSTALLED)
	$(BIN)/pytest -n auto --dist worksteal

# The student's path and the judge, on Windows's Python. It needs wine and micromamba.
# Wine starts a process slowly, so this leaves out the test of 220 submissions.
test-windows: $(INSTALLED)
	$(BIN)/python -m tests.at_home prepare
	scripts/wine_python.sh -m tests.at_home -k "not python_or_ipython_scores_100"

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

# The copies of the stubs and the notebook in assignment/. A test says when they are out of date.
stubs: $(INSTALLED)
	$(BIN)/python -m scripts.update_assignment

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("This needs Python 3.11 or later. Install one, and name it: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@
