"""Playing a game of RWX with a program, and noting each rule that it breaks on the way."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import NamedTuple

from referee.games.rwx.between import BetweenGames
from referee.games.rwx.guesser import BITS, LAST_TRY, Guesser, Habits, hint_for, in_order, score_for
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
from referee.judging.dialogue import Fault, shown
from referee.judging.exercise import Terms
from referee.judging.results import blocked_by
from referee.printable import quoted
from referee.submissions.program import Program

BAD_GUESSES = {
    **dict.fromkeys(["hello", "12", "1234", "abc", "12a", "-12"], NOT_DIGITS),
    **dict.fromkeys(["122", "222", "121", "110"], NOT_UNIQUE),
    "": NOT_DIGITS,
}
WINS, LOSSES = (RIGHT, SCORED, RIGHT_ANSWER), (LOST, LOST_ANSWER)
REFUSALS = (NOT_DIGITS, NOT_UNIQUE)
TEN_THOUSAND = re.compile(r"(?<![0-9])(?<![0-9][.,])10[, .']?000(?:[.,]0+)?(?![.,]?[0-9])")
MOST_TRIES = 2 * LAST_TRY


class Try(NamedTuple):
    guess: str
    hint: str
    log: str  # the dialogue up to then


class Player(BetweenGames):
    def __init__(self, program: Program, terms: Terms) -> None:
        super().__init__(program, terms)
        self.habits = Habits()
        self.tries: list[Try] = []  # the wrong ones of this game
        self.target = ""  # of the last game
        self.last_try = LAST_TRY  # as the program has it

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
