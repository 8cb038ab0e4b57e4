"""One printed reply, sorted into its menu, its prompt and the lines that may be results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from referee.behaviour.expected import ExpectedTurn
from referee.behaviour.known_words import LineMatcher
from referee.behaviour.lines import ParsedLine
from referee.behaviour.menus import menu_places


class PrintedReply(NamedTuple):
    step: ExpectedTurn  # what the transcript has here
    matcher: LineMatcher
    is_waiting: bool
    lines: list[ParsedLine]  # but for the menu, and for a prompt in the exercise's words
    meanings: list[str | None]  # for each line, the exercise's message that it is, if any
    menu: list[ParsedLine]
    prompt: ParsedLine | None  # the last line, if it is one of the exercise's prompts
    prompt_meaning: str | None

    @classmethod
    def of(
        cls,
        lines: Sequence[ParsedLine],
        is_waiting: bool,
        step: ExpectedTurn,
        matcher: LineMatcher,
        own_menu: Counter[str],
    ) -> PrintedReply:
        meant = matcher.prompt_meant_by(lines[-1], step.prompt) if is_waiting and lines else None
        prompt, lines = (None, lines) if meant is None else (lines[-1], lines[:-1])
        places = menu_places(
            lines, step.menu, Counter() if step.is_opening else own_menu, step.lines
        )
        rest = [line for place, line in enumerate(lines) if place not in places]
        meanings = [matcher.meaning_of(line, step) for line in rest]
        menu = [lines[place] for place in sorted(places)]
        return cls(step, matcher, is_waiting, rest, meanings, menu, prompt, meant)

    @property
    def expected(self) -> list[ParsedLine]:
        """The transcript's lines, but for its banners."""
        return [
            line for line in self.step.lines if line.message not in self.matcher.exercise.banners
        ]

    def is_a_message(self, place: int) -> bool:
        """Whether a line is in the exercise's words, and is no banner."""
        meaning = self.meanings[place]
        return meaning is not None and meaning not in self.matcher.exercise.banners
