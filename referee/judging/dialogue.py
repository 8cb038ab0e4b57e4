"""A conversation with one run of a program, and what to blame when it goes wrong.

The game's rules answer a prompt, take the lines that they expect from the whole reply, and
finish with the next prompt. What is taken is checked for slips; what is left over is extra.
"""

from __future__ import annotations

import re
import signal
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from referee.judging.meaning import USUAL_REPLY, Line, Reader, Text, by_gist, letters_of
from referee.judging.results import RUNS
from referee.judging.slips import Slips, from_first_sight, shape
from referee.printable import excerpt, quoted
from referee.terminal import GLANCE, NEVER, End, Terminal

EXACT_TEXT = "exact-text"
MOST_LINES = 12  # of dialogue, to show a failure
PRESS_ENTER = re.compile(r"\b(press|hit)\b.*\b(enter|return|key)\b", re.IGNORECASE)
STACK_TRACE = re.compile(
    rb"Traceback \(most recent call|Exception in thread|(?m:^(?:/|file:).*js:\d+\r?$|^ {4}at .*:\d)"
)
CRASHES = (signal.SIGSEGV, signal.SIGABRT, signal.SIGFPE, signal.SIGBUS, signal.SIGILL)


class Fault(Exception):
    """The program broke a rule, and this run of it cannot go on."""

    def __init__(self, rule: str, explanation: str, dialogue: str = "") -> None:
        super().__init__(explanation)
        self.rule = rule
        self.dialogue = dialogue  # if it is not the one in progress


class OutOfTime(Exception):
    """The submission's time limit has passed."""


@dataclass
class Notes:
    """What has been learnt about a program, over all its runs."""

    reader: Reader
    slips: Slips
    deadline: float
    patience: float  # seconds of silence that make a hang
    pause: float  # and that make the end of a reply, when nothing surer tells
    slowest: float = 0  # of its replies
    reads_visibly: bool = False  # whether the terminal can tell when it waits
    waits_after: set[Hashable] = field(default_factory=set)
    heard: set[Text] = field(default_factory=set)
    faults: dict[str, Fault] = field(default_factory=dict)  # those that did not stop the game
    doubts: dict[str, str] = field(default_factory=dict)  # rules that cannot pass, and why


class Dialogue:
    def __init__(self, terminal: Terminal, notes: Notes) -> None:
        self.terminal = terminal
        self.notes = notes
        self.reader = notes.reader
        self.slips = notes.slips
        self.log = ""  # the last few thousand characters that the terminal showed
        self.answers = 0
        self.astray = ""  # the failed rule, if any, that has put us out of step with the program
        self.typed: str | None = None
        # The last reply:
        self.output = b""
        self.end = End.WAITS
        self.unread: dict[int, Line] = {}  # by place
        self.taken: dict[int, Line] = {}  # by place, in the order of taking
        self.prompt: Text | None = None  # if it waits at one of the game's
        self.prompt_place = -1

    # --- Listening ---

    def answer(self, typed: object | None) -> None:
        """Type at the prompt, or with None just listen, and take in the whole reply."""
        self.output = b""
        self.exchange(typed)
        for _ in range(3):  # a wait for Enter, or a question before the game, is an extra line
            lines, last, place = self.reader.read(self.output)
            if self.end is not End.WAITS or last.is_exact or not last.raw:
                break
            has_begun = last.text is self.reader.prompts[0] or any(line.values for line in lines)
            if PRESS_ENTER.search(last.words):
                self.exchange("")
            elif typed is None and not has_begun:
                self.exchange("y")
            else:
                break
        trace = STACK_TRACE.search(self.output) if self.end is End.EXITED else None
        lines, last, place = self.reader.read(
            self.output[: trace.start()] if trace else self.output
        )
        self.unread, self.taken = dict(enumerate(lines)), {}
        self.prompt, self.prompt_place = None, place if self.end is End.WAITS else -1
        if self.end is End.WAITS and last.is_prompt:
            self.prompt, self.unread[place] = last.text, last
        self.answers += typed is not None

    def exchange(self, typed: object | None) -> None:
        notes, start = self.notes, time.monotonic()
        if start > notes.deadline:
            raise OutOfTime
        self.typed = None if typed is None else str(typed)
        if self.typed is not None:
            self.terminal.type_line(self.typed)
            self.log += self.typed + "\n"
        until = min(notes.deadline, start + 2 * notes.patience)
        output, self.end = self.terminal.listen(self.silence_needed, notes.patience, until)
        took = time.monotonic() - start
        if self.end is End.FLOOD:
            output = output[:USUAL_REPLY]
        if self.end is End.ENDLESS and took < notes.patience:
            raise OutOfTime
        self.output += b"\n" + output if self.output else output
        self.log = (self.log + output.decode(errors="replace"))[-4000:]
        if self.end is End.WAITS and took >= min(GLANCE, notes.pause):
            notes.waits_after.add(self.ending_of(output))
        if self.end in (End.WAITS, End.EXITED):
            notes.slowest = max(notes.slowest, took)
        else:  # `runs` fails now, so no later hang needs to be proved at such length
            notes.patience = min(notes.patience, max(4 * notes.slowest, GLANCE))
        notes.reads_visibly = notes.reads_visibly or self.terminal.is_reading()

    def ending_of(self, output: bytes) -> Hashable:
        last = self.reader.read(output[-USUAL_REPLY:]).last
        # Silence after an empty answer says nothing about other silences.
        return (shape(last), last.raw[-2:]) if last.raw else self.typed == ""

    def silence_needed(self, output: bytes, is_reading: bool) -> float:
        """How long a silence shows that the program has had its say."""
        notes = self.notes
        lines, last, _ = self.reader.read(output[-USUAL_REPLY:])
        is_at_prompt = last.is_prompt and last.is_near
        if is_at_prompt and is_reading:
            return 0
        is_familiar = bool(notes.waits_after) and self.ending_of(output) in notes.waits_after
        if is_reading:
            # Something in between, such as a pipe, may be reading all the time.
            return 0 if is_familiar else GLANCE if last.raw else notes.pause
        if not is_at_prompt and any(self.meaning(line, self.last_texts()) for line in lines):
            return 0 if is_familiar else notes.pause
        if notes.reads_visibly:  # so this is only a pause
            return notes.pause if is_at_prompt else NEVER
        if is_familiar or (is_at_prompt and last.text and last.raw == last.text.template):
            return 0
        if is_at_prompt:
            return GLANCE
        is_unfinished = bool(output) and not output.endswith(b"\n")
        return notes.pause if is_unfinished or last.is_prompt or self.typed == "" else NEVER

    def last_texts(self) -> list[Text]:
        return [text for text in self.reader.texts if text.is_last]

    # --- Understanding ---

    @staticmethod
    def meaning(line: Line, texts: Sequence[Text]) -> Text | None:
        return next((text for text in texts if line.text is text or by_gist(line, text)), None)

    def says(self, *texts: Text, in_any_words: bool = True) -> Text | None:
        """The first of these that the reply holds. Other words count only if none is near."""
        near = [line.text for line in self.unread.values()]
        for text in texts:
            if text in near:
                return text
        return next((t for t in texts if in_any_words and any(self.candidates(t))), None)

    def candidates(self, text: Text) -> list[tuple[int, Line]]:
        if near := [(place, line) for place, line in self.unread.items() if line.text is text]:
            return near
        guesses = ((place, by_gist(line, text)) for place, line in self.unread.items())
        return [(place, line) for place, line in guesses if line]

    def take_if_said(self, text: Text, is_first: bool = False, **hoped: str) -> Line | None:
        """Take the line that is most like the text. What comes before a game's first is free."""
        if not (found := self.candidates(text)):
            return None
        if len(found) > 1:
            found = found[::-1] if is_first else found  # a welcome may show an example
            found.sort(key=lambda one: (not hoped.items() <= set(one[1].values), one[1].typos))
        place, line = found[0]
        if is_first:
            self.pass_over_welcome(place)
            line = line._replace(raw=from_first_sight(line.raw))
        self.accept(place, line)
        return line

    def pass_over_welcome(self, start: int) -> None:
        """All before the game's first line, but for a value that the game gives nowhere else."""
        later = {line.text for place, line in self.unread.items() if place >= start}
        for place, line in list(self.unread.items()):
            if place < start and (line.text in later or not line.values):
                del self.unread[place]

    def take(self, text: Text, rule: str, why: str) -> Line:
        """The reply must hold this text, or the rule is broken."""
        if line := self.take_if_said(text):
            return line
        raise self.fault(text, rule, why)

    def take_remark(self, text: Text, **hoped: str) -> Line | None:
        """Take a line that adds nothing to the others, so that to leave it out is only a slip."""
        if not (line := self.take_if_said(text, False, **hoped)):
            self.slips.missing(text.written(**hoped))
            if strange := self.strangers():
                why = f"It is not clear that {quoted(strange[0].raw)} means"
                self.notes.doubts[text.rule] = f"{why} {quoted(text.written(**hoped))}."
        return line

    def take_all(self, text: Text) -> list[Line]:
        found = self.candidates(text)
        for place, line in found:
            self.accept(place, line)
        return [line for _, line in found]

    def take_block(self, expected: Sequence[str]) -> None:
        """All that comes before the prompt should be these lines."""
        places = [place for place in self.unread if place < self.prompt_place]
        self.slips.compare_block(expected, [self.unread.pop(place) for place in places])

    def accept(self, place: int, line: Line) -> None:
        assert line.text
        del self.unread[place]
        if self.taken and place < max(self.taken):
            self.slips.misplaced(line)
        self.taken[place] = line
        self.notes.heard.add(line.text)
        if not line.is_untrue:
            return self.slips.compare(line)
        expected = line.text.written(**dict(line.values))
        why = "That says something else." + contrast(quoted(expected), quoted(line.raw))
        self.notes.faults.setdefault(line.text.rule, Fault(line.text.rule, why, self.shown()))
        return None

    def pass_over(self, *texts: Text) -> list[Line]:
        """Set aside any lines that are these texts, for the caller to judge."""
        places = [place for place, line in self.unread.items() if line.text in texts]
        return [self.unread.pop(place) for place in places]

    def allow_any_words(self) -> None:
        """The rules leave this reply's words open, up to its prompt."""
        self.unread = {p: line for p, line in self.unread.items() if p >= self.prompt_place >= 0}

    def strangers(self) -> list[Line]:
        """The lines left over that may stand in for a missing one."""
        lines = (line for line in self.unread.values() if line.words and not line.text)
        return [line for line in lines if not self.slips.is_habit(line)]

    # --- Finishing a reply ---

    def finish(self, prompt: Text, rule: str, why: str) -> None:
        """The reply must end at this prompt, and say nothing else that matters."""
        last = self.unread.get(self.prompt_place)
        if last and not last.text and not self.says(*self.last_texts()):
            # Words of its own. Try an answer, and blame nothing else if that goes wrong.
            last, self.astray = last._replace(text=prompt), EXACT_TEXT
        if not last or last.text is not prompt:
            raise self.fault(prompt, rule, why)
        self.accept(self.prompt_place, last)
        self.judge_the_rest(rule, why)

    def finish_game(self, rule: str, why: str) -> None:
        """Whatever follows the last line taken is free."""
        if mishap := self.mishap():
            self.notes.faults.setdefault(RUNS, Fault(RUNS, f"The program {mishap}.", self.shown()))
        end = max(self.taken, default=-1)
        self.unread = {place: line for place, line in self.unread.items() if place < end}
        self.judge_the_rest(rule, why)

    def judge_the_rest(self, rule: str, why: str) -> None:
        for line in self.unread.values():
            if line.text and line.text.is_prompt:
                raise self.did_not_wait(line.text)
            if line.text and line.text.is_decisive:
                raise Fault(self.astray or rule, f"{why} It also printed {quoted(line.raw)}.")
            self.slips.extra(line)
        self.unread = {}

    # --- Blaming ---

    def mishap(self) -> str:
        """How the program crashed or hung, if it did."""
        if self.end is End.SILENT:
            return (
                "hung: nothing came for too long. It may be stuck in a loop, be reading without"
                " a prompt, or not have flushed its output"
            )
        if self.end is not End.EXITED:
            return "" if self.end is End.WAITS else str(self.end.value)
        status = self.terminal.status(1) or 0
        is_crash = status - 128 in CRASHES or (status and STACK_TRACE.search(self.output))
        return stopped(status) if is_crash else ""

    def fault(self, text: Text, rule: str, why: str, **hoped: str) -> Fault:
        """Work out why a text did not come."""
        wanted = quoted(text.written(**hoped))
        wanted = wanted if hoped.keys() == text.fields.keys() else f"a line like {wanted}"
        status = self.terminal.status(1) if self.end is End.EXITED else None
        other = next(self.other_meanings(), None)
        if mishap := self.mishap() or (status and not (other and self.answers) and stopped(status)):
            return Fault(RUNS, f"Expected {wanted}, but the program {mishap}.")
        earlier = (line for place, line in self.unread.items() if place != self.prompt_place)
        if text.is_prompt and any(text.letters in letters_of(line.words) for line in earlier):
            return self.did_not_wait(text)
        if other:
            return Fault(self.astray or rule, why + contrast(wanted, quoted(other.raw)))
        if strange := self.strangers():
            why = "The referee cannot tell what this means."
            return Fault(EXACT_TEXT, why + contrast(wanted, quoted(strange[0].raw)))
        if not self.answers and (self.end is End.EXITED or not self.output):
            rule, why = RUNS, ""
        instead = "ended" if self.end is End.EXITED else "waits for an answer without printing it"
        return Fault(self.astray or rule, f"{why} Expected {wanted}, but the program {instead}.")

    def did_not_wait(self, prompt: Text) -> Fault:
        why = f"It must wait for an answer after {quoted(prompt.template)}, but it went on."
        return Fault(self.astray or prompt.rule, why)

    def other_meanings(self) -> Iterator[Line]:
        """The lines left over that say something else. A prompt may come after anything."""
        decisive = [text for text in self.reader.texts if text.is_decisive and not text.is_prompt]
        yield from (line for line in self.unread.values() if line.text in decisive)
        yield from (line for line in self.strangers() if self.meaning(line, decisive))
        if not self.strangers():
            yield from (line for line in self.unread.values() if line.is_prompt)

    def shown(self) -> str:
        return shown(self.log)


def shown(log: str, most: int = MOST_LINES) -> str:
    """The end of a game as the terminal showed it, without the bulk of any stack trace."""
    lines = (line.rstrip("\r") for line in log.split("\n"))
    return excerpt("\n".join(line for line in lines if not re.match(r"\s+at ", line)), most)


def contrast(wanted: str, printed: str) -> str:
    return f"\n    expected: {wanted}\n     printed: {printed}"


def stopped(status: int) -> str:
    if status in (126, 127):
        return "could not be started"
    if status - 128 in signal.valid_signals():
        return f"crashed ({signal.strsignal(status - 128)})"
    return f"stopped with an error (exit status {status})"
