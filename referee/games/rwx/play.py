"""Playing a game of RWX with a program, and noting each rule that it breaks on the way."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import cycle, product
from string import ascii_uppercase
from typing import NamedTuple

from referee.games.rwx.guesser import BITS, LAST_TRY, Guesser, Habits, hint_for, in_order, score_for
from referee.games.rwx.score_table import SIZE, KnownTable, Problem, Row
from referee.games.rwx.texts import (
    AGAIN,
    BANNER,
    FAREWELL,
    GUESS,
    HINT,
    LOST,
    LOST_ANSWER,
    NAME,
    NOT_DIGITS,
    NOT_LETTERS,
    NOT_UNIQUE,
    RIGHT,
    RIGHT_ANSWER,
    ROW,
    SCORED,
    TABLE,
    TEXTS,
    WRONG,
)
from referee.judging.dialogue import Fault, shown
from referee.judging.exercise import Terms
from referee.judging.results import RUNS, blocked_by
from referee.judging.trial import Trial
from referee.printable import printable, quoted
from referee.submissions.program import Program
from referee.terminal import End

BAD_GUESSES = {
    **dict.fromkeys(["hello", "12", "1234", "abc", "12a", "-12"], NOT_DIGITS),
    **dict.fromkeys(["122", "222", "121", "110"], NOT_UNIQUE),
    "": NOT_DIGITS,
}
BAD_NAMES = ["123", "w", "wwww", "ab", "a1b", ""]
WINS, LOSSES = (RIGHT, SCORED, RIGHT_ANSWER), (LOST, LOST_ANSWER)
REFUSALS = (NOT_DIGITS, NOT_UNIQUE)
TEN_THOUSAND = re.compile(r"(?<![0-9])(?<![0-9][.,])10[, .']?000(?:[.,]0+)?(?![.,]?[0-9])")
MOST_TRIES = 2 * LAST_TRY
# A program that starts each game, or each try, by recursion must not overflow its stack.
GAMES_IN_A_RUN, ANSWERS_IN_A_RUN = 48, 300


class Try(NamedTuple):
    guess: str
    hint: str
    log: str  # the dialogue up to then


class Player(Trial):
    """One run of the program serves for many games. Between them it waits at AGAIN."""

    TEXTS = TEXTS
    FREE_SPACING = True  # the description exists in two copies that differ in just that

    def __init__(self, program: Program, terms: Terms) -> None:
        super().__init__(program, terms)
        self.habits = Habits()
        self.table = KnownTable()
        self.names = ("Z" + "".join(pair) for pair in cycle(product(ascii_uppercase, repeat=2)))
        self.tries_bad_names = False  # at the next name prompt
        self.has_tried_bad_names = False
        self.has_quit = False  # whether the last run ended properly, and so could save
        self.lost_table: Fault | None = None
        self.games_in_run = 0
        self.is_new_game = False  # whether it waits for a first guess
        self.tries: list[Try] = []  # the wrong ones of this game
        self.target = ""  # of the last game
        self.last_try = LAST_TRY  # as the program has it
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
        if not self.running:
            return None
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

    # --- A game ---

    def play(
        self, win_on: int, first: str = "012", *, repeats: bool = False, blunders: bool = False
    ) -> int | None:
        """Play a game up to the question at its end. Returns the tries, if it is won."""
        self.begin_game()
        self.is_new_game, self.tries, self.target = False, [], ""
        guesser = Guesser(self.habits, win_on, first, repeats)
        # What goes wrong only among refused guesses is the fault of the refusals.
        limit = "refusals" if blunders and self.last_try <= LAST_TRY else "guess-limit"
        for tries in range(1, MOST_TRIES):
            if blunders and tries <= 2:
                self.blunder()
            guess = guesser.guess()
            try:
                self.dialogue.answer(guess)
                said = self.dialogue.says(
                    LOST, *WINS[:2], LOST_ANSWER, *WINS[2:], HINT, WRONG, *REFUSALS
                )
                if self.is_first_try_win(said):
                    return self.follow_first_try_win(guess, "refusals" if blunders else "first-try")
                if tries == LAST_TRY and guesser.may_be_right(guess) and self.was_right(guess):
                    return self.follow_last_try_win(guess)
                if said in WINS:
                    return self.follow_win(guess, "refusals" if blunders else "score")
                if said in LOSSES:
                    self.follow_loss(guess, limit)
                    return None
                if said in REFUSALS:
                    raise self.refused(guess)
                guesser.learn(guess, self.follow_hint(guess, limit))
            except Fault:
                if guess[0] == "0":
                    self.habits.avoid_leading_zero()
                raise
        raise Fault("guess-limit", f"The game was not over after {MOST_TRIES} guesses.")

    def blunder(self) -> None:
        for blunder, refusal in BAD_GUESSES.items():
            self.dialogue.answer(blunder)
            what = f'"{blunder}"' if blunder else "An empty guess"
            why = f"{what} must be refused, and cost no try."
            self.dialogue.take(refusal, "refusals", why)
            self.dialogue.finish(GUESS, "refusals", why)

    def refused(self, guess: str) -> Fault:
        if any(guess == earlier.guess for earlier in self.tries):
            return Fault("guess-limit", f"{guess} was guessed before, but it still counts.")
        return Fault("refusals", f"{guess} is three different digits, so it is a valid guess.")

    def follow_hint(self, guess: str, limit: str) -> str:
        dialogue, tries = self.dialogue, len(self.tries) + 1
        if tries == LAST_TRY and dialogue.prompt is GUESS:
            self.fail(limit, f"A wrong guess on try {LAST_TRY} gets no hint, and loses the game.")
            self.last_try = MOST_TRIES
        if not dialogue.says(HINT):
            if tries >= LAST_TRY and dialogue.prompt is not GUESS:
                raise dialogue.fault(LOST, limit, f"A wrong guess on try {LAST_TRY} loses.")
            if any(guess == earlier.guess for earlier in self.tries):
                raise dialogue.fault(HINT, "guess-limit", "A guess made before still counts.")
            raise dialogue.fault(HINT, "hints", "A wrong guess gets a hint.")
        repeated = dialogue.take_remark(WRONG, code=guess)
        if repeated and repeated.value("code") != guess:
            self.fail("hints", f"The guess was {guess}, but it says {repeated.value('code')}.")
        hint = dialogue.take(HINT, "hints", "").value("hint")
        self.tries.append(Try(guess, hint, dialogue.log))
        dialogue.finish(GUESS, limit, f"Only {tries} of the {LAST_TRY} tries have been used.")
        return hint

    def review_hints(self, target: str) -> None:
        self.target = target
        if target not in BITS:
            self.fail("targets", f"The target was {target}, which is not three different digits.")
            return
        for guess, hint, log in self.tries:
            earned = hint_for(guess, target)
            self.habits.note(earned, in_order(hint))
            if in_order(hint) != earned or guess == target:
                prize = "a win" if guess == target else f"the hint {earned}"
                why = f"The target was {target}, so {guess} earns {prize}, not {quoted(hint)}."
                self.fail("hints", why, shown(log.rpartition("\n")[0], 3))

    def follow_loss(self, guess: str, limit: str) -> None:
        dialogue, tries = self.dialogue, len(self.tries) + 1
        if tries != self.last_try:
            self.fail(limit, f"The game was lost on try {tries}, but it allows {LAST_TRY}.")
            if limit == "guess-limit":
                self.last_try = tries
        if dialogue.pass_over(HINT):
            self.fail("guess-limit", "The wrong guess that loses the game gets no hint.")
        for line in dialogue.pass_over(WRONG):
            self.notes.slips.extra(line)
        dialogue.take_remark(LOST)
        why = "A lost game shows the target."
        self.review_hints(dialogue.take(LOST_ANSWER, "guess-limit", why).value("code"))
        if guess == self.target and tries < LAST_TRY:
            self.fail("guess-limit", f"{guess} was right on try {tries}, which wins.")
        self.expect_question("A lost game gets no name and no table.")

    # --- A win ---

    def follow_win(self, guess: str, tries_rule: str) -> int:
        dialogue, tries = self.dialogue, len(self.tries) + 1
        if dialogue.pass_over(WRONG):
            self.fail("hints", f"It calls {guess} both incorrect and correct.")
        for line in dialogue.pass_over(HINT):
            self.notes.slips.extra(line)
        dialogue.take_remark(RIGHT)
        answer = dialogue.take_remark(RIGHT_ANSWER, code=guess)
        self.review_hints(answer.value("code") if answer else guess)
        if self.target != guess and self.target in BITS:
            self.fail("hints", f"The target was {self.target}, so {guess} is no win.")
        score: Decimal | None = None
        if said := dialogue.take_if_said(SCORED):
            counted, score = int(said.value("tries")), Decimal(said.value("score"))
            if (counted, score) != (tries, score_for(tries)) and tries <= LAST_TRY:
                why = f"That took {tries} valid guesses and scores {score_for(tries)}"
                rule = "score" if self.has_failed("score") else tries_rule
                self.fail(rule, f"{why}, but it says {counted} and {score}.")
        else:
            hoped = {"tries": str(tries), "score": str(score_for(tries))}
            fault = dialogue.fault(SCORED, "score", "A win gives its score.", **hoped)
            if not dialogue.prompt:
                raise fault
            self.fail(fault.rule, str(fault))
            self.notes.doubts["score"] = blocked_by(fault.rule)
        self.follow_score(score)
        return tries

    def is_first_try_win(self, said: object) -> bool:
        """It may be in any words."""
        dialogue = self.dialogue
        if self.tries or dialogue.prompt is GUESS or dialogue.mishap():
            return False
        is_no_win = dialogue.says(*LOSSES, HINT, WRONG, *REFUSALS, in_any_words=False)
        return said in WINS or self.gives_10000() or bool(dialogue.prompt and not is_no_win)

    def gives_10000(self) -> bool:
        return any(TEN_THOUSAND.search(line.words) for line in self.dialogue.unread.values())

    def follow_first_try_win(self, guess: str, rule: str) -> int:
        self.target = guess
        stated = [Decimal(line.value("score")) for line in self.dialogue.pass_over(SCORED)]
        score = next(iter(stated), score_for(1) if self.gives_10000() else None)
        if score != score_for(1):
            says = f"it says {score}" if stated else "it does not say so"
            self.fail(rule, f"A win on the first try scores 10000, but {says}.")
        self.dialogue.allow_any_words()
        self.first_try_placed = self.first_try_placed or False
        self.follow_score(score, is_first_try=score == score_for(1))
        return 1

    def was_right(self, guess: str) -> bool:
        """A 23rd guess that fits every hint was right, unless the program shows another target."""
        targets = [line.value("code") for _, line in self.dialogue.candidates(LOST_ANSWER)]
        is_over = self.dialogue.prompt is not GUESS and not self.dialogue.mishap()
        return is_over and (guess in targets or not targets)

    def follow_last_try_win(self, guess: str) -> int | None:
        """It may win or lose, in any words. If it gives a score, that is the lowest."""
        self.target = guess
        stated = [Decimal(line.value("score")) for line in self.dialogue.pass_over(SCORED)]
        if stated and stated[0] != score_for(LAST_TRY):
            self.fail("score", f"No win scores less than 1000.00, but it says {stated[0]}.")
        self.dialogue.allow_any_words()
        self.follow_score(next(iter(stated), None))
        return None

    # --- The table ---

    def follow_score(self, score: Decimal | None, is_first_try: bool = False) -> None:
        """The name and the table, if the score earns them. None is a score that was not given."""
        if self.dialogue.prompt is not NAME:
            is_clear = not self.dialogue.mishap() and (
                self.dialogue.prompt or not self.dialogue.strangers()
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
