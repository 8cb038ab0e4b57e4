"""What happens between games of RWX: the banner, the name, the table and the question."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import cycle, product
from string import ascii_uppercase

from referee.games.rwx.score_table import SIZE, KnownTable, Problem, Row
from referee.games.rwx.texts import (
    AGAIN,
    BANNER,
    FAREWELL,
    GUESS,
    NAME,
    NOT_LETTERS,
    ROW,
    TABLE,
    TEXTS,
)
from referee.judging.dialogue import Fault
from referee.judging.exercise import Terms
from referee.judging.results import RUNS, blocked_by
from referee.judging.trial import Trial
from referee.printable import printable
from referee.submissions.program import Program
from referee.terminal import End

BAD_NAMES = ["123", "w", "wwww", "ab", "a1b", ""]
# A program that starts each game, or each try, by recursion must not overflow its stack.
GAMES_IN_A_RUN, ANSWERS_IN_A_RUN = 48, 300


class BetweenGames(Trial):
    """One run of the program serves for many games. Between them it waits at AGAIN."""

    TEXTS = TEXTS
    FREE_SPACING = True  # the description exists in two copies that differ in just that

    def __init__(self, program: Program, terms: Terms) -> None:
        super().__init__(program, terms)
        self.table = KnownTable()
        self.names = ("Z" + "".join(pair) for pair in cycle(product(ascii_uppercase, repeat=2)))
        self.tries_bad_names = False  # at the next name prompt
        self.has_tried_bad_names = False
        self.has_quit = False  # whether the last run ended properly, and so could save
        self.lost_table: Fault | None = None
        self.games_in_run = 0
        self.is_new_game = False  # whether it waits for a first guess
        self.first_try_placed: bool | None = None  # None until a game is won on the first try

    def note(self, problem: Problem | None) -> None:
        if problem and problem.rule == "table-survives":
            # It is kept until `table` has been judged, since a wrong table looks much the same.
            fault = Fault(problem.rule, printable(problem.why, 400), self.dialogue.shown())
            self.lost_table = self.lost_table or fault
        elif problem:
            self.fail(problem.rule, printable(problem.why, 400))

    def carry_on(self, fault: Fault) -> None:
        """A fault between games ends the run, but the game before it still counts."""
        has_saved = self.dialogue.end is End.EXITED and fault.rule != RUNS
        if self.dialogue.typed in ("y", "Y", "n", "N"):
            self.notes.doubts.setdefault("play-again", blocked_by(fault.rule))
        self.give_up_run(fault)
        self.has_quit = has_saved

    # --- Between games ---

    def begin_game(self, yes: str = "y") -> None:
        if self.running and self.is_new_game:
            return
        if self.running and (
            self.games_in_run >= GAMES_IN_A_RUN or self.running.answers >= ANSWERS_IN_A_RUN
        ):
            self.quit("n")
        if self.running:
            try:
                self.dialogue.answer(yes)
                self.follow_opening("play-again", f'"{yes}" starts another game.')
            except Fault as fault:
                self.carry_on(fault)
        if not self.running:
            if not self.has_quit:
                self.table.forget()
            self.table.is_from_last_run, self.has_quit = self.has_quit, False
            self.games_in_run = 0
            self.start()
            self.follow_opening(RUNS, "A game starts by asking for a guess.")
        self.games_in_run += 1
        self.is_new_game = True

    def follow_opening(self, rule: str, why: str) -> None:
        if self.dialogue.prompt not in (AGAIN, NAME) and self.dialogue.end is End.WAITS:
            self.dialogue.take_block(BANNER)
        self.dialogue.finish(GUESS, rule, why)

    def quit(self, no: str) -> None:
        if not self.running or self.is_new_game:  # so there is no question to answer
            return self.stop()
        dialogue, why = self.dialogue, f'"{no}" says goodbye and ends the program.'
        try:
            dialogue.answer(no)
            if dialogue.end is End.WAITS:
                raise Fault("play-again", f"{why} This one waits for another answer.")
            if mishap := dialogue.mishap():
                raise Fault(RUNS, f"{why} This one {mishap}.")
            dialogue.take_remark(FAREWELL)
            dialogue.finish_game("play-again", why)
        except Fault as fault:
            return self.carry_on(fault)
        self.stop()
        self.has_quit = True
        return None

    def expect_question(self, why: str) -> None:
        """A game ends at AGAIN."""
        dialogue = self.dialogue
        if dialogue.pass_over(TABLE):
            dialogue.pass_over(ROW)
            self.fail("table", why)
        if dialogue.prompt is NAME:
            self.fail("table", why)
            return self.stop()
        try:
            return dialogue.finish(AGAIN, "play-again", "Each game ends with the question.")
        except Fault as fault:
            return self.carry_on(fault)

    # --- The table ---

    def follow_score(self, score: Decimal | None, is_first_try: bool = False) -> None:
        """The name and the table, if the score earns them. None is a score that was not given."""
        if self.dialogue.prompt is not NAME:
            is_clear = self.dialogue.prompt or not (
                self.dialogue.mishap() or self.dialogue.strangers()
            )
            if is_clear and score is not None and (problem := self.table.passed_over(score)):
                self.note(problem._replace(rule="first-try") if is_first_try else problem)
            return self.expect_question("A score that earns no place gets no table.")
        self.dialogue.finish(NAME, "table", "A score that earns a place is asked for a name.")
        if name := self.give_bad_names() if self.tries_bad_names else self.give_new_name():
            self.follow_table(name, score, is_first_try)
        return self.expect_question("The table is shown once.")

    def follow_table(self, name: str, score: Decimal | None, is_first_try: bool) -> None:
        dialogue = self.dialogue
        if not dialogue.says(ROW):
            dialogue.take_if_said(TABLE)
            fault = dialogue.fault(ROW, "table", "The table is shown once a name is given.")
            self.notes.doubts["table"] = blocked_by(fault.rule)
            raise fault
        dialogue.take_remark(TABLE)
        rows = [Row(r.value("name"), Decimal(r.value("score"))) for r in dialogue.take_all(ROW)]
        if score is None or self.has_failed("score"):
            score = next((row.score for row in rows if row.name.upper() == name), Decimal(0))
        if not score:
            return self.table.forget()
        problem = self.table.shown(rows, Row(name, score))
        if is_first_try:
            holders = [row.name.upper() for row in rows]
            above = rows[: holders.index(name)] if name in holders else rows
            if any(row.score < score for row in above) or not rows:
                why = f"{name} won on the first try, and so goes above every lower score."
                return self.fail("first-try", why)
            self.first_try_placed = self.first_try_placed or any(r.score < score for r in rows)
        return self.note(problem)

    def is_name_refused(self) -> bool:
        """In any words, which may be a prompt of their own."""
        dialogue = self.dialogue
        if dialogue.end is not End.WAITS or dialogue.prompt in (AGAIN, GUESS):
            return False
        return dialogue.prompt is NAME or not dialogue.says(TABLE, ROW, in_any_words=False)

    def give_new_name(self, in_lower_case: bool = False) -> str:
        """Answer the name prompt. A table that has not been seen yet may hold the name."""
        held = {row.name.upper() for row in self.table.rows or []}
        for _ in range(SIZE + 1):
            name = next(name for name in self.names if name not in held)
            typed = name.lower() if in_lower_case else name
            self.dialogue.answer(typed)
            if not self.is_name_refused():
                return name
            if held and not self.table.is_from_last_run:
                break
        raise Fault(
            "names", f'"{typed}" is three letters and is not taken, so it must be accepted.'
        )

    def give_bad_names(self) -> str | None:
        """Answer the name prompt in every wrong way, and then in lower case."""
        dialogue = self.dialogue
        self.tries_bad_names, self.has_tried_bad_names = False, True
        try:
            for name in BAD_NAMES:
                dialogue.answer(name)
                if name or not self.passes_over_empty_lines():
                    why = f'"{name}" is not three letters, so it must be refused.'
                    dialogue.take(NOT_LETTERS, "names", why)
                    dialogue.finish(NAME, "names", why)
            held = [row.name for row in self.table.rows or []]
            if taken := next((name for name in held if re.fullmatch("[A-Za-z]{3}", name)), None):
                dialogue.answer(taken)
                if not self.is_name_refused():
                    why = f"{taken} is in the table already, so it must be refused."
                    if dialogue.says(TABLE, ROW, in_any_words=False):
                        raise Fault("names", why)
                    if mishap := dialogue.mishap():
                        raise Fault(RUNS, f"{why} The program {mishap}.")
                    dialogue.allow_any_words()
                    return None
            return self.give_new_name(in_lower_case=True)
        except Fault as fault:
            self.notes.doubts["names"] = blocked_by(fault.rule)
            self.give_up_run(fault)
            self.restore_files()  # a bad name may have gone into them
            raise

    def passes_over_empty_lines(self) -> bool:
        """As scanf does. The prompt then still stands."""
        return self.dialogue.end is End.WAITS and not self.dialogue.output.strip()
