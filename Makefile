BIN := .venv/bin

# The Pythons that Panda3D has wheels for. The first that is found makes .venv, unless `make PYTHON=…` names one.
VERSIONS := 3.14 3.13 3.12 3.11
version_of = $(filter $(VERSIONS),$(shell "$(1)" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null))
fitting = $(if $(call version_of,$(1)),$(1))
FOUND = $(if $(PYTHON),$(call fitting,$(PYTHON)),$(firstword $(foreach name,python3 $(VERSIONS:%=python%),$(call fitting,$(name)))))
NOT_FOUND := Evenhand needs Python 3.11 to 3.14$(if $(PYTHON), (PYTHON is $(PYTHON))). \
	Get one from python.org or with `uv python install 3.13`, and run make again

# A .venv of any other Python is made again.
ifeq ($(filter $(call version_of,$(BIN)/python),$(if $(PYTHON),$(call version_of,$(PYTHON)),$(VERSIONS))),)
.PHONY: $(BIN)/pip
CLEAR := --clear
endif

.PHONY: play demo test quick test-installed lint bench

play: .venv/.installed
	$(BIN)/evenhand

demo: .venv/.installed
	$(BIN)/evenhand record

# The rules, the files and the analyses, and the main tests of a class and a study. None needs a window or a browser.
quick: TESTS := $(addprefix tests/,assets levels game/test_*.py game/controls game/scores recorder/test_log.py test_stored.py) \
	$(addprefix tests/evenhand/,choices importing names negotiation playing preferences usercode) \
	$(addprefix tests/evenhand/,classroom/test_class.py study/web/test_visits.py window/test_behind_the_screens.py)

# Four workers also on two cores, since many tests wait for a browser or a window.
test quick: .venv/.installed-dev
	$(BIN)/python -m compileall -q evenhand recorder game assets levels  # once, not in each of the tests' processes
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(TESTS)

test-installed: .venv/.installed-dev
	$(BIN)/pytest -m installed tests/test_installed.py

lint: .venv/.installed-dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	npm run --silent lint

bench: .venv/.installed-dev
	$(BIN)/python benchmarks/bench.py

$(BIN)/pip:
	"$(or $(FOUND),$(error $(NOT_FOUND)))" -m venv $(CLEAR) .venv

.venv/.installed: pyproject.toml $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed

node_modules/.installed: package.json
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel error
	@touch $@
