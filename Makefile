# The newest that works, since each is faster than the last. Some are only shims.
PYTHON ?= $(shell for each in python3.14 python3.13 python3.12; do \
	$$each -c 'import ensurepip' 2>/dev/null && echo $$each && exit; done; echo python3)
BIN := .venv/bin
WEB_BIN := tests/web/node_modules/.bin

# One more than most have cores, since some tests wait on real clocks.
JOBS ?= 3
# Trial hands tests out in order, and none of the long ones should come last.
SLOW := tests/cluster tests/web tests/faults tests/limits tests/e2e
ALL := $(SLOW) $(filter-out $(SLOW), $(wildcard tests/test_*.py) \
	$(patsubst %/__init__.py,%,$(wildcard tests/*/__init__.py)))
QUICK := tests/api/test_*.py tests/bots tests/workers tests/engine \
	tests/community/test_features.py tests/community/moderation/test_routes.py \
	tests/net tests/ops tests/rooms tests/server tests/store/test_sqlite.py \
	tests.store.test_contract.OnSqlite tests/compatibility/test_public_names.py \
	$(wildcard tests/test_*.py tests/games/*/test_classic.py)
SIZED = $(sort $(shell grep -rl --include='test_*.py' support.effort tests))

.PHONY: run party test quick soak oldest cluster programs bytecode lint bench clean

run: .venv/serving
	@exec $(BIN)/twistd -n gameserv $(if $(LISTEN),--listen '$(LISTEN)') $(ARGS)

# For phones on the same network. A LISTEN of your own must name a host.
party: .venv/serving
	@exec $(BIN)/twistd -n gameserv --qr --listen '$(or $(LISTEN),0.0.0.0:8080)' $(ARGS)

test: .venv/testing programs bytecode
	$(BIN)/trial -j $(JOBS) $(ALL)

# The engine and the wires, in memory.
quick: .venv/testing bytecode
	$(BIN)/trial -j 2 $(QUICK)

# The tests that have a full size, at that size. ARGS names others.
soak: .venv/testing programs bytecode
	SOAK=1 $(BIN)/trial $(or $(ARGS),$(SIZED))

# The tests, with the oldest version of each library that setup.py allows. ARGS names some.
oldest: programs
	python3.11 -m venv --clear build/oldest
	sed '/extras_require/q' setup.py | grep -o '"[^"]*>=[0-9.]*' \
		| sed -n 's/^"\([^[>]\{1,\}\).*>=/\1==/p' >build/oldest/versions.txt
	build/oldest/bin/pip install --quiet --constraint build/oldest/versions.txt --editable '.[test]'
	build/oldest/bin/trial $(or $(ARGS),-j $(JOBS) $(ALL))

cluster: .venv/testing programs
	$(BIN)/python -m tests.cluster $(ARGS)

programs:
	@tests/install-programs chromium-headless-shell:chromium-headless-shell curl:curl \
		node:nodejs npm:npm nginx:nginx faketime:faketime redis-server:redis-server \
		systemd-analyze:systemd /usr/games/gnugo:gnugo firefox-esr:firefox-esr \
		WebKitWebDriver:webkit2gtk-driver Xvfb:xvfb caddy:caddy promtool:prometheus \
		'/usr/lib/postgresql/*/bin/initdb:postgresql' \
		'/usr/share/fonts/truetype/liberation*:fonts-liberation'

# Tests start some hundred servers, and PYTHONDONTWRITEBYTECODE would have each compile.
bytecode: .venv/testing
	@$(BIN)/python -m compileall -qq -x node_modules gameserv tests || true

lint: .venv/linting tests/web/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(WEB_BIN)/biome ci --error-on-warnings
	$(WEB_BIN)/tsc --project tests/web

bench: .venv/testing bytecode
	$(BIN)/python -m tests.bench $(ARGS)

clean:
	rm -rf .venv build dist *.egg-info _trial_temp* tests/*/node_modules tests/bench/peers/node_modules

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
