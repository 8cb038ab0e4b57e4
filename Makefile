PYTHON = python3
VENV = .venv
BIN = $(VENV)/bin
READY = $(VENV)/ready
PYTEST = pytest -q -n 3 --dist worksteal
EXAMPLES = 2000

# These come from the command line alone, and reach the recipes untouched by make or the shell.
SETTINGS = GAME DIR CMD LOOSE TIME_LIMIT JUNIT NAME ABOUT
$(foreach name,$(SETTINGS),$(eval $(name) =))
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)

.PHONY: help test lint check record update fuzz coverage bench picture dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-9s %s\n", $$1, $$2 }' Makefile

test: $(READY) ## replay every transcript and run every test
	$(BIN)/$(PYTEST)

lint: $(READY) ## run ruff on all code and mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

check: $(READY) ## referee a program: GAME=shutbox DIR=path CMD='java ShutBox' (alone: our own)
	@$(BIN)/pytest tests/referee/check.py -qq -s --tb=no -rN -p no:hypothesispytest \
		--game="$$GAME" --dir="$$DIR" --cmd="$$CMD" --loose="$$LOOSE" \
		--time-limit="$$TIME_LIMIT" --junitxml="$$JUNIT"

record: $(READY) ## play a transcript into being: NAME=shutbox/my-case CMD='shutbox.py --seed 7'
	@exec $(BIN)/python -m referee.transcripts.record "$$NAME" "$$CMD" "$$ABOUT"

update: $(READY) ## rewrite the transcripts whose output changed on purpose
	@$(BIN)/python -m referee.transcripts.update

fuzz: $(READY) ## run the fuzz tests for longer, on fresh random examples
	FUZZ_EXAMPLES=$(EXAMPLES) $(BIN)/$(PYTEST) tests/programs/test_fuzz.py

coverage: $(READY) ## measure the branch coverage of programs/, child processes included
	rm -rf build/coverage
	COVERAGE_ROOT="$(CURDIR)" $(BIN)/coverage run -m $(PYTEST)
	$(BIN)/coverage combine -q
	$(BIN)/coverage report

bench: $(READY) ## measure start-up and replay speed, as ratios
	@PYTHONPATH=. $(BIN)/python tools/bench.py

picture: $(READY) ## draw docs/darkroom.svg from a real game
	PYTHONPATH=. $(BIN)/python tools/picture.py

dist: ## build dist/a3.tgz, the RWX game on its own
	rm -rf build/a3
	mkdir -p build/a3 dist
	install -m 755 programs/RWXGame.py build/a3
	install -m 644 archive/README.md archive/high_scores.txt build/a3
	COPYFILE_DISABLE=1 tar -czf dist/a3.tgz -C build/a3 RWXGame.py README.md high_scores.txt

$(READY): requirements-dev.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
