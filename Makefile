PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null || echo .uv/bin/uv)

.PHONY: setup demo check test test-trainers lint browser pytest
# The tests start hundreds of Python processes, and each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

setup: .venv/.synced

.venv/.synced: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --python $(PYTHON)
	@touch $@

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet uv

demo: setup
	$(BIN)/arena run demo

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# The site's tests drive a real browser: one that is installed or named in CHROMIUM, else the system's
# package where we may install it, else Playwright's own.
browser: setup
	@$(BIN)/python -m tests.site.browser \
		|| ([ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium) \
		|| $(BIN)/playwright install chromium
	@# One test needs Firefox too, and is skipped without it.
	@command -v firefox-esr firefox >/dev/null \
		|| ([ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq firefox-esr) || true

# The parts that need no Ray, no model client and no browser.
check: lint
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile tests/engine tests/football tests/ratings tests/export tests/promises

test: setup
	$(MAKE) --jobs 2 lint pytest

# In an environment of their own, since they bring PyTorch, and verifiers can't stand beside the mcp extra.
test-trainers: | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-trainers $(UV) run --locked --python $(PYTHON) --no-dev --group trainers pytest tests/trainers

# Three workers for two cores, since the tests of survival mostly wait.
pytest: browser
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
