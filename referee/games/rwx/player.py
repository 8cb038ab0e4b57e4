"""Playing whole games of RWX, from the banner to the question, to reach a test."""

from collections.abc import Callable
from functools import partial
from itertools import chain, repeat

from referee.following.runner import MOST_CUT_SHORT, Attempts, GameRunner
from referee.games.rwx.between_games import BetweenGames
from referee.games.rwx.game import GuessingGame
from referee.games.rwx.guesser import LAST_TRY, Guesser, Habits
from referee.games.rwx.name_entry import NameEntry
from referee.games.rwx.score_table import KnownTable

SOON, TOO_LATE = 1, LAST_TRY + 1  # tries on which to win
FEW_GAMES, MANY_GAMES = 30, 300


class RWXPlayer:
    def __init__(self, runner: GameRunner) -> None:
        self.runner = runner
        self.findings = runner.state.findings
        self.habits = Habits()
        self.table = KnownTable(runner)
        self.between_games = BetweenGames(runner, self.table)
        self.name_entry = NameEntry(runner, self.table)
        # Each win for the table is a little better than the last, which leaves room for the next.
        self.rising = chain(range(LAST_TRY - 2, SOON, -1), repeat(SOON))

    def begin_game(self) -> bool:
        self.between_games.begin_game()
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
        self.between_games.begin_game()
        guesser = Guesser(self.habits, win_on, first, repeats)
        game = GuessingGame(self.runner.follower, guesser, with_blunders)
        game.play()
        if not game.win:
            why = "A lost game must get no name and no table."
        elif self.name_entry.enter(game.win, with_bad_names):
            why = "It must take one name, and show the table once."
        else:
            why = "A score that earns no place must get no name and no table."
        self.between_games.expect_question(why)
        return game

    def attempts(self, most: int, goal: str) -> Attempts:
        if self.findings.has_failed("hints"):  # which is what would keep us from the goal
            self.runner.blocking_rule = self.runner.blocking_rule or "hints"
        return Attempts(self.runner, most, goal)

    @property
    def latest_win(self) -> int:
        return min(self.habits.last_try, LAST_TRY) - 1

    def win_on(self, tries: int, with_blunders: bool = False) -> None:
        play = partial(self.play, tries, with_blunders=with_blunders)
        attempts = self.attempts(FEW_GAMES, f"win on try {tries}")
        attempts.first_success(lambda: play().is_won_on(tries))

    def climb_until(self, is_done: Callable[[], object], with_bad_names: bool = False) -> None:
        """Win with ever better scores."""
        attempts = self.attempts(MANY_GAMES, "earn a place in the table and be asked for a name")
        runs_lost = 0  # each takes with it what was known of the table
        while not is_done():
            if runs_lost > MOST_CUT_SHORT:
                raise self.runner.out_of_reach("The program kept ending before it could save.")
            attempts.make(partial(self.play, next(self.rising), with_bad_names=with_bad_names))
            if not (self.runner.running or self.between_games.has_quit):
                runs_lost += 1

    def play_any_way(self) -> GuessingGame:
        """Win, or lose if winning has just gone wrong."""
        attempts = self.attempts(MOST_CUT_SHORT, "finish a game")
        return attempts.first_success(lambda: self.play(SOON if attempts.made % 2 else TOO_LATE))

    def reach_the_question(self) -> None:
        attempts = self.attempts(4, "be asked to play again")
        while not self.between_games.is_asking:
            attempts.make(lambda: self.play(SOON if attempts.made % 2 else TOO_LATE))
