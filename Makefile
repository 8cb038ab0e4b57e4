PYTHON = python3
VENV = .venv
BIN = "$(VENV)"/bin
PYTEST = pytest -q -n 4 --dist worksteal
EXAMPLES = 2000

# These come from the command line alone, and reach the recipes untouched by make or the shell.
SETTINGS = GAME DIR CMD LOOSE TIME_LIMIT JUNIT NAME ABOUT
$(foreach name,$(SETTINGS),$(eval $(name) =))
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)

.PHONY: help test test-games lint check record update fuzz coverage bench picture dist venv

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

# Without cached bytecode, each worker would compile every test anew.
test: venv ## replay every transcript and run every test
	PYTHONDONTWRITEBYTECODE= $(BIN)/$(PYTEST)

test-games: venv ## test the games alone: the transcripts and tests/programs
	PYTHONDONTWRITEBYTECODE= $(BIN)/$(PYTEST) transcripts tests/programs

lint: venv ## run ruff on all code and mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# With no GAME, each game has a JUNIT file of its own. With no DIR, the games are our own.
check: venv ## referee a program: GAME=shutbox DIR=path CMD='java ShutBox' (alone: our own)
	@[ "$$GAME" ] || [ -z "$$DIR$$CMD" ] || { echo "DIR and CMD need a GAME." >&2; exit 2; }
	@case "$$LOOSE" in ""|0|1) ;; *) echo "LOOSE must be 1 or 0." >&2; exit 2;; esac
	@set -e; ours=$$([ "$$GAME" ] || $(BIN)/python -c 'from referee.games import GAMES; print(*GAMES)'); \
	[ "$$DIR" ] || set -- --unconfined; loose=$${LOOSE#0}; status=0; \
	for game in $${GAME:+"$$GAME"} $$ours; do \
		[ "$$GAME" ] && junit=$$JUNIT || junit=$${JUNIT%.xml}-$$game.xml; \
		$(BIN)/python -m referee check "$$game" "$${DIR:-programs}" "$$@" $${CMD:+"--cmd=$$CMD"} \
			$${loose:+--loose} $${TIME_LIMIT:+"--time-limit=$$TIME_LIMIT"} \
			$${JUNIT:+"--junit=$$junit"} || status=$$?; \
	done; exit $$status

record: venv ## play a transcript into being: NAME=shutbox/my-case CMD='shutbox.py --seed 7'
	@exec $(BIN)/python -m tools.transcribe record "$$NAME" "$$CMD" "$$ABOUT"

update: venv ## rewrite the transcripts whose output changed on purpose
	@exec $(BIN)/python -m tools.transcribe update

fuzz: venv ## run the fuzz tests for longer, on fresh random examples
	FUZZ_EXAMPLES=$(EXAMPLES) $(BIN)/$(PYTEST) -m hypothesis

coverage: venv ## measure the branch coverage of programs/, child processes included
	rm -rf build/coverage
	COVERAGE_ROOT="$$PWD" $(BIN)/coverage run -m $(PYTEST) transcripts tests/programs
	$(BIN)/coverage combine -q
	$(BIN)/coverage report

bench: venv ## measure the speed of the games, the replay and the referee, as ratios
	@$(BIN)/python -m tools.bench

picture: venv ## draw docs/darkroom.svg from a real game
	$(BIN)/python -m tools.picture

dist: ## build dist/a3.tgz, the RWX game on its own
	rm -rf build/a3
	mkdir -p build/a3 dist
	install -m 755 programs/RWXGame.py build/a3
	install -m 644 archive/README.md archive/high_scores.txt build/a3
	COPYFILE_DISABLE=1 tar -czf dist/a3.tgz -C build/a3 RWXGame.py README.md high_scores.txt

# No path is a target, because make would split it at a space. The environment is kept until
# the pins change, or until PYTHON= names another interpreter than the one that it was made with.
WHICH = -c 'import sys; print(sys.base_prefix, sys.version)'
venv:
	@if [ "$(origin PYTHON)" = "command line" ]; then \
		wanted=$$("$(PYTHON)" $(WHICH)) || exit 1; \
		if [ -f "$(VENV)/pyvenv.cfg" ] && [ "$$wanted" != "$$($(BIN)/python $(WHICH))" ]; then \
			echo "Making $(VENV) anew, with $(PYTHON)."; \
			"$(PYTHON)" -m venv --clear "$(VENV)"; \
		fi; \
	fi
	@cmp -s requirements-dev.txt "$(VENV)/ready" || { \
		echo "Setting up $(VENV)." >&2; \
		{ [ -x $(BIN)/pip ] || "$(PYTHON)" -m venv "$(VENV)"; } && \
		$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements-dev.txt && \
		cp requirements-dev.txt "$(VENV)/ready"; }
