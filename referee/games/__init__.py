"""The games that have rules of their own. This is the one place where a game is registered."""

from referee.games.rwx.rules import RWX
from referee.games.shutbox.rules import ShutTheBox
from referee.judging.trial import Trial

GAMES: dict[str, type[Trial]] = {"shutbox": ShutTheBox, "rwx": RWX}
