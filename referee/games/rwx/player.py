"""Playing whole games of RWX, from the banner to the question, to reach a test."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain, repeat

from referee.following.runs import MOST_SETBACKS, Attempts, Runs
from referee.games.rwx.entry import Entrant
from referee.games.rwx.game import GuessingGame
from referee.games.rwx.guesser import LAST_TRY, Guesser, Habits
from referee.games.rwx.lobby import Lobby
from referee.games.rwx.score_table import KnownTable

SOON, TOO_LATE = 1, LAST_TRY + 1  # tries on which to win
FEW_GAMES, MANY_GAMES = 30, 300


class RWXPlayer:
    def __init__(self, runs: Runs) -> None:
        self.runs = runs
        self.findings = runs.sitting.findings
        self.habits = Habits()
        self.table = KnownTable(runs)
        self.lobby = Lobby(runs, self.table)
        self.entrant = Entrant(runs, self.table)
        # Each win for the table is a little better than the last, which leaves room for the next.
        self.rising = chain(range(LAST_TRY - 2, SOON, -1), repeat(SOON))

    def begin_game(self) -> bool:
        self.lobby.begin_game()
        return True

    def play(
        self,
        win_on: int,
        first: str = "012",
        *,
        repeats: bool = False,
        with_blunders: bool = False,
        with_bad_names: bool = False,
    ) -> GuessingGame:
        self.lobby.begin_game()
        guesser = Guesser(self.habits, win_on, first, repeats)
        game = GuessingGame(self.runs.dialogue, guesser, with_blunders)
        game.play()
        if not game.win:
            self.lobby.expect_question("A lost game gets no name and no table.")
        elif self.entrant.enter(game.win, with_bad_names):
            self.lobby.expect_question("The table is shown once.")
        else:
            self.lobby.expect_question("A score that earns no place gets no table.")
        return game

    def attempts(self, most: int, goal: str) -> Attempts:
        if self.findings.has_failed("hints"):  # which is what would keep us from the goal
            self.runs.last_setback = self.runs.last_setback or "hints"
        return Attempts(self.runs, most, goal)

    @property
    def latest_win(self) -> int:
        return min(self.habits.last_try, LAST_TRY) - 1

    def win_on(self, tries: int, with_blunders: bool = False) -> None:
        attempts = self.attempts(FEW_GAMES, f"win on try {tries}")
        attempts.first_success(
            lambda: self.play(tries, with_blunders=with_blunders).is_won_on(tries)
        )

    def climb_until(self, is_done: Callable[[], object], with_bad_names: bool = False) -> None:
        """Win with ever better scores."""
        attempts = self.attempts(MANY_GAMES, "earn a place in the table and be asked for a name")
        runs_lost = 0  # each takes with it what was known of the table
        while not is_done():
            if runs_lost > MOST_SETBACKS:
                raise self.runs.out_of_reach("The program kept ending before it could save.")
            attempts.make(partial(self.play, next(self.rising), with_bad_names=with_bad_names))
            if not (self.runs.running or self.lobby.has_quit):
                runs_lost += 1

    def play_any_way(self) -> GuessingGame:
        """Win, or lose if winning has just gone wrong."""
        attempts = self.attempts(MOST_SETBACKS, "finish a game")
        return attempts.first_success(lambda: self.play(SOON if attempts.made % 2 else TOO_LATE))

    def reach_the_question(self) -> None:
        attempts = self.attempts(4, "be asked to play again")
        while not self.lobby.is_asking:
            attempts.make(lambda: self.play(SOON if attempts.made % 2 else TOO_LATE))
