PYTHON ?= python3
BIN := .venv/bin
# The clock is the fixture's.
DEMO := EVENTCRAWL_DATABASE_URL=sqlite:///demo.db EVENTCRAWL_NOW=2027-03-01T09:00:00Z \
	EVENTCRAWL_CALENDAR=docs/examples/calendar.yaml $(BIN)/eventcrawl

QUICK := parsing recipe extract pages matching curation storage exporters

.PHONY: demo test quick lint

demo: .venv/installed ## The main job, offline, on a scratch SQLite database
	$(BIN)/scrapy crawl recipe -a name=ra -a replay=fixtures/ra -O events.jsonl
	@$(BIN)/eventcrawl preview ra -a replay=fixtures/ra --rows 0 -L ERROR
	@$(DEMO) import events.jsonl
	@$(DEMO) publish demo-site
	@echo "Open demo-site/index.html in a browser."

# xdist would run the files with the fewest tests last, and those are the slowest.
test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

quick: .venv/installed-dev ## Reading, matching and storing, in under a minute
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile --quick $(addprefix tests/,$(QUICK))

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict eventcrawl
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
