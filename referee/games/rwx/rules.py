"""The given rules of RWX, and the games that put each to the test."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from decimal import Decimal
from itertools import chain, cycle, groupby, product, repeat
from string import ascii_uppercase

from referee.games.rwx.guesser import (
    CODES,
    LAST_TRY,
    WRONG_HINTS,
    Guesser,
    hint_for,
    in_order,
    score_for,
)
from referee.games.rwx.score_table import SIZE, KnownTable, Problem, Row
from referee.judging.dialogue import EXACT_TEXT, RUNS, Fault, StrangeText
from referee.judging.trial import Terms, Trial
from referee.submissions.program import Submission

BANNER = r"""_______ __ __ __ __
| _ | \ \ /\ / / \ \ / /
| |_| _| \ \/ \/ / \ \/ /
| |\ \ \ / / /\ \
|__| \__\ \__/\__/ /__/ \__\
----Welcome to the RWX Game!----
Your aim is to guess the target, consisting
of 3 digits from 0-9
R | One or more R's means you have a correct character in the right place
W | means all the characters are in your guess are wrong
X | One or more X's means you have a correct character, but in the wrong place
""".splitlines(keepends=True)
GUESS = "Please enter a guess: "
NOT_DIGITS = "Invalid guess! Please enter 3 digits from 0-9\n"
NOT_UNIQUE = "Invalid guess! The 3 digits must be unique\n"
WRONG = "Your guess, <digits>, was incorrect\n"
HINT = "Your current hint is: <hint>\n"
RIGHT = "Congratulations!\n"
RIGHT_ANSWER = "<digits> was the correct answer!\n"
SCORED = "You guessed the correct answer in <number> tries and scored <score> points.\n"
LOST = "Sorry, the game is now over.\n"
LOST_ANSWER = "The correct answer was <digits>, but you didn't guess it in 23 attempts.\n"
NAME = "Please enter a 3 character name: "
NOT_LETTERS = "Invalid name! Please enter a 3 letter name\n"
TABLE = "____Top Scores____\n"
ROW = "<name>: <score> points\n"
AGAIN = "Would you like to play again (Y/N)? "
FAREWELL = "-----Thank you for playing!-----\n"

BAD_GUESSES = {
    **dict.fromkeys(["hello", "12", "1234", "abc", "12a", "-12"], NOT_DIGITS),
    **dict.fromkeys(["122", "222", "121", "110"], NOT_UNIQUE),
}
BAD_NAMES = ["123", "w", "wwww", "ab", "a1b"]
NOT_YES_OR_NO = ["t", "6", "yes", "no", "yn"]

SOON, NEVER = 1, LAST_TRY + 1  # tries on which to win
FEW_GAMES, MOST_GAMES = 30, 300
ENOUGH_GAMES, ENOUGH_TARGETS = 40, 10


class RWX(Trial):
    """One run of the program serves for as long as it can. Between games it waits at AGAIN."""

    TITLE = "RWX"
    SCRIPT = "RWXGame.py"
    TEXTS = (
        *BANNER,
        *(GUESS, NOT_DIGITS, NOT_UNIQUE, WRONG, HINT, RIGHT, RIGHT_ANSWER, SCORED, LOST),
        *(LOST_ANSWER, NAME, NOT_LETTERS, TABLE, ROW, AGAIN, FAREWELL),
    )

    def __init__(self, submission: Submission, terms: Terms) -> None:
        super().__init__(submission, terms)
        self.rng = random.Random(0)
        self.table = KnownTable()
        self.has_quit = False  # whether the last run ended properly, and so could save
        self.target = ""  # of the last game
        self.hints_seen: set[str] = set()
        self.names = ("Z" + "".join(pair) for pair in cycle(product(ascii_uppercase, repeat=2)))
        self.give_name: Callable[[], str | None] = self.give_new_name
        # Each win for the table is a little better than the last, which leaves room for the next.
        self.rising = chain(range(LAST_TRY - 2, SOON, -1), repeat(SOON))

    # --- The rules ---

    def check_runs(self) -> None:
        """It starts, and never hangs, crashes or floods its output."""
        self.begin_game()
        self.dialogue.expect(GUESS)
        self.stop()

    def check_hints(self) -> None:
        """Every hint agrees with the target that is finally shown."""
        for games in self.attempts(FEW_GAMES, "draw every kind of hint"):
            self.play(NEVER)
            if self.has_failed("hints") or (games >= 2 and self.hints_seen >= WRONG_HINTS):
                return

    def check_guess_limit(self) -> None:
        """The 23rd wrong guess loses, and a guess made before counts."""
        for _ in self.attempts(FEW_GAMES, "lose"):
            if self.play(NEVER, repeats=True) is None:
                return

    def check_score(self) -> None:
        """A win on try n scores 10000 x 0.9^(n-1), and never less than 1000."""
        self.require("hints")
        self.win_on(LAST_TRY - 1)
        self.play(LAST_TRY)  # the rules leave open whether this wins
        self.win_on(14)
        for _ in self.attempts(FEW_GAMES, "win early"):
            if (self.play(7) or NEVER) <= 8:
                return

    def check_refusals(self) -> None:
        """A guess that is not three different digits is refused, and costs no try."""
        self.require("hints", "guess-limit")
        self.play(NEVER, blunders=True)
        self.win_on(LAST_TRY - 1, blunders=True)

    def check_names(self) -> None:
        """A name is three letters, is shown in capitals, and is not in the table already."""
        self.play_until(lambda: bool(self.table.rows))
        self.give_name = self.give_bad_names
        try:
            self.play_until(lambda: self.give_name != self.give_bad_names)
        finally:
            self.give_name = self.give_new_name

    def check_table(self) -> None:
        """Just the five best scores get a name and a place, best first."""
        # A tie may enter, so fifth place must first rise above the lowest score we can make.
        lowest = score_for(LAST_TRY - 1)
        self.play_until(
            lambda: (
                self.has_failed("table")
                or (self.table.has_pushed_out and self.table.would_keep_out(lowest))
            )
        )
        for _ in self.attempts(FEW_GAMES, "win without earning a place"):
            if self.table.has_kept_out or self.has_failed("table"):
                return
            self.play(LAST_TRY - 1)

    def check_table_survives(self) -> None:
        """The table is still there in the next run."""
        self.require("table")
        self.play_until(lambda: bool(self.table.rows))
        self.quit("n")
        self.play_until(lambda: self.table.has_survived or self.has_failed("table-survives"))

    def check_play_again(self) -> None:
        """Only y, Y, n and N answer the question. Anything else just asks again."""
        for yes, no in ("y", "n"), ("Y", "N"):
            self.play(SOON)
            for answer in NOT_YES_OR_NO:
                self.answer(answer)
                why = f'"{answer}" must get the same question again, with no message.'
                try:
                    self.dialogue.expect(AGAIN, rule="play-again", why=why)
                except StrangeText:
                    raise Fault("play-again", why) from None
            self.play(SOON, yes=yes)
            self.quit(no)

    def check_targets(self) -> None:
        """Each target is three different digits, drawn anew for every game and every run."""
        targets: list[str] = []
        for games in self.attempts(MOST_GAMES, "see enough different targets"):
            self.play(SOON)
            why = f"Game after game has the target {self.target}. Draw a new one for each."
            self.is_repeat(self.target, targets, "targets", why)
            targets.append(self.target)
            if len(set(targets)) >= ENOUGH_TARGETS and games >= ENOUGH_GAMES:
                break
            if len(set(targets)) < ENOUGH_TARGETS and len(list(groupby(targets))) >= FEW_GAMES:
                raise Fault(
                    "targets", f"{len(targets)} games had only {len(set(targets))} targets."
                )
        openings: list[list[str]] = []
        while len(openings) < 2 or openings[0] == openings[-1]:
            self.quit("n")
            opening = []
            for _ in range(3):
                self.play(SOON)
                opening.append(self.target)
            why = f"Every run has the targets {', '.join(opening)}. Do not use a fixed seed."
            self.is_repeat(opening, openings, "targets", why)
            openings.append(opening)

    def check_exact_text(self) -> None:
        """Every line and prompt is exactly as described."""
        self.require_every_text()

    # --- Playing ---

    def answer(self, typed: str) -> None:
        self.require_time()
        self.dialogue.answer(typed)

    def note(self, problem: Problem | None) -> None:
        if problem:
            self.fail(*problem)

    def begin_game(self, yes: str = "y") -> None:
        if self.running:
            self.answer(yes)
            self.dialogue.log = AGAIN + yes + "\n"
            self.dialogue.expect(BANNER[0], rule="play-again", why=f'"{yes}" starts another game.')
        else:
            if not self.has_quit:
                self.table.forget()
            self.table.is_from_last_run, self.has_quit = self.has_quit, False
            self.start().expect(BANNER[0])
        for line in BANNER[1:]:
            self.dialogue.expect(line)

    def quit(self, no: str) -> None:
        why = f'"{no}" says goodbye and ends the program.'
        self.answer(no)
        self.dialogue.expect(FAREWELL, rule="play-again", why=why)
        deadline = time.monotonic() + self.terms.patience
        while self.dialogue.receive(deadline):
            self.dialogue.expect_silence("play-again", why)
        if not self.dialogue.ended:
            raise Fault(RUNS, f"{why} This one was still running {self.terms.patience:g} s later.")
        self.dialogue.expect_silence("play-again", why)
        self.dialogue.terminal.status(self.dialogue.grace)  # it may save on its way out
        self.stop()
        self.has_quit = True

    def win_on(self, tries: int, blunders: bool = False) -> None:
        for _ in self.attempts(FEW_GAMES, f"win on try {tries}"):
            if self.play(tries, blunders=blunders) == tries:
                return

    def play_until(self, condition: Callable[[], bool]) -> None:
        self.require("hints")
        for _ in self.attempts(MOST_GAMES, "earn a place in the table and be asked for a name"):
            if condition():
                return
            self.play(next(self.rising))

    def play(
        self, win_on: int, *, repeats: bool = False, blunders: bool = False, yes: str = "y"
    ) -> int | None:
        """Play a game up to the question at its end. Returns the tries, if it is won."""
        self.begin_game(yes)
        guesser = Guesser(self.rng, win_on, repeats)
        limit = "refusals" if blunders else "guess-limit"
        for tries in range(1, LAST_TRY + 1):
            why = f"Only {tries - 1} tries have been used, and the game allows {LAST_TRY}."
            self.dialogue.expect(GUESS, rule=limit, why=why)
            for blunder in BAD_GUESSES if blunders and tries <= 2 else ():
                self.answer(blunder)
                refusal = f'"{blunder}" must be refused, and cost no try.'
                self.dialogue.expect(BAD_GUESSES[blunder], rule="refusals", why=refusal)
                self.dialogue.expect(GUESS, rule="refusals", why=refusal)
            guess = guesser.guess()
            self.answer(guess)
            if self.dialogue.comes_next(NOT_DIGITS, NOT_UNIQUE):
                raise Fault(
                    "refusals", f"{guess} is three different digits, so it is a valid guess."
                )
            if tries == LAST_TRY:
                why = f"A wrong guess on try {LAST_TRY} gets no hint, and loses the game."
            reply = self.dialogue.expect(
                WRONG if tries < LAST_TRY else LOST, RIGHT, rule=limit, why=why
            )
            if reply.text == RIGHT:
                self.follow_win(guesser, guess, tries, "refusals" if blunders else "score")
                return tries
            if reply.text == WRONG:
                if reply.fields != (guess,):
                    self.fail(EXACT_TEXT, f"The guess was {guess}, but it says {reply.fields[0]}.")
                guesser.learn(guess, self.dialogue.expect(HINT).fields[0])
        self.review_hints(guesser, self.dialogue.expect(LOST_ANSWER).fields[0])
        self.dialogue.expect(AGAIN, rule="table", why="A lost game gets no name and no table.")
        return None

    def review_hints(self, guesser: Guesser, target: str) -> None:
        self.target = target
        if target not in CODES:
            self.fail("targets", f"The target was {target}, which is not three different digits.")
            return
        for guess, hint in guesser.hints:
            self.hints_seen.add(in_order(hint))
            if in_order(hint) != hint_for(guess, target) or guess == target:
                earned = "a win" if guess == target else f"the hint {hint_for(guess, target)}"
                self.fail(
                    "hints", f'The target was {target}, so {guess} earns {earned}, not "{hint}".'
                )

    def follow_win(self, guesser: Guesser, guess: str, tries: int, tries_rule: str) -> None:
        (target,) = self.dialogue.expect(RIGHT_ANSWER).fields
        self.review_hints(guesser, target)
        if target != guess and target in CODES:
            self.fail("hints", f"The target was {target}, so {guess} earns a hint, not a win.")
        score = score_for(tries)
        if tries == 1:
            self.dialogue.skip_free_text()  # "1 try", "1 tries" or anything else
        else:
            counted, scored = self.dialogue.expect(SCORED).fields
            if int(counted) != tries or Decimal(scored) != score:
                why = f"That took {tries} valid guesses and scores {score}"
                rule = "score" if self.has_failed("score") else tries_rule
                self.fail(rule, f"{why}, but it says {counted} and {scored}.")
            score = Decimal(scored)
        why = "A win is followed by the name prompt if it earns a place, or else by the question."
        if self.dialogue.expect(NAME, AGAIN, rule="table", why=why).text == AGAIN:
            self.note(self.table.passed_over(score))
        elif name := self.give_name():
            self.note(self.table.shown(self.read_table(), (name, score)))

    def give_new_name(self, spell: Callable[[str], str] = str.upper) -> str:
        """Answer the name prompt. A table that has not been seen yet may hold the name."""
        held = dict(self.table.rows or [])
        for _ in range(SIZE + 1):
            name = next(name for name in self.names if name not in held)
            self.answer(spell(name))
            if held or self.dialogue.comes_next(TABLE) or self.dialogue.read_to_prompt()[0] != NAME:
                break
            self.dialogue.skip_free_text()
            self.dialogue.expect(NAME)
        why = f'"{spell(name)}" is three letters and is not taken, so the table comes next.'
        self.dialogue.expect(TABLE, rule="names", why=why)
        return name

    def give_bad_names(self) -> str | None:
        """Answer the name prompt in every wrong way, and then in lower case."""
        self.give_name = self.give_new_name
        for name in BAD_NAMES:
            self.answer(name)
            why = f'"{name}" is not three letters, so it must be refused.'
            self.dialogue.expect(NOT_LETTERS, rule="names", why=why)
            self.dialogue.expect(NAME, rule="names", why=why)
        assert self.table.rows
        taken = self.table.rows[0][0]
        self.answer(taken)
        self.dialogue.read_to_prompt()
        if TABLE.strip("_\n") in self.dialogue.unread:
            raise Fault("names", f"{taken} is in the table already, so it must be refused.")
        # Any words may refuse it, and they may be a prompt of their own.
        if prompt := self.dialogue.skip_free_text():
            self.dialogue.expect(prompt)
        return None if prompt == AGAIN else self.give_new_name(str.lower)

    def read_table(self) -> list[Row]:
        rows: list[Row] = []
        while (line := self.dialogue.expect(ROW, AGAIN)).text == ROW:
            rows.append((line.fields[0], Decimal(line.fields[1])))
            if len(rows) > 20 * SIZE:
                raise Fault("table", "The table holds the top five, but this one goes on and on.")
        return rows
