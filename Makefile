PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test pytest lint docs certify bench stress programs

# The tests start many processes, and each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

run: .venv/installed
	$(BIN)/agentworld serve $(ARGS)

test:
	@$(MAKE) --no-print-directory -j 4 lint pytest

# Three workers suit two cores, since a test often waits for a browser, a process or the disk.
pytest: programs .venv/compiled
	$(BIN)/pytest -n 3 --dist worksteal -m 'not long' $(ARGS)

lint: .venv/installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npm run --silent lint

docs: .venv/installed-dev
	$(BIN)/python -m docs.generate

certify: .venv/installed
	$(BIN)/python -m tasks.recertify $(ARGS)

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ARGS)

stress: .venv/installed-stress programs
	$(BIN)/python -m tests.stress $(ARGS)

programs: .venv/installed-dev
	sh tests/install_programs.sh $(BIN)/python

node_modules/.installed: package.json
	@command -v npm >/dev/null || { echo "Checking the scripts needs Node 20 or later." >&2; exit 1; }
	npm install --silent --no-audit --no-fund
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

# $(call install,WHAT,UV_OPTIONS). uv is much quicker than pip, but does not read pip's settings.
# So pip installs where they name an index, and where uv fails.
define install
@echo "Installing $(1) into .venv"
@{ ! $(BIN)/pip config list | grep -Eq '\.(index-url|no-index)=' && \
	$(BIN)/pip install --quiet 'uv>=0.13,<1' && \
	$(BIN)/uv pip install --quiet --python $(BIN)/python $(2) -e '$(1)'; } || \
	$(BIN)/pip install --quiet -e '$(1)'
@touch $@ .venv/installed
endef

.venv/installed: pyproject.toml | $(BIN)/pip
	$(call install,.,--compile-bytecode)

.venv/installed-bench: pyproject.toml | $(BIN)/pip
	$(call install,.[bench],--compile-bytecode)

.venv/installed-stress: pyproject.toml | $(BIN)/pip
	$(call install,.[stress],--compile-bytecode)

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(call install,.[dev])

# Compiles the small part of the libraries that the tests import, once and not in every worker.
# What cannot be imported is left for the tests to report.
.venv/compiled: .venv/installed-dev
	@$(BIN)/pytest --collect-only >/dev/null 2>&1 || true
	@$(BIN)/python -c 'from engine.agents.providers.litellm_adapter import load_litellm; load_litellm()' 2>/dev/null || true
	@touch $@
