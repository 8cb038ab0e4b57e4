"""A conversation with one run of a program, and what to blame when it goes wrong."""

from __future__ import annotations

import codecs
import difflib
import signal
import time
from collections.abc import Sequence
from typing import NamedTuple

import regex

from referee.judging.text import MOST_COLUMNS, Text, excerpt, pattern, quoted, without_traceback
from referee.terminal import Terminal

# The two rules that every game has.
RUNS = "runs"
EXACT_TEXT = "exact-text"

MOST_UNREAD = 65_536  # characters; any more, with nothing typed, is a flood
GLANCE = 0.05  # seconds to watch a prompt for a program that does not wait at it


class Fault(Exception):
    """The program broke a rule, and this run of it cannot go on."""

    def __init__(self, rule: str, explanation: str, dialogue: str = "") -> None:
        super().__init__(explanation)
        self.rule = rule
        self.dialogue = dialogue  # if it is not the one in progress


class StrangeText(Fault):
    """The program printed something that is no part of the game."""


class Heard(NamedTuple):
    text: Text
    fields: tuple[str, ...]
    length: int


class Dialogue:
    def __init__(
        self,
        terminal: Terminal,
        texts: Sequence[Text],
        heard: set[Text],
        loose: bool,
        patience: float,
    ) -> None:
        self.terminal = terminal
        self.texts = texts  # all that this game may print
        self.heard = heard  # those that it has, in this run or another
        self.loose = loose
        self.patience = patience  # seconds of silence that make a hang
        self.grace = patience / 10  # and that make the end of some free text
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.log = ""  # read, since the game began
        self.unread = ""
        self.ended = False

    # --- Reading ---

    def receive(self, deadline: float) -> bool:
        """Take in more output, if any comes in time and there is room for it."""
        wait = deadline - time.monotonic()
        if self.ended or self.is_flooded() or wait < 0:
            return False
        data = self.terminal.read(wait)
        self.ended = data == b""
        self.unread = regex.sub("\r+\n", "\n", self.unread + self.decoder.decode(data or b""))
        return data is not None

    def is_flooded(self) -> bool:
        return len(self.unread) > MOST_UNREAD

    def has_said_more(self) -> bool:
        return bool(self.unread.strip(" \n" if self.loose else ""))

    def listen(self, texts: Sequence[Text], loose: bool, patience: float) -> Heard | None:
        """Which of the texts comes next. Gives up as soon as none can, and consumes nothing."""
        deadline = time.monotonic() + patience
        while True:
            # A carriage return may be the first half of a line end.
            output = self.unread + "\n" * loose if self.ended else self.unread.rstrip("\r")
            matches = {text: pattern(text, loose).match(output, partial=True) for text in texts}
            for text, match in matches.items():
                if match and not match.partial:
                    return Heard(text, match.groups(), match.end())
            if output + " " in texts:  # a prompt without its last space is waiting for us
                deadline = min(deadline, time.monotonic() + self.grace)
            if not any(matches.values()) or not self.receive(deadline):
                return None

    def comes_next(self, *texts: Text) -> bool:
        return self.listen(texts, self.loose, self.patience) is not None

    def consume(self, length: int) -> None:
        self.log = (self.log + self.unread[:length])[-MOST_UNREAD:]
        self.unread = self.unread[length:]

    def expect(self, *texts: Text, rule: str = EXACT_TEXT, why: str = "") -> Heard:
        """One of the texts must come next. If another of the game's does, that breaks the rule."""
        heard = self.listen(texts, self.loose, self.patience)
        if not heard:
            raise self.diagnose(texts, rule, why)
        self.consume(heard.length)
        self.heard.add(heard.text)
        return heard

    def read_to_prompt(self) -> tuple[Text | None, int]:
        """Read on until a prompt, the end or a silence. Gives the prompt, and where it starts."""
        prompts = [text for text in self.texts if not text.endswith("\n")]
        deadline = time.monotonic() + self.patience
        while True:
            for prompt in prompts:
                if self.unread.rstrip().endswith(prompt.rstrip()):
                    return prompt, self.unread.rindex(prompt.rstrip())
            if not self.receive(min(deadline, time.monotonic() + self.grace)):
                return None, len(self.unread)

    def skip_free_text(self) -> Text | None:
        """Pass over words that the rules leave open, and say which prompt follows them."""
        prompt, start = self.read_to_prompt()
        self.consume(start)
        return prompt

    # --- Answering ---

    def answer(self, typed: object, rule: str = EXACT_TEXT, watch: bool = False) -> None:
        """Type at a prompt. The echo must come next, or the program did not wait for it."""
        why = "The program must wait for an answer at its prompt."
        if watch:
            self.receive(time.monotonic() + GLANCE)
        if self.has_said_more() or self.ended:
            raise self.diagnose([], rule, why)
        self.terminal.type_line(str(typed))
        echo = self.listen([f"{typed}\n"], self.loose, self.patience)
        if not echo:
            self.unread = self.unread.replace(f"{typed}\n", "", 1)
            raise self.diagnose([], rule, why)
        self.consume(echo.length)

    # --- Blaming ---

    def diagnose(self, expected: Sequence[Text], rule: str, why: str) -> Fault:
        """Work out why none of the expected texts came. With none, silence was expected."""
        wanted = " or ".join(map(quoted, expected)) or "nothing more"
        known = self.listen([*expected, *self.texts], True, self.grace)
        if known:
            printed = self.unread[: known.length]
            if known.text in expected:
                return spacing_fault(repr(known.text), printed)
            return Fault(rule, why + contrast(wanted, quoted(printed.strip())))
        self.read_to_prompt()
        line = self.unread.lstrip(" \n").partition("\n")[0]
        status = self.terminal.status(self.grace) if self.ended else None
        if self.is_flooded():
            return Fault(RUNS, f"Expected {wanted}, but the program flooded its output.")
        if status and not difflib.get_close_matches(line, expected):
            return Fault(RUNS, f"Expected {wanted}, but the program {crash(status)}.")
        if line:
            return StrangeText(EXACT_TEXT, "The text differs." + contrast(wanted, quoted(line)))
        if self.unread and not expected:
            return spacing_fault(wanted, self.unread)
        if self.ended:
            blamed = RUNS if rule == EXACT_TEXT or not self.log else rule
            why = why if blamed == rule else ""
            return Fault(blamed, f"{why} Expected {wanted}, but the program ended.")
        return Fault(
            RUNS,
            f"Expected {wanted}, but nothing came for {self.patience:g} seconds. The program may"
            " be stuck in a loop, be reading without a prompt, or not have flushed its output.",
        )

    def expect_silence(self, rule: str, why: str) -> None:
        """What has been read must be all that the program had to say."""
        if self.has_said_more() or self.is_flooded():
            raise self.diagnose([], rule, why)

    def shown(self) -> str:
        """The game so far as the terminal showed it, and a little of what followed."""
        following = without_traceback(self.unread).split("\n")[:12]
        return excerpt(self.log + "\n".join(following)) if self.log or self.unread else ""


def contrast(wanted: str, printed: str) -> str:
    return f"\n    expected: {wanted}\n     printed: {printed}"


def spacing_fault(wanted: str, printed: str) -> Fault:
    advice = "Only the spacing differs, which LOOSE=1 forgives."
    return Fault(EXACT_TEXT, advice + contrast(wanted, repr(printed[-MOST_COLUMNS:])))


def crash(status: int) -> str:
    if status in (126, 127):
        return "could not be started"
    if status - 128 in signal.valid_signals():
        return f"crashed ({signal.strsignal(status - 128)})"
    return f"stopped with an error (exit status {status})"
