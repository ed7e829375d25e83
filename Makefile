PYTHON ?= python3
CDK_CLI := aws-cdk@2.1149.0
MINISTACK := ministack==1.5.33
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt
PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
# Without cached bytecode, each process that a test starts would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench demo test test-fast catalog lint picture proof pytest setup pins schemas

demo: .venv/.sandbox
	@$(BIN)/konverge demo

test: setup
	@$(MAKE) --no-print-directory --jobs 2 lint pytest

pytest: setup
	$(BIN)/pytest --numprocesses auto --dist worksteal

# The tests that need no sandbox, CDK or other process, and the quick linter.
test-fast: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pytest --quiet --numprocesses auto --dist worksteal -m "not integration and not slow"

# Takes every Cloud Control type through a whole life. `test` takes a sample.
catalog: .venv/.dev
	KONVERGE_CATALOG=all $(BIN)/pytest --numprocesses auto --dist worksteal tests/kinds/test_catalog.py

# Every crash point, 1,000 histories, and the worst files at full size. `test` takes a sample of each.
proof: .venv/.dev
	$(BIN)/python -m tests.proof
	KONVERGE_FULL_SIZE=1 $(BIN)/pytest --numprocesses auto --dist worksteal tests/dialects/test_limits.py

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# All of it takes about 35 minutes. For less: make bench PARTS="versus start" STACKS=5
bench: .venv/.sandbox
	$(BIN)/python -m compileall -q functions cli sandbox
	$(BIN)/python -m bench $(PARTS) $(STACKS:%=--stacks %)

setup: .venv/.dev .venv/.ministack .venv/.cdk-cli

# Redraws the README's picture from a run of the demo.
picture: .venv/.sandbox
	$(BIN)/python docs/picture.py

# Rewrites the JSON Schemas for editors after a change to a kind.
schemas: .venv/.sandbox
	rm -f schemas/*.json
	$(BIN)/konverge schema --dir schemas

# Rewrites the pinned versions after a change to the dependencies.
pins: $(BIN)/uv
	$(PIN) --all-extras --group dev --output-file constraints.txt pyproject.toml
	printf '%s\n' $(MINISTACK) boto3 | $(PIN) --output-file tests/infra/ministack.txt -

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv

.venv/.sandbox: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[sandbox]'
	@touch $@

# cdk.json asks for this.
.venv/.cdk: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[cdk]'
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[sandbox,cdk]' --group dev
	@touch $@ .venv/.sandbox .venv/.cdk

# It pins botocore, so it has an environment of its own.
.venv/.ministack: tests/infra/ministack.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/ministack
	$(BIN)/uv pip install --quiet --python .venv/ministack/bin/python --compile-bytecode --requirement $<
	@touch $@

.venv/.cdk-cli: Makefile | $(BIN)/uv
	npm install --global --prefix .venv --no-audit --no-fund --loglevel error $(CDK_CLI)
	@touch $@
