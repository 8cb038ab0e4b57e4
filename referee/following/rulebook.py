"""A game as an exercise: its rules, and the test of each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, Protocol, TypeVar

from referee.following.meaning import Reader, Text
from referee.following.pass_state import PassState, RuleNotTested, RunCutShort
from referee.following.runner import MOST_CUT_SHORT, Attempts, GameRunner
from referee.judging.exercise import Announce
from referee.judging.findings import EXACT_TEXT, Findings
from referee.judging.pace import Pace, judge
from referee.judging.results import RUNS, Verdicts
from referee.judging.settings import CheckSettings
from referee.submissions.build import Submission
from referee.submissions.clock import GENTLE
from referee.submissions.program import Program
from referee.terminal.printable import quoted
from referee.terminal.timing import OutOfTime

CUT_SHORT = "Words that the referee could not follow cut the play short."


class Player(Protocol):
    """What a game's tests play with. One is made for each pass through the rules."""

    def begin_game(self) -> object:
        """Play as far as the first prompt."""


P = TypeVar("P", bound=Player)
Test = Callable[[P], None]  # plays the games that put one rule to the test


class Rulebook(Generic[P]):
    """A game's rules and their tests. `rule` adds one to `runs` and `exact-text`."""

    def __init__(
        self,
        title: str,
        own_name: str,
        texts: Sequence[Text],
        player: Callable[[GameRunner], P],
        free_spacing: bool = False,  # of blank lines, indentation and runs of spaces
    ) -> None:
        self.title = title
        self.own_name = own_name
        self.file_names = [own_name]
        self.own_words = ""
        self.reader = Reader(texts)
        self.new_player = player
        self.free_spacing = free_spacing
        self.statements: dict[str, str] = {}
        self.tests: dict[str, Test[P]] = {}

    def files_needed_by(self, rule: str) -> list[str]:
        return []

    def rule(self, name: str, statement: str) -> Callable[[Test[P]], Test[P]]:
        """Decorates a rule's test. The rule passes only if the test notes that it held."""

        def add(test: Test[P]) -> Test[P]:
            self.statements[name], self.tests[name] = statement, test
            return test

        return add

    @property
    def rules(self) -> dict[str, str]:
        return {
            RUNS: "It starts, and never hangs, crashes or floods its output.",
            **self.statements,
            EXACT_TEXT: "Every line and prompt is exactly as described.",
        }

    def examine(
        self, submission: Submission, settings: CheckSettings, announce: Announce
    ) -> Verdicts:
        play = partial(self.play, submission.program(self.own_name), settings, announce)
        # A fault may take hundreds of games to show, and a sleeper has no time for so many.
        return judge(play, self.rules, settings, unhurried_rate=GENTLE)

    def play(
        self, program: Program, settings: CheckSettings, announce: Announce, pace: Pace
    ) -> Findings:
        """Test the rules once. A second pass starts with the failed ones, and ends if all fail."""
        state = PassState(self.reader, settings, pace, self.free_spacing)
        findings, runner = state.findings, GameRunner(program, state)
        suspects = pace.to_confirm.found_by if pace.to_confirm else {}
        player = self.new_player(runner)
        tests = {name: partial(test, player) for name, test in self.tests.items()}
        tests[EXACT_TEXT] = partial(check_every_text_was_heard, state)
        order = [name for name in tests if name not in settings.skipped]
        order.sort(key=lambda name: name not in suspects.values())
        try:
            if RUNS not in settings.skipped:
                announce(RUNS)
            start = partial(check_it_starts, player, runner)
            why_not_started = self.put_to_the_test(RUNS, start, runner)
            for name in order:
                if pace.to_confirm and all(map(findings.has_failed, suspects)):
                    break
                announce(name)
                if unfinished := why_not_started or self.put_to_the_test(name, tests[name], runner):
                    # Only a test that is finished can clear a failure that it once showed.
                    for rule in name, *(rule for rule in suspects if suspects[rule] == name):
                        findings.doubt(rule, unfinished)
        finally:
            runner.restore_files()
        return findings

    def put_to_the_test(
        self, rule: str, test: Callable[[], None], runner: GameRunner
    ) -> str | None:
        """Run one rule's test. If it is cut short, the rule is in doubt: returns the reason."""
        state, reason = runner.state, None
        runner.runs_cut_short, runner.blocking_rule = 0, None
        try:
            test()
        except RunCutShort as cut_short:
            runner.abandon(cut_short)
            reason = str(cut_short)
            if cut_short.cause == EXACT_TEXT:
                state.findings.doubt(RUNS, CUT_SHORT)
        except RuleNotTested as not_tested:
            reason = str(not_tested)
        except OutOfTime:
            runner.stop()
            reason = state.settings.out_of_time()
        if reason:
            state.findings.doubt(rule, reason)
        for other in self.rules:
            if state.findings.has_failed(other):
                state.findings.found_by.setdefault(other, rule)
        return reason


def check_it_starts(player: Player, runner: GameRunner) -> None:
    Attempts(runner, MOST_CUT_SHORT, "start").first_success(player.begin_game)
    runner.state.findings.held(RUNS)


def check_every_text_was_heard(state: PassState) -> None:
    for text in state.reader.texts:
        if text not in state.wording.heard and text.rule not in state.settings.skipped:
            raise RuleNotTested(f"No game got as far as {quoted(text.written())}.")
    state.findings.held(EXACT_TEXT)
