PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint certify bench

# The tests start many processes, and each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

run: .venv/installed
	$(BIN)/agentworld serve $(ARGS)

test: lint
	sh tests/install_programs.sh $(BIN)/python
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

certify: .venv/installed
	$(BIN)/python -m tasks.certify $(ARGS)

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet -e '.[$*]'
	@touch $@ .venv/installed
