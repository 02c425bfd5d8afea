PYTHON ?= python3
BIN := .venv/bin
# One more than there are cores, as tests also wait for processes and disks.
WORKER_COUNT ?= $(shell $(PYTHON) -c "import os; print(os.cpu_count() + 1)")
XIGUA_WINE_DIRECTORY ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/xigua-wine

.PHONY: demo test lint browser-test install-test wine-test long-test benchmark mutation

demo: .venv/installed
	$(BIN)/xigua demo

test: .venv/installed
	$(BIN)/pytest -q -n $(WORKER_COUNT) --ignore tests/browser

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Needs chromium-headless-shell or chromium, on PATH or named by CHROMIUM.
browser-test: .venv/installed
	$(BIN)/pytest -q -m browser tests/browser

# The demo and the app, installed outside the checkout. METHOD is wheel (with the confinement tests), git or conda.
install-test: .venv/installed
	tests/installed.sh $(BIN) $(METHOD)

# Windows Python under Wine; see docs/windows.md. XIGUA_WINE_DIRECTORY caches the downloads and the Wine prefix.
wine-test: .venv/installed
	XIGUA_WINE_DIRECTORY="$(XIGUA_WINE_DIRECTORY)" $(BIN)/pytest -q -m wine tests/portability

long-test: .venv/installed
	XIGUA_SEEDS=20 XIGUA_KILLS=20 XIGUA_NOTEBOOKS=300 XIGUA_HISTORIES=20 \
	$(BIN)/pytest -q -n auto -k "other_styles or looking_up or a_stub_earns or every_mistake_and or killed or differential or moves_unlisted"

benchmark: .venv/installed
	$(BIN)/python benchmarks/grading.py
	$(BIN)/python benchmarks/learner.py
	$(BIN)/python benchmarks/pages.py
	$(BIN)/python benchmarks/marking.py
	$(BIN)/python benchmarks/figures.py

mutation: .venv/installed
	$(BIN)/uv pip install -q --python $(BIN)/python -e ".[mutation]"
	$(BIN)/python benchmarks/mutation.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q uv
	$(BIN)/uv pip install -q --compile-bytecode --python $(BIN)/python -e ".[dev]"
	touch $@
