PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
OLD_DUCKDB := .venv/duckdb-1.4
NEURAL := .venv/neural

# Tests start hundreds of processes, and without bytecode each would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

# They also make and delete thousands of databases, so these lie in memory where there is room.
IN_MEMORY := $(shell findmnt -bno AVAIL,OPTIONS /dev/shm 2>/dev/null | \
	awk '$$1 > 4e9 && !/noexec/ { print "TMPDIR=/dev/shm"; exit }')
# And they open one thousands of times, which is slow with glibc's allocator in a large process.
JEMALLOC := $(firstword $(wildcard /usr/lib/*/libjemalloc.so.2 /usr/lib*/libjemalloc.so.2))
# A library's idle threads would otherwise spin on the core that the other worker needs.
PYTEST := $(IN_MEMORY) LD_PRELOAD=$(JEMALLOC) OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4 \
	$(BIN)/pytest

.PHONY: install demo test test-slow test-neural test-wheel test-lowest lint types docs lock

install: .venv/installed

# setuptools warns of every editable install that maps folders.
QUIET_INSTALL := PYTHONWARNINGS=ignore $(BIN)/pip install --quiet --disable-pip-version-check

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute or two."
	$(BIN)/pip install --quiet --no-compile --requirement requirements.lock
	$(QUIET_INSTALL) --no-deps --editable .
	touch $@ .venv/runnable

# Without the tools for development.
.venv/runnable: pyproject.toml requirements.lock | $(BIN)/pip
	@echo "Installing into .venv, which takes about a minute."
	@$(QUIET_INSTALL) --constraint requirements.lock --editable .
	@touch $@

demo: .venv/runnable
	@$(BIN)/wordstab demo

test: install
	$(PYTEST) --numprocesses 2 --dist loadgroup -m "not slow and not neural"

$(OLD_DUCKDB): | install
	$(BIN)/pip install --quiet --no-deps --no-warn-conflicts --target $@ 'duckdb==1.4.*'

test-slow: install $(OLD_DUCKDB)
	WORDSTAB_OLD_DUCKDB=$(OLD_DUCKDB) $(PYTEST) --numprocesses 2 --dist loadgroup \
		-m "slow and not neural"

# In a folder of its own, so that all other tests run without PyTorch.
$(NEURAL): requirements.lock | install
	rm -rf $@
	$(BIN)/pip install --quiet --no-compile --no-warn-conflicts --constraint requirements.lock \
		--target $@ torch==2.13.0 transformers==5.27.1 datasets==5.2.0

test-neural: install $(NEURAL)
	PYTHONPATH=$(CURDIR)/$(NEURAL) $(PYTEST) -m neural

test-wheel: install
	bash .ci/wheel

# The main job with each dependency at its lower bound. Needs uv.
test-lowest:
	uv venv --quiet --clear --python $(PYTHON) $(LOWEST)
	uv pip install --quiet --python $(LOWEST) --resolution lowest-direct .
	cd $(LOWEST) && export PATH="$$PWD/bin:$$PATH" && bash $(CURDIR)/.ci/main-job

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: install
	$(BIN)/mypy -p wordstab
	$(BIN)/lint-imports --no-cache --no-logo

docs: install
	$(BIN)/python docs/generate.py

lock:
	uv pip compile pyproject.toml --extra dev --extra dask --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock
