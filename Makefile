# Every target makes the virtual environment first, so `make test` works in a new clone.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: setup lint test demo bench soak generate image

setup: $(READY)
	$(BIN)/python -m sandbox.htcondor 25 23

$(READY): requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --requirement requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --editable .
	$(BIN)/python -m compileall -q healer
	touch $@

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The tests mostly wait for HTCondor, so they take more workers than a machine has cores.
test: setup
	$(BIN)/pytest --numprocesses 4 --dist loadfile

demo: setup
	$(BIN)/python -m sandbox.demo

bench: setup
	$(BIN)/python -m benchmarks $(ONLY)

soak: setup
	$(BIN)/python -m sandbox.soak 1000

generate: $(READY)
	$(BIN)/python docs/generate.py
	$(BIN)/python -m deploy.monitoring

image:
	buildah build --tag healer .
