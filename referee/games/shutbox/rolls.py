"""The rolls of the games that are played for the dice, sorted by how many dice they should be."""

from collections import defaultdict
from collections.abc import Sequence

from referee.games.shutbox.game import Roll
from referee.games.shutbox.model import Box
from referee.terminal.printable import last_lines


class Rolls:
    def __init__(self) -> None:
        self.games: list[list[int]] = []  # the totals of each, repeats included
        self.totals: dict[Box, list[int]] = defaultdict(list)  # by which of 7, 8 and 9 were open
        # Some generators start almost alike from close seeds, which would look unfair.
        self.after_the_first: dict[Box, list[int]] = defaultdict(list)
        self.logs: dict[tuple[Box, int], str] = {}

    def add(self, game: Sequence[Roll], may_be_a_repeat: bool) -> None:
        """Count a game's rolls, unless it only repeats the last game, from the same seed."""
        totals = [roll.total for roll in game]
        is_repeat = may_be_a_repeat and self.games[-1:] == [totals]
        self.games.append(totals)
        if is_repeat:
            return
        for roll in game:
            self.totals[roll.high].append(roll.total)
            self.logs.setdefault((roll.high, roll.total), roll.log)
        for roll in game[1:]:
            self.after_the_first[roll.high].append(roll.total)

    def have_varied(self) -> bool:
        return any(game != self.games[0] for game in self.games)

    def example(self, high: Box, total: int) -> str:
        return last_lines(self.logs[high, total], 3)
