"""The two sides of a reply: what the transcript has, and what the program printed."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from referee.behaviour.lines import ParsedLine, Role

START, END = "<start>", "<end>"  # in place of a prompt, before the first answer and after the last


@dataclass
class ExpectedReply:
    """One reply in a transcript. A prompt is known by its message, and a silent wait by ""."""

    lines: list[ParsedLine]  # but for blank ones, the frame and the prompt
    prompt: ParsedLine | None
    last_prompt: str  # the one whose answer it replies to
    next_prompt: str  # the one that it ends at
    frame: list[ParsedLine] = field(default_factory=list)  # its dividers and its menu
    typed: tuple[str, ...] = ()  # the answers that lead to it, but for earlier rounds of a loop

    @cached_property
    def messages(self) -> set[str]:
        return {line.message for line in self.lines}

    @cached_property
    def rows_of_symbols(self) -> int:
        return sum(line.is_picture for line in self.lines)

    @property
    def lines_and_prompt(self) -> list[ParsedLine]:
        return [*self.lines, self.prompt] if self.prompt else self.lines

    @property
    def is_opening(self) -> bool:
        """Whether this reply comes before the first answer. With no answers, none does."""
        return self.last_prompt == START and self.next_prompt != END

    @property
    def place(self) -> tuple[str, str]:
        """The prompts that it stands between."""
        return self.last_prompt, self.next_prompt


class PrintedReply(NamedTuple):
    expected: ExpectedReply  # what the transcript has in its place
    text: str
    is_waiting: bool
    lines: list[ParsedLine]  # all that are not blank
    prompt: ParsedLine | None = None  # the last line, if it is one of the exercise's prompts

    def lines_with(self, *roles: Role) -> list[ParsedLine]:
        return [line for line in self.lines if line.role in roles]


class ReplyId(NamedTuple):
    case: str
    number: int  # in its dialogue, from 0
