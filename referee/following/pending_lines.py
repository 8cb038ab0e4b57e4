"""The lines of one reply that a game's rules have yet to account for."""

from __future__ import annotations

from collections.abc import Sequence

from referee.following.meaning import Line, ParsedReply, Text, in_other_words
from referee.following.wording import ProgramWords, skeleton


class PendingLines:
    def __init__(self, reply: ParsedReply, is_waiting: bool, wording: ProgramWords) -> None:
        self.wording = wording
        self.lines = dict(enumerate(reply.lines))  # by place
        self.prompt_place = reply.last_place if is_waiting else None
        self.prompt: Text | None = None  # if it waits at one of the game's
        if self.prompt_place is not None:
            asked = self.lines[self.prompt_place] = self.as_a_prompt(reply.last)
            self.prompt = asked.text if asked.is_prompt else None

    def as_a_prompt(self, line: Line) -> Line:
        """The line as the prompt that it has proved to be, or else the one it sounds like."""
        if line.is_near or not (meanings := self.wording.meanings(line)):
            return line
        return line.reworded(next(iter(meanings)) if len(meanings) == 1 else None)

    @property
    def own_prompt(self) -> Line | None:
        """The line that the program waits at, if that is in words of its own."""
        asked = None if self.prompt_place is None else self.lines.get(self.prompt_place)
        return asked if asked and not asked.is_near else None

    @property
    def is_surely_asking(self) -> bool:
        """Whether the program waits at one of the game's prompts, and not just one like it."""
        own = self.own_prompt
        return bool(self.wording.meanings(own) if own else self.prompt)

    def may_be_asking(self, prompt: Text) -> bool:
        """Whether the program waits at this prompt, or at own words that may stand for it."""
        own = self.own_prompt
        return self.prompt is prompt or bool(own and prompt in self.wording.meanings(own))

    def says(self, *texts: Text, in_any_words: bool = True) -> Text | None:
        """The first of these texts that the reply holds. Other words count only if none is near."""
        near = [line.text for line in self.lines.values()]
        for text in texts:
            if text in near:
                return text
        return next((text for text in texts if in_any_words and self.candidates(text)), None)

    def candidates(self, text: Text) -> dict[int, Line]:
        if near := {place: line for place, line in self.lines.items() if line.text is text}:
            return near
        guesses = {place: in_other_words(line, text) for place, line in self.lines.items()}
        return {place: line for place, line in guesses.items() if line}

    def values(self, text: Text, name: str) -> list[str]:
        return [line.value(name) for line in self.candidates(text).values()]

    def unknown_lines(self) -> list[Line]:
        """The lines that were not understood, and so may stand in for a missing one."""
        unknown = (line for line in self.lines.values() if line.words and not line.text)
        return [line for line in unknown if not self.wording.slips.is_habit(skeleton(line))]

    def remarks(self) -> list[Line]:
        """The unknown lines, except one that the program waits at."""
        return [line for line in self.unknown_lines() if line is not self.own_prompt]

    def other_meaning(self, texts: Sequence[Text]) -> Line | None:
        """A line that says something else than was expected, if there is one."""
        decisive = [text for text in texts if text.is_decisive and not text.is_prompt]
        unknown_lines = self.unknown_lines()
        others = [line for line in self.lines.values() if line.text in decisive]
        others += [
            line for line in unknown_lines if any(in_other_words(line, text) for text in decisive)
        ]
        if not unknown_lines:
            others += [line for line in self.lines.values() if line.is_prompt]
        return next(iter(others), None)

    def went_past(self, prompt: Text) -> bool:
        """Whether the program printed the prompt, but did not wait there."""
        earlier = (line for place, line in self.lines.items() if place != self.prompt_place)
        return any(prompt.is_within(line.words) for line in earlier)

    def set_aside(self, *texts: Text) -> list[Line]:
        """Remove and return any lines that are these texts, for the caller to judge."""
        places = [place for place, line in self.lines.items() if line.text in texts]
        return [self.lines.pop(place) for place in places]

    def set_aside_all_but_the_prompt(self) -> list[Line]:
        end = self.prompt_place
        places = [place for place in self.lines if end is None or place < end]
        return [self.lines.pop(place) for place in places]

    def set_aside_welcome(self, start: int) -> None:
        """Remove all before the game's first line, except a value that is given nowhere else."""
        later = {line.text for place, line in self.lines.items() if place >= start}
        for place, line in list(self.lines.items()):
            if place < start and (line.text in later or not line.values):
                del self.lines[place]
