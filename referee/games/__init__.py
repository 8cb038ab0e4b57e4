"""The games that have rules of their own. This is the one place where a game is registered."""

from typing import Any

from referee.following.rulebook import Rulebook
from referee.games.rwx.rules import RWX
from referee.games.shutbox.rules import SHUT_THE_BOX

GAMES: dict[str, Rulebook[Any]] = {"shutbox": SHUT_THE_BOX, "rwx": RWX}
