"""What follows a win at RWX: the name and the table, if the score earns them."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import cycle, product
from string import ascii_uppercase

from referee.following.follower import Assumption, GameFollower
from referee.following.pass_state import RunCutShort
from referee.following.runner import GameRunner
from referee.following.wording import skeleton
from referee.games.rwx.game import Win
from referee.games.rwx.score_table import SIZE, KnownTable, Row
from referee.games.rwx.texts import AGAIN, GUESS, NAME, NOT_LETTERS, ROW, TABLE
from referee.judging.findings import EXACT_TEXT, Kind
from referee.judging.results import RUNS
from referee.terminal.listening import End

BAD_NAMES = ["123", "w", "wwww", "ab", "a1b", ""]


class NameEntry:
    def __init__(self, runner: GameRunner, table: KnownTable) -> None:
        self.runner = runner
        self.findings = runner.state.findings
        self.table = table
        self.names = ("Z" + "".join(pair) for pair in cycle(product(ascii_uppercase, repeat=2)))
        self.has_tried_bad_names = False

    def enter(self, win: Win, with_bad_names: bool) -> bool:
        """Give a name if the program asks for one, and return whether it asked."""
        follower = self.runner.follower
        if not self.is_asked_for_a_name(follower):
            if (own := follower.pending.own_prompt) and NAME not in follower.wording.known:
                # The question's words may ask for a name too, so each score needs its own proof.
                follower.assumptions.add(Assumption(f"{skeleton(own)} {win.score}", AGAIN))
            is_muddled = follower.console.crash_or_hang() or follower.pending.unknown_lines()
            if win.score is not None and (follower.prompt or not is_muddled):
                self.table.passed_over(win.score, "first-try" if win.is_first_try else "table")
            return False
        follower.finish(NAME, "table", "A score that earns a place must be asked for a name.")
        if with_bad_names and self.table.names:  # one of the bad names is a taken one
            name = self.give_bad_names(follower)
        else:
            name = self.give_new_name(follower)
        if name:
            self.follow_table(follower, name, win)
        return True

    def is_asked_for_a_name(self, follower: GameFollower) -> bool:
        """Whether the program waits at the name prompt, or at words used for no other prompt."""
        own = follower.pending.own_prompt
        if not own or follower.prompt in (NAME, AGAIN):
            return follower.prompt is NAME
        if not follower.wording.meanings(own):
            return True
        why = "It uses the same words for different questions, so it is not clear which it asks."
        self.findings.doubt("table", why)
        raise RunCutShort(EXACT_TEXT)

    def give_new_name(self, follower: GameFollower, in_lower_case: bool = False) -> str:
        """Type names until one is accepted, and return it. A table not yet seen may hold some."""
        for _ in range(SIZE + 1):
            name = next(name for name in self.names if name not in self.table.names)
            typed = name.lower() if in_lower_case else name
            follower.answer(typed)
            if not is_refused(follower):
                return name
            if self.table.names and not self.table.is_from_last_run:
                break
        why = f'It refused "{typed}", but must accept three letters that are not taken.'
        raise follower.broken("names", why)

    def give_bad_names(self, follower: GameFollower) -> str | None:
        """Answer in every wrong way, and then in lower case. Returns the name that it took."""
        self.has_tried_bad_names = True
        try:
            for name in BAD_NAMES:
                follower.answer(name)
                if not follower.console.passed_over_the_answer():
                    why = f'"{name}" is not three letters, so it must be refused.'
                    follower.take(NOT_LETTERS, "names", why)
                    follower.finish(NAME, "names", why)
            taken = next((n for n in self.table.names if re.fullmatch("[A-Z]{3}", n)), None)
            if taken:
                for name in taken.lower(), taken:
                    if not self.give_taken_name(follower, name):
                        return None
            return self.give_new_name(follower, in_lower_case=True)
        except RunCutShort as cut_short:
            self.findings.doubt("names", str(cut_short))
            self.runner.restore_files()  # a bad name may have gone into them
            raise

    def give_taken_name(self, follower: GameFollower, name: str) -> bool:
        """Type a name that must be refused, and return whether the program asks again."""
        follower.answer(name)
        why = f'"{name}" is in the table already, so it must be refused.'
        asks_again = is_refused(follower)
        if not asks_again and follower.pending.says(TABLE, ROW, in_any_words=False):
            raise follower.broken("names", f"{why} It was accepted.")
        if crash := follower.console.crash_or_hang():
            raise follower.broken(RUNS, f"{why} The program {crash}.")
        follower.pending.set_aside_all_but_the_prompt()
        follower.note(Kind.HELD, "names")
        return asks_again

    def follow_table(self, follower: GameFollower, name: str, win: Win) -> None:
        if not follower.pending.says(ROW):
            follower.take_if_said(TABLE)
            why = "The table must be shown after a name is given."
            cut_short = follower.lacks(ROW, "table", why)
            self.findings.doubt("table", str(cut_short))
            raise cut_short
        follower.take_remark(TABLE)
        rows = [Row(r.value("name"), Decimal(r.value("score"))) for r in follower.take_all(ROW)]
        follower.confirm_assumptions()
        score = win.score
        if score is None or self.findings.has_failed("score"):
            score = next((row.score for row in rows if row.name.upper() == name), None)
        if score is None:
            self.table.forget()
        else:
            self.table.shown(rows, Row(name, score), win.is_first_try)


def is_refused(follower: GameFollower) -> bool:
    """Whether the program wants another name, in any words or with a prompt of its own."""
    if follower.console.end is not End.WAITS or follower.prompt in (AGAIN, GUESS):
        return False
    return follower.prompt is NAME or not follower.pending.says(TABLE, ROW, in_any_words=False)
