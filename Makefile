# Each target makes its own environment in .venv, so Python 3.11 or later is all that it needs.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/installed
	@$(BIN)/bear-test $(if $(SLACK_BOT_TOKEN)$(SLACK_APP_TOKEN),serve,try)

test: .venv/installed-dev
	@# Compiled ahead for the many processes that the tests start.
	@$(BIN)/python -m compileall -q bot classifier storage
	$(BIN)/pytest -q -n 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

bench: .venv/installed-bench
	for name in accuracy calibrate ablation learning asking listening splitting games care meaning variety reader speed importing load company; do $(BIN)/python -m benchmarks.$$name || exit; done

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/installed
