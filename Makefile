PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null || echo .uv/bin/uv)

.PHONY: setup demo check test test-trainers test-extras lint browser sandbox pytest quick-tests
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
		|| ([ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium-headless-shell) \
		|| $(BIN)/playwright install chromium
	@# One test needs Firefox too, and is skipped without it.
	@command -v firefox-esr firefox >/dev/null \
		|| ([ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq firefox-esr) || true

# Programs run in bubblewrap. It waits for the browser, since only one apt can run at a time.
sandbox: browser
	@command -v bwrap >/dev/null \
		|| ([ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq bubblewrap) \
		|| echo "Without bubblewrap, the tests of programs are skipped."

check: setup
	$(MAKE) --jobs 2 lint quick-tests

# The rules of the games, the tables and the public names. These need no Ray, no model client and no browser.
quick-tests: setup
	$(BIN)/pytest -q tests/engine tests/football tests/cfo/test_world.py tests/export tests/promises/test_public.py \
		$(addprefix tests/games/test_,$(addsuffix .py,bluffing coup economic elimination hidden_roles kit matrix))

test: setup
	$(MAKE) --jobs 2 lint pytest

# In an environment of their own, since they bring PyTorch, and verifiers can't stand beside the mcp extra.
test-trainers: | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-trainers $(UV) run --locked --python $(PYTHON) --no-dev --group trainers pytest tests/trainers

# Real weights in an actor, which are downloaded, and `ray job submit`.
test-extras: | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-trainers $(UV) run --locked --python $(PYTHON) --no-dev --group trainers --extra cluster \
		pytest -m extras tests/runtime/test_actor_classes.py tests/survival/test_hosts.py

# Four workers for two cores, since the tests of survival and of the desk mostly wait.
pytest: sandbox
	$(BIN)/pytest --numprocesses 4 --dist loadfile --no-loadscope-reorder
