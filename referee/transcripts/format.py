"""The transcript format, read and written. docs/transcripts.md describes it."""

from __future__ import annotations

import datetime
import json
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from referee.behaviour.lines import lines_of
from referee.terminal.driver import DEFAULT_SIZE, Size
from referee.terminal.printable import printable

HEADING = "== "
NOON = datetime.time(12)
CONTROL_KEYS = {"^C": "\x03", "^D": "\x04"}
LARGEST_TRANSCRIPT = 64 * 10**6  # bytes in a transcript
LONGEST_ANSWER = 4095  # bytes: what a terminal's line holds
# A control character stands in a dialogue as its picture, such as ␛ for Escape.
TO_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
FROM_PICTURES = {picture: code for code, picture in TO_PICTURES.items()}
# The format's first version had no way to name a prompt, and knew these. The list is closed.
BUILT_IN_PROMPTS = (
    "How many levers to flip: ",
    "Which lever to flip: ",
    "Please enter a guess: ",
    "Please enter a 3 character name: ",
    "Would you like to play again (Y/N)? ",
    "Move (up, down, left, right or q): ",
)


class Malformed(Exception):
    """A transcript that cannot be read."""

    def __init__(self, path: Path, number: int, cause: str) -> None:
        super().__init__(printable(f"{path}:{number}: {cause}", 1000))


@dataclass
class DialogueLine:
    """A line of dialogue. After a prompt, the rest of it is typed."""

    printed: str
    typed: str | None = None
    number: int = field(default=0, compare=False)
    is_ended: bool = True  # after Ctrl-C or Ctrl-D too, it is the program that ends the line

    def __str__(self) -> str:
        return (self.printed + (self.typed or "")).translate(TO_PICTURES)


class Exchange(NamedTuple):
    """What the program prints between two answers, and the line where it is next answered."""

    lines: list[tuple[int, str]]  # each one's number and text
    asks: DialogueLine | None

    @property
    def printed(self) -> str:
        return "".join(text for _, text in self.lines)


@dataclass
class Screen:
    """Some keys, and what the full screen then shows."""

    keys: list[str]
    rows: list[str]
    styled: str  # the cells that are not plain, such as "@:green+bold"
    number: int = field(default=0, compare=False)


@dataclass
class Transcript:
    description: str
    command: str = ""
    published: str = ""  # the credit, if this is a published example
    size: Size = DEFAULT_SIZE
    seed: int | None = None  # for Python's random
    date: datetime.date | None = None  # on which every program plays it
    hour: datetime.time = NOON  # of that day, which recording varies; it is not stored
    course_files: list[str] = field(default_factory=list)  # that --with gave the solution
    before: dict[str, str] = field(default_factory=dict)
    dialogue: list[DialogueLine] = field(default_factory=list)
    screens: list[Screen] = field(default_factory=list)
    status: int = 0
    after: dict[str, str] = field(default_factory=dict)
    path: Path = field(default=Path(), compare=False)
    numbers: dict[str, int] = field(default_factory=dict, compare=False)  # of each heading's line

    @property
    def answers(self) -> list[str]:
        return [line.typed for line in self.dialogue if line.typed is not None]

    @property
    def is_of_another_day(self) -> bool:
        return self.date not in (None, datetime.datetime.now(datetime.timezone.utc).date())

    @property
    def start(self) -> datetime.datetime | None:
        """What a program's clock shows as it starts, if the transcript has a date."""
        utc = datetime.timezone.utc
        return datetime.datetime.combine(self.date, self.hour, utc) if self.date else None

    def text_at_the_end(self, name: str) -> str | None:
        """What a file must hold at the end, or None if the transcript does not name it."""
        return self.after.get(name, self.before.get(name))

    def exchanges(self) -> Iterator[Exchange]:
        lines: list[tuple[int, str]] = []
        for line in self.dialogue:
            end = "\n" if line.is_ended else ""
            if line.typed is None:
                lines.append((line.number, line.printed + end))
            else:
                yield Exchange([*lines, (line.number, line.printed)], line)
                lines = [(line.number, end)] if line.typed in CONTROL_KEYS and end else []
        yield Exchange(lines, None)

    @property
    def ends_with_ctrl_c(self) -> bool:
        keys = self.screens[-1].keys if self.screens else self.answers
        return keys[-1:] == ["^C"]


class Command(NamedTuple):
    variables: dict[str, str]
    program: str
    arguments: list[str]


def split_command(command: str) -> Command:
    """The parts of a `== run` line, such as `NO_COLOR=1 darkroom.py --seed 7`."""
    words = shlex.split(command)
    settings = list(takewhile(re.compile(r"[^=/]+=").match, words))
    program, *arguments = words[len(settings) :] or [""]
    return Command(dict(word.split("=", 1) for word in settings), program, arguments)


def why_untypable(answer: str) -> str:
    """Why a terminal would not pass this answer on as it is, or "" if it would."""
    if len(answer.encode()) > LONGEST_ANSWER:
        return f"the answer is too long for a terminal, whose line holds {LONGEST_ANSWER} bytes"
    if found := re.search(r"[\0-\x08\n-\x1a\x1c-\x1f\x7f]", answer):
        return f"the answer holds {found[0]!r}, which a terminal takes as a command"
    return ""


def transcripts_in(folder: Path) -> list[Path]:
    """The .txt files at any depth, except hidden ones, which are some tool's."""
    paths = (path for path in sorted(folder.rglob("*.[tT][xX][tT]")) if path.is_file())
    return [p for p in paths if not any(part[0] == "." for part in p.relative_to(folder).parts)]


# --- Reading ---

# Each heading: the form of the rest of its line, and whether lines may follow it.
NAME_PART = r"(?!\.\.?(?:/|$))[^/\0-\x1f\ud800-\udfff]{1,255}"
FILE_NAME = rf"(?!\s){NAME_PART}(?:/{NAME_PART})*(?<!\s)"
SEED = r"-?[0-9]{1,100}"
HEADINGS = {
    "published": (r".+", False),
    "run": (r"[^\0]+", False),
    "window": (r"[1-9]\d{0,2}x[1-9]\d{0,2}", False),
    "seed": (SEED, False),
    "date": (r"(?:19[7-9]|2[0-9]{2})[0-9]-[0-9]{2}-[0-9]{2}", False),
    "with": (FILE_NAME, False),
    "prompt": (r'".+"', False),
    "before": (FILE_NAME, True),
    "dialogue": (r"", True),
    "keys": (r".+", False),
    "screen": (r".*", True),
    "status": (r"\d{1,3}", False),
    "after": (FILE_NAME, True),
}
NO_TRANSCRIPT = (
    "the transcript needs '== run COMMAND'. Every .txt file here is taken for one, so if this is"
    " something else, move it out or give it another ending, such as .md"
)

QUOTING = re.compile(r"== (text|typed) (.*)")  # for what a plain line cannot hold


def bytes_of(path: Path) -> bytes:
    if path.stat().st_size > LARGEST_TRANSCRIPT:
        most = f"{LARGEST_TRANSCRIPT // 10**6} MB"
        raise Malformed(path, 1, f"a transcript holds at most {most}; if this is none, move it out")
    return path.read_bytes()


def read(path: Path) -> Transcript:
    try:
        data = bytes_of(path)
        return parse(data.decode(json.detect_encoding(data)), path)
    except OSError as error:
        raise Malformed(path, 1, f"cannot be read: {error.strerror}") from None
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        number = len(re.split("\r\n?|\n", before))
        raise Malformed(path, number, "this line is not UTF-8; save it as UTF-8") from None


def parse(text: str, path: Path) -> Transcript:
    if not re.search(r"(?:^|[\r\n])== (?:run|dialogue|status)", text):
        raise Malformed(path, 1, NO_TRANSCRIPT)
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return Parser(text.rstrip("\n").split("\n"), path).transcript()


class Parser:
    def __init__(self, lines: list[str], path: Path) -> None:
        self.lines = lines
        self.path = path
        self.number = 1  # of the line being read
        self.prompts = list(BUILT_IN_PROMPTS)
        self.keys: list[str] = []  # waiting for their screen

    def transcript(self) -> Transcript:
        lines = self.lines
        starts = [i for i, e in enumerate(lines) if e[:3] == HEADING and not QUOTING.match(e)]
        opening = lines[: min(starts, default=len(lines))]
        transcript = Transcript("\n".join(map(str.rstrip, opening)).strip(), path=self.path)
        sections = list(zip(starts, [*starts[1:], len(lines)]))
        try:
            if not transcript.description:
                raise ValueError("start with a sentence on what the transcript shows")
            # The dialogue comes last, since a prompt may be named anywhere.
            for start, end in sorted(sections, key=lambda span: "dialogue" in lines[span[0]][:12]):
                self.number = start + 1
                self.add_section(transcript, lines[start], lines[start + 1 : end])
            self.number = len(lines)
            self.check_whole(transcript)
        except ValueError as error:
            raise Malformed(self.path, self.number, str(error)) from None
        return transcript

    def check_whole(self, transcript: Transcript) -> None:
        has = transcript.numbers
        for is_missing, what in [
            ("run" not in has, "'== run COMMAND'"),
            ("status" not in has, "'== status N'"),
            (("dialogue" in has) == bool(transcript.screens), "a dialogue or screens"),
            (bool(self.keys), "a screen after its last keys"),
        ]:
            if is_missing:
                raise ValueError(f"the transcript needs {what}")

    def add_section(self, transcript: Transcript, heading: str, body: list[str]) -> None:
        kind, _, value = heading.removeprefix(HEADING).strip().partition(" ")
        if kind not in HEADINGS:
            raise ValueError(f"unknown heading {kind!r}; use one of {', '.join(HEADINGS)}")
        form, has_body = HEADINGS[kind]
        if not re.fullmatch(form, value):
            advice = "; put it in double quotes" if kind == "prompt" else ""
            raise ValueError(f"{value!r} cannot follow '== {kind}'{advice}")
        if any(map(str.strip, body)) and not has_body:
            raise ValueError(f"no lines belong under '== {kind}'")
        name = f"{kind} {value}" if form == FILE_NAME else kind
        if name in transcript.numbers and kind not in ("keys", "screen", "prompt"):
            raise ValueError(f"a second '== {name}'")
        transcript.numbers[name] = self.number

        if kind == "published":
            transcript.published = value
        elif kind == "run":
            if not split_command(value).program:
                raise ValueError("the command names no program")
            transcript.command = value
        elif kind == "window":
            columns, rows = value.split("x")
            transcript.size = int(columns), int(rows)
        elif kind == "seed":
            transcript.seed = int(value)
        elif kind == "date":
            transcript.date = datetime.date.fromisoformat(value)
        elif kind == "with":
            transcript.course_files.append(value)
        elif kind == "prompt":
            self.prompts.append(unquoted(value))
        elif kind == "dialogue":
            transcript.dialogue = self.dialogue(body)
        elif kind == "keys":
            self.keys += value.split()
        elif kind == "screen":
            rows_shown = "\n".join(map(str.rstrip, body)).rstrip().splitlines()
            transcript.screens.append(Screen(self.keys, rows_shown, value, self.number))
            self.keys = []
        elif kind == "status":
            transcript.status = int(value)
        else:
            files = transcript.before if kind == "before" else transcript.after
            files[value] = "".join(map(file_text, self.numbered(body)))

    def numbered(self, body: list[str]) -> Iterator[str]:
        for line in body:
            self.number += 1
            yield line

    def dialogue(self, body: list[str]) -> list[DialogueLine]:
        dialogue: list[DialogueLine] = []
        for written in self.numbered(body):
            if not (quoting := QUOTING.match(written)):
                lines = [plain_line(written, self.prompts)]
            elif quoting[1] == "typed":
                typed = unquoted(quoting[2])
                lines = [DialogueLine("", typed, is_ended=typed not in CONTROL_KEYS)]
            else:
                lines = printed_lines(unquoted(quoting[2]))
            for line in lines:
                if cause := why_untypable(line.typed or ""):
                    raise ValueError(cause)
                line.number = self.number
                append(dialogue, line)
        return dialogue


def append(dialogue: list[DialogueLine], line: DialogueLine) -> None:
    """Add a line, or the rest of one that was left unfinished."""
    last = dialogue[-1] if dialogue else DialogueLine("")
    if not last.is_ended and last.typed is None:
        line.printed = dialogue.pop().printed + line.printed
    elif not last.is_ended and line == DialogueLine(""):
        last.is_ended = True
        return
    dialogue.append(line)


def printed_lines(text: str) -> list[DialogueLine]:
    *ended, rest = text.split("\n")
    lines = [DialogueLine(line) for line in ended]
    return [*lines, DialogueLine(rest, is_ended=False)] if rest else lines


def plain_line(written: str, prompts: Sequence[str]) -> DialogueLine:
    line = written.translate(FROM_PICTURES)
    for prompt in sorted(prompts, key=len, reverse=True):
        # An editor may have trimmed the prompt's own space from before an empty answer.
        if line.startswith(prompt) or (line and line in (prompt.rstrip(), prompt.rstrip(" \t"))):
            return DialogueLine(prompt, line[len(prompt) :])
    return DialogueLine(line)


def file_text(written: str) -> str:
    if not (quoting := QUOTING.match(written)):
        return written.translate(FROM_PICTURES) + "\n"
    if quoting[1] == "typed":
        raise ValueError("nothing is typed in a file")
    return unquoted(quoting[2])


def unquoted(written: str) -> str:
    try:
        if written.strip().startswith('"'):
            return str(json.loads(written, strict=False)).encode().decode()
    except ValueError:
        pass
    raise ValueError(f'{written!r} is not text in double quotes, with \\" for a quote')


# --- Writing ---


def render(transcript: Transcript) -> str:
    """A transcript's text, which reads back the same even if an editor trims its lines."""
    lines = [transcript.description, ""]

    def section(heading: str, body: Iterable[str] = ()) -> None:
        lines.extend([(HEADING + heading).rstrip(), *body])

    asked = (line.printed for line in transcript.dialogue if line.typed is not None)
    named = [p for p in dict.fromkeys(asked) if p.strip() and p not in BUILT_IN_PROMPTS]
    if transcript.published:
        section(f"published {transcript.published}")
    section(f"run {transcript.command}")
    if transcript.size != DEFAULT_SIZE:
        section("window {}x{}".format(*transcript.size))
    if transcript.seed is not None:
        section(f"seed {transcript.seed}")
    if transcript.date:
        section(f"date {transcript.date}")
    for name in transcript.course_files:
        section(f"with {name}")
    for prompt in named:
        section(f"prompt {quote(prompt)}")
    for name, text in transcript.before.items():
        section(f"before {name}", written_file(text))
    if not transcript.screens:
        section("dialogue", written_dialogue(transcript.dialogue, [*named, *BUILT_IN_PROMPTS]))
    for screen in transcript.screens:
        if screen.keys:
            section(f"keys {' '.join(screen.keys)}")
        section(f"screen {screen.styled}", screen.rows)
    section(f"status {transcript.status}")
    for name, text in transcript.after.items():
        section(f"after {name}", written_file(text))
    return "\n".join(lines) + "\n"


def written_dialogue(dialogue: Iterable[DialogueLine], prompts: Sequence[str]) -> Iterator[str]:
    for line in dialogue:
        plain = str(line)
        trimmings = plain, plain.rstrip(), plain.rstrip(" \t")
        reads_back = all(plain_line(form, prompts) == line for form in trimmings)
        if reads_back and not plain.startswith(HEADING):
            yield plain
        elif line.typed is None:
            yield quoted_text(line.printed + "\n" if line.is_ended else line.printed)
        else:
            if line.printed:
                yield quoted_text(line.printed)
            yield f"{HEADING}typed {quote(line.typed)}"
            if line.typed in CONTROL_KEYS and line.is_ended:
                yield quoted_text("\n")


def written_file(text: str) -> Iterator[str]:
    lines = lines_of(text)
    for number, line in enumerate(lines, start=1):
        plain = line.translate(TO_PICTURES).rstrip()
        is_safe = not plain.startswith(HEADING) and (plain or number < len(lines))
        yield plain if is_safe and file_text(plain) == line else quoted_text(line)


def quoted_text(text: str) -> str:
    return f"{HEADING}text {quote(text)}"


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
