"""One game of RWX with a program, noting each rule that it breaks on the way."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from referee.following.follower import GameFollower
from referee.following.pass_state import RunCutShort
from referee.games.rwx.guesser import BITS, LAST_TRY, Guesser, hint_for, in_order, score_for
from referee.games.rwx.texts import (
    GUESS,
    HINT,
    LOST,
    LOST_ANSWER,
    NOT_DIGITS,
    NOT_UNIQUE,
    RIGHT,
    RIGHT_ANSWER,
    SCORED,
    WRONG,
)
from referee.judging.findings import Kind
from referee.terminal.listening import End
from referee.terminal.printable import last_lines, quoted

BAD_GUESSES = {
    **dict.fromkeys(["hello", "12", "1234", "abc", "12a", "-12"], NOT_DIGITS),
    **dict.fromkeys(["122", "222", "121", "110"], NOT_UNIQUE),
    "": NOT_DIGITS,
}
WINS, LOSSES = (RIGHT, SCORED, RIGHT_ANSWER), (LOST, LOST_ANSWER)
REFUSALS = (NOT_DIGITS, NOT_UNIQUE)
# What a guess can get. In other words, a text may sound like those that come after it here.
REPLIES = (LOST, RIGHT, SCORED, LOST_ANSWER, RIGHT_ANSWER, HINT, WRONG, *REFUSALS)
TEN_THOUSAND = re.compile(r"(?<![0-9])(?<![0-9][.,])10[, .']?000(?:[.,]0+)?(?![.,]?[0-9])")
MOST_TRIES = 2 * LAST_TRY


class Try(NamedTuple):
    guess: str
    hint: str
    log: str  # the dialogue up to then


class Win(NamedTuple):
    score: Decimal | None  # as the program gives it, if it does
    is_first_try: bool = False  # and rightly scored


class GuessingGame:
    def __init__(self, follower: GameFollower, guesser: Guesser, with_blunders: bool) -> None:
        self.follower = follower
        self.guesser = guesser
        self.habits = guesser.habits
        self.with_blunders = with_blunders
        self.misses: list[Try] = []
        self.guess = ""  # the latest
        # Once it is over:
        self.target = ""
        self.win: Win | None = None

    @property
    def tries(self) -> int:
        """How many valid guesses have been made, the latest included."""
        return len(self.misses) + 1

    def is_won_on(self, tries: int) -> bool:
        return bool(self.win) and self.tries == tries

    def counting_rule(self, usual: str) -> str:
        """The rule to blame for a wrong count: `refusals`, if only refused guesses upset it."""
        is_new_fault = self.with_blunders and not self.follower.findings.has_failed(usual)
        return "refusals" if is_new_fault else usual

    def play(self) -> None:
        while not self.target:
            if self.tries >= MOST_TRIES:
                why = f"It still asked after {MOST_TRIES} guesses, but must end at {LAST_TRY}."
                raise self.follower.broken("guess-limit", why)
            if self.with_blunders and self.tries <= 2:
                self.blunder()
            self.guess = self.guesser.guess()
            try:
                self.follow_guess()
            except RunCutShort:
                if self.guess[0] == "0":
                    self.habits.avoid_leading_zero()
                raise

    def blunder(self) -> None:
        """Type every bad guess, even after one goes wrong, since a later one may cause a crash."""
        console, cut_short = self.follower.console, None
        for blunder in BAD_GUESSES:
            self.follower.answer(blunder)
            try:
                if not cut_short or console.crash_or_hang():
                    self.follow_refusal(blunder)
            except RunCutShort as error:
                cut_short = cut_short or error
            if console.end is not End.WAITS:
                break
        if cut_short:
            raise cut_short

    def follow_refusal(self, blunder: str) -> None:
        follower = self.follower
        if follower.console.passed_over_the_answer():
            return
        what = f'"{blunder}"' if blunder else "An empty guess"
        why = f"{what} must be refused, and cost no try."
        follower.take(BAD_GUESSES[blunder], "refusals", why)
        follower.confirm_assumptions()
        follower.finish(GUESS, "refusals", why)

    def follow_guess(self) -> None:
        self.follower.answer(self.guess)
        said = self.follower.pending.says(*REPLIES)
        if said and self.follower.pending.says(*REPLIES, in_any_words=False):
            self.follower.confirm_assumptions()
        if self.is_first_try_win(said in WINS):
            self.follow_first_try_win()
        elif self.is_last_try_win():
            self.follow_last_try_win()
        elif said in WINS:
            self.follow_win()
        elif said in LOSSES:
            self.follow_loss()
        elif said in REFUSALS and self.is_repeated():
            why = f"It refused {self.guess}, which was guessed before."
            raise self.follower.broken("guess-limit", f"{why} A repeat must count as a try.")
        elif said in REFUSALS:
            why = f"It refused {self.guess}, but must accept any three different digits."
            raise self.follower.broken("refusals", why)
        else:
            self.follow_hint()

    def is_repeated(self) -> bool:
        return any(self.guess == miss.guess for miss in self.misses)

    # --- A wrong guess ---

    def follow_hint(self) -> None:
        follower, guess, tries = self.follower, self.guess, self.tries
        if tries == LAST_TRY and follower.prompt is GUESS:
            why = f"It asked again after a wrong guess on try {LAST_TRY}, which must lose the game."
            follower.broken(self.counting_rule("guess-limit"), why)
            self.habits.last_try = MOST_TRIES
        if not follower.pending.says(HINT):
            raise self.lacks_a_hint()
        repeated = follower.take_remark(WRONG, code=guess)
        hint = follower.take(HINT, "hints", "").value("hint")
        follower.confirm_assumptions()
        if repeated and repeated.value("code") != guess:
            why = f"It says that the guess was {repeated.value('code')}, but must say {guess}."
            follower.broken("hints", why)
        self.misses.append(Try(guess, hint, follower.console.log))
        self.guesser.learn(guess, hint)
        limit = "guess-limit" if follower.prompt is GUESS else self.counting_rule("guess-limit")
        follower.finish(GUESS, limit, f"It must ask again, with {tries} of {LAST_TRY} tries used.")

    def lacks_a_hint(self) -> RunCutShort:
        follower = self.follower
        follower.take_if_said(WRONG)  # which goes with a hint, and so is not in its place
        if self.tries >= LAST_TRY and follower.prompt is not GUESS:
            why = f"A wrong guess on try {LAST_TRY} must lose the game."
            return follower.lacks(LOST, self.counting_rule("guess-limit"), why)
        if self.is_repeated():
            why = "A repeated guess must count, and get a hint."
            return follower.lacks(HINT, "guess-limit", why)
        return follower.lacks(HINT, "hints", "A wrong guess must get a hint.")

    def follow_loss(self) -> None:
        follower, tries = self.follower, self.tries
        if tries != self.habits.last_try:
            why = f"It ended the game as lost on try {tries}, but must do so on try {LAST_TRY}."
            follower.broken(self.counting_rule("guess-limit"), why)
            if not self.with_blunders:
                self.habits.last_try = tries
        if follower.pending.set_aside(HINT):
            why = "It gave a hint for the last wrong guess, which must lose the game with no hint."
            follower.broken("guess-limit", why)
        for line in follower.pending.set_aside(WRONG):
            follower.wording.extra(line)
        follower.take_remark(LOST)
        answer = follower.take(LOST_ANSWER, "guess-limit", "A lost game must show the target.")
        self.review_hints(answer.value("code"))
        if self.guess == self.target and tries < LAST_TRY:
            why = f"It called {self.guess} a loss, but a right guess on try {tries} must win."
            follower.broken("guess-limit", why)

    def review_hints(self, target: str) -> None:
        self.target = target
        if target not in BITS:
            why = f"Its target was {target}, but a target must be three different digits."
            self.follower.broken("targets", why)
            return
        for guess, hint, log in self.misses:
            earned = hint_for(guess, target)
            self.habits.note(earned, in_order(hint))
            if in_order(hint) != earned or guess == target:
                prize = "a win" if guess == target else f"the hint {earned}"
                why = f"It gave {guess} the hint {quoted(hint)}"
                why += f", but with the target {target} it must get {prize}."
                shown = last_lines(log.rpartition("\n")[0], 3)
                self.follower.note(Kind.FAULT, "hints", why, shown)

    # --- A right guess ---

    def follow_win(self) -> None:
        follower, guess = self.follower, self.guess
        if follower.pending.set_aside(WRONG):
            why = f"It calls {guess} both incorrect and correct, but must say only one."
            follower.broken("hints", why)
        for line in follower.pending.set_aside(HINT):
            follower.wording.extra(line)
        follower.take_remark(RIGHT)
        answer = follower.take_remark(RIGHT_ANSWER, code=guess)
        self.review_hints(answer.value("code") if answer else guess)
        if self.target != guess and self.target in BITS:
            why = f"It let {guess} win, but only its target, {self.target}, must win."
            follower.broken("hints", why)
        self.win = Win(self.follow_score())

    def follow_score(self) -> Decimal | None:
        follower, tries, earned = self.follower, self.tries, score_for(self.tries)
        if not (line := follower.take_if_said(SCORED)):
            why = "A win must give its score."
            cut_short = follower.lacks(SCORED, "score", why, tries=str(tries), score=str(earned))
            if not follower.prompt:
                raise cut_short
            follower.findings.doubt("score", str(cut_short))
            return None
        counted, score = int(line.value("tries")), Decimal(line.value("score"))
        if (counted, score) != (tries, earned) and tries <= LAST_TRY:
            why = f"It says {counted} tries and {score} points, but must say {tries} and {earned}."
            follower.broken(self.counting_rule("score"), why)
        return score

    def is_first_try_win(self, sounds_like_a_win: bool) -> bool:
        """Whether the first guess has won, in whatever words the program says so."""
        if self.tries != 1 or self.is_going_on():
            return False
        if sounds_like_a_win or self.gives_10000():
            return True
        is_no_win = self.follower.pending.says(*LOSSES, HINT, WRONG, *REFUSALS)
        is_at_a_known_prompt = self.follower.pending.is_surely_asking
        return is_at_a_known_prompt and not is_no_win

    def is_going_on(self) -> bool:
        """Whether the game has not ended: the program asks for a guess, or has crashed."""
        return self.follower.prompt is GUESS or bool(self.follower.console.crash_or_hang())

    def gives_10000(self) -> bool:
        return any(TEN_THOUSAND.search(line.words) for line in self.follower.pending.lines.values())

    def stated_score(self) -> Decimal | None:
        lines = self.follower.pending.set_aside(SCORED)
        return Decimal(lines[0].value("score")) if lines else None

    def follow_first_try_win(self) -> None:
        score = self.stated_score()
        if score is None and self.gives_10000():
            score = score_for(1)
        if score != score_for(1):
            says = "it does not say so" if score is None else f"it says {score}"
            why = f"A win on the first try must score 10000, but {says}."
            self.follower.broken(self.counting_rule("first-try"), why)
        self.follower.pending.set_aside_all_but_the_prompt()
        self.target, self.win = self.guess, Win(score, is_first_try=score == score_for(1))

    def is_last_try_win(self) -> bool:
        """Whether a 23rd guess has won: it fits every hint, and no other target is shown."""
        if self.tries != LAST_TRY or self.is_going_on() or self.follower.pending.says(HINT):
            return False
        targets = self.follower.pending.values(LOST_ANSWER, "code")
        return self.guesser.may_be_right(self.guess) and targets in ([], [self.guess])

    def follow_last_try_win(self) -> None:
        """Accept a win or a loss, in any words. A score, if given, must be the lowest."""
        score = self.stated_score()
        if score not in (None, score_for(LAST_TRY)):
            why = f"It says {score} points, but a win on try {LAST_TRY} must score 1000.00."
            self.follower.broken("score", why)
        self.follower.pending.set_aside_all_but_the_prompt()
        self.target, self.win = self.guess, Win(score)
