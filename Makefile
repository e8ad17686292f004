PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null || echo .uv/bin/uv)

.PHONY: setup demo test lint browser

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

# Three workers for two cores, since the tests of survival mostly wait.
test: lint browser
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder
