"""The given rules of RWX, and the games that put each to the test."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, groupby, repeat

from referee.games.rwx.guesser import LAST_TRY, WRONG_HINTS, score_for
from referee.games.rwx.play import Player
from referee.games.rwx.texts import AGAIN
from referee.judging.dialogue import Fault
from referee.judging.exercise import Terms
from referee.judging.results import blocked_by
from referee.judging.trial import MOST_SETBACKS, NotChecked
from referee.printable import quoted
from referee.submissions.program import Program

NOT_YES_OR_NO = ["t", "6", "yes", "no", "yn", ""]
SOON, NEVER = 1, LAST_TRY + 1  # tries on which to win
FEW_GAMES, MOST_GAMES = 30, 300
ENOUGH_GAMES, ENOUGH_TARGETS = 40, 10
GAMES_FOR_LUCK = 12_000  # with no first-try win in them, less than once in ten million


class RWX(Player):
    TITLE = "RWX"
    SCRIPT = "RWXGame.py"

    def __init__(self, program: Program, terms: Terms) -> None:
        super().__init__(program, terms)
        # Each win for the table is a little better than the last, which leaves room for the next.
        self.rising = chain(range(LAST_TRY - 2, SOON, -1), repeat(SOON))

    def check_hints(self) -> None:
        """Every hint agrees with the target that is finally shown."""
        for games in self.attempts(FEW_GAMES, "draw every kind of hint"):
            with self.setbacks_allowed():
                self.play(NEVER if self.setbacks < 2 else self.last_try - 1)
            if games >= 2 and self.habits.says.keys() >= WRONG_HINTS:
                return

    def check_guess_limit(self) -> None:
        """The 23rd wrong guess loses, and a guess made before counts."""
        for _ in self.attempts(FEW_GAMES, "lose"):
            if self.has_failed("guess-limit") or self.play(NEVER, "123", repeats=True) is None:
                return

    def check_score(self) -> None:
        """A win on try n scores 10000 x 0.9^(n-1), and never less than 1000."""
        self.win_on(self.latest_win())
        if self.last_try >= LAST_TRY:
            self.play(LAST_TRY)  # the rules leave open whether this wins
        self.win_on(min(14, self.latest_win()))
        for _ in self.attempts(FEW_GAMES, "win early"):
            with self.setbacks_allowed():
                if (self.play(7) or NEVER) <= 8:
                    return

    def check_refusals(self) -> None:
        """A guess that is not three different digits is refused, and costs no try."""
        for _ in self.attempts(FEW_GAMES, "make every wrong kind of guess"):
            if self.play(NEVER, blunders=True) != 1:
                break
        self.win_on(self.latest_win(), blunders=True)

    def check_names(self) -> None:
        """A name is three letters, is shown in capitals, and is not in the table already."""
        self.refuse_names(until=lambda: self.has_failed("table"))
        if not self.has_tried_bad_names:  # a wrong table may have stopped it asking for names
            self.restore_files()
            self.table.forget()
            self.refuse_names(until=lambda: False)

    def check_table(self) -> None:
        """Just the five best scores get a name and a place, best first."""
        # A tie may enter, so fifth place must first rise above the lowest score we can make.
        table, lowest = self.table, score_for(self.latest_win())
        self.play_until(
            lambda: (
                self.has_failed("table") or (table.has_pushed_out and table.would_keep_out(lowest))
            )
        )
        for _ in self.attempts(FEW_GAMES, "win without earning a place"):
            if table.has_kept_out or self.has_failed("table"):
                return
            with self.setbacks_allowed():
                self.play(self.latest_win())

    def check_table_survives(self) -> None:
        """The table is still there in the next run."""
        if self.has_failed("table"):
            raise NotChecked(blocked_by("table"))
        self.play_until(lambda: bool(self.table.rows))
        self.quit("n")
        if not self.has_quit:
            raise self.out_of_reach("The program did not end properly, so it may not have saved.")
        self.begin_game()
        self.play_until(lambda: self.table.has_survived or bool(self.lost_table))
        if self.lost_table:
            raise self.lost_table

    def check_play_again(self) -> None:
        """Only y, Y, n and N answer the question. Anything else just asks again."""
        for yes, no in ("y", "n"), ("Y", "N"):
            self.reach_the_question()
            for answer in NOT_YES_OR_NO:
                self.dialogue.answer(answer)
                if answer or not self.passes_over_empty_lines():
                    self.expect_only_the_question(answer)
            self.games_in_run = self.dialogue.answers = 0  # so that this run goes on
            self.begin_game(yes)
            self.reach_the_question()
            self.quit(no)

    def check_targets(self) -> None:
        """Each target is three different digits, drawn anew for every game and every run."""
        self.quit("n")
        targets: list[str] = []
        for games in self.attempts(MOST_GAMES, "see enough different targets"):
            target = self.next_target()
            why = f"Game after game has the target {target}. Draw a new one for each."
            self.is_repeat(target, targets, "targets", why)
            targets.append(target)
            if len(set(targets)) >= ENOUGH_TARGETS and games >= ENOUGH_GAMES:
                break
            if len(set(targets)) < ENOUGH_TARGETS and len(list(groupby(targets))) >= FEW_GAMES:
                why = f"{len(targets)} games had only {len(set(targets))} targets."
                raise Fault("targets", why)
        openings: list[list[str]] = []
        while len(openings) < 2 or openings[0] == openings[-1]:
            self.quit("n")
            opening = [self.next_target() for _ in range(3)]
            why = f"Every run has the targets {', '.join(opening)}. Do not use a fixed seed."
            self.is_repeat(opening, openings, "targets", why)
            openings.append(opening)

    def check_first_try(self) -> None:
        """A win on the first try scores 10000, and goes above every lower score."""
        # A fair target is hit as often by one guess as another. One that repeats is hit at once.
        opening_target = ""
        for _ in self.attempts(GAMES_FOR_LUCK, "win on the first try"):
            if self.first_try_placed or self.has_failed("first-try"):
                return
            if self.first_try_placed is False and not self.table.has_been_seen:
                raise self.out_of_reach("Even a score of 10000 was not asked for a name.")
            with self.setbacks_allowed():
                last_target = self.target
                self.begin_game()
                is_opening = self.games_in_run == 1
                self.play(SOON, opening_target if is_opening else last_target)
                opening_target = self.target if is_opening else opening_target

    # --- Getting there ---

    def latest_win(self) -> int:
        return min(self.last_try, LAST_TRY) - 1

    def win_on(self, tries: int, blunders: bool = False) -> None:
        for _ in self.attempts(FEW_GAMES, f"win on try {tries}"):
            with self.setbacks_allowed():
                if self.play(tries, blunders=blunders) == tries:
                    return

    def play_until(self, condition: Callable[[], bool]) -> None:
        runs_lost = 0  # each takes with it what was known of the table
        for _ in self.attempts(MOST_GAMES, "earn a place in the table and be asked for a name"):
            if condition():
                return
            if runs_lost > MOST_SETBACKS:
                raise NotChecked(blocked_by(self.last_setback))
            with self.setbacks_allowed():
                self.play(next(self.rising))
            runs_lost += not (self.running or self.has_quit)

    def refuse_names(self, until: Callable[[], bool]) -> None:
        self.play_until(lambda: bool(self.table.rows) or until())
        self.tries_bad_names = True
        try:
            self.play_until(lambda: self.has_tried_bad_names or until())
        finally:
            self.tries_bad_names = False

    def out_of_reach(self, reason: str) -> NotChecked:
        if self.has_failed("hints") and not self.last_setback:
            return NotChecked(blocked_by("hints"))
        return super().out_of_reach(reason)

    def next_target(self) -> str:
        while True:
            with self.setbacks_allowed():
                self.play(NEVER if self.setbacks % 2 else SOON)
                return self.target

    def reach_the_question(self) -> None:
        for games in self.attempts(4, "be asked to play again"):
            with self.setbacks_allowed():
                self.play(NEVER if games % 2 else SOON)
            if self.running:
                return

    def expect_only_the_question(self, answer: str) -> None:
        dialogue = self.dialogue
        why = f'"{answer}" must get the same question again, with no message.'
        if dialogue.prompt is AGAIN and (messages := dialogue.strangers()):
            raise Fault("play-again", f"{why} It printed {quoted(messages[0].raw)}.")
        if dialogue.prompt is not AGAIN and not dialogue.mishap():
            raise Fault("play-again", why)
        dialogue.finish(AGAIN, "play-again", why)
