"""Playing game after game of Shut the Box, each a new run of the program, to reach a test."""

from __future__ import annotations

from collections.abc import Callable
from typing import Optional

from referee.following.runner import Attempts, GameRunner, never_varies
from referee.games.shutbox.game import BoxGame
from referee.games.shutbox.model import Box, Picks, best_move, listed
from referee.games.shutbox.rolls import Rolls
from referee.submissions import clock

Strategy = Callable[[Box, int], Optional[Picks]]  # the picks for a roll, if it suits

MOST_GAMES = 400
STALE_GAMES = 8  # with the same first roll, after which the clock is given time to tick


class BoxPlayer:
    def __init__(self, runner: GameRunner) -> None:
        self.runner = runner
        self.findings = runner.state.findings
        self.rolls = Rolls()
        self.first_rolls: list[int] = []  # since the clock last ticked
        self.game: BoxGame  # the latest

    def begin_game(self) -> BoxGame:
        if len(self.first_rolls) >= STALE_GAMES and len(set(self.first_rolls[-STALE_GAMES:])) == 1:
            self.first_rolls = []
            self.runner.state.let_the_clock_tick()
        self.game = BoxGame(self.runner.start())
        self.game.follow_turn("A game must start with every lever open.")
        self.first_rolls.append(self.game.roll)
        return self.game

    def shut(self, picks: Picks) -> None:
        self.game.shut(picks)
        self.runner.runs_cut_short = 0

    def attempts(self, goal: str, most: int = MOST_GAMES) -> Attempts:
        if self.findings.has_failed("rolls-vary"):  # so there is no point in playing many games
            self.runner.blocking_rule, self.first_rolls = "rolls-vary", []
            most = min(most, 2)
        return Attempts(self.runner, most, goal)

    def find_turn(self, wanted: Strategy, most_games: int = MOST_GAMES) -> Picks:
        """Play well until a turn suits. Returns the picks that are wanted there.

        Only the last pick may be shut, since a program may lose at once on a shut lever.
        """

        def search_one_game() -> Picks | None:
            game = self.begin_game()
            while game.box:
                picks = wanted(game.box, game.roll)
                if picks and game.box.issuperset(picks[:-1]):
                    return picks
                if not (move := best_move(game.box, game.roll)):
                    break
                self.shut(move)
            return None

        return self.attempts("find a roll that suits", most_games).first_success(search_one_game)

    def attempts_for_dice(self, goal: str) -> Attempts:
        """Attempts that count among the MOST_GAMES of all tests, which bounds a false alarm."""
        attempts = self.attempts(goal)
        attempts.made = len(self.rolls.games)
        return attempts

    def play_for_dice(self, strategy: Strategy = best_move) -> None:
        """Play one game and keep its rolls. The same seed always gives the very same game."""
        game = self.begin_game()
        try:
            while game.box and (move := strategy(game.box, game.roll)):
                self.shut(move)
        finally:
            self.keep_rolls(game)

    def keep_rolls(self, game: BoxGame) -> None:
        # A game that a fault cut short is too likely to come again by chance to prove anything.
        is_whole = (game.is_stuck or not game.box) and not game.follower.out_of_step
        self.rolls.add(game.rolls, is_whole or self.runner.state.rate == clock.REAL)
        if is_whole and never_varies(self.rolls.games, self.runner.state):
            totals = listed(self.rolls.games[0])
            why = f"Every run rolls the same: {totals}. It must use no fixed seed."
            raise game.follower.broken("rolls-vary", why)
