"""What follows a win at RWX: the name and the table, if the score earns them."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import cycle, product
from string import ascii_uppercase

from referee.following.dialogue import Dialogue
from referee.following.runs import Runs
from referee.following.sitting import Setback
from referee.games.rwx.game import Win
from referee.games.rwx.score_table import SIZE, KnownTable, Row
from referee.games.rwx.texts import AGAIN, GUESS, NAME, NOT_LETTERS, ROW, TABLE
from referee.judging.findings import EXACT_TEXT, Kind
from referee.judging.results import RUNS
from referee.listening import End

BAD_NAMES = ["123", "w", "wwww", "ab", "a1b", ""]


class Entrant:
    def __init__(self, runs: Runs, table: KnownTable) -> None:
        self.runs = runs
        self.findings = runs.sitting.findings
        self.table = table
        self.names = ("Z" + "".join(pair) for pair in cycle(product(ascii_uppercase, repeat=2)))
        self.has_tried_bad_names = False

    def enter(self, win: Win, with_bad_names: bool) -> bool:
        """Returns whether the program asked for a name."""
        dialogue = self.runs.dialogue
        if not self.is_asked_for_a_name(dialogue):
            is_muddled = dialogue.conversation.mishap() or dialogue.unread.strangers()
            if win.score is not None and (dialogue.prompt or not is_muddled):
                self.table.passed_over(win.score, "first-try" if win.is_first_try else "table")
            return False
        dialogue.finish(NAME, "table", "A score that earns a place is asked for a name.")
        if with_bad_names and self.table.names:  # one of the bad names is a taken one
            name = self.give_bad_names(dialogue)
        else:
            name = self.give_new_name(dialogue)
        if name:
            self.follow_table(dialogue, name, win)
        return True

    def is_asked_for_a_name(self, dialogue: Dialogue) -> bool:
        """Own words that it has used for nothing else are taken to ask for one."""
        own = dialogue.unread.own_prompt
        if not own or dialogue.prompt in (NAME, AGAIN):
            return dialogue.prompt is NAME
        if not dialogue.wording.meanings(own):
            return True
        why = "It uses the same words for different questions, so it is not clear which it asks."
        self.findings.doubt("table", why)
        raise Setback(EXACT_TEXT)

    def give_new_name(self, dialogue: Dialogue, in_lower_case: bool = False) -> str:
        """A table that has not been seen in this run may hold the name."""
        for _ in range(SIZE + 1):
            name = next(name for name in self.names if name not in self.table.names)
            typed = name.lower() if in_lower_case else name
            dialogue.answer(typed)
            if not is_refused(dialogue):
                return name
            if self.table.names and not self.table.is_from_last_run:
                break
        why = f'"{typed}" is three letters and is not taken, so it must be accepted.'
        raise dialogue.broken("names", why)

    def give_bad_names(self, dialogue: Dialogue) -> str | None:
        """Answer in every wrong way, and then in lower case. Returns the name that it took."""
        self.has_tried_bad_names = True
        try:
            for name in BAD_NAMES:
                dialogue.answer(name)
                if not dialogue.conversation.passed_over_the_answer():
                    why = f'"{name}" is not three letters, so it must be refused.'
                    dialogue.take(NOT_LETTERS, "names", why)
                    dialogue.finish(NAME, "names", why)
            taken = next((n for n in self.table.names if re.fullmatch("[A-Z]{3}", n)), None)
            for name in [taken.lower(), taken] if taken else []:
                if not self.give_taken_name(dialogue, name):
                    return None
            return self.give_new_name(dialogue, in_lower_case=True)
        except Setback as setback:
            self.findings.doubt("names", str(setback))
            self.runs.restore_files()  # a bad name may have gone into them
            raise

    def give_taken_name(self, dialogue: Dialogue, name: str) -> bool:
        """It may refuse in any words, and need not ask again. Returns whether it does."""
        dialogue.answer(name)
        why = f'"{name}" is in the table already, so it must be refused.'
        asks_again = is_refused(dialogue)
        if not asks_again and dialogue.unread.says(TABLE, ROW, in_any_words=False):
            raise dialogue.broken("names", why)
        if mishap := dialogue.conversation.mishap():
            raise dialogue.broken(RUNS, f"{why} The program {mishap}.")
        dialogue.unread.set_aside_all_but_the_prompt()
        dialogue.note(Kind.HELD, "names")
        return asks_again

    def follow_table(self, dialogue: Dialogue, name: str, win: Win) -> None:
        if not dialogue.unread.says(ROW):
            dialogue.take_if_said(TABLE)
            setback = dialogue.lacks(ROW, "table", "The table is shown once a name is given.")
            self.findings.doubt("table", str(setback))
            raise setback
        dialogue.take_remark(TABLE)
        rows = [Row(r.value("name"), Decimal(r.value("score"))) for r in dialogue.take_all(ROW)]
        dialogue.confirm_assumptions()
        score = win.score
        if score is None or self.findings.has_failed("score"):
            score = next((row.score for row in rows if row.name.upper() == name), None)
        if score is None:
            self.table.forget()
        else:
            self.table.shown(rows, Row(name, score), win.is_first_try)


def is_refused(dialogue: Dialogue) -> bool:
    """Whether it wants another name, in any words, which may be a prompt of their own."""
    if dialogue.conversation.end is not End.WAITS or dialogue.prompt in (AGAIN, GUESS):
        return False
    return dialogue.prompt is NAME or not dialogue.unread.says(TABLE, ROW, in_any_words=False)
