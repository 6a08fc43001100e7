PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Container images often set this, and then each of the tests' processes compiles caulk anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test check format bench clean

demo: $(VENV)/.demo
	@$(BIN)/caulk run examples/website.py --sandbox --apply examples/website.yaml --once --log-format text

# Tests wait as much as they work, so two cores can serve four.
test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses=4 --dist=worksteal $(ARGS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(VENV)/.dev
	$(BIN)/ruff check --fix --quiet --exit-zero .
	$(BIN)/ruff format --quiet .

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks $(ARGS)

clean:
	rm -rf $(VENV) dist

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("caulk needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[sandbox]'
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt requirements-dev.txt | $(BIN)/pip
	$(INSTALL) --editable '.[models,test]' --requirement requirements-dev.txt
	@touch $@ $(VENV)/.demo

$(VENV)/.bench: benchmarks/requirements.txt $(VENV)/.demo
	$(INSTALL) --requirement benchmarks/requirements.txt
	@touch $@
