PYTHON ?= python3
BIN := .venv/bin
WEB_BIN := tests/web/node_modules/.bin

QUICK := tests/api tests/net tests/rooms tests/store \
	$(wildcard tests/test_*.py tests/games/*/test_classic.py)

.PHONY: run party test quick lint bench clean

run: .venv/serving
	@exec $(BIN)/twistd -n gameserv $(if $(LISTEN),--listen '$(LISTEN)') $(ARGS)

# For phones on the same network. A LISTEN of your own must name a host.
party: .venv/serving
	@exec $(BIN)/twistd -n gameserv --qr --listen '$(or $(LISTEN),0.0.0.0:8080)' $(ARGS)

test: .venv/testing
	@tests/install-programs chromium:chromium curl:curl node:nodejs npm:npm
	$(BIN)/trial -j 2 tests

# The engine and the wires, in memory.
quick: .venv/testing
	$(BIN)/trial -j 2 $(QUICK)

lint: .venv/linting tests/web/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(WEB_BIN)/biome ci --error-on-warnings
	$(WEB_BIN)/tsc --project tests/web

bench: .venv/testing
	$(BIN)/python -m tests.bench $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info _trial_temp* tests/*/node_modules

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gameserv needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/serving: setup.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/testing: setup.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	@touch $@ .venv/serving

.venv/linting: setup.py | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[lint]'
	@touch $@

%/node_modules: %/package-lock.json
	npm ci --prefix $* --ignore-scripts --no-audit --no-fund
	@touch $@
