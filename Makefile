PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
LOWEST := $(VENV)/lowest
PIP_INSTALL := -m pip install --quiet --disable-pip-version-check
INSTALL := $(BIN)/python $(PIP_INSTALL) --constraint constraints.txt

# Between them, these use every dependency.
LOWEST_TESTS := tests/testing tests/cli/test_run.py tests/cli/test_flags.py tests/formats \
	tests/kube/http/test_proxies.py tests/kube/http/test_compression.py \
	tests/kube/test_certificates.py tests/cache/test_store.py \
	tests/runtime/serving tests/sandbox/proxy tests/sandbox/test_programs.py

# Container images often set this, and then each of the tests' processes compiles caulk anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-lowest clients check format bench clean

demo: $(VENV)/.demo
	@$(BIN)/caulk run examples/website.py --sandbox --nodes 1 --apply examples/website.yaml --once --log-format text

# Tests wait as much as they work, so two cores can serve four.
test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses=4 --dist=worksteal -m "not long" $(ARGS)

test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/caulk run examples/schedule.py --sandbox --apply examples/schedule.yaml --once
	$(LOWEST)/bin/pytest $(or $(ARGS),$(LOWEST_TESTS))

clients: $(VENV)/.clients

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(VENV)/.dev
	$(BIN)/ruff check --fix --quiet --exit-zero .
	$(BIN)/ruff format --quiet .

bench: $(VENV)/.bench $(VENV)/.dev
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

$(VENV)/.clients: tests/sandbox/clients/requirements.txt constraints.txt | $(BIN)/pip
	rm -rf $(VENV)/clients
	$(INSTALL) --no-compile --target $(VENV)/clients --requirement $<
	@touch $@

$(LOWEST)/.installed: pyproject.toml constraints.txt .ci/lowest.py | $(BIN)/pip
	$(PYTHON) -m venv --clear $(LOWEST)
	$(PYTHON) .ci/lowest.py > $(LOWEST)/constraints.txt
	grep -E '^(hypothesis|jsonpatch|pytest-timeout)==' constraints.txt > $(LOWEST)/tools.txt
	$(LOWEST)/bin/python $(PIP_INSTALL) --constraint $(LOWEST)/constraints.txt \
		--editable '.[models,test]' --requirement $(LOWEST)/tools.txt
	@touch $@
