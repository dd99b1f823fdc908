# Needs only Python 3.11+ and make. Everything is installed inside this folder.
PYTHON ?= python3
UV := $(shell command -v uv 2>/dev/null || echo .tools/bin/uv)
INSTALL := $(UV) pip install --quiet --python .venv --constraints requirements.lock

.PHONY: quickstart install test quick lint docs notebooks lock

quickstart: install
	.venv/bin/workbench tune quickstart --out runs/quickstart

install: .venv/installed

test: .venv/installed-dev
	.venv/bin/pytest -n 2

quick: .venv/installed-dev
	.venv/bin/pytest -n 2 @tests/quick.txt

lint: .venv/installed-dev
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports --no-cache

docs: .venv/installed-dev
	.venv/bin/python docs/reference.py
	.venv/bin/sphinx-build --quiet --fail-on-warning --conf-dir docs . site
	cp site/README.html site/index.html

notebooks: .venv/installed-notebooks
	.venv/bin/jupyter lab notebooks

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --all-extras --group dev --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock

.venv/installed: pyproject.toml requirements.lock | .venv/pyvenv.cfg $(UV)
	$(INSTALL) --compile-bytecode --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --group dev
	touch $@

.venv/installed-notebooks: .venv/installed
	$(INSTALL) --editable '.[notebooks]'
	touch $@

.venv/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet --python "$$($(PYTHON) -c 'import sys; print(sys.executable)')" .venv

.tools/bin/uv:
	$(PYTHON) -m pip install --quiet --target .tools uv || { $(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv; }
